/* The equation that the settings describe, on the device. */
#ifndef POISSON_PROBLEM_H
#define POISSON_PROBLEM_H

#include "settings.h"

/* Starts as zeros. */
struct problem {
    stencil_grid *grid;
    stencil_field *source, *solution;
    stencil_field *coefficient, *mask; /* or NULL */
};

/* Collective. Destroy the problem also after a failure. */
stencil_status problem_create(const struct program *program, const struct settings *settings,
                              struct problem *problem);
void problem_destroy(struct problem *problem);

/* Collective. The largest difference from the exact solution for SOURCE_WAVE. */
stencil_status problem_error(const struct settings *settings, const struct problem *problem,
                             double *error);

#endif
