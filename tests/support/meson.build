support_dep = declare_dependency(
  link_with: static_library('support', 'check.c', 'mirror.c', 'tour.c',
    c_args: '-DLOCALE_FOLDER="@0@"'.format(meson.current_build_dir()),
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

# A locale with a decimal comma, made from the C library's sources where they are installed.
localedef = find_program('localedef', required: false)
comma_locale = []
if localedef.found() and import('fs').is_file('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target(
    output: 'comma',
    command: [localedef, '--no-archive', '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
  )
endif

# `python tap_runner FILE` runs a file of unittest cases.
python = find_program('python3')
tap_runner = files('tap.py')
