/* The shallow-water solver's kernels. */

#include "kernels/field/points.cl"
#include "step.cl"

/* Each kernel takes its own arguments, then these. */
#define MODEL_ARGUMENTS                                                                            \
    const struct swe_numbers numbers, const struct swe_switches switches,                          \
        __global const struct swe_details *details, __global const struct swe_row *rows,           \
        const struct st_box box, FIELD_ARGUMENT(slots), FIELD_ARGUMENT(bed),                       \
        FIELD_ARGUMENT(force), FIELD_ARGUMENT(max_surface), FIELD_ARGUMENT(arrival),               \
        FIELD_ARGUMENT(first_surface)

#define MODEL                                                                                      \
    {                                                                                              \
        numbers, switches, details, rows, wrapped(FIELD(slots), switches.period),                  \
            contiguous(FIELD(bed)), contiguous(FIELD(force)), contiguous(FIELD(max_surface)),      \
            contiguous(FIELD(arrival)), contiguous(FIELD(first_surface))                           \
    }

__kernel void take_step(const long local_step, const real time, const long in_window,
                        volatile __global int *alarm, MODEL_ARGUMENTS)
{
    model m = MODEL;
    const moment now = {time, (int)in_window, alarm};
    if (IS_PLAIN) {
        m.switches.has_forces = m.switches.has_sponge = m.switches.tracks_maxima = 0;
    }
    FOR_EACH_SPAN (at, box) {
        /* These hold anyway, and saying so spares a GPU registers. */
        if (LANES == 1) {
            at.z = 0;
            m.first_surface.view = m.arrival.view = m.max_surface.view;
        }
        for (int crossed = BATCH; LANES > 1 && crossed == BATCH; at.x += crossed * LANES) {
            model open = m;
            open.slots = unwrapped(m.slots);
            crossed = cross_open_sea(&open, before_wrap(m.slots, at, local_step), local_step, now);
        }
        if (LANES == 1 && AFFORDS_COPIES) {
            const site open = open_sea_at(&m, row_at(&m, at), at, 0);
            if (all_lanes(shallowest(&open) > 0)) {
                update(&m, &open, false, local_step, now);
                continue;
            }
        }
        const site here = site_at(&m, at);
        if (any_lane(here.links.fluid)) {
            update(&m, &here, any_lane(shallowest(&here) < 0), local_step, now);
        }
    }
}

INLINE vector velocity_of_water(const model *m, const site *here, const water *w)
{
    const vreal per_j = m->numbers.lattice_speed * here->row.per_root_area / w->column;
    return (vector){w->j.x * per_j, w->j.y * per_j};
}

/* Runs on a box just before take_step does. Quantity 0 is the surface, and 1 the velocity. */
__kernel void sample_gauges(const long local_step, SAMPLING_ARGUMENTS, MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_POINT (i, count) {
        const struct st_point point = points[i];
        const span at = span_of_point(point, box);
        if (at.x < at.end) {
            const site here = site_at(&m, at);
            populations f = take_at(m.slots, &here, local_step);
            vreal value = mass_of(&f) * here.row.per_area;
            if (point.quantity > 0) {
                const water w = receive(&m, &here, &f);
                const vector u = velocity_of_water(&m, &here, &w);
                value = point.component == 0 ? u.x : u.y;
            }
            store_sample(table + row_start, point, here.links.fluid ? value : (vreal)NAN);
        }
    }
}

/* The kernels after this one expect the settled state. */
__kernel void settle(MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const site here = site_at(&m, at);
        settle_site(m.slots, &here);
    }
}

/* A step keeps the records of the state that it starts from. This does so for the latest state. */
__kernel void observe(const real time, const long in_window, volatile __global int *alarm,
                      MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const site here = site_at(&m, at);
        const populations f = load_settled(here.links.fluid, m.slots, at);
        keep_records(&m, &here, mass_of(&f) * here.row.per_area,
                     (moment){time, (int)in_window, alarm});
    }
}

/* Writes the surface to a result of one component, and the velocity to one of two. */
__kernel void measure(const long components, MODEL_ARGUMENTS, FIELD_ARGUMENT(result))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const site here = site_at(&m, at);
        populations f = load_settled(here.links.fluid, m.slots, at);
        const water w = receive(&m, &here, &f);
        const vector u = velocity_of_water(&m, &here, &w);
        store(here.links.fluid, FIELD(result), at, 0, components == 1 ? w.surface : u.x);
        if (components == 2) {
            store(here.links.fluid, FIELD(result), at, 1, u.y);
        }
    }
}

/* Until the run starts, the first three slots hold the surface and the velocity. */
__kernel void start(MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        const site here = site_at(&m, at);
        const vector velocity = {load(here.links.fluid, m.slots, at, 1),
                                 load(here.links.fluid, m.slots, at, 2)};
        const populations f =
            arrivals_for(&m, &here, load(here.links.fluid, m.slots, at, 0), velocity);
        store_settled(here.links.fluid, m.slots, at, &f);
        if (switches.tracks_maxima) {
            store(cells, m.max_surface, at, 0, here.links.fluid ? (vreal)(-REAL_MAX) : 0);
            store(cells, m.arrival, at, 0, (vreal)(-1));
        }
    }
}

/* Copies `components` components where the bed is wet, and writes 0 on land. */
__kernel void copy_wet(const long components, const struct st_box box, FIELD_ARGUMENT(to),
                       FIELD_ARGUMENT(from), FIELD_ARGUMENT(depth))
{
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        const vmask wet = load(cells, FIELD(depth), at, 0) > 0;
        for (int c = 0; c < components; c++) {
            store(cells, FIELD(to), at, c, load(wet, FIELD(from), at, c));
        }
    }
}

/* Land gets a value that cannot be the extreme which the host looks for. */
__kernel void survey(const long what, MODEL_ARGUMENTS, FIELD_ARGUMENT(result),
                     FIELD_ARGUMENT(initial))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        const vreal depth = load(cells, m.bed, at, 0);
        const vmask wet = depth > 0;
        const vreal column = depth + load(wet, FIELD(initial), at, 0);
        const vreal tallest = greater(depth, column);
        vreal value = wet ? column : REAL_MAX;
        if (what == SWE_COLUMN_OVER_AREA) {
            value = tallest * row_at(&m, at).per_area;
        } else if (what == SWE_SIGNAL_SPEED) {
            const vector u = {load(wet, FIELD(initial), at, 1), load(wet, FIELD(initial), at, 2)};
            value =
                (sqrt(numbers.gravity * tallest) + sqrt(square(u))) * row_at(&m, at).per_root_area;
        }
        store(cells, FIELD(result), at, 0, value);
    }
}
