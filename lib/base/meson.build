lib_sources += files(
  'checked.c', 'environment.c', 'error.c', 'pages.c', 'text.c', 'version.c',
)
