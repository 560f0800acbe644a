lib_sources += files('fault.c', 'okada.c')
