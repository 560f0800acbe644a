lib_sources = []
subdir('base')
subdir('device')
subdir('comm')
subdir('grid')
subdir('transform')
subdir('solvers')

lib_deps = [opencl_dep, mpi_dep, clfft_dep, dependency('threads'), math_dep]
lib_include = [public_include, include_directories('.', '..')]
libstencil = library('stencil', lib_sources, kernel_sources,
  c_args: strict_warnings,
  include_directories: lib_include,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
stencil_dep = declare_dependency(link_with: libstencil, include_directories: public_include)
meson.override_dependency('stencil', stencil_dep)

subdir('io')
