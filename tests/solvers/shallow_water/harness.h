/* Runs a swe_problem through the public API. Any failure fails the test. */
#ifndef SWE_HARNESS_H
#define SWE_HARNESS_H

#include "reference/swe_problem.h"
#include "solvers/run.h"

#define GRAVITY 9.81

struct run start_run(const struct swe_problem *problem, struct solver_storage storage);

double time_step(const struct run *run);

/* Every sample of `gauge` so far. The caller frees the array. */
double *read_gauge(const struct run *run, int gauge);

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
