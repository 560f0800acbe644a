flow_harness_dep = declare_dependency(
  link_with: static_library('flow-harness', 'harness.c', dependencies: run_dep),
  dependencies: run_dep,
)

foreach name : ['bad_input', 'life_cycle', 'records', 'reference', 'same_bits', 'steady']
  exe = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: flow_harness_dep)
  test('flow_' + name, exe, protocol: 'tap', suite: 'solvers', timeout: 600,
    env: name == 'same_bits' ? all_cores_env : test_env,
    priority: name == 'same_bits' ? compiles_first : 0,
  )
  if name in ['reference', 'same_bits']
    test('flow_@0@_in_every_program'.format(name), exe, args: 'every',
      protocol: 'tap', env: test_env, suite: 'validate', timeout: 1800)
  endif
endforeach
