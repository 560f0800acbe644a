pkgconfig = import('pkgconfig')

# MPI is public because a parallel caller starts it, and must link the same one as the library.
pkgconfig.generate(libstencil,
  description: 'Simulation on structured grids with OpenCL and MPI',
  libraries: mpi_dep,
  variables: {
    'has_mpi': mpi_dep.found().to_string(),
    'has_clfft': clfft_dep.found().to_string(),
    'fortran_module': '${includedir}/stencil/stencil.f90',
  },
)

if have_io
  pkgconfig.generate(libstencil_io,
    description: 'netCDF, SEG-Y, text and PNG files for libstencil',
    requires: libstencil,
    variables: {'fortran_module': '${includedir}/stencil/stencil_io.f90'},
  )
endif
