support_dep = declare_dependency(
  link_with: static_library('support', 'check.c',
    include_directories: '..',
    dependencies: [stencil_dep, cmocka_dep, math_dep],
  ),
  include_directories: '..',
)

# `python tap_runner FILE` runs a file of unittest cases.
python = find_program('python3')
tap_runner = files('tap.py')
