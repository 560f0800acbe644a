/* Force and torque on bodies, from the momentum that their links exchange. The sums are in fixed
 * point, so that their order does not matter. */

#include "bodies.cl"
#include "kernels/field/points.cl"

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

/* For each link, what has arrived by it and what left by it for that. They differ by what the wall
 * adds, which is taken from the coming step: the loads then follow from the state alone. */
INLINE populations exchanges(const model *m, span at, vmask cells, const populations *arrived)
{
    populations both;
    FOR_EACH_DIRECTION (i) {
        both.of[i] = 2 * arrived->of[i];
    }
    if (meets_body(m, at, cells)) {
        const reading state = take_reading(m, own_rates(m), arrived);
        populations plain = *arrived;
        collide(m, &state, &plain);
        populations ruled = plain;
        apply_bodies(m, at, cells, arrived, &ruled);
        FOR_EACH_DIRECTION (i) {
            both.of[i] -= ruled.of[OPPOSITE[i]] - plain.of[OPPOSITE[i]];
        }
    }
    return both;
}

/* A link to the body's image in a free-slip face stands for one from the fluid's image to it. */
INLINE vector force_from(const model *m, const site *s, int label, const populations *exchanged)
{
    vector force = {{0}};
    const vword turned = s->faces & m->switches.free_slip;
    FOR_EACH_DIRECTION (i) {
        const vreal share = label_behind(m, s, i) == label ? exchanged->of[i] : 0;
        FOR_EACH_AXIS (axis) {
            const vreal term = has_face(turned, face_behind(i, axis)) ? share : -share;
            force.of[axis] = add_signed(force.of[axis], velocity_of(i, axis), term);
        }
    }
    return force;
}

INLINE void book(const model *m, const site *s, int label, const populations *exchanged,
                 subtotal *sum)
{
    const vector force = force_from(m, s, label, exchanged);
    const vector torque = cross_of(lever(m, s->at, label), force);
    FOR_EACH_AXIS (axis) {
        sum->of[axis] += sum_in_fixed_point(force.of[axis], FLOW_FORCE_BITS);
        sum->of[3 + axis] += sum_in_fixed_point(torque.of[axis], FLOW_TORQUE_BITS);
    }
}
