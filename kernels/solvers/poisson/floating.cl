/* Sums and offsets in regions that are closed off, which come as lists of runs. */

#include "sums.cl"

#if !IS_PLAIN

/* Each unknown u of a run becomes gain u + offset, and is added to the run's sums. */
__kernel void treat_runs(DOMAIN_ARGUMENT, const long count,
                         __global const struct st_region_run *runs, __global real *terms,
                         const struct st_box box, FIELD_ARGUMENT(links), FIELD_ARGUMENT(u))
{
    const domain in = DOMAIN;
    FOR_EACH_ITEM (i, 0, count) {
        const struct st_box own = walls_details->box;
        const OFFSET width = own.high[0] - own.low[0], height = own.high[1] - own.low[1];
        const long row = runs[i].first / width;
        const OFFSET x = own.low[0] + (runs[i].first - row * width);
        span at = {max(x, (OFFSET)box.low[0]), own.low[1] + row % height, own.low[2] + row / height,
                   min(x + runs[i].length, (OFFSET)box.high[0])};
        const span head = span_of_cell(at.x, at.y, at.z, box);
        __global real *of_run = terms + POISSON_TERMS * i;
        sums total = {0};
        for (; head.x < head.end && at.x < at.end; at.x += LANES) {
            const site here = site_at(&in, at, false);
            const vreal given = load(here.is_unknown, SOA(u), at, 0);
            const vreal value = of_run[POISSON_GAIN] * given + of_run[POISSON_OFFSET];
            store(here.is_unknown, SOA(u), at, 0, value);
            tally(&total, here, here.is_unknown ? value : 0, 0);
        }
        of_run[POISSON_RUN_VALUES] += sum_of_lanes(total.values);
        of_run[POISSON_RUN_MAGNITUDES] += sum_of_lanes(total.magnitudes);
    }
}

#endif
