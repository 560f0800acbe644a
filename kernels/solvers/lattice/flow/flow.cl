/* The flow solver's program, and those of its kernels that depend on the collision. */

#include "kernels/stepper/alarm.cl"
#include "loads.cl"

/* Each kernel takes its own arguments, then these. */
#define MODEL_SETTINGS                                                                             \
    const struct flow_numbers numbers, const struct flow_switches switches,                        \
        __global const struct flow_details *restrict details, __global const real *profiles
#define MODEL_FIELDS const struct st_box box, FIELD_ARGUMENT(slots), FIELD_ARGUMENT(flags)
#define MODEL_ARGUMENTS MODEL_SETTINGS, MODEL_FIELDS
#define MODEL                                                                                      \
    {                                                                                              \
        numbers, switches, details, profiles, wrapped(FIELD(slots), switches.period),              \
            contiguous(FIELD(flags))                                                               \
    }

/* Or, if it applies the bodies' rules, these. */
#define BODY_ARGUMENTS                                                                             \
    __global const struct flow_body *restrict bodies, MODEL_ARGUMENTS, FIELD_ARGUMENT(distances)

INLINE model with_bodies(model m, __global const struct flow_body *bodies, field distances)
{
    m.bodies = bodies;
    m.distances = contiguous(distances);
    if (IS_PLAIN) {
        assume_plain_fluid(&m);
    }
    return m;
}

INLINE vmask update_box(const model *m, struct st_box box, bool local_step)
{
    const rates rate = own_rates(m);
    vmask physical = EVERY_LANE;
    FOR_EACH_SPAN (at, box) {
        at = afresh(at);
        const span inner = before_wrap(m->slots, at, local_step);
        if (LANES > 1 && is_plain(m, inner, local_step)) {
            const span run = plain_run(m, inner, local_step);
            physical &= cross_bulk(m, rate, run, local_step);
            at.x = run.end;
        }
        if (at.x < at.end && any_lane(fluid_cells(m->flags, at))) {
            physical &= update(m, rate, at, fluid_cells(m->flags, at), local_step);
        }
    }
    return physical;
}

__kernel void take_step(const long local_step, const long in_window, volatile __global int *alarm,
                        BODY_ARGUMENTS)
{
    const model m = with_bodies((model)MODEL, bodies, FIELD(distances));
#if LANES == 1 && AFFORDS_COPIES && HALF_SLOTS
    /* With half the bytes to move, instructions set the pace. */
    const vmask physical = local_step ? update_box(&m, box, true) : update_box(&m, box, false);
#else
    const vmask physical = update_box(&m, box, local_step);
#endif
    raise_alarm_unless(physical, alarm, in_window);
}

/* Adds to the tallies of the bodies that have gauges, from `first_tally` on; if that is -1, to
 * those of all bodies by their labels. It runs on a box just before take_step does. */
__kernel void add_loads(const long local_step, volatile __global struct st_tally *tallies,
                        const long first_tally, BODY_ARGUMENTS)
{
    const model m = with_bodies((model)MODEL, bodies, FIELD(distances));
    const bool for_gauges = first_tally >= 0;
    tallies += max(first_tally, 0L);
    subtotal sum = {0};
    long leak = 0;
    vreal flaws = 0; /* becomes NaN with a force that is not finite */
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at) && flags_at(m.flags, at) == FLOW_NEXT_TO_SOLID;
        if (!any_lane(cells)) {
            continue;
        }
        const site s = site_of(&m, at, cells);
        int label = next_body(&m, &s, 0);
        if (label == NO_BODY) {
            continue;
        }
        const populations terms = curve_terms(&m, &s, local_step);
        vreal added = 0;
#pragma unroll 1
        for (; label != NO_BODY; label = next_body(&m, &s, label)) {
            const int column = for_gauges ? (int)bodies[label].column : FLOW_LOADS * label;
            if (column < 0) {
                continue;
            }
            if (column != sum.column) {
                hand_in(&sum, tallies);
                sum.column = column;
            }
            const vector force = force_on(&m, &s, label, &terms, &added);
            flaws += 0 * dot_of(force, force);
            book(&m, at, label, force, &sum);
        }
        leak += FINE_RULES ? sum_in_fixed_point(added, FLOW_FORCE_BITS) : 0;
    }
    hand_in(&sum, tallies);
    if (!for_gauges) {
        add_to_tally(tallies + FLOW_LEAK, leak);
        add_to_tally(tallies + FLOW_FLAWS, any_lane(flaws != 0));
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

/* The host takes the others from the program without options. */
#if !FINE_RULES
#include "state.cl"
#endif
