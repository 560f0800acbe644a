test('layers', python, args: [tap_runner, files('test_layers.py')], protocol: 'tap', suite: 'project')

install_env = test_env
install_env.set('BUILD_DIR', meson.project_build_root())
install_env.set('CC', ' '.join(cc.cmd_array()))
install_env.set('PREFIX', get_option('prefix'))
install_env.set('LIBDIR', get_option('libdir'))
install_env.set('INCLUDEDIR', get_option('includedir'))
install_env.set('HAVE_MPI', mpi_dep.found().to_int().to_string())
install_env.set('HAVE_IO', have_io.to_int().to_string())
test('install', python,
  args: [tap_runner, files('test_install.py')],
  env: install_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 180,
)
