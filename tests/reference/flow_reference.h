/* The D3Q19 scheme in plain C: two arrays of unshifted populations in double precision, and pull
 * streaming. It shares no code with the library. */
#ifndef FLOW_REFERENCE_H
#define FLOW_REFERENCE_H

#include "flow_problem.h"

enum { FLOW_DIRECTIONS = 19 };

struct flow_reference;

/* What one cell holds after the latest step, in the terms of stencil/flow.h. */
struct flow_sample {
    double populations[FLOW_DIRECTIONS]; /* less their weights */
    double density;
    double velocity[3];
};

/* Borrows `problem`. Returns NULL when memory runs out. */
struct flow_reference *flow_reference_create(const struct flow_problem *problem);
void flow_reference_destroy(struct flow_reference *reference);

/* Takes note of a change in the problem's bodies or force. Its other settings apply as they change.
 */
void flow_reference_update(struct flow_reference *reference);

void flow_reference_advance(struct flow_reference *reference, int64_t steps);

struct flow_sample flow_reference_sample(const struct flow_reference *reference,
                                         const int64_t index[3]);

struct flow_loads {
    double force[3], torque[3];
};

/* On body `label` in the latest step. For STENCIL_ALL_BODIES only the force has a meaning. */
struct flow_loads flow_reference_loads(const struct flow_reference *reference, int label);

#endif
