/* A kernel that uses everything: chains of three and of two fields, components, a mask, an output
 * that accumulates, branches, a loop, diagonal neighbours, and every kind of boundary. */
#ifndef TESTS_SOLVERS_KERNEL_HARNESS_H
#define TESTS_SOLVERS_KERNEL_HARNESS_H

#include "support/mirror.h"

enum { RADIUS = 2 };
#define GAIN 0.25

enum name { BEFORE, U, NEXT, V, V_NEXT, MASK, TOTAL, NAMES };

static inline int components_of(enum name name)
{
    return name <= NEXT ? 2 : 1;
}

/* As stencil_field_create makes it. */
static inline struct storage plain_storage(stencil_type type, int components)
{
    return (struct storage){type, components, STENCIL_SOA, STENCIL_ROWS_ALIGNED, 0};
}

double start_value(enum name name, int component, const int64_t index[3]);

/* a u + b du/dn = value. U and V have conditions, which `variant` shuffles. In the
 * variant EVEN_ALONG_X none varies on an x face, so that the update itself fills those ghosts. */
enum { EVEN_ALONG_X = 4 };

struct condition {
    double a, b;
    bool varies;
};

struct condition condition_of(int variant, enum name name, int component, int face);
double condition_value(struct condition condition, int face, const int64_t index[3]);

/* Gives a grid without fields an origin and the centring. */
stencil_grid *place_grid(stencil_grid *grid, stencil_centring centring);

struct trial {
    int variant;
    stencil_type type;
    stencil_layout layout;
    stencil_row_layout rows;
    int halo;
    bool lends; /* asks for the buffers before the run, which pins them */

    stencil_field *fields[NAMES];
    stencil_kernel *kernel;
};

/* Makes the fields and the kernel that the first members describe. */
void start_trial(struct trial *trial, stencil_grid *grid);

/* Destroys them, and returns a hash of all that the fields held. */
uint64_t end_trial(struct trial *trial);

/* Fails unless the fields, on a grid in one process, are near those of plain C after `steps`. */
void compare_with_reference(const struct trial *trial, int steps, double tolerance);

#endif
