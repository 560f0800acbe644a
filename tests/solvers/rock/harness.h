/* Samples of rock, and what the solver makes of them. */
#ifndef TESTS_SOLVERS_ROCK_HARNESS_H
#define TESTS_SOLVERS_ROCK_HARNESS_H

#include "support/mirror.h"

enum { WRAPS_X = 1, WRAPS_Y = 2, WRAPS_Z = 4, WRAPS_ALL = 7 };

struct sample {
    struct box box;
    unsigned periodic;
    int axis;
    uint8_t *solid; /* the caller frees it */
};

/* All pore, with the flow along x. */
struct sample empty_sample(int64_t nx, int64_t ny, int64_t nz, unsigned periodic);

/* The indices wrap round. */
uint8_t *voxel(const struct sample *sample, int64_t x, int64_t y, int64_t z);

/* Returns the voxels that it has made solid: those whose centres lie within the sphere. */
int64_t add_sphere(const struct sample *sample, const double centre[3], double radius);

/* Adds overlapping spheres at random until no more than `porosity` is left. */
void add_grains(const struct sample *sample, double radius, double porosity);

/* On `grid`, which may be distributed. */
stencil_field *solids_of(const struct sample *sample, stencil_grid *grid);
stencil_solver *make_rock_on(stencil_grid *grid, const struct sample *sample, stencil_type type);
stencil_solver *make_rock(stencil_context *context, const struct sample *sample, stencil_type type);

struct estimate {
    double permeability, error;
};

struct estimate estimate_of(const stencil_solver *rock);

/* To a relative `tolerance`, or by default for 0. */
struct estimate solve_rock(stencil_solver *rock, double tolerance);

/* Takes so many more iterations, which must be too few. */
struct estimate iterate_rock(stencil_solver *rock, int64_t iterations);

/* Of the velocity, the pressure and the estimate. */
uint64_t checksum_of_rock(stencil_solver *rock);

#endif
