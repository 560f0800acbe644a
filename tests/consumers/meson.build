# These meet an installed copy (installed.py): this build's, or in the gate 'consumers' those made
# from an archive and from a git URL.
consumers_env = test_env
consumers_env.set('BUILD_DIR', meson.project_build_root())

consumers = [
  'fortran',
  'hosts',
  'install',
]
foreach name : consumers
  test(name, python,
    args: [tap_runner, files('test_@0@.py'.format(name))],
    env: consumers_env,
    protocol: 'tap',
    suite: ['project', 'consumers'],
    timeout: 300,
  )
endforeach
