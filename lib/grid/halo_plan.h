/* The geometry of a halo exchange: which elements go in which message, in what order. */
#ifndef ST_GRID_HALO_PLAN_H
#define ST_GRID_HALO_PLAN_H

#include "grid/field.h"

/* The components that are needed in the part of the halo that lies in `direction` (-1, 0 or 1 along
 * each axis), as a bit for each. */
typedef uint64_t (*st_halo_filter)(const int direction[3]);

struct st_run_list {
    struct st_run *runs;
    int64_t count, capacity;
};

/* What is exchanged with one other rank, in elements. */
struct st_segment {
    int peer;
    int64_t offset, length;
};

/* One side of this rank's part: its own cells that halos mirror, or its halos. The elements lie in
 * one array. First come the `local` ones, whose other side is on this rank too, then a segment per
 * peer. Two ranks list what they share in the same order. */
struct st_halo_side {
    int64_t length, local;
    int slabs;
    struct st_run_list *in_slab;
    struct st_segment *segments;
    int64_t segment_count, segment_capacity;
};

enum { ST_OWNED, ST_HALO, ST_SIDES };

/* `thickness` is each rank's slab thickness, and a NULL `filter` takes every component. After a
 * failure the sides must still be released. */
stencil_status st_halo_plan(const stencil_field *field, const int64_t *thickness,
                            st_halo_filter filter, struct st_halo_side sides[ST_SIDES]);
void st_halo_side_release(struct st_halo_side *side);

#endif
