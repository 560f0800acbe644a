#include "field/pores.h"

#include "base/checked.h"
#include "base/error.h"
#include "field/regions.h"
#include "field/transfer.h"

#include <stdlib.h>
#include <string.h>

/* A region, as a member of the network that its crossings join it to. */
struct member {
    int parent;
    int turns;  /* round the axis, from the parent to it */
    bool winds; /* for a root: some path in its network comes back with turns to spare */
};

struct sample {
    stencil_field *solids;
    int axis;
    uint8_t *labels; /* of this rank's cells */
    struct st_regions regions;
    int64_t *reaches; /* for each region: the low face, and the high one. Winding counts as both */
};

/* Returns the root of a network, and adds the turns from there to `region`. */
static int root_of(struct member *members, int region, int *turns)
{
    while (members[region].parent != region) {
        struct member *member = &members[region];
        member->turns += members[member->parent].turns;
        member->parent = members[member->parent].parent;
        *turns += member->turns;
        region = member->parent;
    }
    return region;
}

/* Counting the turns, and not only their parity, finds a channel that closes after several. */
static stencil_status mark_winding(const struct sample *sample)
{
    const struct st_regions *regions = &sample->regions;
    struct member *members = st_allocate(regions->shared, sizeof *members);
    if (!members) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int i = 0; i < regions->shared; i++) {
        members[i].parent = i;
    }
    for (int64_t i = 0; i < regions->crossing_count; i++) {
        int turns[2] = {1, 0};
        const int below = root_of(members, regions->crossings[i].below, &turns[0]);
        const int above = root_of(members, regions->crossings[i].above, &turns[1]);
        members[below].winds |= below == above ? turns[0] != turns[1] : members[above].winds;
        if (below != above) {
            members[above] = (struct member){below, .turns = turns[0] - turns[1]};
        }
    }
    for (int64_t i = 0; i < regions->shared; i++) {
        sample->reaches[2 * i] = sample->reaches[2 * i + 1] =
            members[root_of(members, (int)i, &(int){0})].winds;
    }
    free(members);
    return STENCIL_OK;
}

static void mark_faces(const struct sample *sample)
{
    const stencil_grid *grid = sample->solids->grid;
    const int axis = sample->axis;
    const int64_t stride = st_dense_view(grid->box).stride[axis];
    for (int64_t i = 0; i < sample->regions.run_count; i++) {
        const struct st_region_run run = sample->regions.runs[i];
        const int64_t first =
            grid->box.low[axis] + run.first / stride % st_box_extent(grid->box, axis);
        int64_t *reaches = sample->reaches + 2 * (int64_t)run.region;
        reaches[0] |= first == 0;
        reaches[1] |= first + (axis == 0 ? run.length : 1) == grid->whole.high[axis];
    }
}

/* Collective. */
static stencil_status mark_regions(struct sample *sample)
{
    const stencil_grid *grid = sample->solids->grid;
    sample->reaches = st_allocate(2 * (int64_t)sample->regions.count, sizeof *sample->reaches);
    ST_TRY(st_agree(grid->comm, sample->reaches ? STENCIL_OK : STENCIL_ERROR_MEMORY));
    if (grid->periodic[sample->axis]) {
        return st_agree(grid->comm, mark_winding(sample));
    }
    mark_faces(sample);
    return st_comm_combine(grid->comm, ST_GREATEST, 2 * sample->regions.shared, sample->reaches);
}

/* Collective. */
static stencil_status find_regions(struct sample *sample)
{
    stencil_grid *grid = sample->solids->grid;
    const int64_t cells = st_box_cells(grid->box);
    uint8_t *links = st_allocate(cells, 1);
    stencil_status status =
        links ? st_field_read_bytes(sample->solids, &sample->labels) : STENCIL_ERROR_MEMORY;
    for (int64_t i = 0; status == STENCIL_OK && i < cells; i++) {
        links[i] = sample->labels[i] != 0;
    }
    const struct st_shape shape = {STENCIL_F32, 1, STENCIL_SOA, STENCIL_ROWS_PACKED, .halo = 1};
    struct st_messenger messenger = {0};
    status = st_field_create_in(grid, shape, NULL, status, &messenger.field);
    if (status == STENCIL_OK) {
        status = st_exchange_create(messenger.field, NULL, false, &messenger.exchange);
    }
    if (status == STENCIL_OK) {
        status = st_find_regions(links, messenger, sample->axis, &sample->regions);
    }
    st_exchange_destroy(messenger.exchange);
    stencil_field_destroy(messenger.field);
    free(links);
    return status;
}

/* Collective. `counts` gets the pores, and those that are connected. */
static stencil_status fill(struct sample *sample, int label, int64_t counts[2])
{
    const stencil_grid *grid = sample->solids->grid;
    ST_TRY(find_regions(sample));
    ST_TRY(mark_regions(sample));
    for (int64_t i = 0; i < sample->regions.run_count; i++) {
        const struct st_region_run run = sample->regions.runs[i];
        const int64_t *reaches = sample->reaches + 2 * (int64_t)run.region;
        counts[0] += run.length;
        if (reaches[0] && reaches[1]) {
            counts[1] += run.length;
        } else {
            memset(sample->labels + run.first, label, (size_t)run.length);
        }
    }
    const struct st_host_array labels = {sample->labels, NULL, STENCIL_U8,
                                         st_dense_view(grid->box)};
    sample->solids->is_written = true;
    return st_agree_and_combine(grid->comm, st_transfer(sample->solids, 0, grid->box, labels),
                                ST_SUM, 2, counts);
}

static stencil_status check(const stencil_field *solids, int axis, int label)
{
    ST_REQUIRE(solids->shape.type == STENCIL_U8 && solids->shape.components == 1,
               "the solids must be one component of STENCIL_U8");
    ST_REQUIRE(label >= 1 && label <= UINT8_MAX, "the label %d is not from 1 to %d", label,
               UINT8_MAX);
    return st_grid_check_axis(solids->grid, axis);
}

stencil_status st_fill_closed_pores(stencil_field *solids, int axis, int label, int64_t *pores,
                                    int64_t *connected)
{
    ST_TRY(st_agree_alike(solids->grid->comm, check(solids, axis, label), "the axis or the label",
                          2, (int64_t[]){axis, label}));
    struct sample sample = {solids, .axis = axis};
    int64_t counts[2] = {0};
    const stencil_status status = fill(&sample, label, counts);
    st_regions_release(&sample.regions);
    free(sample.labels);
    free(sample.reaches);
    if (status == STENCIL_OK && pores) {
        *pores = counts[0];
    }
    if (status == STENCIL_OK && connected) {
        *connected = counts[1];
    }
    return status;
}

stencil_status stencil_field_fill_closed_pores(stencil_field *solids, int axis, int label,
                                               int64_t *pores, int64_t *connected)
{
    ST_ENTER();
    ST_NEED(solids);
    return st_fill_closed_pores(solids, axis, label, pores, connected);
}
