lib_sources += files(
  'bindings.c', 'boundaries.c', 'ghosts.c', 'program.c', 'rotation.c', 'run.c', 'storage.c',
)
