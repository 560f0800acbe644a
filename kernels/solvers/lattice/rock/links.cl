/* Where the populations of a span of fluid cells lie. settings.h has the layout. */

#define INTERLEAVED 0
#define HALF_SLOTS 0

#include "kernels/launch/split.cl"
#include "kernels/solvers/lattice/flow/lattice.cl"
#include "settings.h"

typedef struct {
    __global const struct rock_block *blocks;
    __global real *closed;
    struct rock_parts parts;
    __global real *open[ROCK_DIRECTIONS];
} network;

/* The slots of a span's links in one direction. */
typedef struct {
    uint is_open; /* a bit for each lane */
    __global real *open, *closed;
} bundle;

INLINE bundle bundle_at(const network *net, span at, int i)
{
    __global real *closed = net->closed + net->parts.start[i];
    if (i == REST) {
        return (bundle){.closed = closed + at.x};
    }
    __global const struct rock_block *block = net->blocks + (uint)at.x / ROCK_BLOCK;
    const uint lane = LANES == ROCK_BLOCK ? 0 : (uint)at.x % ROCK_BLOCK;
    const uint is_open = block->is_open[i - 1];
    const uint before = block->first_open[i - 1] + count_bits(is_open & ((1U << lane) - 1));
    return (bundle){is_open >> lane & ALL_LANES, net->open[i - 1] + before,
                    closed + (at.x - before)};
}

/* A processor cannot follow so many streams by itself, and is twice as fast with the hints. */
INLINE vreal load_links(const network *net, span at, int i)
{
    const bundle link = bundle_at(net, at, i);
    if (i == REST) {
        __global const char *later = (__global const char *)(net->blocks + at.x / ROCK_BLOCK + 16);
        warm_up(later);
        warm_up(later + 64);
        warm_up(link.closed + 8 * LANES);
        return load_lanes(link.closed);
    }
    warm_up(link.open + 8 * LANES);
    warm_up(link.closed + 4 * LANES);
    return load_split(link.is_open, link.open, link.closed);
}

INLINE void store_links(const network *net, span at, int i, vreal value)
{
    const bundle link = bundle_at(net, at, i);
    if (i == REST) {
        store_lanes(value, link.closed);
    } else {
        store_split(link.is_open, link.open, link.closed, value);
    }
}

INLINE populations take_from(const network *net, span at)
{
    populations f;
    FOR_EACH_POPULATION (i) {
        f.of[OPPOSITE[i]] = load_links(net, at, i);
    }
    return f;
}
