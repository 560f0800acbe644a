subdir('fault')
