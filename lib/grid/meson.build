lib_sources += files(
  'box.c', 'copy.c', 'derive.c', 'distribute.c', 'exchange.c', 'field.c', 'fold.c', 'gather.c', 'grid.c',
  'halo_plan.c', 'interop.c', 'launch.c', 'reduce.c', 'storage.c', 'sweep.c', 'transfer.c', 'tuner.c',
)
