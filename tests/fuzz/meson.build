# run.sh builds these with clang and libFuzzer. Here they are only compiled, so that they keep up.
if host_machine.system() == 'linux'
  foreach name : ['checkpoint', 'dtopo', 'fault', 'fsp',
                  'model', 'points', 'raster', 'resumed', 'scan', 'scenario',
                  'segy', 'series', 'stl', 'target']
    static_library('fuzz_' + name, name + '.c', include_directories: public_include)
  endforeach
endif
