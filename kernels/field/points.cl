/* Sampling at a list of cells. Each value goes to its point's column, in one row of a table. */

#include "kernels/launch/sweep.cl"

#define SAMPLING_ARGUMENTS                                                                         \
    __global const struct st_point *points, const long count, __global real *table,                \
        const long row_start

/* The cell mapping has a work-item for each point, and a loop would only cost it registers. */
#if LANES == 1
#define FOR_EACH_POINT(i, count) for (long i = (long)get_global_id(0); i < (count); i = (count))
#else
#define FOR_EACH_POINT(i, count) FOR_EACH_ITEM (i, 0, count)
#endif

/* Empty if the point lies outside `box`. */
INLINE span span_of_point(struct st_point point, struct st_box box)
{
    return span_of_cell(point.cell[0], point.cell[1], point.cell[2], box);
}

INLINE void store_sample(__global real *row, struct st_point point, vreal value)
{
    store_where(first_lanes(1), row + point.column, 1, value);
}

INLINE void add_to_tally(volatile __global struct st_tally *tally, long term)
{
    if (term != 0) {
        const uint before = atomic_add(&tally->low, (uint)term);
        atomic_add(&tally->high, (uint)(((ulong)term + before) >> 32));
    }
}
