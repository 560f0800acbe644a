lib_sources += files(
  'averages.c', 'bodies.c', 'faces.c', 'launch.c', 'leak.c', 'limits.c', 'loads.c', 'model.c',
  'settings.c', 'state.c', 'steady.c',
)
