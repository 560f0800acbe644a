lib_sources += files('launch.c', 'links.c', 'rock.c', 'seams.c', 'solve.c')
