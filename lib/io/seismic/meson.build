io_sources += files(
  'model.c',
  'model_netcdf.c',
  'model_raw.c',
  'model_segy.c',
  'model_values.c',
  'segy.c',
  'segy_trace.c',
  'shot_traces.c',
  'shots.c',
)
