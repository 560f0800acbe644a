/* What the host tells the kernels of the Poisson solver. Both compilers read this file. */
#ifndef ST_KERNELS_SOLVERS_POISSON_SETTINGS_H
#define ST_KERNELS_SOLVERS_POISSON_SETTINGS_H

#include "kernels/field/regions.h"

/* Every pass that sums leaves three sums over the unknowns, in which nodes on walls count half. */
enum poisson_sum { POISSON_PRODUCTS, POISSON_VALUES, POISSON_MAGNITUDES, POISSON_SUMS };

/* The label in a cell's links is its stencil_poisson_cell. Every side of a solid is closed. */
enum { POISSON_SOLID = 1 };

/* What an uneven grid has for each index along each axis, in units of the mean spacing. */
enum poisson_table {
    POISSON_WIDTH,
    POISSON_TO_LOW, /* 1 / (the width times the distance to that neighbour) */
    POISSON_TO_HIGH,
    POISSON_SHARE, /* the part of the distance to the low neighbour that lies in this cell */
    POISSON_TABLES
};

/* Index i along an axis is entry start[axis] + i of each table. */
struct poisson_tables {
    st_index start[3], length;
};

/* The reals that go with a run: what is done to its values, and their sums afterwards. */
enum { POISSON_GAIN, POISSON_OFFSET, POISSON_RUN_VALUES, POISSON_RUN_MAGNITUDES, POISSON_TERMS };

struct poisson_operator {
    /* k is extrapolated to a wall if that changes it by less than this share. */
    st_real smooth[6];
    st_real weight[3]; /* 1 / spacing^2, times k if that is uniform */
    st_real shift;
};

/* The slots in which a step finds its scalars. Each holds the sums of one pass. */
struct poisson_slots {
    st_index alignment, former_alignment; /* r . z; there is no former one if it is negative */
    st_index curvature;                   /* p . A p */
    st_index residual;                    /* before the step */
};

/* A term of a sparse matrix. */
struct poisson_tap {
    int from;
    float weight;
};

#endif
