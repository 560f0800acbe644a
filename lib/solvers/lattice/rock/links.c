/* From voxels to the links of the fluid cells, and from those cells back to a field. */
#include "field/transfer.h"
#include "solvers/lattice/rock/rock.h"

#include <inttypes.h>
#include <stdlib.h>

static const int velocities[3][FLOW_POPULATIONS] = {FLOW_CX, FLOW_CY, FLOW_CZ};

struct survey {
    struct rock *rock;
    const stencil_grid *grid;
    uint8_t *solid; /* this rank's box and its halo */
    struct st_view view;
    struct rock_block *blocks;
    struct crossings *crossings;
};

struct link {
    int population;
    int64_t from[3], to[3]; /* the latter may lie beyond a periodic face */
    /* A face at one pressure is a plane of antisymmetry. Beyond it lies the sample's mirror image,
     * in which each population departs from rest by as much the other way. */
    bool is_mirrored;
    bool is_sealed, leaves_box;
};

static struct link link_of(const struct survey *survey, const int64_t *cell, int population)
{
    const stencil_grid *grid = survey->grid;
    struct link link = {.population = population};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t size = grid->whole.high[axis];
        int64_t to = cell[axis] + velocities[axis][population];
        if ((to < 0 || to == size) && (size == 1 || !grid->periodic[axis])) {
            link.is_mirrored |= !grid->periodic[axis] && axis == survey->rock->axis;
            link.is_sealed |= !grid->periodic[axis] && axis != survey->rock->axis;
            to = cell[axis];
        }
        link.leaves_box |= to < grid->box.low[axis] || to == grid->box.high[axis];
        link.from[axis] = cell[axis];
        link.to[axis] = to;
    }
    return link;
}

/* A diagonal between two solid voxels passes through an opening of no area. */
static bool meets_wall(const struct survey *survey, const struct link *link)
{
    const uint8_t *solid = survey->solid + st_element(survey->view, link->from, 0);
    int64_t reach = 0;
    int solid_sides = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = (link->to[axis] - link->from[axis]) * survey->view.stride[axis];
        solid_sides += solid[side] != 0;
        reach += side;
    }
    return link->is_sealed || solid[reach] || solid_sides == 2;
}

static stencil_status add_crossing(const struct survey *survey, const struct link *link,
                                   int64_t slot)
{
    const stencil_grid *grid = survey->grid;
    int64_t partner[3];
    int64_t near = 0;
    int64_t far = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t size = grid->whole.high[axis];
        const int out = velocities[axis][link->population];
        const int back = link->is_mirrored && axis == survey->rock->axis ? out : -out;
        partner[axis] = (link->to[axis] + size) % size;
        near = 3 * (near * size + link->from[axis]) + out + 1;
        far = 3 * (far * size + partner[axis]) + back + 1;
    }
    struct crossings *all = survey->crossings;
    struct crossing *list = st_reserve(all->list, &all->capacity, all->count + 1, sizeof *list);
    if (!list) {
        return STENCIL_ERROR_MEMORY;
    }
    const struct st_box cell = st_box_at(3, partner);
    all->list = list;
    list[all->count++] = (struct crossing){
        .link = st_min(near, far),
        .peer = st_box_contains(grid->box, cell) ? -1 : st_grid_owner(grid, cell),
        .sign = link->is_mirrored && near <= far ? -1 : 1,
        .population = link->population,
        .slot = (uint32_t)slot,
    };
    return STENCIL_OK;
}

/* For the fluid cell number `n`. */
static stencil_status link_cell(const struct survey *survey, const int64_t *cell, int64_t n)
{
    struct rock *rock = survey->rock;
    struct rock_block *block = &survey->blocks[n / ROCK_BLOCK];
    for (int d = 0; d < ROCK_DIRECTIONS; d++) {
        if (n % ROCK_BLOCK == 0) {
            block->first_open[d] = (unsigned)rock->open_slots[d];
        }
        const struct link link = link_of(survey, cell, d + 1);
        if (meets_wall(survey, &link)) {
            rock->wall_faces += d < FLOW_FACES;
        } else if (link.is_mirrored || link.leaves_box) {
            ST_TRY(add_crossing(survey, &link, n - rock->open_slots[d]));
        } else {
            block->is_open[d] |= (unsigned short)(1U << n % ROCK_BLOCK);
            rock->open_slots[d]++;
        }
    }
    return STENCIL_OK;
}

static bool has_bit(const uint8_t *bits, int64_t n)
{
    return bits[n / 8] >> n % 8 & 1;
}

static void find_fluid(const struct survey *survey)
{
    const struct st_box box = survey->grid->box;
    int64_t n = 0;
    for (int64_t z = box.low[2]; z < box.high[2]; z++) {
        for (int64_t y = box.low[1]; y < box.high[1]; y++) {
            const uint8_t *row = survey->solid + st_element(survey->view, (int64_t[]){0, y, z}, 0);
            for (int64_t x = box.low[0]; x < box.high[0]; x++, n++) {
                survey->rock->is_fluid[n / 8] |= (uint8_t)(!row[x] << n % 8);
                survey->rock->cells += !row[x];
            }
        }
    }
}

static stencil_status link_cells(const struct survey *survey)
{
    const struct st_box box = survey->grid->box;
    int64_t n = 0;
    int64_t cell[3];
    for (cell[2] = box.low[2]; cell[2] < box.high[2]; cell[2]++) {
        for (cell[1] = box.low[1]; cell[1] < box.high[1]; cell[1]++) {
            for (cell[0] = box.low[0]; cell[0] < box.high[0]; cell[0]++) {
                if (!survey->solid[st_element(survey->view, cell, 0)]) {
                    ST_TRY(link_cell(survey, cell, n++));
                }
            }
        }
    }
    return STENCIL_OK;
}

/* The cells that fill up the last block have only closed links. */
static void part_closed_slots(struct rock *rock)
{
    for (int i = 0; i < FLOW_POPULATIONS; i++) {
        rock->parts.start[i] = (unsigned)rock->closed_slots;
        rock->closed_slots +=
            st_round_up(rock->cells, ROCK_BLOCK) - (i > 0 ? rock->open_slots[i - 1] : 0);
    }
}

static stencil_status check_count(int64_t count, int64_t most, const char *what)
{
    if (count > most) {
        return ST_FAIL(STENCIL_ERROR_MEMORY,
                       "this rank has %" PRId64 " %s, and can number %" PRId64 "; use more ranks",
                       count, what, most);
    }
    return STENCIL_OK;
}

static stencil_status take_survey(struct survey *survey, const stencil_field *solids)
{
    struct rock *rock = survey->rock;
    const stencil_grid *grid = survey->grid;
    const struct st_box held = st_held_box(grid, solids->shape, grid->box);
    survey->view = st_dense_view(held);
    survey->solid = st_allocate(st_box_cells(held), 1);
    rock->is_fluid = st_allocate(st_divide_up(st_box_cells(grid->box), 8), 1);
    if (!survey->solid || !rock->is_fluid) {
        return STENCIL_ERROR_MEMORY;
    }
    ST_TRY(st_transfer(solids, 0, held,
                       (struct st_host_array){NULL, survey->solid, STENCIL_U8, survey->view}));
    find_fluid(survey);
    ST_TRY(check_count(rock->cells, INT32_MAX / 2, "fluid cells"));
    ST_TRY(st_check_room(grid->context, st_rock_bytes_of(rock, FLOW_POPULATIONS * rock->cells)));

    const int64_t blocks = st_divide_up(rock->cells, ROCK_BLOCK);
    survey->blocks = st_allocate(blocks, sizeof *survey->blocks);
    ST_TRY(survey->blocks ? link_cells(survey) : STENCIL_ERROR_MEMORY);
    part_closed_slots(rock);
    ST_TRY(check_count(rock->closed_slots + survey->crossings->count, UINT32_MAX,
                       "links to walls and seams"));
    return st_buffer_create_from(grid->context, blocks * (int64_t)sizeof *survey->blocks,
                                 survey->blocks, &rock->blocks);
}

stencil_status st_rock_link(struct rock *rock, const stencil_field *solids,
                            struct crossings *crossings)
{
    struct survey survey = {rock, solids->grid, .crossings = crossings};
    const stencil_status status = take_survey(&survey, solids);
    free(survey.solid);
    free(survey.blocks);
    return status;
}

stencil_status st_rock_spread(const struct rock *rock, const void *values, double scale,
                              stencil_field *field, int component)
{
    const struct st_box box = field->grid->box;
    const struct st_tiling pieces = st_tiling_by_cells(box, ST_TRANSFER_CELLS);
    const bool is_wide = rock->solver.precision == STENCIL_F64;
    double *dense = st_allocate(st_min(st_box_cells(box), ST_TRANSFER_CELLS), sizeof *dense);
    stencil_status status = dense ? STENCIL_OK : STENCIL_ERROR_MEMORY;
    int64_t n = 0;
    int64_t fluid = 0;
    for (int64_t i = 0; status == STENCIL_OK && n < st_box_cells(box); i++) {
        const struct st_box piece = st_tile(&pieces, i);
        const int64_t cells = st_box_cells(piece);
        for (int64_t k = 0; k < cells; k++, n++) {
            dense[k] = !has_bit(rock->is_fluid, n) ? 0
                       : is_wide                   ? scale * ((const double *)values)[fluid++]
                                                   : scale * ((const float *)values)[fluid++];
        }
        status =
            st_transfer(field, component, piece,
                        (struct st_host_array){dense, NULL, STENCIL_F64, st_dense_view(piece)});
    }
    free(dense);
    return status;
}
