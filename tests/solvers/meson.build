run_dep = declare_dependency(
  link_with: static_library('run', 'method.c', 'padding.c', 'run.c',
    dependencies: [test_deps, reference_dep],
  ),
  dependencies: [test_deps, reference_dep],
)

subdir('difference')
subdir('acoustic')
subdir('fault')
subdir('flow')
subdir('kernel')
subdir('poisson')
subdir('rock')
subdir('shallow_water')
subdir('staggered')
