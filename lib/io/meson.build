netcdf_dep = dependency('netcdf', required: get_option('io'), include_type: 'system')
png_dep = dependency('libpng', required: get_option('io'), include_type: 'system')
segyio_dep = cc.find_library('segyio', has_headers: 'segyio/segy.h', required: get_option('io'))
zlib_dep = dependency('zlib', required: get_option('io'), include_type: 'system')
have_io = netcdf_dep.found() and png_dep.found() and zlib_dep.found() and segyio_dep.found()
gdal_dep = dependency('gdal', version: '>= 3.4', include_type: 'system',
                      required: get_option('gdal').disable_auto_if(not have_io))
proj_dep = dependency('proj', version: '>= 7', include_type: 'system',
                      required: get_option('gdal').disable_auto_if(not have_io))
have_gdal = have_io and gdal_dep.found() and proj_dep.found()
# From 4.5 on each file has its own error handler, so a host's use of libtiff is left alone.
tiff_dep = dependency('libtiff-4', version: '>= 4.5', include_type: 'system',
                      required: get_option('tiff').disable_auto_if(not have_io))
have_tiff = have_io and tiff_dep.found()
if not have_io
  subdir_done()
endif

io_args = ['-DSIO_HAVE_GDAL=@0@'.format(have_gdal.to_int())]
io_deps = [stencil_dep, netcdf_dep, png_dep, segyio_dep, tiff_dep, zlib_dep, math_dep]
if have_gdal
  # Its headers alone: base/gdal.c loads the library when a file needs it. Even a partial
  # dependency would reach stencil-io.pc, and so every static link.
  gdal_headers = gdal_dep.get_variable('includedir', default_value: '/usr/include')
  proj_headers = proj_dep.get_variable('includedir', default_value: '/usr/include')
  foreach folder : [gdal_headers / 'gdal', gdal_headers, proj_headers]
    io_args += folder == '/usr/include' ? [] : ['-isystem' + folder]
  endforeach
  io_deps += [dependency('dl'), dependency('threads')]
  gdal_library = run_command('base/soname.py', 'gdal', gdal_dep.get_variable('libdir', default_value: ''),
                             cc.cmd_array(), check: true).stdout().strip()
  io_args += '-DSIO_GDAL_LIBRARY="@0@"'.format(gdal_library)
endif

io_sources = []
subdir('base')
subdir('checkpoint')
subdir('mesh')
subdir('read')
subdir('seismic')
subdir('volume')
subdir('write')

version_script = meson.current_source_dir() / 'stencil-io.map'
libstencil_io = library('stencil-io', io_sources,
  c_args: library_args + io_args,
  dependencies: io_deps,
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
