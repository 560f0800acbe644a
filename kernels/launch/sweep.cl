/* The two ways of dealing a box out to work-items.
 *
 * The cell mapping (LANES = 1) gives neighbouring cells along x to neighbouring work-items, as a
 * GPU wants. Each has one cell, or marches through a column of them. The row mapping gives each
 * work-item a tile, whose rows it walks a vector at a time. */

#include "access.cl"
#include "columns.h"

/* The host may define these for the cell mapping: see st_source. */
#ifndef OFFSET
#define OFFSET long /* holds the index of a cell, and of an element in a slab */
#endif
#ifndef COLUMN_AXIS
#define COLUMN_AXIS 0 /* for no columns */
#endif
#ifndef IS_PLAIN
#define IS_PLAIN 0
#endif

#define COLUMN (COLUMN_AXIS > 0 ? ST_COLUMN_BYTES / REAL_BYTES : 1)

/* This work-item's indices along one axis. */
typedef struct {
    long first, end, step;
} walk;

INLINE walk walk_along(struct st_box box, int axis)
{
    const long item = (long)get_global_id(axis);
    const long items = (long)get_global_size(axis);
#if LANES == 1
    return (walk){box.low[axis] + item, box.high[axis], items};
#else
    const long step = axis == 0 ? LANES : 1;
    const long steps = (box.high[axis] - box.low[axis] + step - 1) / step;
    const long end = box.low[axis] + steps * (item + 1) / items * step;
    return (walk){box.low[axis] + steps * item / items * step, min(end, box.high[axis]), step};
#endif
}

/* The cells from (x, y, z) along x: LANES of them, or those before `end`. */
typedef struct {
    OFFSET x, y, z, end;
} span;

/* Each runs the statement that follows for each of this work-item's spans, named `at`. In the row
 * mapping the statement may skip ahead in the row by raising at.x.
 *
 * FOR_EACH_SPAN_IN_TURN takes a launch of any size, and FOR_EACH_SPAN one that st_rule_run sizes.
 * That has a work-item for every column in the cell mapping, where each level of loops costs a GPU
 * many registers. */
#if LANES == 1

#define FOR_EACH_SPAN(at, box)                                                                     \
    _Pragma("unroll 1") for (column left_ = own_column(box); left_.cells > 0;                      \
                             left_ = rest_of(left_)) for (span at = cell_of(left_, 0);             \
                                                          at.x < at.end; at.x = at.end)
#define FOR_EACH_SPAN_IN_TURN(at, box)                                                             \
    for (span at = own_cell(box); at.x < at.end; at = next_own_cell(at, box))

#else

#define FOR_EACH_SPAN FOR_EACH_SPAN_IN_TURN
#define FOR_EACH_SPAN_IN_TURN(at, box)                                                             \
    const walk xs_ = walk_along(box, 0), ys_ = walk_along(box, 1), zs_ = walk_along(box, 2);       \
    span at = {.end = xs_.end};                                                                    \
    for (at.z = zs_.first; at.z < zs_.end; at.z += zs_.step)                                       \
        for (at.y = ys_.first; at.y < ys_.end; at.y += ys_.step)                                   \
            for (at.x = xs_.first; at.x < at.end; at.x += xs_.step)

#endif

/* The same for this work-item's entries of a list, in a launch of any size. */
#define FOR_EACH_ITEM(i, first, end)                                                               \
    for (long i = (first) + (long)get_global_id(0); i < (end); i += (long)get_global_size(0))

/* The span of one cell; empty if that lies outside `box`. */
INLINE span span_of_cell(long x, long y, long z, struct st_box box)
{
    const bool inside = x >= box.low[0] && x < box.high[0] && y >= box.low[1] && y < box.high[1] &&
                        z >= box.low[2] && z < box.high[2];
    return (span){x, y, z, x + inside};
}

INLINE span own_cell(struct st_box box)
{
    return span_of_cell(walk_along(box, 0).first, walk_along(box, 1).first,
                        walk_along(box, 2).first, box);
}

INLINE span next_own_cell(span at, struct st_box box)
{
    const walk xs = walk_along(box, 0), ys = walk_along(box, 1), zs = walk_along(box, 2);
    const bool ends_row = at.x + xs.step >= xs.end;
    const bool ends_plane = ends_row & (at.y + ys.step >= ys.end);
    at.x = ends_row ? xs.first : at.x + xs.step;
    at.y = ends_plane ? ys.first : at.y + ends_row * ys.step;
    at.z += ends_plane * zs.step;
    at.end = at.x + (at.z < zs.end);
    return at;
}

INLINE OFFSET length_of(span at)
{
    return at.end - at.x < LANES ? at.end - at.x : LANES;
}

INLINE vmask cells_of(span at)
{
    return first_lanes(length_of(at));
}

/* The sum for a row may wrap on the way. That for x must not, so that the compiler can see that
 * neighbours along x lie a constant apart. */
INLINE OFFSET element(struct st_view view, span at, int component)
{
    typedef unsigned OFFSET wrapping;
    const wrapping row = (wrapping)view.origin + at.y * (wrapping)view.stride[1] +
                         at.z * (wrapping)view.stride[2] + component * (wrapping)view.component;
    return (OFFSET)row + at.x * (OFFSET)view.stride[0];
}

/* A field as a kernel receives it, and as a rule passes it around. */
#define FIELD_ARGUMENT(name) __global real *name##_data, const struct st_view name##_view
#define FIELD(name) ((field){name##_data, name##_view})

typedef struct {
    __global real *data;
    struct st_view view;
    OFFSET period[3]; /* zeros, unless a lattice wraps its links: see in_place.cl */
} field;

INLINE __global real *address(field of, span at, int component)
{
    return of.data + element(of.view, at, component);
}

/* Lanes outside `mask` read as 0, and are not written. */
INLINE vreal load(vmask mask, field from, span at, int component)
{
    return load_where(mask, address(from, at, component), from.view.stride[0], (vreal)0);
}

INLINE void store(vmask mask, field to, span at, int component, vreal value)
{
    store_where(mask, address(to, at, component), to.view.stride[0], value);
}

/* Asks for what a later span will need. That makes a pass through memory a fifth faster. */
INLINE void look_ahead(field of, span at, int component)
{
    warm_up(address(of, at, component) + 2048 / REAL_BYTES);
}

/* For a field that is known to be SoA: saying so spares each access a test. */
INLINE field contiguous(field of)
{
    of.view.stride[0] = 1;
    return of;
}

/* For a field that a plain run lacks. */
INLINE field optional(field of)
{
    return IS_PLAIN ? (field){0} : contiguous(of);
}

INLINE span shifted(span at, int dx, int dy, int dz)
{
    return (span){at.x + dx, at.y + dy, at.z + dz, at.end + dx};
}

INLINE span moved(span at, int axis, int cells)
{
    return shifted(at, axis == 0 ? cells : 0, axis == 1 ? cells : 0, axis == 2 ? cells : 0);
}

INLINE OFFSET index_along(span at, int axis)
{
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

/* Said this way, the compiler knows that every lane is in use. */
INLINE span whole_vector(span at)
{
    return (span){at.x, at.y, at.z, at.x + LANES};
}

/* The same span, with its row hidden from the compiler. That would else work out at the start of
 * each row the addresses for every branch of a rule, which short rows cannot pay for. */
INLINE span afresh(span at)
{
#if LANES > 1 && defined(__x86_64__) && defined(__clang__)
    __asm__ volatile("" : "+r"(at.y), "+r"(at.z));
#endif
    return at;
}

/* A work-item's cells: COLUMN of them along COLUMN_AXIS, or one, or none. */
typedef struct {
    span head;
    int cells;
} column;

/* As columns.h has it. */
INLINE column own_column(struct st_box box)
{
    int index[3], extent[3];
    FOR_UNROLLED (axis, 0, 3) {
        index[axis] = (int)get_global_id(axis);
        extent[axis] = (int)(box.high[axis] - box.low[axis]);
    }
    int cells = 1;
    const int whole = st_whole_columns(extent[0], extent[1], extent[2], COLUMN_AXIS, COLUMN);
    if (COLUMN_AXIS > 0) {
        const int item = index[COLUMN_AXIS];
        cells = item < whole ? COLUMN : 1;
        index[COLUMN_AXIS] = item < whole    ? 1 + item * COLUMN
                             : item == whole ? 0
                                             : item + whole * (COLUMN - 1);
    }
    if (COLUMN_AXIS == 2 && cells > 1 && (index[1] == 0 || index[1] >= extent[1] - 1)) {
        const int extra = index[1] - extent[1];
        cells = extra < 2 * (COLUMN - 1);
        index[1] = extra < 0 ? index[1] : (extra & 1) * (extent[1] - 1);
        index[2] += extra < 0 ? 0 : 1 + (extra >> 1);
    }
    const span head = {box.low[0] + index[0], box.low[1] + index[1], box.low[2] + index[2]};
    const bool is_inside = (index[0] < extent[0]) & (index[1] < extent[1]) & (index[2] < extent[2]);
    return (column){head, is_inside ? cells : 0};
}

INLINE span cell_of(column of, int place)
{
    const span at = moved(of.head, COLUMN_AXIS, place);
    return (span){at.x, at.y, at.z, at.x + 1};
}

INLINE column rest_of(column of)
{
    return (column){moved(of.head, COLUMN_AXIS, 1), COLUMN > 1 ? of.cells - 1 : 0};
}
