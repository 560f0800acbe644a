test('programs-common',
  executable('test_common', 'test_common.c', dependencies: [test_deps, example_common_dep]),
  protocol: 'tap', env: test_env, suite: 'programs')

programs_env = test_env
programs_env.set('STENCIL_PROGRAMS', meson.project_build_root() / 'examples')
if have_io and have_gdal
  programs_env.set('STENCIL_HAS_GDAL', '1')
endif
if have_io and have_tiff
  programs_env.set('STENCIL_HAS_TIFF', '1')
endif
if mpirun.found()
  programs_env.set('STENCIL_MPIRUN', mpirun.full_path())
endif

# stencil-info on a driver that the environment can break.
broken_info = executable('broken-info', 'broken_driver.c',
  objects: stencil_info.extract_all_objects(recursive: false),
  dependencies: [example_common_dep, support_dep, driver_dep],
)

programs_under_test = {'bench': stencil_bench, 'info': stencil_info, 'tutorial': tutorials}
programs_under_test += {'self_test': [stencil_info, broken_info]}
if have_io
  foreach name : ['tsunami_input', 'tsunami_output', 'tsunami_physics', 'tsunami_ranks', 'maule']
    programs_under_test += {name: stencil_tsunami}
  endforeach
  programs_under_test += {'tsunami_maps': stencil_tsunami}
  programs_under_test += {'tsunami_pictures': stencil_tsunami}
  programs_under_test += {'tsunami_defaults': stencil_tsunami}
  programs_under_test += {'tsunami_sources': stencil_tsunami}
  programs_under_test += {'tsunami_flooding': stencil_tsunami}
  if have_gdal
    programs_under_test += {'tsunami_rasters': stencil_tsunami}
  endif
  foreach name : ['seismic_input', 'seismic_results']
    programs_under_test += {name: stencil_seismic}
  endforeach
  programs_under_test += {
    'checkpoints': [stencil_flow, stencil_pde, stencil_seismic, stencil_tsunami],
    'folders': [stencil_flow, stencil_pde, stencil_seismic, stencil_tsunami],
  }
  programs_under_test += {
    'promises': [stencil_bench, stencil_flow, stencil_info, stencil_pde, stencil_poisson,
                 stencil_seismic, stencil_tsunami],
  }
  programs_under_test += {'flood_trial': flood_trial}
  programs_under_test += {'pde': stencil_pde}
  programs_under_test += {'poisson': stencil_poisson}
  foreach name : ['flow_input', 'flow_results', 'flow_rock']
    programs_under_test += {name: stencil_flow}
  endforeach
endif

foreach name, programs : programs_under_test
  env = programs_env
  if name in ['bench', 'maule', 'tsunami_ranks', 'flow_results']
    env.set('STENCIL_TEST_CORES', 'all')
  endif
  test(name.replace('_', '-'), python, args: [tap_runner, files('test_@0@.py'.format(name))],
    depends: programs, protocol: 'tap', env: env, timeout: 300,
    suite: name in ['flood_trial', 'maule', 'promises', 'tsunami_physics'] ? ['programs', 'repeat'] : 'programs')
endforeach

if have_io
  test('tohoku', python, args: [tap_runner, files('test_tohoku.py')], depends: stencil_tsunami,
    protocol: 'tap', env: programs_env, timeout: 600, suite: 'validate')
  test('tunnel', python, args: [tap_runner, files('test_tunnel.py')], depends: stencil_flow,
    protocol: 'tap', env: programs_env, timeout: 3600, suite: 'validate')
  test('okushiri', python, args: [tap_runner, files('test_okushiri.py')],
    depends: stencil_tsunami, protocol: 'tap', env: programs_env, timeout: 300, suite: 'validate')
endif
