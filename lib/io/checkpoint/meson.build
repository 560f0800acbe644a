io_sources += files('format.c', 'open.c', 'restore.c', 'seal.c', 'write.c')
