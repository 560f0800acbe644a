/* What a method that steps in time declares, beside its st_method. The core does the rest: the
 * clock, the order of launches and exchanges, gauges, the watch for blow-ups, and restoring. */
#ifndef ST_STEPPER_SCHEME_H
#define ST_STEPPER_SCHEME_H

#include "field/points.h"
#include "sweep/sweep.h"

#include <stencil/solver.h>

/* Steps of one length that go through the sweep driver together. */
struct st_chunk {
    int64_t first, steps;
    double time_step;
    double former_step;       /* of a paced scheme: the length of the step before, or 0 */
    int64_t steps_per_launch; /* more than 1 for a kernel that fuses them */
    struct st_sweep sweep;
};

/* Where in a chunk a pass is. */
struct st_moment {
    int64_t step;  /* those taken before it */
    int64_t steps; /* that it takes */
    int64_t turn;  /* how often the chunk has gone through the passes before */
    bool is_last;  /* of the chunk's turns */
    int pass;      /* its place in the table */
    double time, time_step;
    struct st_sampling sampling; /* that is due, if the scheme `samples_in_pass`; else empty */
};

/* A step is one pass over the grid, or several. Each may read within the sweep's radius. */
struct st_pass {
    stencil_status (*launch)(stencil_solver *solver, struct st_moment at, struct st_box box);
    /* Lists the exchanges that must follow, and returns their number. */
    int (*list_halos)(stencil_solver *solver, struct st_moment at,
                      struct st_halo_update list[ST_MOST_HALO_UPDATES]);
};

enum st_readiness {
    ST_STARTS_RUN,  /* it needs the state */
    ST_AT_ANY_STEP, /* before the start it comes from what the caller gave */
    ST_OF_PROBLEM   /* it does not depend on the state */
};

/* A field that is worked out on request. */
struct st_result {
    const char *name;
    int components;
    /* Collective. Fills in `result`, which is zeros. */
    stencil_status (*find)(stencil_solver *solver, stencil_field *result);
    enum st_readiness readiness;
    stencil_type type; /* 0: the solver's precision */
};

/* What a gauge can record. */
struct st_quantity {
    const char *name;
    int components;
    /* Not 0 for a total over the grid, which `sample` adds to a tally with this many bits after the
     * point. The method adds such gauges itself. */
    int bits;
};

struct st_time_steps {
    double automatic, limit;
};

struct st_state_shape {
    stencil_type type;
    int components;
    struct st_box box;
};

struct st_description;

/* The tables end with an entry of zeros. The functions are collective, but for the last three. They
 * need not agree on their status, but must not leave another rank waiting. All but `sample` may be
 * NULL. */
struct st_scheme {
    const struct st_pass *passes;
    const struct st_result *results;
    const struct st_quantity *quantities;
    const char *stability_rule; /* what sets the limit on the time step, for messages */
    const char *blow_up_advice;
    bool has_free_step; /* each step may have any length up to the limit */
    bool is_paced; /* with that, `find_time_steps` is of the present state, for ST_PACE steps */
    bool records_every_step; /* so gauges take no interval */
    bool samples_in_pass;    /* its first does the work of `sample` too, which spares a launch */

    /* Without this the method works in lattice units, and its step is 1. It is called again after
     * the start only if the step can change. */
    stencil_status (*find_time_steps)(stencil_solver *solver, struct st_time_steps *steps);
    /* For a step that is not free: makes the state that of a run with a shorter one. */
    stencil_status (*shorten_step)(stencil_solver *solver, double time_step);

    /* Makes a free step follow the state: it is then the least that any cell allows, up to the
     * automatic or chosen one. This queues the search through the present state, for
     * limit_next_step in alarm.cl. Each chunk is one step, whose passes or `end_chunk` must do the
     * same for the state that it leaves. */
    stencil_status (*limit_step)(stencil_solver *solver);

    /* For free steps that are solved for. Works out one of `seconds`, which the passes then take or
     * the next call drops, and estimates its error as a share of what is tolerated. The automatic
     * step keeps that below 1. The ranks agree on both, and a failure leaves the state as it was.
     */
    stencil_status (*try_step)(stencil_solver *solver, double seconds, double *error);

    /* Before an advance, or `limit_step`: takes in what the caller has changed since the last. */
    stencil_status (*prepare)(stencil_solver *solver);
    /* Refuses a state that the caller has written and no run can start from. */
    stencil_status (*check_state)(const stencil_solver *solver);
    /* Builds the state for the time step. */
    stencil_status (*start)(stencil_solver *solver);
    /* After `start`, the cells of the state have been overwritten with those of a later step in the
     * canonical form. Brings all that depends on them up to date. */
    stencil_status (*resume)(stencil_solver *solver);
    /* Before a chunk, which it may cut short, the same on every rank; and after it, with its
     * outcome.
     */
    stencil_status (*begin_chunk)(stencil_solver *solver, struct st_chunk *chunk);
    stencil_status (*end_chunk)(stencil_solver *solver, const struct st_chunk *chunk,
                                stencil_status status);
    /* Puts the state in its canonical form, and checks the latest step. */
    stencil_status (*observe)(stencil_solver *solver);
    /* For a state field that is asked for and absent: creates it, says why not, or does nothing. */
    stencil_status (*provide_state)(stencil_solver *solver, const char *name);
    /* Adds what defines the problem, and is not in the method's tables. Its ranks must agree. */
    stencil_status (*describe)(const stencil_solver *solver, struct st_description *description);
    /* Refuses the place of a new gauge, or changes its cells. */
    stencil_status (*place_gauge)(stencil_solver *solver, const double *position,
                                  struct st_taps *taps);

    /* Samples the points in `box`, from the state that a step starts from. A NaN leaves the point
     * out of its gauge. */
    stencil_status (*sample)(stencil_solver *solver, struct st_moment at,
                             struct st_sampling sampling, struct st_box box);
    /* For state that `start` creates: the shape that entry `index` of the resources will have. Its
     * box is empty if it will be absent. */
    struct st_state_shape (*state_shape)(const stencil_solver *solver, int index);
    /* The error for a kernel that has lowered the alarm to -`fault`. It ends a run as a blow-up
     * does. */
    stencil_status (*explain_fault)(const stencil_solver *solver, int fault);
};

#endif
