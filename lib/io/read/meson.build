io_sources += files(
  'classic.c',
  'dataset.c',
  'fault_table.c',
  'file.c',
  'number.c',
  'raster.c',
  'raster_ascii.c',
  'raster_netcdf.c',
  'resample.c',
  'scenario.c',
  'stl.c',
  'text.c',
)
