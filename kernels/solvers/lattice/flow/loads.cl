/* Force and torque on bodies, from the momentum that their links exchange. The sums are in fixed
 * point, so that their order does not matter.
 *
 * A link's share is what has arrived by it and what left by it for that. They differ by what the
 * wall adds, which is taken from the coming step: the loads then follow from the state alone. */

#include "kernels/field/points.cl"
#include "step.cl"

/* What a work-item has summed for one body. Neighbours mostly touch the same, which spares atomics.
 */
typedef struct {
    int column;
    long of[FLOW_LOADS];
} subtotal;

INLINE void hand_in(subtotal *sum, volatile __global struct st_tally *tallies)
{
    FOR_UNROLLED (k, 0, FLOW_LOADS) {
        add_to_tally(tallies + sum->column + k, sum->of[k]);
        sum->of[k] = 0;
    }
}

INLINE long sum_in_fixed_point(vreal values, int bits)
{
    long lanes[LANES];
    store_lanes(convert_vlong(values * ((real)(1L << bits) / REST_DENSITY)), lanes);
    FOR_UNROLLED (lane, 1, LANES) {
        lanes[0] += lanes[lane];
    }
    return lanes[0];
}

/* What curved walls are about to add to the populations that leave. */
INLINE populations curve_terms(const model *m, const site *s, bool local_step)
{
    populations terms = {{0}};
    if (meets_curve(m, s->at, s->cells)) {
        const populations arrived = arrivals_at(m, s->at, s->cells, local_step);
        const reading state =
            take_reading(m, rates_at_curve(m, s->at, s->cells, own_rates(m)), &arrived);
        populations leaving = arrived;
        collide(m, &state, &leaving);
        interpolate(m, s, &arrived, &leaving, &terms);
    }
    return terms;
}

/* For a `mass` that goes back along link `i`. A link to the body's image in a free-slip face stands
 * for one from the fluid's image to the body. */
INLINE void add_impulse(const model *m, const site *s, int i, vreal mass, vector *force)
{
    FOR_EACH_AXIS (axis) {
        /* By arithmetic, since each mask would hold two of AMD's scalar registers. */
        const vword is_turned = (s->faces & m->switches.free_slip) >> face_behind(i, axis) & 1;
        const vreal sign = convert_vreal((2 * is_turned - 1) * velocity_of(i, axis));
        force->of[axis] = fma(sign, mass, force->of[axis]);
    }
}

/* A link to the body's image in a pressure inlet has the wall's shear, but the face's own push. */
INLINE void leave_out_inlets(const model *m, const site *s, vword hits, vector *force)
{
#pragma unroll 1
    for (int face = 0; face < FLOW_FACES; face++) {
        int through = 0;
        FOR_UNROLLED (i, FIRST_DIAGONAL, POPULATIONS) {
            through |= (faces_behind(i) >> face & 1) << i;
        }
        const vword count = popcount(hits & through) * (s->faces >> face & 1);
        const real push = 2 * weight(FIRST_DIAGONAL) * REST_DENSITY * m->details->density[face];
        FOR_EACH_AXIS (axis) {
            const int sign = (face == 2 * axis) - (face == 2 * axis + 1);
            force->of[axis] += convert_vreal(count * sign) * push;
        }
    }
}

/* Also adds to the mass that the walls `leak`. */
INLINE vector force_on(const model *m, const site *s, int label, const populations *terms,
                       vreal *leak)
{
    const vword hits = links_from(m, s, label);
    vector force = {{0}};
    FOR_EACH_LINK (i) {
        const vreal arrived =
            load_slots(has_link(hits, i), own_slot(m->slots, s->at, i), SLOT_STRIDE, 0);
        add_impulse(m, s, i, 2 * arrived, &force);
    }
    if (FINE_RULES && m->switches.slipping != m->switches.free_slip) {
        leave_out_inlets(m, s, hits, &force);
    }
    if (FINE_RULES && m->distances.data) {
        FOR_EACH_DIRECTION (i) {
            const vreal added = has_link(hits, i) ? terms->of[OPPOSITE[i]] : 0;
            add_impulse(m, s, i, -added, &force);
            *leak += added;
        }
    }
    if (FINE_RULES && m->switches.has_motion) {
        const vector u = motion_at(m, s->at, label);
#pragma unroll 1
        for (int i = 1; i < POPULATIONS; i++) {
            const vreal added = convert_vreal(hits >> i & 1) * push_along(m, s, u, i);
            add_impulse(m, s, i, -added, &force);
            *leak += added;
        }
    }
    return force;
}

INLINE void book(const model *m, span at, int label, vector force, subtotal *sum)
{
    const vector torque = cross_of(lever(m, at, label), force);
    FOR_EACH_AXIS (axis) {
        sum->of[axis] += sum_in_fixed_point(force.of[axis], FLOW_FORCE_BITS);
        sum->of[3 + axis] += sum_in_fixed_point(torque.of[axis], FLOW_TORQUE_BITS);
    }
}
