/* The library beside plain C, iteration by iteration. */
#ifndef TESTS_SOLVERS_POISSON_COMPARISON_H
#define TESTS_SOLVERS_POISSON_COMPARISON_H

#include "harness.h"

struct comparison {
    stencil_poisson_method method; /* not automatic */
    int parts[3];                  /* the subdomains along each axis of a rank; 0 is 1 */
    int overlap, levels;
    bool scales;
    stencil_type local_type;
};

/* Collective. Fails unless the first few iterates and residuals are those of plain C, and a whole
 * solve then meets its tolerance in the eyes of plain C. */
void compare_with_plain_c(const struct problem *problem, const struct solving *solving,
                          struct comparison how);

#endif
