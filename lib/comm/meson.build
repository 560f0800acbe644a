lib_sources += files('comm.c', mpi_dep.found() ? 'mpi.c' : 'without_mpi.c')
