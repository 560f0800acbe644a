lib_sources += files(
  'axis_transform.c', 'box_solver.c', 'fourier.c', 'line_solver.c', 'lines.c', 'modes.c',
  clfft_dep.found() ? 'clfft.c' : 'without_clfft.c',
)
