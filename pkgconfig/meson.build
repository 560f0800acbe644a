pkgconfig = import('pkgconfig')

pkgconfig.generate(libstencil,
  description: 'Simulation on structured grids with OpenCL and MPI',
  libraries: mpi_dep,
  extra_cflags: public_args,
  variables: public_variables + {'fortran_module': '${includedir}/stencil/stencil.f90'},
)

if have_io
  pkgconfig.generate(libstencil_io,
    description: 'netCDF, SEG-Y, text and PNG files for libstencil',
    requires: libstencil,
    variables: {'fortran_module': '${includedir}/stencil/stencil_io.f90'},
  )
endif

# Meson chooses lib64 on a Debian without dpkg-dev, and there CMake does not search it.
cmakedir = (get_option('libdir') == 'lib64' ? 'lib' : get_option('libdir')) / 'cmake/stencil'

# Meson's module for CMake could write only the second of these, and would need CMake to do it.
foreach name : ['stencil-config.cmake', 'stencil-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: public_variables + {
      'has_io': have_io.to_string(),
      'version': meson.project_version(),
      'cmakedir': get_option('prefix') / cmakedir,
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
    },
    install_dir: cmakedir,
  )
endforeach
