/* The shallow-water scheme in plain C, with two arrays and pull streaming. It shares no code with
 * the library. The tests compare the kernels with it, and the benchmark races them against it. */
#ifndef SWE_REFERENCE_H
#define SWE_REFERENCE_H

#include "swe_problem.h"

struct swe_reference;

/* What one cell holds after the latest step; zeros on land. */
struct swe_sample {
    double populations[9];
    double surface;
    double velocity[2];
};

/* swe_reference.c is compiled once for each precision. */
struct swe_reference_methods {
    /* Borrows `problem`, whose time step must be given. Returns NULL when memory runs out. */
    struct swe_reference *(*create)(const struct swe_problem *problem);
    void (*destroy)(struct swe_reference *reference);
    /* Sweeps the grid `steps` + 1 times: the first only collides, and the last only streams. */
    void (*advance)(struct swe_reference *reference, int64_t steps);
    struct swe_sample (*sample)(const struct swe_reference *reference, int64_t x, int64_t y);
};

extern const struct swe_reference_methods swe_reference_f32;
extern const struct swe_reference_methods swe_reference_f64;

static inline const struct swe_reference_methods *swe_reference_for(stencil_type type)
{
    return type == STENCIL_F32 ? &swe_reference_f32 : &swe_reference_f64;
}

#endif
