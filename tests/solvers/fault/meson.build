test('fault', executable('test_fault', 'test_fault.c', dependencies: test_deps),
  protocol: 'tap',
  env: test_env,
  suite: 'solvers',
)
