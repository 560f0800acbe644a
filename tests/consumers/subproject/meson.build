# An older standard than libstencil's own, which must not reach its sources.
project('consumer', 'c', default_options: ['c_std=c99', 'buildtype=plain'])

stencil = dependency('stencil', version: '>= 1.0')
executable('basin', 'basin.c', dependencies: stencil)

if stencil.get_variable('has_mpi') == 'true'
  executable('parallel', 'parallel.c', dependencies: stencil)
endif

stencil_io = dependency('stencil-io', required: false)
if stencil_io.found()
  executable('reader', 'reader.c', dependencies: stencil_io)
endif
