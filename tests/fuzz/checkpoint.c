/* A checkpoint's seal, and then what we make of its attributes and variables. The inputs are
 * classic netCDF, which has the same calls as netCDF-4 and a header that the fuzzer can work on. */
#include "target.h"

#include "../../lib/io/checkpoint/seal.h"

#include <stencil/io_checkpoint.h>
#include <stencil/shallow_water.h>

#include <fenv.h>
#include <stdlib.h>

/* The problem of the seed in seeds.py. */
static stencil_solver *make_sea(void)
{
    stencil_context *context = NULL;
    stencil_grid *grid = NULL;
    stencil_field *depth = NULL;
    stencil_solver *solver = NULL;
    require(stencil_context_create(NULL, &context) == STENCIL_OK &&
                stencil_grid_create(context, 2, (int64_t[]){3, 2}, NULL, &grid) == STENCIL_OK &&
                stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &depth) == STENCIL_OK &&
                stencil_field_fill(depth, 0, 1) == STENCIL_OK &&
                stencil_swe_create(depth, &solver) == STENCIL_OK &&
                stencil_swe_add_gauge(solver, (double[]){2, 1}, NULL) == STENCIL_OK,
            "there is a solver to restore");
    stencil_field_destroy(depth);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return solver;
}

static void read_array(stencil_checkpoint *checkpoint)
{
    int64_t length = 0;
    if (accepted(stencil_checkpoint_get_length(checkpoint, "forces", &length))) {
        double *values = calloc((size_t)length + 1, sizeof *values);
        require(values, "an array fits in memory");
        (void)accepted(stencil_checkpoint_read_array(checkpoint, "forces", length, values));
        free(values);
    }
}

static void restore(stencil_solver *solver, const char *path)
{
    stencil_checkpoint *checkpoint = NULL;
    if (accepted(stencil_checkpoint_open(stencil_solver_grid(solver), path, &checkpoint))) {
        read_array(checkpoint);
        const stencil_status status = stencil_checkpoint_restore(checkpoint, solver);
        if (status != STENCIL_ERROR_UNSTABLE && accepted(status)) {
            require(stencil_solver_steps(solver) == stencil_checkpoint_steps(checkpoint),
                    "a restored solver has the checkpoint's clock");
        }
    }
    stencil_checkpoint_destroy(checkpoint);
}

void exercise(const char *path)
{
    static stencil_solver *solver;
    fenv_t traps; /* a driver's compiler may not bear them */
    (void)feholdexcept(&traps);
    solver = solver ? solver : make_sea();
    restore(solver, path);
    require(sio_seal(path) == STENCIL_OK, "the input can be sealed");
    restore(solver, path);
    (void)fesetenv(&traps);
}
