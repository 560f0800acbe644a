lib_sources += files(
  'admit.c', 'conditions.c', 'iteration.c', 'recorder.c', 'records.c', 'restore.c', 'solver.c',
  'state.c', 'stepping.c', 'streaming.c', 'time_step.c',
)
subdir('difference')
subdir('acoustic')
subdir('fault')
subdir('flow')
subdir('kernel')
subdir('poisson')
subdir('shallow_water')
