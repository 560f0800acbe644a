/* A run of any solver, through the public API. Any failure fails the test. */
#ifndef TESTS_SOLVERS_RUN_H
#define TESTS_SOLVERS_RUN_H

#include "reference/fields.h"
#include "support/check.h"

#define PI 3.14159265358979323846

/* All the tests of a program share this, and with it the compiled kernels. */
extern stencil_context *context;
int open_harness(void **state);
int close_harness(void **state);

struct run {
    stencil_grid *grid;
    stencil_solver *solver;
    int64_t cells;
};

/* SoA with aligned rows. */
struct solver_storage usual_storage(stencil_type type);

void end_run(struct run *run);

/* Advances, and waits so that a blow-up shows. */
void take_steps(const struct run *run, int64_t steps);

uint64_t checksum(const struct run *run);

/* Every component of the field called `name`, one after another. The caller frees the array. */
double *read_field(const struct run *run, const char *name);

/* The largest magnitude, or NaN if there is one. */
double largest(const double *values, int64_t count);

#endif
