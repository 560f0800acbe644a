/* One time step of the acoustic equation. The host defines RADIUS, AXES and HAS_DENSITY. */

#include "../leapfrog.cl"
#include "layers.cl"

/* Work-items march along the slowest axis, and keep their line along it in registers. */
#define MARCH (AXES - 1)

#ifndef PLANES
#define PLANES 2
#endif
#ifndef AHEAD
#define AHEAD 128
#endif

typedef struct {
    struct acoustic_numbers numbers;
    layers layers;
    field now, next; /* `next` holds the level before `now`, and is updated in place */
    field velocity, density;
} problem;

INLINE vreal curvature_along(const problem *m, span at, int axis, const line *p)
{
#if HAS_DENSITY
    const line masses = masses_along(m->density, at, axis);
    return weighted_second_derivative(&m->numbers, p, &masses);
#else
    return second_derivative(&m->numbers, p);
#endif
}

/* Returns the new pressure; 0 in lanes that hold no cell. */
INLINE vreal update(const problem *m, span at, const line *column, bool may_absorb)
{
    const vreal own = column->at[RADIUS];
    vreal sum = 0;
    FOR_UNROLLED (axis, 0, AXES) {
        const line p = axis == MARCH ? *column : line_along(m->now, at, axis, own);
        vreal curvature = curvature_along(m, at, axis, &p);
        if (may_absorb) {
            curvature = absorb(&m->layers, &m->numbers, at, axis, &p, curvature);
        }
        const vreal scale = m->numbers.scale[axis];
        sum = axis == 0 ? scale * curvature : fma(scale, curvature, sum);
    }
    const vmask cells = cells_of(at);
    const vreal speed = load_whole(m->velocity, at);
    const vreal next = leapfrog(own, load(cells, m->next, at, 0), speed * speed * sum);
    store(cells, m->next, at, 0, next);
    return cells ? next : 0;
}

/* Updates `planes` spans, from `at` along the slowest axis. Returns the lanes that stayed finite.
 */
INLINE vmask march(const problem *m, span at, int planes, bool may_absorb)
{
    line column;
    FOR_UNROLLED (i, 1, 2 * RADIUS + 1) {
        column.at[i] = load_whole(m->now, moved(at, MARCH, i - 1 - RADIUS));
    }
    vmask finite = EVERY_LANE;
    for (int plane = 0; plane < planes; plane++, at = moved(at, MARCH, 1)) {
        FOR_UNROLLED (i, 0, 2 * RADIUS) {
            column.at[i] = column.at[i + 1];
        }
        column.at[2 * RADIUS] = load_whole(m->now, moved(at, MARCH, RADIUS));
#if AHEAD
        warm_up(address(m->now, moved(at, MARCH, RADIUS), 0) + AHEAD);
        warm_up(address(m->next, at, 0) + AHEAD);
        warm_up(address(m->velocity, at, 0) + AHEAD);
#endif
        finite &= fabs(update(m, at, &column, may_absorb)) <= REAL_MAX;
    }
    return finite;
}

/* Whether the span is whole, and no layer touches it in any of PLANES planes. */
INLINE bool is_plain(const problem *m, span at)
{
    const struct st_box model = m->layers.shape.model;
    bool plain = at.x + LANES <= at.end;
    FOR_UNROLLED (axis, 0, AXES) {
        const long extent = axis == 0 ? LANES : axis == MARCH ? PLANES : 1;
        plain = plain && index_along(at, axis) >= model.low[axis] &&
                index_along(at, axis) + extent <= model.high[axis];
    }
    return plain;
}

/* Marches through `planes` planes from each span of a row. */
INLINE vmask sweep_row(const problem *m, span at, int planes)
{
    vmask finite = EVERY_LANE;
    for (; at.x < at.end; at.x += LANES) {
        if (LANES > 1 && planes == PLANES && is_plain(m, at)) {
            const long last = min(at.end, m->layers.shape.model.high[0]) - LANES;
            for (; at.x <= last; at.x += LANES) {
                finite &= march(m, (span){at.x, at.y, at.z, at.x + LANES}, PLANES, false);
            }
        }
        if (at.x < at.end) {
            finite &= march(m, at, planes, true);
        }
    }
    return finite;
}

/* This work-item's share of the box along `axis`, in one piece. */
INLINE walk share_along(struct st_box box, int axis)
{
    const long item = (long)get_global_id(axis);
    const long items = (long)get_global_size(axis);
    const long steps = (box.high[axis] - box.low[axis] + PLANES - 1) / PLANES;
    const long each = (steps + items - 1) / items * PLANES;
    const long first = box.low[axis] + item * each;
    return (walk){first, min(first + each, box.high[axis]), LANES == 1 ? each : PLANES};
}

__kernel void take_step(const struct acoustic_numbers numbers, const struct acoustic_layers shape,
                        __global const real *profile, const long step_in_window,
                        volatile __global int *alarm, const struct st_box box, FIELD_ARGUMENT(now),
                        FIELD_ARGUMENT(next), FIELD_ARGUMENT(velocity), FIELD_ARGUMENT(density),
                        FIELD_ARGUMENT(x_low), FIELD_ARGUMENT(x_high), FIELD_ARGUMENT(y_low),
                        FIELD_ARGUMENT(y_high), FIELD_ARGUMENT(z_low), FIELD_ARGUMENT(z_high))
{
    const problem m = {
        numbers,
        {shape,
         profile,
         {FIELD(x_low), FIELD(x_high), FIELD(y_low), FIELD(y_high), FIELD(z_low), FIELD(z_high)}},
        contiguous(FIELD(now)),
        contiguous((field){next_data, now_view}),
        contiguous(FIELD(velocity)),
        contiguous((field){density_data, now_view})};
    const walk xs = walk_along(box, 0);
    const walk ys = AXES == 3 ? walk_along(box, 1) : (walk){0, 1, 1};
    const walk planes = share_along(box, MARCH);
    const long row_end = LANES == 1 ? min(xs.first + 1, xs.end) : xs.end;
    vmask finite = EVERY_LANE;
    for (long plane = planes.first; plane < planes.end; plane += planes.step) {
        for (long y = ys.first; y < ys.end; y += ys.step) {
            const span row = {xs.first, AXES == 3 ? y : plane, AXES == 3 ? plane : 0, row_end};
            finite &= sweep_row(&m, row, (int)min(planes.step, planes.end - plane));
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
