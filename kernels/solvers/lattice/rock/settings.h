/* What the host tells the rock's kernels. Both compilers read this file.
 *
 * A rank numbers its fluid cells in raster order. Each has 19 links, and for each link a slot, from
 * which it takes the population that arrives and into which it puts the one that leaves.
 *
 * A link is open if it leads to fluid in the same box. Each direction has an array with the slots
 * of its open links, in the order of their cells. A shift keeps that order, so slot n of two
 * opposite directions is of the same link, and to stream is to swap the two arrays.
 *
 * The other links are closed, and each direction has a part of one array for them, likewise in
 * order. A cell finds there what it has left, which is bounce-back, unless the link crosses a seam:
 * then a swap has put its partner's value there. */
#ifndef ST_KERNELS_SOLVERS_LATTICE_ROCK_SETTINGS_H
#define ST_KERNELS_SOLVERS_LATTICE_ROCK_SETTINGS_H

#include "kernels/solvers/lattice/flow/settings.h"

enum { ROCK_BLOCK = 16, ROCK_DIRECTIONS = FLOW_POPULATIONS - 1 };

/* The links of ROCK_BLOCK cells. Entry d is of population d + 1. The alignment lets a GPU take
 * several entries in one load. */
struct __attribute__((aligned(16))) rock_block {
    unsigned first_open[ROCK_DIRECTIONS];
    unsigned short is_open[ROCK_DIRECTIONS]; /* a bit for each cell */
};

/* Where each population's part of the closed slots starts. */
struct rock_parts {
    unsigned start[FLOW_POPULATIONS];
};

/* Of two closed slots, which may be the same. */
struct rock_swap {
    unsigned one, other;
    int sign;
};

struct rock_numbers {
    st_real tau, per_tau;
    st_real force[3];
};

/* What is noted of each cell: for the caller; and in a review. */
enum rock_note {
    ROCK_VECTOR,     /* the momentum; what the last step has added to it */
    ROCK_SCALAR = 3, /* the density; the squared norm of what the last step has changed */
    ROCK_SQUARE,     /* of the momentum; of the norm of the populations */
    ROCK_MOMENTUM,   /* along the force */
    ROCK_NOTES
};

#endif
