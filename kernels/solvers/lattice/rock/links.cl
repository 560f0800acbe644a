/* Where the populations of a span of fluid cells lie. settings.h has the layout. */

#define INTERLEAVED 0
#define HALF_SLOTS 0

#include "kernels/launch/packed.cl"
#include "kernels/solvers/lattice/flow/lattice.cl"
#include "settings.h"

typedef struct {
    __global const struct rock_block *blocks;
    __global real *closed;
    __global real *open[ROCK_DIRECTIONS];
} network;

/* The slots of a span's links in one direction. */
typedef struct {
    uint is_open; /* a bit for each lane */
    uint open, closed;
} bundle;

typedef struct {
    bundle of[POPULATIONS];
} bundles;

enum { LANE_BITS = (1 << LANES) - 1 };

INLINE bundles bundles_at(const network *net, span at)
{
    __global const struct rock_block *block = net->blocks + (uint)at.x / ROCK_BLOCK;
    const uint lane = LANES == ROCK_BLOCK ? 0 : (uint)at.x % ROCK_BLOCK;
    warm_up(block + 16);
    warm_up((__global const char *)(block + 16) + 64);
    uint closed = block->first_closed + lane;
    bundles links = {{{.closed = closed}}};
    closed += ROCK_BLOCK;
    FOR_EACH_DIRECTION (i) {
        const uint is_open = block->is_open[i - 1];
        const uint before = count_bits(is_open & ((1U << lane) - 1));
        links.of[i] = (bundle){is_open >> lane & LANE_BITS, block->first_open[i - 1] + before,
                               closed - before};
        closed += ROCK_BLOCK - count_bits(is_open);
    }
    return links;
}

INLINE vreal load_bundle(const network *net, bundle link, int i)
{
    if (i == REST) {
        return load_lanes(net->closed + link.closed);
    }
#if LANES == 1
    return *(link.is_open ? net->open[i - 1] + link.open : net->closed + link.closed);
#else
    return load_packed(link.is_open, net->open[i - 1] + link.open,
                       load_packed(link.is_open ^ LANE_BITS, net->closed + link.closed, 0));
#endif
}

INLINE void store_bundle(const network *net, bundle link, int i, vreal value)
{
    if (i == REST) {
        store_lanes(value, net->closed + link.closed);
        return;
    }
#if LANES == 1
    *(link.is_open ? net->open[i - 1] + link.open : net->closed + link.closed) = value;
#else
    store_packed(link.is_open, net->open[i - 1] + link.open, value);
    store_packed(link.is_open ^ LANE_BITS, net->closed + link.closed, value);
#endif
}

INLINE populations take_from(const network *net, const bundles *links)
{
    populations f;
    FOR_EACH_DIRECTION (i) {
        warm_up(net->open[i - 1] + links->of[i].open + 512 / REAL_BYTES);
    }
    FOR_UNROLLED (line, 0, 9) {
        warm_up(net->closed + links->of[REST].closed + (4096 + 64 * line) / REAL_BYTES);
    }
    FOR_EACH_POPULATION (i) {
        f.of[OPPOSITE[i]] = load_bundle(net, links->of[i], i);
    }
    return f;
}
