lib_sources += files('checked.c', 'error.c', 'pages.c', 'version.c')
