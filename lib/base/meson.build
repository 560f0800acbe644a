lib_sources += files('error.c')
