support_dep = declare_dependency(
  link_with: static_library('support', 'check.c', 'mirror.c', 'tour.c',
    include_directories: '..',
    dependencies: [stencil_dep, cmocka_dep, opencl_dep, math_dep],
  ),
  include_directories: '..',
  dependencies: opencl_dep,
)

driver_dep = declare_dependency(
  sources: files('driver.c'),
  dependencies: cc.find_library('dl', required: false),
)

# `python tap_runner FILE` runs a file of unittest cases.
python = find_program('python3')
tap_runner = files('tap.py')
