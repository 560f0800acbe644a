/* The netCDF snapshots of a resumed run. A netCDF file cannot be shortened, so the old one is put
 * aside, and what it holds from before the checkpoint is copied into a new one. */
#ifndef EXAMPLES_SNAPSHOTS_H
#define EXAMPLES_SNAPSHOTS_H

#include "program.h"

#include <stencil/io_write.h>

/* Collective, before the file `name` in the --out directory is created. */
stencil_status snapshots_put_aside(const struct program *program, stencil_solver *solver,
                                   const char *name);

/* Collective, once that `file` has its series. Both do nothing more at step 0 than tidy up. */
stencil_status snapshots_take_over(const struct program *program, stencil_solver *solver,
                                   const char *name, stencil_netcdf *file);

#endif
