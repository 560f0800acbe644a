/* What the solvers that iterate share: when to stop, and the record of the latest solve. */
#ifndef ST_SOLVERS_ITERATION_H
#define ST_SOLVERS_ITERATION_H

#include <stencil/iteration.h>

struct st_measurement {
    int64_t iteration;
    double residual;
};

struct st_iteration {
    double relative, absolute;
    int64_t limit; /* 0: the method's choice */
    stencil_monitor_callback monitor;
    void *user;

    /* A method's `solve` sets these three. */
    int64_t count;
    double residual, right_side_norm;

    struct st_measurement *history;
    int64_t length, capacity;
    bool has_gap; /* the host had no memory for an entry */
};

/* The residual at or below which a solve is done, once `right_side_norm` is set. */
double st_iteration_target(const struct st_iteration *iteration);

/* Files the residual after `count` iterations and tells the monitor. If the host has no memory for
 * it the solve goes on, so as not to strand the other ranks, and fails at its end. */
void st_iteration_record(struct st_iteration *iteration, double residual);

#endif
