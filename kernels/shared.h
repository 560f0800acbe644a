/* Types that the host passes to kernels by value. Both compilers read this file. */
#ifndef ST_KERNELS_SHARED_H
#define ST_KERNELS_SHARED_H

#ifdef __OPENCL_C_VERSION__
#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#include "kernels/launch/once.cl"
typedef long st_index;
typedef REAL st_real;
#else
#include <stdint.h>
typedef int64_t st_index;
typedef double st_real; /* narrowed by st_push_reals for a kernel in fp32 */
#endif

/* Half-open, in global indices. An axis that the grid lacks runs from 0 to 1. */
struct st_box {
    st_index low[3], high[3];
};

/* Component c of cell (x, y, z) is element
 *     origin + x stride[0] + y stride[1] + z stride[2] + c component
 * of its buffer. This covers SoA and AoS, padding, halos and slabs alike. */
struct st_view {
    st_index origin, stride[3], component;
    st_index element_bytes; /* 1: a byte, 2: a half, 4: a float, 8: a double */
};

/* Evenly spaced elements of a field that lie side by side in a halo message. */
struct st_run {
    st_index in_field, stride, in_message, length;
};

/* A cell, the column that it has in a table of samples, and what is sampled there. */
struct st_point {
    st_index cell[3], column;
    int quantity, component;
};

/* A sum of 64 bits in halves, since not every device has atomics that wide. */
struct st_tally {
    unsigned low, high;
};

/* What the kernels of a stepper tell the host. Each starts as INT32_MAX, and is only lowered. */
struct st_alarm {
    /* The first step of the window that had a blow-up; or minus a fault of the scheme's own. */
    int step;
    int step_limit; /* the least step_limit_key */
};

/* What a reduction adds up. */
enum st_term { ST_TERM_VALUE, ST_TERM_MAGNITUDE, ST_TERM_PRODUCT, ST_TERM_SQUARE };

enum {
    ST_MAX_GROUP = 128,  /* work-items in a group */
    ST_PACE = 16,        /* steps between two looks at a state that the step follows from afar */
    ST_PARTIAL_SIZE = 6, /* integers that a group leaves for the host in a reduction */
    ST_LIMBS = 4,        /* digits of a fixed-point sum ... */
    ST_LIMB_BITS = 30,   /* ... the bits in each ... */
    ST_LEVEL = 5,        /* ... and the place of the level of the first; see reduce.cl */
    ST_NOT_FINITE_LEVEL = 1000
};

#endif
