segy_files = static_library('segy_files', 'segy_files.c', dependencies: test_deps)

foreach name : ['model_netcdf', 'model_raw', 'model_segy', 'segy']
  exe = executable('test_' + name, 'test_@0@.c'.format(name),
    link_with: [segy_files, sample_files],
    dependencies: [test_deps, stencil_io_dep, netcdf_dep],
  )
  test(name, exe, protocol: 'tap', env: test_env, suite: 'io')
endforeach
