lib_sources += files(
  'buffer.c', 'cache.c', 'constants.c', 'contest.c', 'context.c', 'courier.c', 'device.c',
  'kernel.c', 'overlap.c', 'program.c', 'select.c', 'status.c', 'timers.c',
)
