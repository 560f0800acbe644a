lib_sources += files('recorder.c', 'solver.c', 'stepping.c', 'streaming.c')
subdir('fault')
subdir('flow')
subdir('shallow_water')
