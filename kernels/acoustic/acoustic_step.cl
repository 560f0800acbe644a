/* One time step of the acoustic equation. The host defines RADIUS, AXES and HAS_DENSITY. */

#include "../leapfrog.cl"
#include "layers.cl"

/* The line along the slowest axis, one place before `at`. Its first value is never used. */
INLINE line start_column(const problem *m, span at)
{
    line column;
    FOR_UNROLLED (i, 1, 2 * RADIUS + 1) {
        column.at[i] = load_whole(m->now, moved(at, MARCH, i - 1 - RADIUS));
    }
    return column;
}

/* Moves the column on to `at`, and takes the plain step there. */
INLINE vmask update(const problem *m, span at, line *column)
{
    const span front = moved(at, MARCH, RADIUS);
    FOR_UNROLLED (i, 0, 2 * RADIUS) {
        column->at[i] = column->at[i + 1];
    }
    column->at[2 * RADIUS] = load_whole(m->now, front);
    warm_up(address(m->now, front, 0) + AHEAD);
    warm_up(address(m->next, at, 0) + AHEAD);
    warm_up(address(m->velocity, at, 0) + AHEAD);

    const vreal own = column->at[RADIUS];
    vreal sum = 0;
    FOR_UNROLLED (axis, 0, AXES) {
        const line p = axis == MARCH ? *column : line_along(m->now, at, axis, own);
        const vreal curvature = curvature_along(m, at, axis, &p);
        const vreal scale = m->numbers.scale[axis];
        sum = axis == 0 ? scale * curvature : fma(scale, curvature, sum);
    }
    const vreal speed = load_whole(m->velocity, at);
    const vreal before = load(cells_of(at), m->next, at, 0);
    return store_next(m, at, leapfrog(own, before, speed * speed * sum));
}

/* Marches through `planes` planes from each span of the row that starts with `at`. */
INLINE vmask march(const problem *m, span at, int planes)
{
    vmask finite = EVERY_LANE;
#if LANES > 1 && !HAS_DENSITY
    /* Whole vectors in straight-line code. With a density, divisions set the pace anyway. */
    for (; planes == PLANES && at.x + LANES <= at.end; at.x += LANES) {
        const span whole = {at.x, at.y, at.z, at.x + LANES};
        line column = start_column(m, whole);
        FOR_UNROLLED (plane, 0, PLANES) {
            finite &= update(m, moved(whole, MARCH, plane), &column);
        }
    }
#endif
    for (; at.x < at.end; at.x += LANES) {
        line column = start_column(m, at);
        FOR_ROLLED (plane, 0, planes) {
            finite &= update(m, moved(at, MARCH, (int)plane), &column);
        }
    }
    return finite;
}

/* The part of `box` along `axis` that is number `item` of `items`, in multiples of `unit`. */
INLINE void share_out(struct st_box *box, int axis, ulong item, ulong items, uint unit)
{
    const ulong extent = box->high[axis] - box->low[axis];
    const long each = (extent + items * unit - 1) / (items * unit) * unit;
    box->low[axis] += (long)item * each;
    box->high[axis] = min(box->high[axis], box->low[axis] + each);
}

/* This work-item's cells. A group of several covers a patch of a plane rather than a piece of one
 * row, so that most neighbours along y are in its own cache. */
INLINE struct st_box own_tile(struct st_box box)
{
    const uint size = get_local_size(0);
    const uint width = AXES == 3 ? min(size, (uint)ACOUSTIC_PATCH_WIDTH) : size;
    const ulong x = get_group_id(0) * width + (uint)get_local_id(0) % width;
    if (LANES == 1) {
        box.low[0] += x;
        box.high[0] = min(box.high[0], box.low[0] + 1);
    } else {
        share_out(&box, 0, x, get_num_groups(0), LANES);
    }
    if (AXES == 3) {
        const ulong y = get_group_id(1) * (size / width) + (uint)get_local_id(0) / width;
        share_out(&box, 1, y, get_num_groups(1) * (size / width), 1);
    }
    share_out(&box, MARCH, get_group_id(MARCH), get_num_groups(MARCH), PLANES);
    return box;
}

__kernel void take_step(const struct acoustic_numbers numbers, const struct acoustic_layers shape,
                        __global const real *profile, const long step_in_window,
                        volatile __global int *alarm, const struct st_box box, FIELD_ARGUMENT(now),
                        FIELD_ARGUMENT(next), FIELD_ARGUMENT(velocity), FIELD_ARGUMENT(density),
                        FIELD_ARGUMENT(x_low), FIELD_ARGUMENT(x_high), FIELD_ARGUMENT(y_low),
                        FIELD_ARGUMENT(y_high), FIELD_ARGUMENT(z_low), FIELD_ARGUMENT(z_high))
{
    /* The two levels are laid out alike, and saying so spares registers. */
    const problem m = {numbers, contiguous(FIELD(now)), contiguous((field){next_data, now_view}),
                       contiguous(FIELD(velocity)), contiguous(FIELD(density))};
    const field memory[] = {FIELD(x_low),  FIELD(x_high), FIELD(y_low),
                            FIELD(y_high), FIELD(z_low),  FIELD(z_high)};
    const struct st_box tile = own_tile(box);
    const long depth = LANES == 1 ? tile.high[MARCH] - tile.low[MARCH] : PLANES;
    vmask finite = EVERY_LANE;
    for (struct st_box slice = tile; slice.low[MARCH] < tile.high[MARCH];
         slice.low[MARCH] += depth) {
        slice.high[MARCH] = min(slice.low[MARCH] + depth, tile.high[MARCH]);
        const long end = AXES == 3 ? slice.high[1] : slice.low[1] + 1;
        for (span row = {slice.low[0], slice.low[1], slice.low[2], slice.high[0]}; row.y < end;
             row.y++) {
            finite &= march(&m, row, (int)(slice.high[MARCH] - slice.low[MARCH]));
        }
        FOR_UNROLLED (axis, 0, AXES) {
            const layers across = {shape.model.low[axis],
                                   shape.model.high[axis],
                                   profile + axis * ACOUSTIC_COLUMNS * shape.column,
                                   shape.column,
                                   memory[2 * axis],
                                   memory[2 * axis + 1]};
            finite &= absorb(&m, &across, axis, slice);
        }
    }
    if (!all_lanes(finite)) {
        atomic_min(alarm, (int)step_in_window);
    }
}

/* An upper bound on the eigenvalues of the operator, as Gershgorin's theorem gives for the terms
 * whose weights are positive. The others only lower them. For a uniform medium it is exact. */
__kernel void bound_eigenvalues(const struct acoustic_numbers numbers, const struct st_box box,
                                FIELD_ARGUMENT(bound), FIELD_ARGUMENT(velocity),
                                FIELD_ARGUMENT(density))
{
    FOR_EACH_SPAN (at, box) {
        vreal sum = 0;
        FOR_UNROLLED (axis, 0, AXES) {
            const line masses = masses_along(contiguous(FIELD(density)), at, axis);
            FOR_UNROLLED (m, 1, RADIUS + 1) {
                const real weight = m % 2 ? 4 * numbers.first[m] * numbers.scale[axis] : 0;
                sum += weight / masses.at[RADIUS - m] + weight / masses.at[RADIUS + m];
            }
        }
        const vreal speed = load_whole(contiguous(FIELD(velocity)), at);
        store(cells_of(at), contiguous(FIELD(bound)), at, 0, speed * speed * sum);
    }
}
