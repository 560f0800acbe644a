/* What the solvers that iterate share: when to stop, and the record of the latest solve. */
#ifndef ST_LINEAR_ITERATION_H
#define ST_LINEAR_ITERATION_H

#include "method/solver.h"

#include <stencil/iteration.h>

struct st_measurement {
    int64_t iteration;
    double residual;
};

/* What turns a residual into a statement about the solution. */
struct st_error_model {
    double level;      /* the constant from which the solution and the right side are measured */
    double spread;     /* how far the iterate typically is from it; at most the iterate's range */
    double accuracy;   /* the share of that which the default tolerance leaves as an error */
    double compliance; /* the most error that a residual of 1 can stand for */
    double epsilon;    /* of the solution */
    double stiffness;  /* the residual that noise of 1 in every unknown leaves */
};

/* The spread and the errors are means, which leaves this a factor of 10 to spare for the largest
 * error over the range. */
#define ST_DEFAULT_ACCURACY 1e-4

/* Collective. The fields fit the grid, and the ranks agree on all settings. */
typedef stencil_status st_solve(stencil_solver *solver, const stencil_field *right_side,
                                stencil_field *solution);

struct st_iteration {
    st_solve *solve;
    double relative, absolute;
    bool is_chosen; /* by the caller, who then asks for a residual and nothing else */
    /* What another solver of ours needs, in place of the default: a residual, or where rounding
     * puts that out of reach, a mean error. */
    struct st_aim {
        double residual, error;
    } aim;
    int64_t limit; /* 0: the method's choice */
    stencil_monitor_callback monitor;
    void *user;

    /* `solve` sets these four. */
    int64_t count;
    double residual, right_side_norm;
    struct st_error_model error_model;
    uint64_t settled; /* the fingerprint of the latest solution that only rounding kept short */

    struct st_measurement *history;
    int64_t length, capacity;
    bool has_gap; /* the host had no memory for an entry */
    double done;  /* the share that was last reported */
    struct st_sticky interruption;
};

/* Collective. */
stencil_status st_linear_create(const struct st_method *method, st_solve *solve, stencil_grid *grid,
                                stencil_type type, stencil_solver **solver);

/* Collective. A whole solve, unless `status` says that its arguments are wrong. */
stencil_status st_iteration_run(stencil_solver *solver, stencil_status status,
                                const stencil_field *right_side, stencil_field *solution);

/* The count at which a solve must end, where the method would choose `automatic`. */
int64_t st_iteration_limit(const struct st_iteration *iteration, int64_t automatic);

/* A level as kernels in `precision` get it. One that has overflowed is 0, which leaves the report
 * to the check of the residual. */
double st_rounded_level(stencil_type precision, double level);

/* The error that the default tolerance leaves. */
double st_tolerated_error(const struct st_error_model *error_model);

/* The residual at or below which a solve is done, once `right_side_norm` and `error_model` are set.
 */
double st_iteration_target(const struct st_iteration *iteration);

/* Whether a solution will do that meets the target only before it is rounded: always by default,
 * and for a tolerance of the caller's if it is the level that puts it out of reach, or if that
 * share of the level is more than the solution's rounding. */
bool st_iteration_forgives_rounding(const struct st_iteration *iteration);

/* Collective. The residual of a rounded solution does not show how good that is. But the same
 * residual means the same error, so a solve remembers it, and the next need not start. */
stencil_status st_iteration_settle(struct st_iteration *iteration, const stencil_field *residual);
stencil_status st_iteration_is_settled(const struct st_iteration *iteration,
                                       const stencil_field *residual, bool *is_settled);

/* Collective. Files the residual after `count` iterations, and tells the callbacks. If the host has
 * no memory for it the solve goes on, so as not to strand the other ranks, and fails at its end. */
void st_iteration_record(const stencil_solver *solver, double residual);

#endif
