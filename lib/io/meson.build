netcdf_dep = dependency('netcdf', required: get_option('io'), include_type: 'system')
png_dep = dependency('libpng', required: get_option('io'), include_type: 'system')
segyio_dep = cc.find_library('segyio', has_headers: 'segyio/segy.h', required: get_option('io'))
zlib_dep = dependency('zlib', required: get_option('io'), include_type: 'system')
have_io = netcdf_dep.found() and png_dep.found() and zlib_dep.found() and segyio_dep.found()
if not have_io
  subdir_done()
endif

io_sources = []
subdir('base')
subdir('checkpoint')
subdir('mesh')
subdir('read')
subdir('seismic')
subdir('write')

libstencil_io = library('stencil-io', io_sources,
  c_args: strict_warnings,
  dependencies: [stencil_dep, netcdf_dep, png_dep, segyio_dep, zlib_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
stencil_io_dep = declare_dependency(link_with: libstencil_io, dependencies: stencil_dep)
meson.override_dependency('stencil-io', stencil_io_dep)
