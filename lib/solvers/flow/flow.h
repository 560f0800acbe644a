/* The flow solver's host side. Its physics is in kernels/flow/. */
#ifndef ST_SOLVERS_FLOW_FLOW_H
#define ST_SOLVERS_FLOW_FLOW_H

#include "kernels/flow/settings.h"
#include "solvers/streaming.h"

#include <stencil/flow.h>

struct flow_boundary {
    enum flow_face kind;
    double velocity[3];
    double density;
    double top_speed;
    double *profile; /* this rank's part of the face, as the kernels want it; or NULL */
};

struct flow {
    stencil_solver solver;
    struct st_streaming streaming;
    stencil_field *flags;

    double tau, magic, smagorinsky, force[3];
    struct flow_boundary faces[FLOW_FACES];
    double top_initial_speed;
    bool was_fast, was_coarse; /* at the latest step, and so already warned of */

    struct st_buffer *profiles;
    int64_t profile_start[FLOW_FACES];

    /* Where a population in flight is kept depends on which faces slip. These are the faces as the
     * latest step saw them. */
    enum flow_face stepped_faces[FLOW_FACES];
};

extern const struct st_method st_flow_method;

static inline struct flow *flow_of(stencil_solver *solver)
{
    return (struct flow *)solver;
}

/* launch.c: each queues work on this rank's cells. */

/* The fields are SoA in the solver's precision, or NULL. */
stencil_status st_flow_equilibrate(const struct flow *flow, const stencil_field *density,
                                   const stencil_field *velocity);
/* `labels` has the shape of the flags, with its halo filled. */
stencil_status st_flow_flag_cells(const struct flow *flow, const stencil_field *labels);
stencil_status st_flow_label_cells(const struct flow *flow, stencil_field *labels);
/* `velocity` is SoA in the solver's precision. Solids get 0. */
stencil_status st_flow_find_speeds(const struct flow *flow, stencil_field *speeds,
                                   const stencil_field *velocity);
/* These three need the settled state. The last is collective. */
stencil_status st_flow_empty_solids(const struct flow *flow);
stencil_status st_flow_measure(const struct flow *flow, enum flow_measure what,
                               stencil_field *result);
stencil_status st_flow_add_forces(const struct flow *flow, int label, double *force);

stencil_status st_flow_start(stencil_solver *solver);
stencil_status st_flow_resume(stencil_solver *solver);
stencil_status st_flow_take_steps(stencil_solver *solver, int64_t count);
stencil_status st_flow_observe(stencil_solver *solver);

/* settings.c */
uint64_t st_flow_hash_settings(const stencil_solver *solver);

/* faces.c */
stencil_status st_flow_set_boundary(stencil_solver *solver, stencil_face face,
                                    enum st_boundary_kind kind, int64_t absorbing_cells);

/* limits.c */
stencil_status st_flow_check_tau(double tau);
/* `name` says whose speed it is. */
stencil_status st_flow_check_speed(const char *name, double speed);
/* Logs a warning for settings that are accepted but likely to be inaccurate or to blow up. */
void st_flow_advise(struct flow *flow);

#endif
