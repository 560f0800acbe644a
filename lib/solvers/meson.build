lib_sources += files('recorder.c', 'solver.c', 'stepping.c')
subdir('fault')
subdir('shallow_water')
