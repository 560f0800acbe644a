lib_sources += files(
  'averages.c', 'bodies.c', 'faces.c', 'launch.c', 'limits.c', 'loads.c', 'settings.c', 'state.c',
  'steady.c',
)
