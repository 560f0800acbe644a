lib_sources += files(
  'conditions.c', 'iteration.c', 'recorder.c', 'solver.c', 'state.c', 'stepping.c', 'streaming.c',
)
subdir('difference')
subdir('acoustic')
subdir('fault')
subdir('flow')
subdir('kernel')
subdir('poisson')
subdir('shallow_water')
