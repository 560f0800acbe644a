lib_sources += files(
  'coarse.c', 'direct.c', 'interpolation.c', 'medium.c', 'model.c', 'multigrid.c', 'passes.c',
  'schwarz.c', 'set_up.c', 'settings.c', 'solve.c', 'stack.c', 'subdomains.c', 'sums.c', 'error_model.c',
  'floating.c', 'spacing.c', 'survey.c',
)
