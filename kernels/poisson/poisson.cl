/* The vector operations of preconditioned conjugate gradients. Their scalars stay on the device.
 *
 * z, the preconditioner's answer, is never stored in the working precision. It is read where the
 * preconditioner left it, which may be in fp32. */

#include "operator.cl"

/* Of the products in two slots. 0 after a breakdown, which the host sees in the same scalars. */
INLINE real quotient(__global const real *scalars, long slot_above, long slot_below)
{
    const real above = scalars[POISSON_SUMS * slot_above + POISSON_PRODUCTS];
    const real below = scalars[POISSON_SUMS * slot_below + POISSON_PRODUCTS];
    return below > 0 ? above / (below > 0 ? below : 1) : 0;
}

INLINE vreal factor_at(site here, long factors)
{
    const vreal weight = factors & POISSON_BY_WEIGHT ? here.weight : 1;
    return factors & POISSON_BY_ROOT_OF_K ? weight / sqrt(here.k) : weight;
}

INLINE vreal load_answer(site here, long factors, field z, span at)
{
#if REAL_BYTES == 8
    if (z.view.element_bytes == 4) {
        __global const float *first = (__global float *)z.data + element(z.view, at, 0);
        return convert_vreal(gather_float(here.is_unknown, first, 1, 0)) * factor_at(here, factors);
    }
#endif
    return load(here.is_unknown, z, at, 0) * factor_at(here, factors);
}

/* Gives the preconditioner `scale` r. */
__kernel void hand_over(DOMAIN_ARGUMENT, const real scale, const long factors,
                        const struct st_box box, FIELD_ARGUMENT(medium), FIELD_ARGUMENT(to),
                        FIELD_ARGUMENT(r))
{
    const domain in = DOMAIN;
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        const vreal value =
            load(cells, SOA(r), at, 0) * scale * factor_at(site_at(&in, at), factors);
#if REAL_BYTES == 8
        if (to_view.element_bytes == 4) {
            __global float *first = (__global float *)to_data + element(SOA(to).view, at, 0);
            scatter_float(cells, first, 1, WIDE(convert_float)(value));
            continue;
        }
#endif
        store(cells, SOA(to), at, 0, value);
    }
}

/* Sums r . z, and z. */
__kernel void align(DOMAIN_ARGUMENT, const long factors, __global real *partials,
                    const struct st_box box, FIELD_ARGUMENT(medium), FIELD_ARGUMENT(r),
                    FIELD_ARGUMENT(z))
{
    __local real scratch[ST_MAX_GROUP];
    const domain in = DOMAIN;
    sums total = {0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const site here = site_at(&in, at);
        tally(&total, here, load_answer(here, factors, SOA(z), at),
              load(cells_of(at), SOA(r), at, 0));
    }
    leave_sums(total, scratch, partials);
}

/* p = z + beta p. `per_volume` is 0, or for a singular problem turns a sum into the mean. */
__kernel void turn(DOMAIN_ARGUMENT, const long factors, const real per_volume,
                   const struct poisson_slots slots, __global const real *scalars,
                   const struct st_box box, FIELD_ARGUMENT(medium), FIELD_ARGUMENT(p),
                   FIELD_ARGUMENT(z))
{
    const domain in = DOMAIN;
    const real beta =
        slots.former_alignment < 0 ? 0 : quotient(scalars, slots.alignment, slots.former_alignment);
    const real mean = per_volume * scalars[POISSON_SUMS * slots.alignment + POISSON_VALUES];
    FOR_EACH_SPAN (at, box) {
        const site here = site_at(&in, at);
        const vreal answer = load_answer(here, factors, SOA(z), at) - mean;
        const vreal value = fma((vreal)beta, load(cells_of(at), SOA(p), at, 0), answer);
        store(cells_of(at), SOA(p), at, 0, here.is_unknown ? value : 0);
    }
}

/* x += alpha p and r -= alpha q, and sums r . r. `unit` undoes the scale of the residual. Rounding
 * gives the residual of a singular problem a mean, which no later step could reduce, so that of the
 * step before is taken out. */
__kernel void descend(DOMAIN_ARGUMENT, const real unit, const real per_volume,
                      const struct poisson_slots slots, __global const real *scalars,
                      __global real *partials, const struct st_box box, FIELD_ARGUMENT(medium),
                      FIELD_ARGUMENT(x), FIELD_ARGUMENT(r), FIELD_ARGUMENT(p), FIELD_ARGUMENT(q))
{
    __local real scratch[ST_MAX_GROUP];
    const domain in = DOMAIN;
    const real alpha = quotient(scalars, slots.alignment, slots.curvature);
    const real mean = per_volume * scalars[POISSON_SUMS * slots.residual + POISSON_VALUES];
    sums total = {0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        const site here = site_at(&in, at);
        const vmask cells = here.is_unknown;
        store(cells, SOA(x), at, 0,
              fma((vreal)(alpha * unit), load(cells, SOA(p), at, 0), load(cells, SOA(x), at, 0)));
        const vreal left =
            fma((vreal)(-alpha), load(cells, SOA(q), at, 0), load(cells, SOA(r), at, 0));
        const vreal residual = cells ? left - mean : 0;
        store(cells, SOA(r), at, 0, residual);
        tally(&total, here, residual, residual);
    }
    leave_sums(total, scratch, partials);
}
