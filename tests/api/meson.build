# These read the public headers and what .ci/api makes of them, and need no library.
api_env = environment({'PYTHONPATH': meson.project_source_root() / '.ci/api'})
foreach name : ['conventions', 'generated', 'prototypes']
  test('api ' + name, python,
    args: [tap_runner, files('test_@0@.py'.format(name))],
    env: api_env,
    protocol: 'tap',
    suite: 'project',
    timeout: 120,
  )
endforeach
