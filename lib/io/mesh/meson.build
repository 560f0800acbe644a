io_sources += files('mesh.c', 'shells.c', 'stl.c', 'thickness.c', 'voxelise.c', 'weld.c')
