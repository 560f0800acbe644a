# The programs are declared here, so that they land side by side in the build directory.
subdir('common')
