# Comparisons with exact solutions. `meson test -v NAME` shows the measured figures.
figure_dep = declare_dependency(
  link_with: static_library('figure', 'figure.c', dependencies: test_deps),
)

foreach name, suite : {
  'swe_balance': 'exact',
  'swe_channels': 'exact',
  'swe_edges': 'exact',
  'swe_forces': 'exact',
  'swe_waves': 'exact',
}
  test(name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      dependencies: [figure_dep, swe_harness_dep],
    ),
    protocol: 'tap', env: test_env, suite: suite, timeout: 600,
  )
endforeach
