io_sources += files('cracks.c', 'distances.c', 'mesh.c', 'rays.c', 'shells.c', 'stl.c',
  'thickness.c', 'voxelise.c', 'weld.c')
