rock_harness_dep = declare_dependency(
  link_with: static_library('rock-harness', 'harness.c', dependencies: test_deps),
  dependencies: test_deps,
)

test('rock', executable('test_rock', 'test_rock.c', dependencies: rock_harness_dep),
  protocol: 'tap', suite: 'solvers', timeout: 600, env: test_env, priority: compiles_first,
)
