support_dep = declare_dependency(
  link_with: static_library('support', 'check.c',
    include_directories: '..',
    dependencies: [stencil_dep, cmocka_dep, math_dep],
  ),
  include_directories: '..',
)
