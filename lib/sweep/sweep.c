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
 * valleys come last. With T = 1 this is the familiar "boundary first, then interior".
 *
 * A periodic axis that needs no exchange is a ring, and has no seam. Each pass starts one radius
 * further round it than the pass before, so that the last tiles close the gap that the first left.
 */
#include "sweep/sweep.h"

#include "base/checked.h"
#include "base/error.h"
#include "sweep/tuner.h"

#include <math.h>

enum {
    SLAB_PER_STRIP = 16,
    /* A box that is this many tiles or fewer stays in the cache anyway. */
    FEWEST_TILES = 2,
    CACHE_BYTES_PER_UNIT = 8 << 20
};

struct block {
    const struct st_sweep *sweep;
    int64_t first_pass, depth;
    int64_t tile[3]; /* extents; ST_TOO_LARGE along an axis that is not cut */
    struct st_sticky failure;
};

static bool is_ring(const struct st_sweep *sweep, int axis)
{
    return sweep->period && sweep->period[axis] > 0;
}

static bool has_seam(const struct st_sweep *sweep, struct st_box slab, int axis, bool at_high_end)
{
    const stencil_grid *grid = sweep->state->grid;
    if (grid->periodic[axis]) {
        return !is_ring(sweep, axis) && !st_is_flat(grid, sweep->state->shape, axis);
    }
    return at_high_end ? slab.high[axis] < grid->whole.high[axis] : slab.low[axis] > 0;
}

/* The cells of `slab` that are at least `radii` from every seam. */
static struct st_box inner(const struct block *block, int slab, int64_t radii)
{
    const struct st_box whole = block->sweep->state->storage.slabs[slab].box;
    const int64_t margin = radii * block->sweep->radius;
    struct st_box box = whole;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] += has_seam(block->sweep, whole, axis, false) ? margin : 0;
        box.high[axis] -= has_seam(block->sweep, whole, axis, true) ? margin : 0;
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

static struct st_box leaning(struct st_box tile, int64_t cells)
{
    for (int axis = 0; axis < 3; axis++) {
        tile.low[axis] -= cells;
        tile.high[axis] -= cells;
    }
    return tile;
}

static bool is_cut_ring(const struct block *block, int axis)
{
    return is_ring(block->sweep, axis) && block->tile[axis] < ST_TOO_LARGE;
}

/* Launches a box that may run past the end of a ring, in a piece for each lap. */
static void launch_round(struct block *block, int64_t pass, struct st_box box)
{
    const struct st_box whole = block->sweep->state->grid->whole;
    struct st_tiling laps = {box, {whole.high[0], whole.high[1], whole.high[2]}};
    for (int axis = 0; axis < 3; axis++) {
        laps.box.low[axis] -= box.low[axis] % whole.high[axis];
    }
    for (int64_t i = 0; !st_box_is_empty(box) && i < st_tiling_count(&laps); i++) {
        const struct st_box lap = st_tile(&laps, i);
        launch(block, pass, st_box_moved(st_box_intersect(box, lap), lap.low, whole.low));
    }
}

/* The cells that the tiles cover in `pass`. */
static struct st_box core_at(const struct block *block, int slab, int64_t pass)
{
    struct st_box core = inner(block, slab, block->depth + pass);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t turn = is_cut_ring(block, axis) ? pass * block->sweep->radius : 0;
        core.low[axis] += turn;
        core.high[axis] += turn;
    }
    return core;
}

/* Runs share `part` of `depth` equal shares of the core's work, tile after tile. Each exchange
 * thus has the same amount to hide behind. */
static void run_core(struct block *block, int slab, int64_t part)
{
    struct st_tiling tiles = {inner(block, slab, block->depth),
                              {block->tile[0], block->tile[1], block->tile[2]}};
    if (st_box_is_empty(tiles.box)) {
        return;
    }
    /* The last tiles must still reach the end of the box when they have leant back. */
    for (int axis = 0; axis < 3; axis++) {
        tiles.box.high[axis] +=
            (1 + is_cut_ring(block, axis)) * (block->depth - 1) * block->sweep->radius;
    }
    const int64_t count = st_tiling_count(&tiles);
    for (int64_t i = count * part; i < count * (part + 1); i++) {
        const int64_t pass = i % block->depth;
        const struct st_box tile =
            leaning(st_tile(&tiles, i / block->depth), pass * block->sweep->radius);
        launch_round(block, pass, st_box_intersect(tile, core_at(block, slab, pass)));
    }
}

static void run_block(struct block *block)
{
    const struct st_sweep *sweep = block->sweep;
    /* Splitting a single pass pays only if there are messages to hide. */
    const bool is_whole =
        block->depth == 1 && (sweep->stays_whole || sweep->state->grid->comm->size == 1);
    for (int64_t pass = 0; pass < block->depth; pass++) {
        for (int slab = 0; is_whole && slab < sweep->state->storage.count; slab++) {
            launch(block, pass, inner(block, slab, 0));
        }
        if (!is_whole) {
            run_band(block, pass, 0, block->depth - pass);
        }
        struct st_halo_update after[ST_MOST_HALO_UPDATES];
        const int halo_updates =
            sweep->halo_updates(sweep->solver, block->first_pass + pass, after);
        for (int i = 0; i < halo_updates; i++) {
            st_exchange_pack(after[i].exchange, after[i].action);
        }
        for (int slab = 0; !is_whole && slab < sweep->state->storage.count; slab++) {
            run_core(block, slab, pass);
        }
        for (int i = 0; i < halo_updates; i++) {
            st_exchange_send(after[i].exchange);
        }
        for (int i = 0; i < halo_updates; i++) {
            (void)st_sticky_keep(&block->failure, st_exchange_finish(after[i].exchange));
        }
    }
    for (int64_t pass = 1; pass < block->depth; pass++) {
        run_band(block, pass, block->depth - pass, block->depth + pass);
    }
}

/* How many cells a tile may have to stay in this device's share of the cache; 0 if tiles do not
 * pay. A GPU's cache is too small for a tile that would keep it busy. */
static int64_t cells_per_tile(const struct st_sweep *sweep, int percent)
{
    const stencil_grid *grid = sweep->state->grid;
    const struct st_traits *traits = st_context_traits(grid->context);
    const int64_t bytes =
        st_min(traits->cache_bytes / 2, (int64_t)traits->compute_units * CACHE_BYTES_PER_UNIT);
    const int64_t cells = bytes * percent / 100 / sweep->bytes_per_cell;
    return traits->is_cpu && st_box_cells(grid->box) > FEWEST_TILES * cells ? cells : 0;
}

/* Tiles keep rows whole, and are as near to square across them as the box allows. */
static void choose_tile(const struct st_sweep *sweep, int64_t cells, int64_t *tile)
{
    const stencil_grid *grid = sweep->state->grid;
    const int64_t rows = st_max(cells / st_box_extent(grid->box, 0), 1);
    const int64_t side = (int64_t)sqrt((double)rows);
    tile[0] = grid->axes == 1 ? cells : ST_TOO_LARGE;
    tile[1] = rows / st_min(side, st_box_extent(grid->box, 2));
    tile[2] = rows / st_min(tile[1], st_box_extent(grid->box, 1));
    const int64_t chosen = st_context_traits(grid->context)->block_rows;
    for (int axis = 0; axis < 3; axis++) {
        if (chosen > 0 && (axis > 0 || grid->axes == 1)) {
            tile[axis] = chosen;
        } else if (cells == 0) {
            tile[axis] = ST_TOO_LARGE;
        }
        if (tile[axis] >= st_box_extent(grid->box, axis)) {
            tile[axis] = ST_TOO_LARGE;
        }
    }
}

/* Deeper blocks gain nothing once a tile leans by its own size, or once strips and valleys, which
 * get no help from the cache, make up much of the slab. */
static int64_t choose_depth(const struct st_sweep *sweep, const int64_t *tile, int64_t deepest)
{
    const struct st_box slab = sweep->state->storage.slabs[0].box;
    int64_t reach = deepest * sweep->radius;
    for (int axis = 0; axis < 3; axis++) {
        const int seams = has_seam(sweep, slab, axis, false) + has_seam(sweep, slab, axis, true);
        reach = st_min(reach, tile[axis] / 2);
        if (seams > 0) {
            reach = st_min(reach, st_box_extent(slab, axis) / ((int64_t)seams * SLAB_PER_STRIP));
        }
    }
    return st_max(reach / sweep->radius, 1);
}

static void run_passes(struct block *block, struct st_schedule schedule, int64_t passes)
{
    const struct st_sweep *sweep = block->sweep;
    const int64_t cells = cells_per_tile(sweep, schedule.tile_percent);
    if (sweep->state->storage.count > 0) {
        choose_tile(sweep, cells, block->tile);
    }
    int64_t deepest = st_context_traits(sweep->state->grid->context)->block_steps;
    if (sweep->stays_unblocked) {
        deepest = 1;
        block->tile[0] = block->tile[1] = block->tile[2] = ST_TOO_LARGE;
    } else if (deepest == 0) {
        deepest = cells > 0 ? choose_depth(sweep, block->tile, schedule.deepest_block) : 1;
    }
    for (int64_t blocks = st_divide_up(passes, deepest); blocks > 0; blocks--) {
        block->depth = st_divide_up(passes, blocks);
        run_block(block);
        block->first_pass += block->depth;
        passes -= block->depth;
    }
}

stencil_status st_sweep_run(const struct st_sweep *sweep, int64_t first_pass, int64_t passes)
{
    struct block block = {.sweep = sweep, .first_pass = first_pass};
    while (passes > 0) {
        const struct st_trial trial = st_trial_begin(sweep, passes);
        run_passes(&block, trial.schedule, trial.passes);
        st_trial_end(sweep, &trial);
        passes -= trial.passes;
    }
    ST_TRY(st_sticky_check(&block.failure));
    return st_context_flush(sweep->state->grid->context);
}
