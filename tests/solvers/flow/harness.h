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

/* An inlet's profile with every component drawn at random. */
void ragged_profile(const struct flow_problem *problem, const int64_t index[3], double *velocity);

/* A face of the given kind, with values that differ from those of the other faces. */
struct flow_face typical_face(enum flow_face_kind kind, int face);

/* Fluid between walls, with its density and velocity drawn at random in each cell. */
struct flow_problem rough_flow(const int64_t size[3]);

/* The same with bodies, a force, two rates, eddy viscosity, and each kind of face. */
struct flow_problem eventful_flow(const int64_t size[3]);

/* All that a run can tell, as checksums and forces. */
struct flow_outcome {
    uint64_t state, density, velocity, solids;
    double forces[1 + BODIES][3];
};
struct flow_outcome outcome_now(const struct run *run);

/* An observer for a method. */
void read_everything(const struct run *run);

/* Takes `steps` steps, changes the viscosity and swaps opposite faces, and takes one more than
 * before. */
struct flow_outcome eventful_run(const struct run *run, struct flow_problem problem,
                                 struct method method, int64_t steps);

#endif
