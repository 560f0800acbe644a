/* The flow solver's kernels. */

#include "../fold.cl"
#include "forces.cl"

/* Each kernel takes its own arguments, then these. */
#define MODEL_SETTINGS                                                                             \
    const struct flow_numbers numbers, const struct flow_switches switches,                        \
        __global const struct flow_details *restrict details, __global const real *profiles
#define MODEL_FIELDS const struct st_box box, FIELD_ARGUMENT(slots), FIELD_ARGUMENT(flags)
#define MODEL_ARGUMENTS MODEL_SETTINGS, MODEL_FIELDS
#define MODEL                                                                                      \
    {                                                                                              \
        numbers, switches, details, profiles, FIELD(slots), contiguous(FIELD(flags))               \
    }

/* A NaN fails too, as does the infinity that a half overflows to. */
INLINE vmask is_physical(const fluid *now)
{
    return fabs(now->excess) < REST_DENSITY;
}

/* All that a collision needs to know of a cell as a whole. */
typedef struct {
    fluid now;
    rates rate;
} reading;

INLINE reading take_reading(const model *m, rates own, const populations *f)
{
    const fluid now = measure_fluid(m, f);
    return (reading){now, rates_at(m, own, &now, f)};
}

/* Whether the span is a whole vector that needs no mask and no rule. */
INLINE bool is_plain(const model *m, span at, bool local_step)
{
    if (at.x + LANES > at.end) {
        return false;
    }
    const vword flags = flags_at(m->flags, at);
    return all_lanes(flags == FLOW_BULK) ||
           (local_step && all_lanes(is_fluid(flags)) && !touches_rule(m, at));
}

/* Loading each pair again costs less than keeping nineteen vectors. */
INLINE void collide_plain(const model *m, span at, bool local_step, const reading *cells)
{
    const collision c = collision_of(m, cells->rate, &cells->now);
    populations f;
    FOR_EACH_PAIR (i) {
        take_pair(m->slots, at, i, local_step, &f);
        collide_pair(&c, i, &f);
        send_pair(m->slots, at, i, local_step, &f);
    }
}

INLINE reading read_plain(const model *m, rates own, span at, bool local_step)
{
    const links by = all_open(EVERY_LANE);
    const populations f = take_arrivals(m->slots, at, &by, local_step);
    return take_reading(m, own, &f);
}

/* Updates a run of plain spans, and returns the lanes that stayed physical. Readings are taken a
 * span ahead, so that the processor has a collision to do while it waits for their division. */
INLINE vmask cross_run(const model *m, rates own, span run, bool local_step)
{
    vmask physical = EVERY_LANE;
    reading ahead = read_plain(m, own, run, local_step);
    for (span at = run; at.x < run.end; at.x += LANES) {
        const reading cells = ahead;
        if (at.x + LANES < run.end) {
            ahead = read_plain(m, own, shifted(at, LANES, 0, 0), local_step);
        }
        physical &= is_physical(&cells.now);
        collide_plain(m, at, local_step, &cells);
    }
    return physical;
}

/* The same, with a copy of the loop for fluid that has neither force nor eddy viscosity. */
INLINE vmask cross_bulk(const model *m, rates own, span run, bool local_step)
{
    if (has_force(m) || m->numbers.smagorinsky > 0) {
        return cross_run(m, own, run, local_step);
    }
    model simple = *m;
    simple.numbers.smagorinsky = 0;
    FOR_EACH_AXIS (axis) {
        simple.numbers.force[axis] = 0;
    }
    return cross_run(&simple, own, run, local_step);
}

INLINE span plain_run(const model *m, span first, bool local_step)
{
    span at = first;
    while (is_plain(m, at, local_step)) {
        at.x += LANES;
    }
    first.end = at.x;
    return first;
}

INLINE reading collide_all(const model *m, rates own, populations *f)
{
    const reading state = take_reading(m, own, f);
    const collision c = collision_of(m, state.rate, &state.now);
    FOR_EACH_PAIR (i) {
        collide_pair(&c, i, f);
    }
    return state;
}

#if LANES == 1

INLINE vmask update(const model *m, rates rate, span at, vmask cells, bool local_step)
{
    /* On a local step open and closed links use the same slots. */
    const bool has_links = !local_step && flags_at(m->flags, at) != FLOW_BULK;
    const links by = has_links ? links_at(m->flags, at, EVERY_LANE) : all_open(EVERY_LANE);
    routes through = routes_at(m->slots, at, &by, local_step);
    if (has_links && m->switches.slipping) {
        divert_glances(m, at, &through);
    }
    populations f = take_through(&through);
    const reading state = collide_all(m, rate, &f);
    if (touches_rule(m, at)) {
        apply_faces(m, at, &state.now, &f);
    }
    send_through(&through, &f);
    return is_physical(&state.now);
}

#else

INLINE vmask update(const model *m, rates rate, span at, vmask cells, bool local_step)
{
    warm_up_slots(m->slots, at, local_step);
    FOR_UNROLLED (dz, -1, 2) {
        warm_up((__global uchar *)m->flags.data + element(m->flags.view, shifted(at, 0, 2, dz), 0));
    }
    /* On a local step open and closed links use the same slots. */
    const bool has_links = !local_step && any_lane(cells && flags_at(m->flags, at) != FLOW_BULK);
    const bool slips = has_links && m->switches.slipping;
    links by = has_links ? links_at(m->flags, at, cells) : all_open(cells);
    if (slips) {
        exempt_glances(m, at, &by);
    }
    populations f = take_arrivals(m->slots, at, &by, local_step);
    if (slips) {
        take_glances(m, at, cells, &f);
    }
    const reading state = collide_all(m, rate, &f);
    if (touches_rule(m, at)) {
        apply_faces(m, at, &state.now, &f);
    }
    send_departures(m->slots, at, &by, local_step, &f);
    if (slips) {
        send_glances(m, at, cells, &f);
    }
    return is_physical(&state.now);
}

#endif

__kernel void take_step(const long local_step, const long in_window, volatile __global int *alarm,
                        MODEL_ARGUMENTS)
{
    const model m = MODEL;
    const rates rate = rates_for(&m, numbers.tau);
    vmask physical = EVERY_LANE;
    FOR_EACH_SPAN (at, box) {
        if (LANES > 1 && is_plain(&m, at, local_step)) {
            const span run = plain_run(&m, at, local_step);
            physical &= cross_bulk(&m, rate, run, local_step);
            at.x = run.end;
        }
        if (at.x < at.end && any_lane(fluid_cells(m.flags, at))) {
            physical &= update(&m, rate, at, fluid_cells(m.flags, at), local_step);
        }
    }
    if (!all_lanes(physical)) {
        atomic_min(alarm, (int)in_window);
    }
}

/* The kernels after this one expect the settled state. */
__kernel void settle(MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const links by = links_at(m.flags, at, fluid_cells(m.flags, at));
        settle_links(m.slots, at, &by);
        settle_glances(&m, at, by.fluid);
    }
}

/* A step checks the state that it starts from. This does so for the latest state. */
__kernel void observe(const long in_window, volatile __global int *alarm, MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const populations f = load_settled(fluid_cells(m.flags, at), m.slots, at);
        const fluid now = measure_fluid(&m, &f);
        if (!all_lanes(is_physical(&now))) {
            atomic_min(alarm, (int)in_window);
        }
    }
}

__kernel void measure(const long what, MODEL_ARGUMENTS, FIELD_ARGUMENT(result))
{
    const model m = MODEL;
    const field result = FIELD(result);
    FOR_EACH_SPAN (at, box) {
        const vmask cells = fluid_cells(m.flags, at);
        const populations f = load_settled(cells, m.slots, at);
        const fluid now = measure_fluid(&m, &f);
        for (int axis = 0; axis < (what == FLOW_DENSITY ? 1 : 3); axis++) {
            const vreal j = axis == 0 ? now.j.of[0] : axis == 1 ? now.j.of[1] : now.j.of[2];
            vreal value = cells ? j * now.per_density : 0;
            if (what == FLOW_DENSITY) {
                value = 1 + now.excess / REST_DENSITY;
            } else if (what == FLOW_VELOCITY_CHANGE) {
                value -= load(cells, result, at, axis);
            }
            store(cells_of(at), result, at, axis, value);
        }
    }
}

INLINE vector load_vector(vmask cells, field soa, span at)
{
    vector v;
    FOR_EACH_AXIS (axis) {
        v.of[axis] = load(cells, contiguous(soa), at, axis);
    }
    return v;
}

/* Either field may be a null pointer. Both are SoA. */
__kernel void equilibrate(MODEL_ARGUMENTS, FIELD_ARGUMENT(density), FIELD_ARGUMENT(velocity))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask cells = fluid_cells(m.flags, at);
        vreal excess = 0;
        vector u = {{0, 0, 0}};
        if (density_data) {
            excess = cells ? load(cells, contiguous(FIELD(density)), at, 0) - 1 : 0;
        }
        if (velocity_data) {
            u = load_vector(cells, FIELD(velocity), at);
        }
        const fluid now = fluid_of(excess * REST_DENSITY, u);
        const populations f = arrivals_for(&m, &now);
        store_settled(cells, m.slots, at, &f);
    }
}

__kernel void find_speeds(MODEL_ARGUMENTS, FIELD_ARGUMENT(speeds), FIELD_ARGUMENT(velocity))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vector u = load_vector(fluid_cells(m.flags, at), FIELD(velocity), at);
        store(cells_of(at), contiguous(FIELD(speeds)), at, 0, sqrt(dot_of(u, u)));
    }
}

__kernel void empty_solids(MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask solid = cells_of(at) && !fluid_cells(m.flags, at);
        for (int i = 0; i < POPULATIONS && any_lane(solid); i++) {
            store_slots(solid, own_slot(m.slots, at, i), SLOT_STRIDE, 0);
        }
    }
}

/* A population that bounces gives the body twice its momentum. */
__kernel void add_forces(const long label, MODEL_SETTINGS, __global long *partials, MODEL_FIELDS)
{
    __local long scratch[ST_MAX_GROUP];
    const model m = MODEL;
    vlong sums[3] = {0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const vmask cells = cells_of(at) && flags_at(m.flags, at) == FLOW_NEXT_TO_SOLID;
        if (!any_lane(cells)) {
            continue;
        }
        const real to_fixed = -2 * (real)(1L << FLOW_FORCE_BITS) / REST_DENSITY;
        const vector force = scaled(momentum_bounced(&m, at, cells, (int)label), to_fixed);
        FOR_EACH_AXIS (axis) {
            sums[axis] += convert_vlong(force.of[axis]);
        }
    }
    FOR_EACH_AXIS (axis) {
        publish(SUM, sums[axis], axis, scratch, partials);
    }
}

/* Turns labels, whose halo is filled, into flags. */
__kernel void flag_cells(const struct st_box box, FIELD_ARGUMENT(flags), FIELD_ARGUMENT(labels))
{
    const field labels = contiguous(FIELD(labels));
    FOR_EACH_SPAN (at, box) {
        const vword label = flags_at(labels, at);
        vword around = 0;
        for (int i = 1; i < POPULATIONS; i++) {
            around |= flags_at(labels, upstream_of(at, i));
        }
        const vword flag = label == 0 && around != 0 ? FLOW_NEXT_TO_SOLID : label;
        scatter_uchar(cells_of(at), (__global uchar *)flags_data + element(flags_view, at, 0), 1,
                      WIDE(convert_uchar)(flag));
    }
}

__kernel void label_cells(const struct st_box box, FIELD_ARGUMENT(labels), FIELD_ARGUMENT(flags))
{
    FOR_EACH_SPAN (at, box) {
        const vword flag = flags_at(contiguous(FIELD(flags)), at);
        scatter_uchar(cells_of(at), (__global uchar *)labels_data + element(labels_view, at, 0), 1,
                      WIDE(convert_uchar)(is_fluid(flag) ? 0 : flag));
    }
}
