/* The sweep driver: the order in which the cells of a run are updated.
 *
 * A solver describes its work as a sequence of passes over the grid, numbered from 0; a time step
 * is one pass or several. The driver may run pass n on a cell as soon as pass n - 1 has run on
 * every cell within the radius. From that one promise it derives halo exchange that overlaps with
 * the interior, and several passes carried through the cache at once. */
#ifndef ST_SWEEP_SWEEP_H
#define ST_SWEEP_SWEEP_H

#include "field/exchange.h"

struct st_halo_update {
    struct st_exchange *exchange;
    enum st_halo_action action;
};

enum { ST_MOST_HALO_UPDATES = 16 };

struct st_sweep {
    const char *name; /* tells the tuner one rule from another */
    /* Every field that is exchanged has this one's slabs, and a halo no wider than `radius`. */
    const stencil_field *state;
    int radius;
    /* Not 0 for each periodic axis that the passes reach round by themselves, without an exchange.
     * May be NULL. */
    const int64_t *period;
    int64_t bytes_per_cell; /* of all that a pass touches */
    bool stays_unblocked;   /* for passes that would gain nothing from sharing the cache */
    bool stays_whole;       /* with that, for fields that are cut into slabs at different places */

    void *solver;
    /* Queues pass number `pass` on the cells of `box`. */
    stencil_status (*launch)(void *solver, int64_t pass, struct st_box box);
    /* Lists the exchanges that must follow the pass, and returns their number. */
    int (*halo_updates)(void *solver, int64_t pass,
                        struct st_halo_update list[ST_MOST_HALO_UPDATES]);
};

/* Collective, but the status is this rank's own: after a failure it goes on exchanging messages, so
 * that the others reach the point where the caller makes them agree. */
stencil_status st_sweep_run(const struct st_sweep *sweep, int64_t first_pass, int64_t passes);

#endif
