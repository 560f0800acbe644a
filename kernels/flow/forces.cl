/* The momentum that bounces off a body, in the settled state.
 *
 * Few cells lie next to a body, so the loops over links stay rolled up. Unrolled, they take all of
 * a GPU's registers. */

#include "faces.cl"

/* `label` 0 stands for every body. */
INLINE vmask is_body(vword flag, int label)
{
    return label == 0 ? !is_fluid(flag) : flag == (vword)label;
}

/* A diagonal that left the body may have come back by way of a free-slip face, as its mirror image:
 * one of the other pair of diagonals in its plane. */
INLINE vreal add_glancing(const model *m, span at, vmask cells, vword faces, int label, int i,
                          vreal sum)
{
#pragma unroll 1
    for (int n = 0; n < 2; n++) {
        const int image = FIRST_DIAGONAL + (((i - FIRST_DIAGONAL) & ~1) ^ 2) + n;
        const int mirror = faces_behind(image) & ~faces_behind(i) & m->switches.slipping;
        const vmask along_it = cells && (faces & faces_behind(image)) == mirror;
        if (mirror != 0 && any_lane(along_it)) {
            const vword partner = partner_flags(m, at, 31 - clz(mirror), image);
            sum += load_slots(along_it && is_body(partner, label), own_slot(m->slots, at, image),
                              SLOT_STRIDE, 0);
        }
    }
    return sum;
}

/* What has just bounced off the body, and left it in direction `i`. */
INLINE vreal bounced_off(const model *m, span at, vmask cells, vword faces, int label, int i)
{
    const vmask hits = cells && (faces & faces_behind(i)) == 0 &&
                       is_body(flags_at(m->flags, upstream_of(at, i)), label);
    const vreal direct = load_slots(hits, own_slot(m->slots, at, i), SLOT_STRIDE, 0);
    const bool may_glance = i >= FIRST_DIAGONAL && any_lane((faces & m->switches.slipping) != 0);
    return may_glance ? add_glancing(m, at, cells, faces, label, i, direct) : direct;
}

/* As first_moment adds it up. */
INLINE vector momentum_bounced(const model *m, span at, vmask cells, int label)
{
    const vword faces = faces_at(m, at);
    vector sum = {{EMPTY_SUM, EMPTY_SUM, EMPTY_SUM}};
    vreal forward = 0;
#pragma unroll 1
    for (int i = 1; i < POPULATIONS; i++) {
        const vreal bounced = bounced_off(m, at, cells, faces, label, i);
        FOR_EACH_AXIS (axis) {
            const int sign = is_forward(i) ? 0 : velocity_of(i, axis);
            sum.of[axis] = add_signed(sum.of[axis], sign, bounced - forward);
        }
        forward = bounced;
    }
    return sum;
}
