/* What the acoustic tests share. Any failure fails the test. */
#ifndef TESTS_SOLVERS_ACOUSTIC_HARNESS_H
#define TESTS_SOLVERS_ACOUSTIC_HARNESS_H

#include "reference/acoustic_reference.h"
#include "solvers/method.h"

enum { BUSY_POINTS = 7 };

/* Noise in a rough medium with unequal spacings and every kind of face. It fills `points` with the
 * problem's sources, which are its receivers too: in corners, on faces and between nodes. A `size`
 * whose last entry is 1 gives a 2-D problem. */
struct acoustic_problem busy_problem(const int64_t size[3], int order,
                                     struct acoustic_point points[BUSY_POINTS]);

/* From 1000 to 3000 kg/m^3, at random. */
cell_value rough_density;

/* 2000 m/s on a grid of 10 m, order 8, with `layer` cells at every face. */
struct acoustic_problem uniform_problem(const int64_t size[3], int layer, double frequency,
                                        double courant);

struct run start_acoustic(const struct acoustic_problem *problem, stencil_type type);

/* A sample for each step so far, and one more. The caller frees the array. */
double *read_trace(const struct run *run, int receiver);

/* A hash of the state, the snapshot and the problem's traces. */
uint64_t fingerprint(const struct run *run, const struct acoustic_problem *problem);

/* Runs the problem in fp32 on `grid`, which it destroys, and returns the fingerprint. */
uint64_t run_by_method(const struct acoustic_problem *problem, stencil_grid *grid,
                       struct method method, int64_t steps);

#endif
