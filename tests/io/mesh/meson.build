test_voxelise = executable('test_voxelise', 'test_voxelise.c',
  include_directories: '..',
  link_with: [fixture, sample_files],
  dependencies: [test_deps, stencil_io_dep],
)
test('voxelise', test_voxelise, protocol: 'tap', env: test_env, suite: 'io', timeout: 120)
if mpirun.found()
  test('voxelise on 4 ranks', mpirun, args: [mpirun_args, '4', test_voxelise.full_path(), '--mpi'],
    depends: test_voxelise, protocol: 'tap', env: test_env, suite: 'io', timeout: 120,
  )
endif
