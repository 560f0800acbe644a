test_deps = [stencil_dep, cmocka_dep, math_dep]
test_env = environment()

subdir('solvers/fault')
if have_io
  subdir('io/read')
  subdir('io/write')
endif
if get_option('examples')
  subdir('programs')
endif
