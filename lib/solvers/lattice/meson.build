lib_sources += files('streaming.c')
subdir('flow')
subdir('rock')
subdir('shallow_water')
