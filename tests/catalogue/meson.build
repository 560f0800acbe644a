# It links nothing, so that tests/faults can put its own copy of the library behind it.
catalogue_dep = declare_dependency(
  link_with: static_library('catalogue', 'catalogue.c', 'parts.c', 'problems.c', 'run.c',
    'acoustic.c', 'difference.c', 'fields.c', 'flow.c', 'kernel.c', 'linear.c', 'ocean.c',
    'rock.c', 'shallow_water.c', 'staggered.c',
    include_directories: [public_include, include_directories('..')],
    dependencies: [cmocka_dep, opencl_dep, math_dep],
  ),
  include_directories: '..',
)

test('catalogue', python, args: [tap_runner, files('test_complete.py')], protocol: 'tap',
  suite: 'project',
)
