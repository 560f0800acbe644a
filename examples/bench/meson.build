# The plain C peers get every advantage that the compiler can give them. The program then runs only
# on processors like the one that built it, so it is not installed.
openmp_dep = dependency('openmp', required: false)
peer_args = cc.get_supported_arguments('-O3', '-ffast-math', '-ffp-contract=fast',
  '-Wno-unknown-pragmas')
peer_build = ['-O3']
if get_option('native') and not meson.is_cross_build() and cc.has_argument('-march=native')
  peer_args += ['-march=native', cc.get_supported_arguments('-mprefer-vector-width=512')]
  peer_build += 'native'
endif
peer_build += openmp_dep.found() ? 'OpenMP' : 'one thread'

peers = []
foreach precision : ['F32', 'F64']
  peers += static_library('peers-' + precision.to_lower(), '../../tests/reference/swe_reference.c',
    c_args: [strict_warnings, peer_args, '-DREFERENCE_' + precision],
    dependencies: [stencil_dep, openmp_dep, math_dep],
  )
endforeach

bench_dep = declare_dependency(
  sources: [
    files('ceiling.c', 'lineup.c', 'main.c', 'peer.c', 'race.c', 'swe.c'),
    files('d3q19.c', 'scene.c'),
    files('heat.c', 'plate.c'),
    files('acoustic.c', '../../tests/reference/acoustic_problem.c',
      '../../tests/reference/acoustic_reference.c'),
    files('matrix.c', 'poisson.c', 'poisson_trial.c'),
    files('../../tests/reference/fields.c', '../../tests/reference/flow_problem.c',
      '../../tests/reference/flow_reference.c', '../../tests/reference/swe_problem.c'),
    embed_kernel.process('ceiling.cl'),
  ],
  compile_args: '-DREFERENCE_BUILD="@0@"'.format(', '.join(peer_build)),
  include_directories: '../../tests',
  link_with: peers,
  dependencies: [example_common_dep, opencl_dep, openmp_dep],
)

# Only hypre.sh builds this, so that nothing else depends on hypre.
hypre_dep = cc.find_library('HYPRE', required: false)
hypre_headers = '/usr/include/hypre'
if mpi_dep.found() and hypre_dep.found() and import('fs').is_dir(hypre_headers)
  executable('poisson-peer', 'amg_trial.c', 'hypre_settings.c', 'hypre_trial.c', 'matrix.c',
    'poisson_peer.c', 'poisson_trial.c',
    c_args: strict_warnings,
    include_directories: include_directories(hypre_headers, is_system: true),
    dependencies: [example_common_dep, hypre_dep],
    build_by_default: false,
  )
endif

if have_io
  flood_trial = executable('flood-trial', 'flood_trial.c', 'race.c',
    c_args: strict_warnings,
    dependencies: [example_common_dep, stencil_io_dep],
  )
endif
