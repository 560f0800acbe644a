/* The steps of a run, which is the same for every problem. All calls are collective. */
#ifndef FLOW_RUN_H
#define FLOW_RUN_H

#include "drawing.h"
#include "simulation.h"
#include "time_loop.h"

#include <stencil/io_write.h>

struct run {
    struct simulation *simulation;

    /* From the problem. `observe` is called every `interval` steps and at the end. It may set the
     * relative change since its last call; once that is small the run ends, but for --steps. */
    stencil_status (*observe)(void *problem, double *change);
    /* If not NULL, gives the solver its settings for `step`, at which the run starts or resumes. */
    stencil_status (*prepare)(void *problem, int64_t step);
    void *problem;
    int64_t interval;
    int64_t steps;       /* at most */
    bool settles;        /* whether the change is that towards a steady state */
    const char *goal;    /* if not, what a small one means */
    double slowness;     /* the intervals in which the change falls by e, where they may be many */
    const char *picture; /* the problem's own files; this one may be NULL */
    const char *table;

    struct time_loop loop; /* after run_plan, the problem has it keep what `observe` remembers */
    stencil_vtk *series;
    double change;
};

/* Sets `interval` and `steps` from the problem's wishes and --steps. Not collective. */
stencil_status run_plan(struct run *run, double interval, double steps);

/* Prints the plan and runs. With --out it writes the snapshots, any means, and the pictures of a
 * slice. */
stencil_status run_to_the_end(struct run *run);

/* With --out, writes the problem's own picture. If its figures are withheld, that says why. */
stencil_status run_draw(const struct run *run, const char *heading, painter *draw);

/* Reports what every problem does, and leaves `json` open for the problem's own results. */
stencil_status run_report(const struct run *run, struct json *json);

/* Closes `json`, and lists the files. */
stencil_status run_conclude(const struct run *run, struct json *json);

/* The problems. Each sets the simulation up, runs it and reports. */
stencil_status run_cavity(struct simulation *simulation);
stencil_status run_spheres(struct simulation *simulation);
stencil_status run_tunnel(struct simulation *simulation);
stencil_status run_rock(struct simulation *simulation);

#endif
