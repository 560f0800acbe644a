/* Sums that ride along with a pass. Each work-group leaves its own, and one more kernel adds those
 * in a fixed order, so a run repeats bit for bit. */

#include "domain.cl"

typedef struct {
    vreal products, values, magnitudes;
} sums;

/* `value` is 0 in the cells that are no unknowns. */
INLINE void tally(sums *so_far, site here, vreal value, vreal factor)
{
    const vreal weighted = here.weight * value;
    so_far->products = fma(weighted, factor, so_far->products);
    so_far->values += weighted;
    so_far->magnitudes += fabs(weighted);
}

#if LANES == 1

INLINE real sum_of_lanes(vreal value)
{
    return value;
}

/* Valid in the first work-item. The size of a group is a power of two. */
INLINE real sum_of_group(real value, __local real *scratch)
{
    const size_t item = get_local_id(0);
    scratch[item] = value;
    for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < reach) {
            scratch[item] += scratch[item + reach];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[item];
}

#else

INLINE real sum_of_lanes(vreal value)
{
    real lanes[LANES];
    store_lanes(value, lanes);
    FOR_UNROLLED (lane, 1, LANES) {
        lanes[0] += lanes[lane];
    }
    return lanes[0];
}

/* A group is one work-item. */
INLINE real sum_of_group(real value, __local real *scratch)
{
    return value;
}

#endif

INLINE void leave_sums(sums of_item, __local real *scratch, __global real *partials)
{
    const real products = sum_of_group(sum_of_lanes(of_item.products), scratch);
    const real values = sum_of_group(sum_of_lanes(of_item.values), scratch);
    const real magnitudes = sum_of_group(sum_of_lanes(of_item.magnitudes), scratch);
    if (get_local_id(0) == 0) {
        partials += POISSON_SUMS *
                    (get_group_id(0) +
                     get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)));
        partials[POISSON_PRODUCTS] = products;
        partials[POISSON_VALUES] = values;
        partials[POISSON_MAGNITUDES] = magnitudes;
    }
}

/* One work-group. Sets the sums from `slot` on, or `continues` them. */
__kernel void add_partials(__global const real *partials, const long groups, const long continues,
                           const long slot, __global real *scalars)
{
    __local real scratch[ST_MAX_GROUP];
    FOR_UNROLLED (sum, 0, POISSON_SUMS) {
        real own = 0;
        for (long group = (long)get_local_id(0); group < groups; group += (long)get_local_size(0)) {
            own += partials[POISSON_SUMS * group + sum];
        }
        const real total = sum_of_group(own, scratch);
        if (get_local_id(0) == 0) {
            scalars[slot + sum] = continues ? scalars[slot + sum] + total : total;
        }
    }
}
