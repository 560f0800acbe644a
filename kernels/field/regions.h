/* How a mask and its regions are stored. Both compilers read this file. */
#ifndef ST_KERNELS_FIELD_REGIONS_H
#define ST_KERNELS_FIELD_REGIONS_H

#include "kernels/shared.h"

/* A cell's links are a byte: a label, which is 0 in regions, and above that a bit for each closed
 * side, in the order of the faces. */
enum { ST_LINK_LABEL = 3, ST_LINK_FIRST_SIDE = 4 };

/* Cells along x that belong to one region. `first` counts through the rank's box, x fastest. */
struct st_region_run {
    st_index first;
    int length, region;
};

#endif
