/* Catches kernels that stray into the elements of a state field that stand for no cell. */
#ifndef TESTS_SOLVERS_PADDING_H
#define TESTS_SOLVERS_PADDING_H

#include <stencil/solver.h>

/* Fills them with a NaN: row padding, and halos beyond a face that is not periodic. */
void poison_padding(stencil_solver *solver, const char *name);

/* Fails unless they all still hold that NaN. */
void assert_padding_untouched(stencil_solver *solver, const char *name);

#endif
