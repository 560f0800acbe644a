# Comparisons with exact solutions. Each prints its measured figures as comments.
figure_dep = declare_dependency(
  link_with: static_library('figure', 'figure.c', dependencies: test_deps),
)

foreach name : ['swe_balance', 'swe_channels', 'swe_edges', 'swe_forces', 'swe_waves']
  program = executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [figure_dep, swe_harness_dep],
  )
  test(name, program, protocol: 'tap', env: test_env, suite: 'exact', timeout: 600)
  if name == 'swe_balance'
    test('swe_endurance', program, args: 'long',
      protocol: 'tap', env: test_env, suite: 'validate', timeout: 600)
  endif
endforeach
