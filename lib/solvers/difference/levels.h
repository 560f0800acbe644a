/* Two time levels that take turns, of which the first is the caller's field. */
#ifndef ST_SOLVERS_DIFFERENCE_LEVELS_H
#define ST_SOLVERS_DIFFERENCE_LEVELS_H

#include "grid/sweep.h"
#include "solvers/difference/operator.h"

/* The struct of a method that keeps two levels starts with this. */
struct st_levels {
    stencil_solver solver;
    stencil_field *fields[2];
    struct st_exchange *exchanges[2]; /* NULL where no cell has a neighbour in a halo */
    int64_t passes;                   /* of the run that is under way */
};

/* Collective. Creates a solver of `size` bytes whose state is `field`, called `name`. If it needs a
 * halo it gets one of `widest_halo`, or less for small boxes. `status` is the outcome of the
 * method's own checks. After a failure `*solver` must still be destroyed. */
stencil_status st_levels_create(const struct st_method *method, int64_t size, stencil_field *field,
                                const char *name, int widest_halo, stencil_status status,
                                stencil_solver **solver);
void st_levels_release(struct st_levels *levels);

/* How far beyond its box a pass may read; ST_TOO_LARGE if there are only walls. */
int64_t st_levels_reach(const struct st_levels *levels);

/* Collective. Refuses a first level that is not finite. */
stencil_status st_levels_check_finite(const stencil_solver *solver);

stencil_status st_levels_hold_walls(stencil_solver *solver);

/* Collective, with this rank's status. Gives the first level its walls and its halo, since the
 * caller may have changed it or the boundaries. */
stencil_status st_levels_refresh(struct st_levels *levels);

/* Collective, with this rank's status. Completes `sweep`, which has its launch function, and runs
 * it. Pass n reads level n % 2 and writes the other. A fused pass takes several steps, and holds
 * the walls itself. Afterwards the newest level is the first. */
stencil_status st_levels_run(struct st_levels *levels, struct st_sweep sweep, bool is_fused,
                             int64_t passes);

#endif
