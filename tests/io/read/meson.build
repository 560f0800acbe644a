sample_files = static_library('sample_files', 'sample_files.c', dependencies: test_deps)

foreach name : ['fault_formats', 'fault_published', 'fault_table',
                'points', 'raster_ascii', 'raster_netcdf', 'resample', 'scenario',
                'stl', 'variations']
  exe = executable('test_' + name, 'test_@0@.c'.format(name),
    c_args: '-DHAVE_GDAL=@0@'.format(have_gdal.to_int()),
    link_with: sample_files,
    dependencies: [test_deps, stencil_io_dep, netcdf_dep],
  )
  test(name, exe, protocol: 'tap', env: test_env, suite: 'io',
    depends: name == 'points' ? comma_locale : [],
  )
endforeach

test_scan = executable('test_scan', 'test_scan.c',
  c_args: '-DHAVE_TIFF=@0@'.format(have_tiff.to_int()),
  link_with: sample_files,
  dependencies: [test_deps, stencil_io_dep, tiff_dep],
)
test('scan', test_scan, protocol: 'tap', env: test_env, suite: 'io')

# The scanner is internal, so this test compiles it in.
test_number = executable('test_number', 'test_number.c', meson.project_source_root() / 'lib/io/base/scan.c',
  include_directories: include_directories('../../../lib'),
  dependencies: test_deps,
)
test('number', test_number, protocol: 'tap', env: test_env, suite: 'io')

if have_gdal
  foreach name : ['raster_gdal', 'raster_local']
    exe = executable('test_' + name, 'test_@0@.c'.format(name), 'gdal_files.c',
      dependencies: [test_deps, stencil_io_dep, netcdf_dep, gdal_dep, dependency('threads')],
    )
    test(name, exe, protocol: 'tap', env: test_env, suite: 'io')
  endforeach
endif
