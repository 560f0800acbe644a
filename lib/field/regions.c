/* Union-find over runs along x gives each rank's pieces. Those at seams are then numbered through
 * all ranks, and every rank joins them by a second union-find. */
#include "field/regions.h"

#include "base/checked.h"
#include "base/error.h"
#include "field/transfer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_RUN = 256 }; /* one work-item sums a run */

/* A pair has the number of one piece above the other's, and this bit if they meet at the cut. */
static const int64_t across_the_cut = INT64_C(1) << 31;

struct search {
    const stencil_grid *grid;
    struct st_messenger messenger;
    struct st_regions *regions; /* whose runs hold the number of their piece until the end */
    struct st_view view;        /* of the links, and of a run's `first` */
    const uint8_t *links;
    int cut;
    int64_t *row_starts; /* the first run of each row, and the end of the last */
    int *parents;
    int pieces;

    /* For each piece: its number among all that touch a seam, plus 1; or 0. */
    int *at_seam;
    int64_t seam_pieces; /* over all ranks */
    double *layer;       /* room for a side of the box */
    int64_t *pairs, pair_count, pair_capacity;
};

/* A parent is never greater than its child. */
static int root_of(int *parents, int member)
{
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

static void unite(int *parents, int a, int b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Each member alone in its set. NULL after a failure. */
static int *make_sets(int64_t members)
{
    int *parents = st_allocate(members, sizeof *parents);
    for (int i = 0; parents && i < members; i++) {
        parents[i] = i;
    }
    return parents;
}

/* Replaces each parent by the number of its set, and returns how many there are. */
static int number_sets(int *parents, int64_t members)
{
    int sets = 0;
    for (int i = 0; i < members; i++) {
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    }
    return sets;
}

/* Whether a cell is in a region and has an open low side. */
static bool is_open_below(uint8_t links, int axis)
{
    return (links & (ST_LINK_LABEL | ST_LINK_FIRST_SIDE << 2 * axis)) == 0;
}

/* The first cell from `cell` on that is in a region, if `is_inside`; or else the first that does
 * not continue a run. Eight bytes are tested at a time. */
static int64_t next_change(const uint8_t *links, int64_t cell, int64_t end, bool is_inside)
{
    const uint64_t each = UINT64_MAX / UINT8_MAX;
    for (uint64_t eight = 0; cell + 8 <= end; cell += 8) {
        memcpy(&eight, links + cell, sizeof eight);
        if (is_inside ? ~(eight | eight >> 1) & each
                      : eight & each * (ST_LINK_LABEL | ST_LINK_FIRST_SIDE)) {
            break;
        }
    }
    while (cell < end &&
           (is_inside ? links[cell] & ST_LINK_LABEL : is_open_below(links[cell], 0))) {
        cell++;
    }
    return cell;
}

static stencil_status list_runs(struct search *search, int64_t rows)
{
    struct st_regions *regions = search->regions;
    const int64_t width = search->view.stride[1];
    int64_t capacity = 0;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t end = (row + 1) * width;
        int64_t cell = row * width;
        while ((cell = next_change(search->links, cell, end, true)) < end) {
            struct st_region_run *runs =
                st_reserve(regions->runs, &capacity, regions->run_count + 1, sizeof *runs);
            if (!runs) {
                return STENCIL_ERROR_MEMORY;
            }
            const int64_t after =
                next_change(search->links, cell + 1, st_min(end, cell + LONGEST_RUN), false);
            regions->runs = runs;
            runs[regions->run_count++] =
                (struct st_region_run){cell, .length = (int)(after - cell)};
            cell = after;
        }
        search->row_starts[row + 1] = regions->run_count;
    }
    ST_REQUIRE(regions->run_count <= INT32_MAX / 2,
               "the mask cuts this rank's rows into %" PRId64 " parts, above the limit of %d; use "
               "more ranks",
               regions->run_count, INT32_MAX / 2);
    return STENCIL_OK;
}

/* Joins the runs of `row` with those of the row before it along `axis`. Along x that is itself. */
static void join_rows(const struct search *search, int64_t row, int axis)
{
    const struct st_region_run *runs = search->regions->runs;
    const int64_t stride = search->view.stride[axis];
    const int64_t before = row - (axis == 0 ? 0 : stride / search->view.stride[1]);
    int64_t own = search->row_starts[row];
    int64_t other = search->row_starts[before];
    while (own < search->row_starts[row + 1] && other < search->row_starts[before + 1]) {
        const int64_t own_end = runs[own].first + runs[own].length;
        const int64_t other_end = runs[other].first + runs[other].length + stride;
        const int64_t end = st_min(own_end, other_end);
        int64_t cell = st_max(runs[own].first, runs[other].first + stride);
        while (cell < end && !is_open_below(search->links[cell], axis)) {
            cell++;
        }
        if (cell < end) {
            unite(search->parents, (int)own, (int)other);
        }
        own += own_end == end;
        other += other_end == end;
    }
}

static stencil_status find_pieces(struct search *search)
{
    const struct st_box box = search->grid->box;
    const int64_t height = st_box_extent(box, 1);
    const int64_t rows = height * st_box_extent(box, 2);
    search->row_starts = st_allocate(rows + 1, sizeof *search->row_starts);
    if (!search->row_starts) {
        return STENCIL_ERROR_MEMORY;
    }
    ST_TRY(list_runs(search, rows));
    struct st_regions *regions = search->regions;
    search->parents = make_sets(regions->run_count);
    if (!search->parents) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int64_t row = 0; row < rows; row++) {
        const bool has_row_before[] = {st_box_extent(box, 0) > LONGEST_RUN, row % height > 0,
                                       row >= height};
        for (int axis = 0; axis < 3; axis++) {
            if (has_row_before[axis]) {
                join_rows(search, row, axis);
            }
        }
    }
    search->pieces = number_sets(search->parents, regions->run_count);
    for (int64_t i = 0; i < regions->run_count; i++) {
        regions->runs[i].region = search->parents[i];
    }
    search->at_seam = st_allocate(search->pieces, sizeof *search->at_seam);
    return search->at_seam ? STENCIL_OK : STENCIL_ERROR_MEMORY;
}

/* This rank's cells along `face`, if others lie behind it; else none. */
static struct st_box seam_of(const stencil_grid *grid, int face)
{
    const int axis = face / 2;
    struct st_box layer = grid->box;
    const bool is_inner =
        face % 2 ? layer.high[axis] < grid->whole.high[axis] : layer.low[axis] > 0;
    layer.low[axis] = face % 2 ? layer.high[axis] - 1 : layer.low[axis];
    layer.high[axis] = layer.low[axis] + (axis < grid->axes && (is_inner || grid->periodic[axis]));
    return layer;
}

/* Where cell `n` of a layer lies among the links. */
static int64_t cell_of(const struct search *search, struct st_box layer, int64_t n)
{
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = st_max(st_box_extent(layer, axis), 1);
        cell[axis] = layer.low[axis] + n % extent;
        n /= extent;
    }
    return st_element(search->view, cell, 0);
}

/* The entry of `at_seam` for a cell, or NULL if that is in no region. */
static int *number_at(const struct search *search, int64_t cell)
{
    if (search->links[cell] & ST_LINK_LABEL) {
        return NULL;
    }
    const struct st_region_run *runs = search->regions->runs;
    const int64_t *row = search->row_starts + cell / search->view.stride[1];
    int64_t found = row[0];
    for (int64_t after = row[1]; after - found > 1;) {
        const int64_t middle = (found + after) / 2;
        *(runs[middle].first <= cell ? &found : &after) = middle;
    }
    return &search->at_seam[runs[found].region];
}

/* Collective. */
static stencil_status number_seam_pieces(struct search *search)
{
    struct st_comm *comm = search->grid->comm;
    int own = 0;
    int64_t widest = 0;
    for (int face = 0; face < 2 * search->grid->axes; face++) {
        const struct st_box layer = seam_of(search->grid, face);
        const int64_t cells = st_box_cells(layer);
        widest = st_max(widest, cells);
        for (int64_t n = 0; n < cells; n++) {
            int *number = number_at(search, cell_of(search, layer, n));
            if (number && *number == 0) {
                *number = ++own;
            }
        }
    }
    search->layer = st_allocate(widest, sizeof *search->layer);
    int64_t *counts = st_allocate(comm->size, sizeof *counts);
    stencil_status status =
        st_agree(comm, counts && search->layer ? STENCIL_OK : STENCIL_ERROR_MEMORY);
    if (status == STENCIL_OK) {
        counts[comm->rank] = own;
        status = st_comm_all_gather(comm, 1, counts);
    }
    int64_t before = 0;
    for (int rank = 0; rank < comm->size && status == STENCIL_OK; rank++) {
        before += rank < comm->rank ? counts[rank] : 0;
        search->seam_pieces += counts[rank];
    }
    free(counts);
    ST_TRY(status);
    /* The numbers travel as reals. */
    const int64_t most =
        search->messenger.field->shape.type == STENCIL_F64 ? INT32_MAX / 2 : 1 << 24;
    ST_REQUIRE(search->seam_pieces <= most,
               "%" PRId64 " pieces of regions touch the borders between ranks, above the limit of "
               "%" PRId64 "; use fp64 or fewer ranks",
               search->seam_pieces, most);
    for (int piece = 0; piece < search->pieces; piece++) {
        search->at_seam[piece] += search->at_seam[piece] ? (int)before : 0;
    }
    return STENCIL_OK;
}

static stencil_status post_numbers(const struct search *search, int axis)
{
    const struct st_box layer = seam_of(search->grid, 2 * axis + 1);
    const int64_t cells = st_box_cells(layer);
    for (int64_t n = 0; n < cells; n++) {
        const int *number = number_at(search, cell_of(search, layer, n));
        search->layer[n] = number ? *number : 0;
    }
    return st_transfer(
        search->messenger.field, 0, layer,
        (struct st_host_array){search->layer, NULL, STENCIL_F64, st_dense_view(layer)});
}

static stencil_status collect_pairs(struct search *search, int axis)
{
    const struct st_box layer = seam_of(search->grid, 2 * axis);
    const int64_t cells = st_box_cells(layer);
    struct st_box halo = layer;
    halo.low[axis]--;
    halo.high[axis]--;
    ST_TRY(
        st_transfer(search->messenger.field, 0, halo,
                    (struct st_host_array){NULL, search->layer, STENCIL_F64, st_dense_view(halo)}));
    int64_t *pairs = st_reserve(search->pairs, &search->pair_capacity, search->pair_count + cells,
                                sizeof *pairs);
    if (!pairs) {
        return STENCIL_ERROR_MEMORY;
    }
    search->pairs = pairs;
    const int64_t mark = axis == search->cut && layer.low[axis] == 0 ? across_the_cut : 0;
    for (int64_t n = 0; n < cells; n++) {
        const int64_t cell = cell_of(search, layer, n);
        if (search->layer[n] > 0 && is_open_below(search->links[cell], axis)) {
            pairs[search->pair_count++] =
                (int64_t)search->layer[n] << 32 | mark | *number_at(search, cell);
        }
    }
    return STENCIL_OK;
}

static int compare_pairs(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Collective, but the status is this rank's own. Lists once each pair of pieces that meet at one of
 * this rank's low seams. */
static stencil_status find_pairs(struct search *search)
{
    stencil_status status = STENCIL_OK;
    for (int axis = 0; axis < search->grid->axes; axis++) {
        status = st_first_failure(status, post_numbers(search, axis));
    }
    ST_TRY(st_first_failure(status, st_exchange_run(search->messenger.exchange, ST_FILL)));
    for (int axis = 0; axis < search->grid->axes; axis++) {
        ST_TRY(collect_pairs(search, axis));
    }
    int64_t *pairs = search->pairs;
    if (!pairs) {
        return STENCIL_OK;
    }
    qsort(pairs, (size_t)search->pair_count, sizeof *pairs, compare_pairs);
    int64_t kept = 0;
    for (int64_t i = 0; i < search->pair_count; i++) {
        if (i == 0 || pairs[i] != pairs[i - 1]) {
            pairs[kept++] = pairs[i];
        }
    }
    search->pair_count = kept;
    return STENCIL_OK;
}

static struct st_crossing pieces_of(int64_t pair)
{
    return (struct st_crossing){(int)(pair >> 32) - 1, (int)(pair & INT32_MAX) - 1};
}

/* Takes the pairs of all ranks, among which 0 is none. */
static stencil_status join_pairs(const struct search *search, int64_t count, const int64_t *pairs)
{
    struct st_regions *regions = search->regions;
    int *parents = search->parents;
    int64_t crossings = 0;
    for (int64_t i = 0; i < count; i++) {
        if (pairs[i] & across_the_cut) {
            crossings++;
        } else if (pairs[i] != 0) {
            unite(parents, pieces_of(pairs[i]).below, pieces_of(pairs[i]).above);
        }
    }
    regions->shared = number_sets(parents, search->seam_pieces);
    regions->crossings = st_allocate(crossings, sizeof *regions->crossings);
    for (int64_t i = 0; regions->crossings && i < count; i++) {
        if (pairs[i] & across_the_cut) {
            regions->crossings[regions->crossing_count++] = (struct st_crossing){
                parents[pieces_of(pairs[i]).below], parents[pieces_of(pairs[i]).above]};
        }
    }
    return regions->crossings ? STENCIL_OK : STENCIL_ERROR_MEMORY;
}

/* Collective. Leaves the region of each piece at a seam in `parents`. */
static stencil_status join_seam_pieces(struct search *search)
{
    struct st_comm *comm = search->grid->comm;
    const stencil_status found = find_pairs(search);
    int64_t most = search->pair_count;
    ST_TRY(st_agree_and_combine(comm, found, ST_GREATEST, 1, &most));
    ST_REQUIRE(most <= INT32_MAX, "regions cross the borders of a rank in too many places");
    free(search->parents);
    search->parents = make_sets(search->seam_pieces);
    int64_t *all = st_allocate(st_times(most, comm->size), sizeof *all);
    stencil_status status =
        st_agree(comm, all && search->parents ? STENCIL_OK : STENCIL_ERROR_MEMORY);
    if (status == STENCIL_OK) {
        for (int64_t i = 0; search->pairs && i < search->pair_count; i++) {
            all[most * comm->rank + i] = search->pairs[i];
        }
        status = st_comm_all_gather(comm, (int)most, all);
    }
    if (status == STENCIL_OK) {
        status = st_agree(comm, join_pairs(search, most * comm->size, all));
    }
    free(all);
    return status;
}

/* Collective. */
static stencil_status find(struct search *search)
{
    struct st_comm *comm = search->grid->comm;
    struct st_regions *regions = search->regions;
    ST_TRY(st_agree(comm, find_pieces(search)));
    ST_TRY(number_seam_pieces(search));
    ST_TRY(search->seam_pieces > 0 ? join_seam_pieces(search) : STENCIL_OK);
    regions->count = regions->shared;
    int *region_of = search->at_seam;
    for (int piece = 0; piece < search->pieces; piece++) {
        const int number = search->at_seam[piece];
        region_of[piece] = number ? search->parents[number - 1] : regions->count++;
    }
    for (int64_t i = 0; i < regions->run_count; i++) {
        regions->runs[i].region = region_of[regions->runs[i].region];
    }
    regions->total = regions->count - (comm->rank > 0 ? regions->shared : 0);
    return st_comm_combine(comm, ST_SUM, 1, &regions->total);
}

stencil_status st_find_regions(const uint8_t *links, struct st_messenger messenger, int cut,
                               struct st_regions *regions)
{
    *regions = (struct st_regions){0};
    const stencil_grid *grid = messenger.field->grid;
    struct search search = {grid,           messenger, regions, st_dense_view(grid->box),
                            .links = links, .cut = cut};
    const stencil_status status = find(&search);
    free(search.row_starts);
    free(search.parents);
    free(search.at_seam);
    free(search.layer);
    free(search.pairs);
    return status;
}

void st_regions_release(struct st_regions *regions)
{
    free(regions->runs);
    free(regions->crossings);
    *regions = (struct st_regions){0};
}
