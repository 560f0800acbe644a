# The programs are declared here, so that they land side by side in the build directory.
subdir('common')

subdir('bench')
stencil_bench = executable('stencil-bench', c_args: strict_warnings, dependencies: bench_dep)
