io_sources += files('order.c', 'segment.c', 'volume.c', 'voxels.c',
  have_tiff ? 'tiff.c' : 'without_tiff.c')
