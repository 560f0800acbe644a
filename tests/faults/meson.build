# These tests need glibc's traps, backtraces and heap figures, and solve Poisson in both mappings.
has_glibc = cc.has_function('mallinfo2') and cc.has_function('feenableexcept', dependencies: math_dep)
if not (has_glibc and clfft_dep.found())
  subdir_done()
endif

scenario_sources = files('scenarios.c', 'scratch.c')
objects = [libstencil.extract_all_objects(recursive: true)]
faults_args = []
faults_deps = [catalogue_dep, support_dep, cmocka_dep, lib_deps]
seeds = []
if have_io
  seeds = custom_target(output: 'seeds', input: '../fuzz/seeds.py',
    command: [python, '@INPUT@', '@OUTPUT@'],
  )
  scenario_sources += files('scenarios_io.c')
  objects += libstencil_io.extract_all_objects(recursive: true)
  faults_args += '-DSEEDS="@0@"'.format(seeds.full_path())
  faults_args += '-DHAVE_GDAL=@0@'.format(have_gdal.to_int())
  faults_args += '-DHAVE_TIFF=@0@'.format(have_tiff.to_int())
  faults_deps += [netcdf_dep, png_dep, segyio_dep, tiff_dep, zlib_dep]
endif

wrappers = ['wrap_host.c', 'wrap_opencl.c', 'wrap_programs.c', 'wrap_clfft.c']

# The linker is told of each function that those files define a wrapper for.
wrap_args = []
foreach file : wrappers
  foreach line : import('fs').read(file).split('\n')
    if line.startswith('WRAP(')
      wrap_args += '-Wl,--wrap=' + line.split(')')[0].split(', ')[1]
    elif line.startswith('WRAP_')
      wrap_args += '-Wl,--wrap=' + line.split('(')[1].split(',')[0]
    endif
  endforeach
endforeach

# Whole, so that no call goes to the shared library, which tests/support brings along.
faults_dep = declare_dependency(
  link_whole: static_library('faults', scenario_sources, wrappers, 'sweep.c',
    objects: objects,
    c_args: faults_args,
    include_directories: public_include,
    dependencies: faults_deps,
  ),
  compile_args: faults_args,
  link_args: wrap_args,
  include_directories: public_include,
  dependencies: faults_deps,
)

executables = {
  'failing calls': executable('test_failures', 'test_failures.c', dependencies: faults_dep),
  'traps': executable('test_traps', 'test_traps.c', dependencies: faults_dep),
  'lifetimes': executable('test_lifetimes', 'test_lifetimes.c', dependencies: faults_dep),
  'wrong arguments': executable('test_calls', 'test_calls.c', 'calls.c', 'scratch.c',
    have_io ? 'calls_io.c' : [],
    c_args: faults_args,
    dependencies: [test_deps, have_io ? stencil_io_dep : []],
  ),
  # The interposer is for one thread.
  'threads': executable('test_threads', 'test_threads.c',
    dependencies: [catalogue_dep, test_deps, dependency('threads')],
  ),
}

# Late, when the solvers' own tests have compiled the kernels.
common = {
  'depends': seeds, 'protocol': 'tap', 'priority': -2, 'workdir': meson.current_build_dir(),
}
# glibc would count the blocks that each thread keeps at hand as in use.
exact_heap_env = test_env
exact_heap_env.set('GLIBC_TUNABLES', 'glibc.malloc.tcache_count=0')
envs = {'threads': all_cores_env, 'lifetimes': exact_heap_env}
foreach name, exe : executables
  test(name, exe, env: envs.get(name, test_env), suite: 'faults', timeout: 300, kwargs: common)
endforeach
test('every call fails', executables['failing calls'], args: 'full', env: test_env,
  suite: 'validate', timeout: 1800, kwargs: common,
)

# Which idle lanes divide in this mapping depends on how the driver vectorises for the processor.
test('traps in the cell mapping', executables['traps'], args: 'cell', env: test_env,
  suite: 'validate', timeout: 300, kwargs: common,
)

if mpirun.found()
  exe = executable('test_ranks', 'test_ranks.c', '../comm/ranks.c', dependencies: faults_dep)
  test('failing calls on 2', mpirun, args: [mpirun_args, '2', exe], env: test_env,
    suite: 'faults', timeout: 300, kwargs: common,
  )
  test('every call fails on 2', mpirun, args: [mpirun_args, '2', exe, '0'], env: test_env,
    suite: 'validate', timeout: 3600, kwargs: common,
  )
endif

test('coverage of faults', python, args: [tap_runner, files('test_coverage.py')], protocol: 'tap',
  suite: ['faults', 'project'],
)
