/* The acoustic scheme in plain C and double precision, a cell at a time. It has no halo: what lies
 * behind a face is worked out where it is read. It shares no code with the library. */
#ifndef ACOUSTIC_REFERENCE_H
#define ACOUSTIC_REFERENCE_H

#include "acoustic_problem.h"

struct acoustic_reference;

/* Borrows `problem`, which needs a source if it has a layer. Returns NULL when memory runs out. */
struct acoustic_reference *acoustic_reference_create(const struct acoustic_problem *problem);
void acoustic_reference_destroy(struct acoustic_reference *reference);

void acoustic_reference_step(struct acoustic_reference *reference);

/* The latest pressure at a node of the model, and at a position in metres. */
double acoustic_reference_node(const struct acoustic_reference *reference, const int64_t index[3]);
double acoustic_reference_sample(const struct acoustic_reference *reference,
                                 const double position[3]);

/* The Ricker wavelet that peaks at 1, at time 1.5 / `frequency`. */
double ricker_wavelet(double frequency, double time);

#endif
