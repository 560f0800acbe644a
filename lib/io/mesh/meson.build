io_sources += files('mesh.c', 'shells.c', 'thickness.c', 'voxelise.c', 'weld.c')
