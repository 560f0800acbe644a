lib_sources += files(
  'domain.c', 'injection.c', 'launch.c', 'layers.c', 'places.c', 'receivers.c', 'scheme.c',
  'settings.c', 'state.c', 'wavelets.c',
)
