/* Runs a flow_problem through the public API. Any failure fails the test. */
#ifndef FLOW_HARNESS_H
#define FLOW_HARNESS_H

#include "reference/flow_reference.h"
#include "solvers/method.h"

struct run start_flow(const struct flow_problem *problem, struct solver_storage storage);

/* The velocity field after `steps` steps, one component after another. The caller frees it. */
double *velocity_after(const struct flow_problem *problem, stencil_type type, int64_t steps);

/* Fails unless the run blows up within `steps` more steps. Returns the step in the message. */
int64_t step_of_blow_up(const struct run *run, int64_t steps);

/* The caller destroys it. */
struct flow_reference *start_reference(const struct flow_problem *problem);

/* The largest differences from the reference over all cells. A NaN counts as infinite. */
struct differences {
    double populations, density, velocity;
};
struct differences differences_from(const struct flow_reference *reference, const struct run *run);

/* Bodies with these labels are scattered at random, full of diagonal squeezes, in patches that
 * alternate with open fluid wider than two vectors. */
enum { BODIES = 3 };
extern const int body_labels[BODIES];
int scattered_bodies(const struct flow_problem *problem, const int64_t index[3]);

/* Walls that cut their links at random, some right at a cell. They enclose most of the problem's
 * labelled cells, or of the scattered bodies if it has none, and a few others. */
double ragged_distance(const struct flow_problem *problem, const int64_t index[3]);

/* An inlet's profile with every component drawn at random. */
void ragged_profile(const struct flow_problem *problem, const int64_t index[3], double *velocity);

/* A face of the given kind, with values that differ from those of the other faces. */
struct flow_face typical_face(enum flow_face_kind kind, int face);

/* Fluid between walls, with its density and velocity drawn at random in each cell. */
struct flow_problem rough_flow(const int64_t size[3]);

/* The same with bodies, a force, two rates, eddy viscosity, and each kind of face. */
struct flow_problem eventful_flow(const int64_t size[3]);

/* The same with curved walls, two bodies in motion, QR, far faces and pressure inlets. */
struct flow_problem fine_flow(const int64_t size[3], stencil_collision collision);

/* Periodic along the axes whose bits are set. */
struct flow_problem wrapped(struct flow_problem problem, unsigned axes);

/* Between walls and free-slip faces, and without motion, so that no fluid comes or goes. */
struct flow_problem boxed_in(struct flow_problem problem);

/* Each storage and mapping takes seconds to compile for such a flow. So all tests keep to the same
 * few, except in the suite `validate`, which sets the flag. */
extern bool tries_every_program;
bool is_worth_compiling(const struct flow_problem *problem, stencil_type type,
                        struct method method);

/* Adds a gauge of the density, the force gauges of the last body, one of the velocity, and those of
 * the first body. Starts averages of every third step from step 2. */
enum { LOADS_OF_LAST = 1, LOADS_OF_FIRST = 8, WATCHED_RECORDS = 14 };
void watch_flow(const struct run *run);

/* The torque on STENCIL_ALL_BODIES is 0. */
struct flow_loads loads_on(const struct run *run, int label);

/* All that a run can tell, as checksums and loads. */
struct flow_outcome {
    uint64_t state, density, velocity, solids, records;
    struct flow_loads loads[1 + BODIES];
};
struct flow_outcome outcome_now(const struct run *run);

/* An observer for a method. */
void read_everything(const struct run *run);

/* Takes `steps` steps, changes the viscosity and swaps opposite faces, and takes one more than
 * before. A flow with curved walls is watched. */
struct flow_outcome eventful_run(const struct run *run, struct flow_problem problem,
                                 struct method method, int64_t steps);

#endif
