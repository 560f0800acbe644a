test('layers', python, args: [tap_runner, files('test_layers.py')], protocol: 'tap', suite: 'project')
