# The programs are declared here, so that they land side by side in the build directory.
subdir('common')

# Installed programs find the libraries wherever the prefix is, or is moved to.
program_rpath = '$ORIGIN/..' / get_option('libdir')

stencil_info = executable('stencil-info',
  'info/check_differences.c', 'info/check_fields.c', 'info/check_lattices.c', 'info/main.c',
  'info/self_test.c', 'info/ticket.c', 'info/trial.c',
  c_args: [strict_warnings, '-DHAVE_CLFFT=@0@'.format(clfft_dep.found().to_int()),
    '-DBUILD_COMPILER="@0@ @1@"'.format(cc.get_id(), cc.version())],
  dependencies: [example_common_dep, opencl_dep],
  install: true,
  install_rpath: program_rpath,
)

if have_io
  stencil_tsunami = executable('stencil-tsunami',
    'tsunami/bands.c', 'tsunami/bathymetry.c', 'tsunami/cases.c', 'tsunami/chart.c',
    'tsunami/checks.c', 'tsunami/comparison.c', 'tsunami/domain.c', 'tsunami/earthquakes.c',
    'tsunami/envelope.c', 'tsunami/files.c', 'tsunami/flood_doubts.c',
    'tsunami/gauge_list.c', 'tsunami/gauges.c',
    'tsunami/grids.c', 'tsunami/main.c', 'tsunami/nests.c', 'tsunami/pictures.c',
    'tsunami/rasters.c', 'tsunami/readings.c', 'tsunami/report.c', 'tsunami/results.c',
    'tsunami/run.c', 'tsunami/rims.c', 'tsunami/rupture.c', 'tsunami/scenario.c', 'tsunami/settings.c',
    'tsunami/simulation.c', 'tsunami/sources.c',
    c_args: strict_warnings,
    dependencies: example_files_dep,
    install: true,
    install_rpath: program_rpath,
  )
  stencil_poisson = executable('stencil-poisson',
    'poisson/array.c', 'poisson/files.c', 'poisson/main.c', 'poisson/paper.c',
    'poisson/problem.c', 'poisson/report.c', 'poisson/run.c', 'poisson/settings.c',
    c_args: strict_warnings,
    dependencies: example_files_dep,
    install: true,
    install_rpath: program_rpath,
  )
  stencil_flow = executable('stencil-flow',
    'flow/cavity.c', 'flow/coefficients.c', 'flow/domain.c', 'flow/forces.c', 'flow/main.c',
    'flow/model.c', 'flow/pictures.c', 'flow/rock.c', 'flow/rock_files.c', 'flow/rock_sample.c',
    'flow/rock_shape.c', 'flow/run.c', 'flow/settings.c', 'flow/simulation.c', 'flow/spheres.c',
    'flow/statistics.c', 'flow/tunnel.c', 'flow/verdict.c',
    c_args: strict_warnings,
    dependencies: example_files_dep,
    install: true,
    install_rpath: program_rpath,
  )
  stencil_pde = executable('stencil-pde',
    'pde/files.c', 'pde/main.c', 'pde/problems.c', 'pde/simulation.c',
    c_args: strict_warnings,
    dependencies: example_files_dep,
    install: true,
    install_rpath: program_rpath,
  )
  stencil_seismic = executable('stencil-seismic',
    'seismic/earth.c', 'seismic/files.c', 'seismic/layers.c', 'seismic/main.c',
    'seismic/order.c', 'seismic/pictures.c', 'seismic/places.c', 'seismic/report.c',
    'seismic/section.c', 'seismic/simulation.c', 'seismic/spread.c', 'seismic/timing.c',
    c_args: strict_warnings,
    dependencies: example_files_dep,
    install: true,
    install_rpath: program_rpath,
  )
endif

subdir('bench')
stencil_bench = executable('stencil-bench', c_args: strict_warnings, dependencies: bench_dep)

# The tutorial is for reading, so it is built and tested but not installed.
lessons = {'15-raw-kernel': opencl_dep}
foreach name : ['01-fields', '02-basin', '07-heat', '08-string', '09-laplace', '10-flow',
                '11-acoustic', '12-poisson', '17-clock', '19-burgers', '22-nests', '23-rock',
                '24-magnus']
  lessons += {name: []}
endforeach
foreach name : have_io ? ['03-output', '04-checkpoint', '16-tsunami', '18-long-run',
                          '20-heat-sink', '21-flood'] : []
  lessons += {name: stencil_io_dep}
endforeach
foreach name : mpi_dep.found() ? ['05-ranks', '06-gray-scott', '13-halos', '14-projection'] : []
  lessons += {name: mpi_dep}
endforeach
tutorials = []
foreach name, needs : lessons
  tutorials += executable('tutorial-' + name, 'tutorial' / name + '.c',
    c_args: strict_warnings,
    dependencies: [stencil_dep, math_dep, needs],
  )
endforeach
