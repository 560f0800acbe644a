/* A u = -div(k grad u) + shift u, and the vectors that it is applied to. */

#include "sums.cl"

INLINE span beside(span at, int axis, int step)
{
    return shifted(at, axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0);
}

/* The harmonic mean of k across one side of the cells, which is 0 towards a solid. */
INLINE vreal conductance_across(const domain *in, int face, span at, vreal k)
{
    const vreal other =
        fabs(load(cells_of(at), in->medium, beside(at, face / 2, face % 2 * 2 - 1), 0));
    const vreal mean = 2 * k * (other / (k + other));
    if (touches_wall(&in->walls, face, at)) {
        return next_to_wall(&in->walls, face, at) ? k : mean;
    }
    return mean;
}

INLINE vreal operator_at(const domain *in, const struct poisson_operator *of, site here, field u,
                         span at, vreal centre)
{
    const vmask cells = cells_of(at);
    vreal result = of->shift * centre;
    FOR_UNROLLED (axis, 0, 3) {
        if (axis < in->axes) {
            const sides neighbour = {load(cells, u, beside(at, axis, -1), 0),
                                     load(cells, u, beside(at, axis, 1), 0)};
            sides conductance = {1, 1};
            if (in->medium.data) {
                conductance = (sides){conductance_across(in, 2 * axis, at, here.k),
                                      conductance_across(in, 2 * axis + 1, at, here.k)};
            }
            const vreal flux = net_flux(&in->walls, axis, at, centre, neighbour, conductance);
            result = fma((vreal)(-of->weight[axis]), flux, result);
        }
    }
    return result;
}

/* Stores A u and sums u . A u; or stores the residual for `f`, which may be null or `to` itself,
 * and sums its square. */
__kernel void apply(DOMAIN_ARGUMENT, const struct poisson_operator numbers, const long is_residual,
                    __global real *partials, const struct st_box box, FIELD_ARGUMENT(medium),
                    FIELD_ARGUMENT(to), FIELD_ARGUMENT(u), FIELD_ARGUMENT(f))
{
    __local real scratch[ST_MAX_GROUP];
    const domain in = DOMAIN;
    sums total = {0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const site here = site_at(&in, at);
        const vreal centre = load(cells_of(at), SOA(u), at, 0);
        vreal value = operator_at(&in, &numbers, here, SOA(u), at, centre);
        if (is_residual) {
            const vreal given = f_data ? load(here.is_unknown, SOA(f), at, 0) : 0;
            value = (given - value - numbers.mean) * numbers.scale;
        }
        value = here.is_unknown ? value : 0;
        store(cells_of(at), SOA(to), at, 0, value);
        tally(&total, here, value, is_residual ? value : centre);
    }
    leave_sums(total, scratch, partials);
}

/* Copies `from`, with `gain` u + `offset` for each unknown u, and with the nodes of Dirichlet walls
 * at their values. Sums the unknowns of `from`; the products are 0 unless some cell is not finite.
 */
__kernel void prepare(DOMAIN_ARGUMENT, const real gain, const real offset, __global real *partials,
                      const struct st_box box, FIELD_ARGUMENT(medium), FIELD_ARGUMENT(to),
                      FIELD_ARGUMENT(from))
{
    __local real scratch[ST_MAX_GROUP];
    const domain in = DOMAIN;
    sums total = {0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const site here = site_at(&in, at);
        const vreal given = from_data ? load(cells_of(at), SOA(from), at, 0) : 0;
        vreal value = here.is_unknown ? gain * given + offset : given;
        FOR_UNROLLED (face, 0, ST_FACES) {
            if (is_held_wall(&in.walls, face) && touches_wall(&in.walls, face, at)) {
                value = next_to_wall(&in.walls, face, at) ? wall_value(&in.walls, face, at) : value;
            }
        }
        store(cells_of(at), SOA(to), at, 0, value);
        tally(&total, here, here.is_unknown ? given : 0, given * 0);
    }
    leave_sums(total, scratch, partials);
}

/* A null `k` is 1. The labels are those of stencil_poisson_cell. */
__kernel void mix_medium(const struct st_box box, FIELD_ARGUMENT(medium), FIELD_ARGUMENT(k),
                         FIELD_ARGUMENT(mask))
{
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        __global const uchar *labels = (__global uchar *)mask_data + element(mask_view, at, 0);
        const vreal label = convert_vreal(gather_uchar(cells, labels, 1, 0));
        const vreal value = k_data ? load(cells, SOA(k), at, 0) : 1;
        store(cells, SOA(medium), at, 0, label == 0 ? value : (1 - label) * value);
    }
}
