if not cc.has_header('CL/cl_layer.h', dependencies: opencl_dep)
  subdir_done()
endif

# The layer gets the driver's functions from the loader, so it links to neither.
discrete_layer = shared_module('discrete',
  'layer.c', 'description.c', 'memory.c', 'commands.c', 'waits.c',
  dependencies: [opencl_dep.partial_dependency(compile_args: true), dependency('threads')],
  gnu_symbol_visibility: 'hidden',
)

# `meson test --setup NAME` runs any test under it.
add_test_setup('discrete', env: {'OPENCL_LAYERS': discrete_layer.full_path()})
add_test_setup('discrete_f32',
  env: {'OPENCL_LAYERS': discrete_layer.full_path(), 'STENCIL_TEST_NO_F64': '1'},
)

discrete_env = test_env
discrete_env.set('OPENCL_LAYERS', discrete_layer.full_path())
foreach name : ['layer', 'oversized']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: test_deps),
    depends: discrete_layer,
    env: discrete_env,
    protocol: 'tap',
    suite: 'validate',
    timeout: 300,
  )
endforeach
