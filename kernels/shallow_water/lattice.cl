/* The D2Q9 lattice over a sea bed: who neighbours whom, and where populations are kept.
 *
 * Streaming is in place, by the AA pattern (Bailey and others, 2009). A cell takes the population
 * that arrives along direction i from one slot, and puts the one that leaves in the opposite
 * direction back in the same slot. That slot is the cell's own slot i on a `local` step, and the
 * upstream neighbour's opposite slot on the next. A link that is closed, by land or by the grid's
 * edge, always uses the cell's own slot, which is halfway bounce-back. No slot has two users. */

#include "../sweep.cl"
#include "settings.h"

enum { REST, EAST, NORTH, WEST, SOUTH, NORTH_EAST, NORTH_WEST, SOUTH_WEST, SOUTH_EAST };

__constant int CX[SWE_POPULATIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int CY[SWE_POPULATIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int OPPOSITE[SWE_POPULATIONS] = {REST,       WEST,       SOUTH,      EAST,      NORTH,
                                            SOUTH_WEST, SOUTH_EAST, NORTH_EAST, NORTH_WEST};

#define FOR_EACH_POPULATION(i) FOR_UNROLLED (i, 0, SWE_POPULATIONS)
#define FOR_EACH_DIRECTION(i) FOR_UNROLLED (i, 1, SWE_POPULATIONS)

INLINE bool is_diagonal(int i)
{
    return i >= NORTH_EAST;
}

/* True for one of each two opposite directions. */
INLINE bool is_forward(int i)
{
    return i < OPPOSITE[i];
}

INLINE real weight(int i)
{
    return is_diagonal(i) ? RATIO(1, 36) : RATIO(1, 9);
}

typedef struct {
    vreal x, y;
} vector;

/* c_i . v, without the products by 0 that a compiler may not drop. */
INLINE vreal along(int i, vector v)
{
    const vreal x = CX[i] < 0 ? -v.x : v.x;
    const vreal y = CY[i] < 0 ? -v.y : v.y;
    return CX[i] == 0 ? y : CY[i] == 0 ? x : x + y;
}

INLINE vreal square(vector v)
{
    return fma(v.x, v.x, v.y * v.y);
}

typedef struct {
    vreal of[SWE_POPULATIONS];
} populations;

/* The sum of all but the population at rest. */
INLINE vreal moving_sum(const populations *f)
{
    return ((f->of[EAST] + f->of[WEST]) + (f->of[NORTH] + f->of[SOUTH])) +
           ((f->of[NORTH_EAST] + f->of[SOUTH_WEST]) + (f->of[NORTH_WEST] + f->of[SOUTH_EAST]));
}

INLINE vector first_moment(const populations *f)
{
    const vreal rising = f->of[NORTH_EAST] - f->of[SOUTH_WEST];
    const vreal falling = f->of[NORTH_WEST] - f->of[SOUTH_EAST];
    return (vector){(f->of[EAST] - f->of[WEST]) + (rising - falling),
                    (f->of[NORTH] - f->of[SOUTH]) + (rising + falling)};
}

/* The sea bed around a span. */
typedef struct {
    span at;
    struct swe_row row;
    vmask wet;
    vreal depth;                     /* 1 where not wet, so that it can be divided by */
    vreal upstream[SWE_POPULATIONS]; /* the stored depth at x - c_i */
    vmask open[SWE_POPULATIONS];     /* whether the link from there carries water */
} site;

/* For a diagonal link, the depths of the two cells that it passes between. For another link, those
 * of its two ends. */
INLINE vreal upstream_in_x(const site *here, int i)
{
    return here->upstream[CX[i] > 0 ? EAST : CX[i] < 0 ? WEST : REST];
}

INLINE vreal upstream_in_y(const site *here, int i)
{
    return here->upstream[CY[i] > 0 ? NORTH : CY[i] < 0 ? SOUTH : REST];
}

INLINE void load_depths(site *here, vmask cells, field bed, span at)
{
    here->at = at;
    FOR_EACH_POPULATION (i) {
        here->upstream[i] = load(cells, bed, shifted(at, -CX[i], -CY[i], 0), 0);
    }
}

INLINE vreal shallowest(const site *here)
{
    vreal least = here->upstream[REST];
    FOR_EACH_DIRECTION (i) {
        least = lesser(least, here->upstream[i]);
    }
    return least;
}

INLINE void find_links(site *here)
{
    here->wet = here->upstream[REST] > 0;
    here->depth = here->wet ? here->upstream[REST] : 1;
    FOR_EACH_DIRECTION (i) {
        here->open[i] = here->wet && here->upstream[i] > 0 && upstream_in_x(here, i) > 0 &&
                        upstream_in_y(here, i) > 0;
    }
}

/* What find_links gives away from any shore, as constants that the compiler can fold. */
INLINE void assume_open_sea(site *here)
{
    here->wet = EVERY_LANE;
    here->depth = here->upstream[REST];
    FOR_EACH_DIRECTION (i) {
        here->open[i] = EVERY_LANE;
    }
}

/* How much deeper this cell is than the one upstream; 0 across a closed link. */
INLINE vreal deepening(const site *here, int i)
{
    return here->open[i] ? here->depth - here->upstream[i] : 0;
}

/* The slot of an open link. */
INLINE __global real *link_slot(field slots, const site *here, int i, bool local_step)
{
    const long own = i * slots.view.component;
    const long upstream = OPPOSITE[i] * slots.view.component - CX[i] * slots.view.stride[0] -
                          CY[i] * slots.view.stride[1];
    return address(slots, here->at, 0) + (local_step ? own : upstream);
}

INLINE populations take_arrivals(field slots, const site *here, bool local_step)
{
    populations arrived;
    arrived.of[REST] = load(here->wet, slots, here->at, REST);
    FOR_EACH_DIRECTION (i) {
        const vreal bounced = load(here->wet && !here->open[i], slots, here->at, i);
        arrived.of[i] = load_where(here->open[i], link_slot(slots, here, i, local_step),
                                   slots.view.stride[0], bounced);
    }
    return arrived;
}

INLINE void send_departures(field slots, const site *here, bool local_step,
                            const populations *leaving)
{
    store(here->wet, slots, here->at, REST, leaving->of[REST]);
    FOR_EACH_DIRECTION (i) {
        const vreal value = leaving->of[OPPOSITE[i]];
        store(here->wet && !here->open[i], slots, here->at, i, value);
        store_where(here->open[i], link_slot(slots, here, i, local_step), slots.view.stride[0],
                    value);
    }
}
