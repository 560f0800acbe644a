checkpoint_deps = [catalogue_dep, test_deps, stencil_io_dep, netcdf_dep, zlib_dep]
problems = static_library('problems', 'problems.c', dependencies: checkpoint_deps)

foreach name : ['resume', 'faults', 'problem', 'run', 'flow']
  exe = executable('test_' + name, 'test_@0@.c'.format(name),
    c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    link_with: problems,
    dependencies: [checkpoint_deps, name == 'flow' ? flow_harness_dep : []],
  )
  test('checkpoint-' + name, exe, protocol: 'tap', env: test_env, suite: 'io', timeout: 300,
    workdir: meson.current_build_dir(),
  )
endforeach

if mpirun.found()
  exe = executable('test_ranks', 'test_ranks.c',
    link_with: problems,
    dependencies: [checkpoint_deps, ranks_dep],
  )
  foreach ranks : [2, 3]
    test('checkpoint on @0@'.format(ranks), mpirun,
      args: [mpirun_args, ranks.to_string(), exe.full_path()],
      depends: exe, protocol: 'tap', env: test_env, suite: 'io', timeout: 300, priority: 1 - ranks,
      workdir: meson.current_build_dir(),
    )
  endforeach

  exe = executable('test_nests', 'test_nests.c',
    link_with: problems,
    dependencies: [checkpoint_deps, coast_dep, ranks_dep],
  )
  test('nests on 5', mpirun, args: [mpirun_args, '5', exe.full_path()],
    depends: exe, protocol: 'tap', env: test_env, suite: 'io', timeout: 300, priority: -4,
    workdir: meson.current_build_dir(),
  )

  advect = executable('advect', 'advect.c', dependencies: [checkpoint_deps, ranks_dep])
  kill_env = test_env
  kill_env.set('STENCIL_ADVECT', advect.full_path())
  kill_env.set('STENCIL_MPIRUN', mpirun.full_path())
  test('checkpoint-kill', python, args: [tap_runner, files('test_kill.py')],
    depends: advect, protocol: 'tap', env: kill_env, suite: 'io', timeout: 300,
  )
endif
