# Comparisons with exact solutions. Each prints its measured figures as comments.
figure_dep = declare_dependency(
  link_with: static_library('figure', 'figure.c', dependencies: test_deps),
)

foreach name : ['swe_balance', 'swe_channels', 'swe_edges', 'swe_forces', 'swe_shores', 'swe_waves']
  program = executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [figure_dep, swe_harness_dep],
  )
  test(name, program, protocol: 'tap', env: all_cores_env, suite: 'exact', timeout: 600)
  if name == 'swe_balance'
    test('swe_endurance', program, args: 'long',
      protocol: 'tap', env: test_env, suite: 'validate', timeout: 600)
  endif
endforeach

foreach name : ['flooding_nests', 'flooding_shores', 'flooding_waves']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [figure_dep, coast_dep]),
    protocol: 'tap', env: test_env, suite: 'exact', timeout: 600)
endforeach
test('flooding_nthmp',
  executable('test_flooding_nthmp', 'test_flooding_nthmp.c', dependencies: [figure_dep, coast_dep]),
  protocol: 'tap', env: test_env, suite: 'validate', timeout: 600)

foreach name : ['flow_bodies', 'flow_cavity', 'flow_curved', 'flow_exact', 'flow_open']
  program = executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [figure_dep, flow_harness_dep],
  )
  test(name, program, protocol: 'tap', env: all_cores_env, suite: 'exact', timeout: 600)
  if name != 'flow_exact'
    test(name + '_long', program, args: 'long',
      protocol: 'tap', env: test_env, suite: 'validate', timeout: 1800, is_parallel: false)
  endif
endforeach

test('rock_long',
  executable('test_rock_long', 'test_rock_long.c', dependencies: [figure_dep, rock_harness_dep]),
  protocol: 'tap', env: all_cores_env, suite: 'validate', timeout: 600, is_parallel: false)

test('poisson_exact',
  executable('test_poisson_exact', 'test_poisson_exact.c',
    dependencies: [figure_dep, poisson_harness_dep],
  ),
  protocol: 'tap', env: test_env, suite: 'exact', timeout: 600)
if mpirun.found()
  program = executable('test_poisson_counts', 'test_poisson_counts.c',
    dependencies: [poisson_harness_dep, ranks_dep],
  )
  test('poisson_counts', mpirun, args: [mpirun_args, '2', program],
    protocol: 'tap', env: test_env, suite: 'exact', timeout: 600)
  test('poisson_counts_long', mpirun, args: [mpirun_args, '2', program, 'long'],
    protocol: 'tap', env: all_cores_env, suite: 'validate', timeout: 1800, is_parallel: false)
endif
if mpirun.found() and get_option('examples')
  program = executable('test_poisson_media', 'test_poisson_media.c',
    dependencies: [example_common_dep, ranks_dep],
  )
  foreach ranks : [1, 2, 3, 8]
    args = [mpirun_args, ranks.to_string(), program]
    test('poisson_media on @0@'.format(ranks), mpirun, args: args,
      protocol: 'tap', env: test_env, suite: ranks > 3 ? ['exact', 'crowd'] : 'exact',
      priority: -ranks, timeout: 600)
    test('poisson_media_long on @0@'.format(ranks), mpirun, args: [args, 'long'],
      protocol: 'tap', env: all_cores_env, suite: 'validate', timeout: 1800, is_parallel: false)
  endforeach
endif

foreach name : ['difference_exact', 'difference_order']
  program = executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [figure_dep, difference_harness_dep],
  )
  test(name, program, protocol: 'tap', env: test_env, suite: 'exact', timeout: 600)
endforeach

foreach name : ['acoustic_exact', 'acoustic_layers']
  program = executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [figure_dep, acoustic_harness_dep],
  )
  test(name, program, protocol: 'tap', env: test_env, suite: 'exact', timeout: 600)
endforeach

# Plain C takes 2e10 updates here, so it gets every core and vector. This build of it is linked
# first, and stands in for the usual one.
openmp_dep = dependency('openmp', required: false)
fast_reference = static_library('fast-reference', '../reference/flow_reference.c',
  c_args: [reference_args, cc.get_supported_arguments('-O3', '-ffp-contract=fast',
    '-ffinite-math-only', '-fno-signed-zeros', '-march=native', '-mprefer-vector-width=512')],
  dependencies: [stencil_dep, openmp_dep, math_dep],
)
test('flow_large',
  executable('test_flow_large', 'test_flow_large.c',
    link_whole: fast_reference,
    dependencies: [figure_dep, flow_harness_dep, openmp_dep],
  ),
  protocol: 'tap', env: test_env, suite: 'validate', timeout: 3600, is_parallel: false)
