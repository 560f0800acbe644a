/* A plate, or a rod, with cold edges. Its two sine modes decay at rates that are known exactly. */
#ifndef BENCH_PLATE_H
#define BENCH_PLATE_H

#include "reference/fields.h"

/* Diffusivity dt / spacing^2. The diffusivity and the spacing are 1. */
#define BETA 0.2

struct plate {
    int axes;
    int64_t size[2];
};

/* The solution of the difference equation itself, so that only rounding separates a run from it. */
double plate_exact(const struct plate *plate, const int64_t *index, int64_t steps);

/* Collective. The temperature at the start. */
stencil_status plate_field(const struct plate *plate, stencil_grid *grid,
                           struct solver_storage storage, stencil_field **field);

/* For a variant whose problem is a plate. */
stencil_status plate_grid(const void *problem, stencil_context *context, stencil_grid **grid);
stencil_status plate_solver(const void *problem, stencil_grid *grid, struct solver_storage storage,
                            stencil_solver **solver);

#endif
