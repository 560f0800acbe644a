/* Runs a swe_problem through the public API. Any failure fails the test. */
#ifndef SWE_HARNESS_H
#define SWE_HARNESS_H

#include "reference/swe_problem.h"
#include "support/check.h"

#define GRAVITY 9.81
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

struct run start_run(const struct swe_problem *problem, struct solver_storage storage);
void end_run(struct run *run);

/* Advances, and waits so that a blow-up shows. */
void take_steps(const struct run *run, int64_t steps);

double time_step(const struct run *run);
uint64_t checksum(const struct run *run);

/* Every component of the field called `name`, one after another. The caller frees the array. */
double *read_field(const struct run *run, const char *name);

/* Every sample of `gauge` so far. The caller frees the array. */
double *read_gauge(const struct run *run, int gauge);

/* The largest magnitude, or NaN if there is one. */
double largest(const double *values, int64_t count);

/* A cell of an uneven sea, 20 to 100 m deep, with every value drawn at random. Patches of scattered
 * land, full of diagonal squeezes, alternate with open water wider than two vectors. */
struct swe_cell rough_cell(const struct swe_problem *problem, int64_t x, int64_t y);

/* That sea between walls, with cells of 100 m and default settings. */
struct swe_problem rough_sea(int64_t width, int64_t height);

/* The same with a different edge on each face, a sponge, and every force, on a sphere. */
struct swe_problem eventful_sea(int64_t width, int64_t height);

/* Tracks maxima, and puts a gauge in each of the first and the last wet cell and in up to
 * MAX_GAUGES - 2 between. Returns their number, and their cells in `cells`. */
enum { MAX_GAUGES = 6 };
#define ARRIVAL_THRESHOLD 0.9
int add_observers(const struct run *run, const struct swe_problem *problem, int64_t *cells);

#endif
