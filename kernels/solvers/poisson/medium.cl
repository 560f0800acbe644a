/* Making the conductances and the links from what the caller gives, and measuring them. What is
 * given has been copied to a field with a halo, which is 0 beyond the walls. */

#include "equation.cl"
#include "kernels/field/fold.cl"

#if !IS_PLAIN

/* The harmonic mean, which passes the exact flux through layers in series. */
INLINE vreal between(const domain *in, int axis, span at, vreal low, vreal own)
{
    const vreal share = in->tables ? tabled(in, POISSON_SHARE, axis, at) : RATIO(1, 2);
    const vreal below = share * low + (1 - share) * own;
    return low * (own / (below > 0 ? below : 1));
}

/* For the low side of the cells `at`, unless a wall lies there. */
INLINE vreal across(const domain *in, int axis, bool is_on_faces, span at, field k)
{
    const vreal own = load(cells_of(at), k, at, 0);
    return is_on_faces ? own
                       : between(in, axis, at, load(cells_of(at), k, moved(at, axis, -1), 0), own);
}

/* Each cell writes its low sides, and its high sides where the box ends. A wall takes the value
 * next to it. `chosen` has a bit for each axis that `k` applies to. */
__kernel void conduct(DOMAIN_ARGUMENT, const long chosen, const long is_on_faces,
                      const struct st_box box, FIELD_ARGUMENT(links), FIELD_ARGUMENT(conductance),
                      FIELD_ARGUMENT(k))
{
    const domain in = DOMAIN;
    FOR_EACH_SPAN (at, box) {
        const vreal own = load(cells_of(at), SOA(k), at, 0);
        FOR_UNROLLED (axis, 0, 3) {
            if ((chosen >> axis) & 1) {
                const vreal low = across(&in, axis, is_on_faces, at, SOA(k));
                store(cells_of(at), SOA(conductance), at, axis,
                      cells_at_wall(&in.walls, 2 * axis, at) ? own : low);
                const OFFSET to_last = (OFFSET)box.high[axis] - 1 - index_along(at, axis);
                if (to_last < (axis == 0 ? LANES : 1)) {
                    const span next = moved(at, axis, 1);
                    const vreal high = across(&in, axis, is_on_faces, next, SOA(k));
                    store(axis == 0 ? LANE_NUMBERS == (vword)((WORD)to_last) : cells_of(at),
                          SOA(conductance), next, axis,
                          cells_at_wall(&in.walls, 2 * axis + 1, at) ? own : high);
                }
            }
        }
    }
}

INLINE vword label_at(field labels, span at)
{
    return convert_vword(load(cells_of(at), labels, at, 0)) & ST_LINK_LABEL;
}

/* The binary logarithm, with straight lines between the powers of two. */
INLINE vreal rough_logarithm(vreal value)
{
    const vword one = as_vword((vreal)1), two = as_vword((vreal)2);
    return convert_vreal(as_vword(value) - one) / convert_vreal(two - one);
}

/* `labels` may hold former links, and `conductance` is null unless it has zeros. Folds the greatest
 * label, whether any link has changed, and minus the logarithm of the least open conductance. */
__kernel void link_cells(const long axes, __global long *partials, const struct st_box box,
                         FIELD_ARGUMENT(links), FIELD_ARGUMENT(conductance), FIELD_ARGUMENT(labels))
{
    __local long scratch[ST_MAX_GROUP];
    vword greatest = 0, changes = 0;
    vreal least = REAL_MAX;
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const vmask cells = cells_of(at);
        const vword label = label_at(SOA(labels), at);
        vword links = label;
        FOR_UNROLLED (face, 0, ST_FACES) {
            if (face < 2 * axes) {
                const vword beyond = label_at(SOA(labels), moved(at, face / 2, face % 2 * 2 - 1));
                const vreal k = conductance_data ? load(cells, SOA(conductance),
                                                        moved(at, face / 2, face % 2), face / 2)
                                                 : 1;
                const vmask is_closed = label == POISSON_SOLID || beyond == POISSON_SOLID || k == 0;
                links |= is_closed ? (vword)(ST_LINK_FIRST_SIDE << face) : (vword)0;
                least = is_closed ? least : lesser(least, k);
            }
        }
        greatest = max(greatest, label);
        changes |= cells ? links ^ links_at(SOA(links), at) : (vword)0;
        st_scatter_uchar(cells, (__global uchar *)links_data + element(links_view, at, 0), 1,
                         WIDE(convert_uchar)(links));
    }
    publish(GREATEST, convert_vlong(greatest), 0, scratch, partials);
    publish(GREATEST, convert_vlong(changes), 1, scratch, partials);
    publish(GREATEST, convert_vlong(convert_vword(ceil(-rough_logarithm(least)))), 2, scratch,
            partials);
}

/* Over the open low sides of the unknowns along `axis`, sums the logarithm of `scale` k, that
 * itself, and 1. */
__kernel void measure(DOMAIN_ARGUMENT, const long axis, const real scale, __global real *partials,
                      const struct st_box box, FIELD_ARGUMENT(links), FIELD_ARGUMENT(conductance))
{
    __local totals scratch[ST_MAX_GROUP];
    const domain in = DOMAIN;
    sums total = {0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const site here = site_at(&in, at, false);
        const vreal k = unless_closed(here, 2 * (int)axis,
                                      load(here.is_unknown, SOA(conductance), at, (int)axis));
        total.products += k > 0 ? rough_logarithm(scale * k) : 0;
        total.values += scale * k;
        total.magnitudes += k > 0 ? (vreal)1 : 0;
    }
    leave_sums(total, scratch, partials);
}

#endif
