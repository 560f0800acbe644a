lib_sources += files('heat.c', 'levels.c', 'operator.c', 'relaxation.c', 'spectrum.c', 'wave.c')
