/* The flow solver's host side. Its physics is in kernels/solvers/lattice/flow/. */
#ifndef ST_SOLVERS_LATTICE_FLOW_FLOW_H
#define ST_SOLVERS_LATTICE_FLOW_FLOW_H

#include "kernels/solvers/lattice/flow/settings.h"
#include "solvers/lattice/streaming.h"

#include <stencil/flow.h>

struct flow_boundary {
    enum flow_face kind;
    double velocity[3];
    double density;
    double top_speed;
    double *profile; /* this rank's part of the face, as the kernels want it; or NULL */
};

/* How far stencil_flow_run_to_steady has come, so that the next call can go on from there. */
struct flow_watch {
    stencil_field *velocity; /* at step `start`; NULL if there is no watch */
    uint64_t settings;       /* their hash */
    int64_t start, span;     /* the steps being watched */
    double pace;             /* the change of the velocity per step, in the span before */
    int quiet_spans;         /* in a row */
};

struct flow_leak {
    double rate;          /* the mass that curved walls add in a step, for each fluid cell */
    stencil_field *saved; /* the same in one cell, for checkpoints; NULL without curved walls */
    double fluid_cells;
};

struct flow {
    stencil_solver solver;
    struct st_streaming streaming;
    stencil_field *flags;
    stencil_field *distances; /* NULL without curved walls */
    struct st_box surfaces;   /* holds this rank's cells that have a link to a body */

    stencil_collision collision;
    double tau, magic, smagorinsky, qr, force[3];
    struct flow_boundary faces[FLOW_FACES];
    double top_initial_speed;
    double top_given_speed;    /* of the start, and of the faces at any step since */
    bool was_fast, was_coarse; /* at the latest step, and so already warned of */

    struct st_buffer *profiles;
    int64_t profile_start[FLOW_FACES];

    /* Where a population in flight is kept depends on which faces links glance off. These are the
     * faces as the latest step saw them. */
    enum flow_face stepped_faces[FLOW_FACES];
    /* The populations lack half of this force, so what they mean depends on it. */
    double state_force[3];

    struct flow_body bodies[STENCIL_LAST_BODY + 1]; /* by label */
    struct st_buffer *body_table;                   /* the same on the device */
    int moving_bodies;
    struct flow_leak leak;
    bool knows_loads;
    uint64_t loads_settings; /* the hash of those that they were found with */
    int64_t loads[STENCIL_LAST_BODY + 1][FLOW_LOADS]; /* in fixed point */

    stencil_field *averages; /* or NULL */
    int64_t averaging_start, averaging_interval;

    struct flow_watch watch;
};

extern const struct st_method st_flow_method;
extern const struct st_setting st_flow_settings[];

static inline struct flow *flow_of(stencil_solver *solver)
{
    return (struct flow *)solver;
}

/* Whether links glance off such a face. */
static inline bool st_flow_is_mirror(enum flow_face kind)
{
    return kind == FLOW_FREE_SLIP || kind == FLOW_PRESSURE;
}

/* Collective. */
stencil_status st_flow_create_streaming(stencil_solver *solver, struct st_shape shape,
                                        struct st_streaming *streaming);

/* model.c: pushes MODEL_SETTINGS. */
void st_flow_push_settings(const struct flow *flow, const struct st_rule *rule, int64_t step);

/* launch.c: each queues work on this rank's cells. */

/* The fields are SoA in the solver's precision, or NULL. */
stencil_status st_flow_equilibrate(const struct flow *flow, const stencil_field *density,
                                   const stencil_field *velocity);
/* `labels` has the shape of the flags, with its halo filled. */
stencil_status st_flow_flag_cells(const struct flow *flow, const stencil_field *labels);
/* From the flags, with their halo filled. Waits. */
stencil_status st_flow_find_surfaces(struct flow *flow);
stencil_status st_flow_label_cells(stencil_solver *solver, stencil_field *labels);
/* Takes the `given` distances to those that are `kept`, and changes `labels` to match. */
stencil_status st_flow_find_walls(const struct flow *flow, const stencil_field *labels,
                                  const stencil_field *kept, const stencil_field *given);
/* Adds the loads at `step` to the gauges' tallies from `first` on; if that is -1, to a set of
 * tallies for each label. */
stencil_status st_flow_add_loads(const struct flow *flow, int64_t step, struct st_box box,
                                 const struct st_buffer *tallies, int64_t first);
/* Copies the averages from component `first` on. */
stencil_status st_flow_report_averages(const struct flow *flow, int first, stencil_field *result);
/* `velocity` is SoA in the solver's precision. Solids get 0. */
stencil_status st_flow_find_speeds(const struct flow *flow, stencil_field *speeds,
                                   const stencil_field *velocity);
/* These need the settled state. */
stencil_status st_flow_fill_solids(const struct flow *flow); /* with fluid at rest */
stencil_status st_flow_empty_solids(const struct flow *flow);
stencil_status st_flow_measure(const struct flow *flow, enum flow_measure what,
                               stencil_field *result);
/* Takes back half of `change`, which is SoA: what the latest step did to the velocity. */
stencil_status st_flow_calm(const struct flow *flow, const stencil_field *change);
/* Copies 16-bit populations to or from those of fp32 storage. */
stencil_status st_flow_convert(const struct flow *flow, stencil_field *wide, bool widens);

stencil_status st_flow_start(stencil_solver *solver);
stencil_status st_flow_resume(stencil_solver *solver);
stencil_status st_flow_begin_chunk(stencil_solver *solver, struct st_chunk *chunk);
stencil_status st_flow_observe(stencil_solver *solver);
stencil_status st_flow_sample(stencil_solver *solver, struct st_moment at,
                              struct st_sampling sampling, struct st_box box);
extern const struct st_pass st_flow_passes[];

/* bodies.c */
struct st_shape st_flow_flag_shape(void);
stencil_status st_flow_check_label(int label);
void st_flow_describe_bodies(const struct flow *flow, struct st_description *description);
/* These two are collective. */
stencil_status st_flow_set_up_bodies(struct flow *flow);
stencil_status st_flow_change_body(struct flow *flow, int label, struct flow_body body);

/* loads.c. Collective, with this rank's status: fills in the flow's loads at `step`, and tells
 * whether a kernel has raised the alarm, which the host would else hear of later. */
stencil_status st_flow_sum_loads(struct flow *flow, stencil_status status, int64_t step,
                                 int64_t *is_alarmed);

/* leak.c */
double st_flow_refill(const struct flow *flow);
stencil_status st_flow_set_leak(struct flow *flow, double rate);
void st_flow_stop_for_leak(const struct flow *flow, struct st_chunk *chunk);
/* These are collective. */
stencil_status st_flow_create_leak(stencil_solver *solver, stencil_field **saved);
stencil_status st_flow_recall_leak(struct flow *flow);
stencil_status st_flow_measure_leak(stencil_solver *solver, const struct st_chunk *chunk,
                                    stencil_status status);

/* averages.c */
int64_t st_flow_samples_before(const struct flow *flow, int64_t step);
/* Of the density or of the velocity, by the components of `result`. */
stencil_status st_flow_find_mean(stencil_solver *solver, stencil_field *result);
stencil_status st_flow_find_variance(stencil_solver *solver, stencil_field *result);

/* steady.c */
void st_flow_end_watch(struct flow *flow);

/* faces.c */
bool st_flow_holds_pressure(const struct flow *flow);
stencil_status st_flow_set_boundary(stencil_solver *solver, stencil_face face,
                                    enum st_boundary_kind kind, int64_t absorbing_cells);
stencil_status st_flow_describe(const stencil_solver *solver, struct st_description *description);

/* limits.c */
double st_flow_speed(const double *velocity);
stencil_status st_flow_check_tau(double tau);
/* `name` says whose speed it is. */
stencil_status st_flow_check_speed(const char *name, double speed);
/* Logs a warning for settings that are accepted but likely to be inaccurate or to blow up. */
void st_flow_advise(struct flow *flow);
/* The same for the top speed and the densities that a flow has reached. */
void st_flow_advise_on_speed(const struct flow *flow, double speed);
void st_flow_advise_on_density(const struct flow *flow, struct st_interval densities);
/* A run ends at this speed. */
double st_flow_speed_limit(const struct flow *flow);
/* Returns the flow's blow-up, and names the top `speed` if that is beyond the limit. */
stencil_status st_flow_report_speed(const struct flow *flow, double speed);

#endif
