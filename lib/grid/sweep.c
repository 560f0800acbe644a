/* A block of T passes is cut into three parts, by distance d (in radii) from the nearest seam. A
 * seam is a side of a slab that has cells behind it: another slab's, another rank's, or its own
 * across a periodic face.
 *
 *     pass 3   s v v v v v v c c c c       s: strip,  d < T - pass
 *     pass 2   s s v v v v c c c c c       c: core,   d >= T + pass
 *     pass 1   s s s v v c c c c c c       v: valley, what lies between
 *     pass 0   s s s s c c c c c c c
 *            seam       d ->
 *
 * The strips need only each other and the halo, so they go first, with an exchange after each pass.
 * The core needs nothing from them, so it runs while the messages travel. It is cut into tiles that
 * lean back by one radius per pass, each of which takes all T passes while it is in the cache. The
 * valleys come last. With T = 1 this is the familiar "boundary first, then interior". */
#include "grid/sweep.h"

#include "base/checked.h"
#include "base/error.h"

enum {
    DEFAULT_DEPTH = 16,
    /* A box that is this many tiles or fewer stays in the cache anyway. */
    FEWEST_TILES = 2,
    CACHE_BYTES_PER_UNIT = 4 << 20
};

struct block {
    const struct st_sweep *sweep;
    int64_t first_pass, depth;
    int64_t tile_rows; /* along the slowest axis */
    struct st_sticky failure;
};

/* The cells of `slab` that are at least `radii` from every seam. */
static struct st_box inner(const struct block *block, int slab, int64_t radii)
{
    const stencil_grid *grid = block->sweep->state->grid;
    struct st_box box = block->sweep->state->storage.slabs[slab].box;
    for (int axis = 0; axis < grid->axes; axis++) {
        const int64_t margin = radii * block->sweep->radius;
        const bool periodic = grid->periodic[axis];
        box.low[axis] += periodic || box.low[axis] > 0 ? margin : 0;
        box.high[axis] -= periodic || box.high[axis] < grid->whole.high[axis] ? margin : 0;
    }
    return box;
}

static void launch(struct block *block, int64_t pass, struct st_box box)
{
    const struct st_sweep *sweep = block->sweep;
    if (block->failure.status == STENCIL_OK && !st_box_is_empty(box)) {
        (void)st_sticky_keep(&block->failure,
                             sweep->launch(sweep->solver, block->first_pass + pass, box));
    }
}

/* Runs `pass` on the cells whose distance from the nearest seam is in [near, far). */
static void run_band(struct block *block, int64_t pass, int64_t near, int64_t far)
{
    for (int slab = 0; slab < block->sweep->state->storage.count; slab++) {
        struct st_box shell[ST_SHELL_BOXES];
        const int count = st_box_subtract(inner(block, slab, near), inner(block, slab, far), shell);
        for (int i = 0; i < count; i++) {
            launch(block, pass, shell[i]);
        }
    }
}

/* Runs share `part` of `depth` equal shares of the core's tiles. */
static void run_core(struct block *block, int slab, int64_t part)
{
    const int axis = block->sweep->state->storage.axis;
    const int64_t lean = block->sweep->radius;
    struct st_tiling tiles = {inner(block, slab, block->depth),
                              {ST_TOO_LARGE, ST_TOO_LARGE, ST_TOO_LARGE}};
    if (st_box_is_empty(tiles.box)) {
        return;
    }
    tiles.box.high[axis] += (block->depth - 1) * lean;
    tiles.extent[axis] = block->tile_rows;
    const int64_t count = st_tiling_count(&tiles);
    for (int64_t i = count * part / block->depth; i < count * (part + 1) / block->depth; i++) {
        struct st_box tile = st_tile(&tiles, i);
        for (int64_t pass = 0; pass < block->depth; pass++) {
            launch(block, pass, st_box_intersect(tile, inner(block, slab, block->depth + pass)));
            tile.low[axis] -= lean;
            tile.high[axis] -= lean;
        }
    }
}

static void run_block(struct block *block)
{
    const struct st_sweep *sweep = block->sweep;
    /* Splitting a single pass pays only if there are messages to hide. */
    const bool is_whole = block->depth == 1 && sweep->state->grid->comm->size == 1;
    for (int64_t pass = 0; pass < block->depth; pass++) {
        for (int slab = 0; is_whole && slab < sweep->state->storage.count; slab++) {
            launch(block, pass, inner(block, slab, 0));
        }
        if (!is_whole) {
            run_band(block, pass, 0, block->depth - pass);
        }
        const struct st_handover after = sweep->handover(sweep->solver, block->first_pass + pass);
        st_exchange_pack(after.exchange, after.flow);
        for (int slab = 0; !is_whole && slab < sweep->state->storage.count; slab++) {
            run_core(block, slab, pass);
        }
        st_exchange_send(after.exchange);
        (void)st_sticky_keep(&block->failure, st_exchange_finish(after.exchange));
    }
    for (int64_t pass = 1; pass < block->depth; pass++) {
        run_band(block, pass, block->depth - pass, block->depth + pass);
    }
}

/* A tile and the rows that it leans over should fit this device's share of the cache. A GPU's cache
 * is too small for a tile that would keep it busy, so it takes one pass at a time. */
static void choose_blocking(const struct st_sweep *sweep, int64_t *depth, int64_t *tile_rows)
{
    const stencil_grid *grid = sweep->state->grid;
    const struct st_traits *traits = st_context_traits(grid->context);
    const int64_t extent = st_box_extent(grid->box, grid->axes - 1);
    const int64_t row_bytes = st_box_cells(grid->box) / extent * sweep->bytes_per_cell;
    const int64_t budget =
        st_min(traits->cache_bytes / 2, (int64_t)traits->compute_units * CACHE_BYTES_PER_UNIT);
    const int64_t rows_in_cache = budget / row_bytes;
    const bool pays = traits->is_cpu && extent > FEWEST_TILES * rows_in_cache;

    *depth = traits->block_steps;
    if (*depth == 0) {
        *depth =
            pays ? st_clamp(rows_in_cache / (2 * (int64_t)sweep->radius), 1, DEFAULT_DEPTH) : 1;
    }
    *tile_rows = traits->block_rows;
    if (*tile_rows == 0) {
        *tile_rows = *depth > 1 ? st_max(rows_in_cache - *depth * sweep->radius, 1) : extent;
    }
    *tile_rows = st_min(*tile_rows, extent);
}

stencil_status st_sweep_run(const struct st_sweep *sweep, int64_t first_pass, int64_t passes)
{
    struct block block = {.sweep = sweep, .first_pass = first_pass};
    int64_t deepest = 1;
    choose_blocking(sweep, &deepest, &block.tile_rows);
    for (int64_t blocks = st_divide_up(passes, deepest); blocks > 0; blocks--) {
        block.depth = st_divide_up(passes, blocks);
        run_block(&block);
        block.first_pass += block.depth;
        passes -= block.depth;
    }
    ST_TRY(st_sticky_check(&block.failure));
    return st_context_flush(sweep->state->grid->context);
}
