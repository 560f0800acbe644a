io_sources += files('segment.c', 'volume.c', 'voxels.c', have_tiff ? 'tiff.c' : 'without_tiff.c')
