lib_sources += files(
  'copy.c', 'exchange.c', 'exchange_set_up.c', 'field.c', 'fingerprint.c', 'fold.c', 'gather.c',
  'halo.c', 'halo_plan.c', 'host_array.c', 'interop.c', 'points.c', 'pores.c', 'reduce.c',
  'regions.c', 'reshape.c', 'transfer.c',
)
