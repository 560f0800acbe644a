lib_sources += files(
  'box.c', 'copy.c', 'derive.c', 'distribute.c', 'exchange.c', 'exchange_set_up.c', 'field.c',
  'fold.c', 'gather.c', 'grid.c', 'halo.c', 'halo_plan.c', 'host_array.c', 'interop.c', 'launch.c',
  'reals.c', 'reduce.c', 'storage.c', 'sweep.c', 'transfer.c', 'tuner.c',
)
