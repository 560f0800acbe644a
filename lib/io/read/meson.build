io_sources += files(
  'fault_table.c',
  'point_header.c',
  'points.c',
  'raster.c',
  'raster_ascii.c',
  'raster_netcdf.c',
  'resample.c',
  'scenario.c',
)
