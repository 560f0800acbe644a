# Comparisons with other programs, which are installed from PyPI into the build folder.
if have_io
  peers_env = programs_env
  peers_env.set('PYTHONPATH', meson.project_source_root() / 'tests/programs')
  test('marmousi-devito', python, args: [tap_runner, files('test_marmousi.py')],
    depends: stencil_seismic, protocol: 'tap', env: peers_env, suite: 'validate', timeout: 1800)

  write_samples = executable('write_samples', 'write_samples.c', link_with: fixture,
    dependencies: write_test_deps)
  test('readers', python, args: [tap_runner, files('test_readers.py')],
    depends: write_samples, protocol: 'tap', env: peers_env, suite: 'validate', timeout: 1800)
endif
