if not mpi_dep.found()
  exe = executable('without_mpi', 'without_mpi.c', dependencies: test_deps)
  test('without_mpi', exe, env: test_env, protocol: 'tap', suite: 'comm')
endif
if not mpirun.found()
  subdir_done()
endif

ranks_library = static_library('ranks', 'ranks.c', dependencies: [test_deps, mpi_dep])
ranks_dep = declare_dependency(
  link_with: ranks_library,
  dependencies: [test_deps, driver_dep, mpi_dep],
)

rank_counts = {
  'partition': [1, 2, 3, 4, 8],
  'fields': [1, 2, 3, 4, 8],
  'shallow_water': [1, 2, 3, 4, 8],
  'flow': [1, 2, 3, 4, 8],
  'difference': [1, 2, 3, 4, 8],
  'poisson': [2, 3],
  'multigrid': [2, 3, 8],
  'acoustic': [2, 3, 8],
  'kernel': [3, 8],
  'pores': [1, 3, 8],
  'rock': [2, 3, 8],
  'refusals': [2, 3],
  'lifetime': [2],
  'devices': [3],
}
foreach name, counts : rank_counts
  exe = executable(name, name + '.c', dependencies: [
    ranks_dep, difference_harness_dep, flow_harness_dep, kernel_harness_dep, poisson_harness_dep,
    acoustic_harness_dep, rock_harness_dep, catalogue_dep,
  ])
  foreach ranks : counts
    suites = ['comm']
    if ranks > 3
      suites += 'crowd'
    elif ranks < 3 and 3 in counts
      suites += 'repeat'
    endif
    # Few ranks first: they leave compiled kernels, which many ranks would each compile anew.
    test('@0@ on @1@'.format(name, ranks), mpirun,
      args: [mpirun_args, ranks.to_string(), exe],
      env: ranks == 2 ? all_cores_env : test_env,
      protocol: 'tap',
      suite: suites,
      priority: 1 - ranks,
      timeout: 300,
    )
  endforeach
endforeach
