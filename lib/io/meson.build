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

version_script = meson.current_source_dir() / 'stencil-io.map'
libstencil_io = library('stencil-io', io_sources,
  c_args: library_args,
  dependencies: [stencil_dep, netcdf_dep, png_dep, segyio_dep, zlib_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: has_version_scripts ? '-Wl,--version-script=' + version_script : [],
  link_depends: version_script,
  override_options: library_options,
  version: meson.project_version(),
  soversion: soversion,
  install: true,
  install_rpath: '$ORIGIN',
)
stencil_io_dep = declare_dependency(link_with: libstencil_io, dependencies: stencil_dep)
meson.override_dependency('stencil-io', declare_dependency(
  dependencies: [stencil_io_dep, public_dep],
  variables: {'fortran_module': public_headers / 'stencil_io.f90'},
))
