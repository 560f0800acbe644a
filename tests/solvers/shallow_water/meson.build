swe_harness_dep = declare_dependency(
  link_with: static_library('swe-harness', 'harness.c', dependencies: run_dep),
  dependencies: run_dep,
)

foreach name : ['bad_input', 'life_cycle', 'reference', 'same_bits']
  test('shallow_water_' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: swe_harness_dep),
    protocol: 'tap', suite: 'solvers', timeout: 600,
    env: name == 'same_bits' ? all_cores_env : test_env,
    priority: name == 'reference' ? compiles_first : 0,
  )
endforeach
