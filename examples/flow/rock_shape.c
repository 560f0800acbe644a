/* What the voxels say of a sample's shape, from how often each line of them passes between pore and
 * solid. Rank 0 looks at a slice at a time, so the findings do not depend on the ranks. */
#include "rock.h"

#include <math.h>
#include <stdlib.h>

static const double pi = 3.14159265358979323846;
/* Of a core's radius to half the diagonal of the box around it: 0.71, unless the scan clips it. */
static const double most_reach = 0.8;
/* Of the lines within that radius, those that meet both phases. */
static const double least_fill = 0.75;
/* Along a line through a single body, or a single neck. */
static const double changes_of_a_body = 2;

/* The lines along one axis. */
struct lines {
    int across[2];
    int64_t size[2];
    double *changes;
};

/* The lines that change, and the box [low, high] around them. */
struct patch {
    double lines, changes;
    double low[2], high[2];
};

static void count_slice(const struct lines *lines, int64_t z, const uint8_t *slice,
                        const uint8_t *before)
{
    const int64_t nx = lines[2].size[0];
    const int64_t ny = lines[2].size[1];
    for (int64_t y = 0, k = 0; y < ny; y++) {
        int64_t along_row = 0;
        for (int64_t x = 0; x < nx; x++, k++) {
            along_row += x > 0 && slice[k] != slice[k - 1];
            lines[1].changes[x + nx * z] += y > 0 && slice[k] != slice[k - nx];
            lines[2].changes[k] += z > 0 && slice[k] != before[k];
        }
        lines[0].changes[y + ny * z] = (double)along_row;
    }
}

static struct patch find_patch(const struct lines *lines)
{
    struct patch patch = {.low = {HUGE_VAL, HUGE_VAL}};
    for (int64_t k = 0; k < lines->size[0] * lines->size[1]; k++) {
        const int64_t at[2] = {k % lines->size[0], k / lines->size[0]};
        patch.lines += lines->changes[k] > 0;
        patch.changes += lines->changes[k];
        for (int i = 0; i < 2 && lines->changes[k] > 0; i++) {
            patch.low[i] = fmin(patch.low[i], (double)at[i]);
            patch.high[i] = fmax(patch.high[i], (double)at[i]);
        }
    }
    return patch;
}

/* Whether the patch is a disc of rock. If so, narrows it to the square inside. */
static bool inscribe(const struct lines *lines, struct patch *patch)
{
    double *low = patch->low;
    double *high = patch->high;
    const double centre[2] = {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2};
    double radius = 0;
    for (int64_t k = 0; k < lines->size[0] * lines->size[1]; k++) {
        const int64_t at[2] = {k % lines->size[0], k / lines->size[0]};
        if (lines->changes[k] > 0) {
            radius = fmax(radius, hypot((double)at[0] - centre[0], (double)at[1] - centre[1]));
        }
    }
    if (patch->changes <= changes_of_a_body * patch->lines ||
        radius >= most_reach * hypot(high[0] - centre[0], high[1] - centre[1]) ||
        patch->lines < least_fill * pi * radius * radius) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        low[i] = fmax(low[i], ceil(centre[i] - radius / sqrt(2)));
        high[i] = fmin(high[i], floor(centre[i] + radius / sqrt(2)));
    }
    return true;
}

static void describe(const struct simulation *simulation, const struct lines *lines, int axis,
                     struct shape *shape)
{
    struct patch patch = find_patch(lines);
    const int *across = lines->across;
    shape->changes[axis] = patch.changes;
    if (simulation->periodic[across[0]] || simulation->periodic[across[1]] ||
        !inscribe(lines, &patch)) {
        return;
    }
    shape->core_axis = axis;
    shape->low[axis] = simulation->settings->crop.low[axis];
    shape->high[axis] = shape->low[axis] + simulation->size[axis];
    for (int i = 0; i < 2; i++) {
        const int64_t corner = simulation->settings->crop.low[across[i]];
        shape->low[across[i]] = corner + (int64_t)patch.low[i];
        shape->high[across[i]] = corner + (int64_t)patch.high[i] + 1;
    }
}

/* On rank 0, `slices` has room for two. */
static stencil_status survey(struct rock *rock, const struct lines *lines, uint8_t *slices)
{
    const struct simulation *simulation = rock->simulation;
    const int64_t *size = simulation->size;
    const int64_t count = size[0] * size[1];
    rock->shape = (struct shape){.core_axis = -1};
    for (int64_t z = 0; z < size[2]; z++) {
        uint8_t *slice = slices ? slices + z % 2 * count : NULL;
        TRY(stencil_field_gather(rock->solids, 0, (int64_t[]){0, 0, z},
                                 (int64_t[]){size[0], size[1], z + 1}, 0, STENCIL_U8, count,
                                 slice));
        if (slice) {
            count_slice(lines, z, slice, slices + (z + 1) % 2 * count);
            /* This voxel is in a corner whichever way a core lies. */
            rock->shape.lies_in_pore |= z == 0 && slice[0] == 0;
        }
    }
    for (int axis = 0; slices && axis < 3; axis++) {
        describe(simulation, &lines[axis], axis, &rock->shape);
    }
    return stencil_grid_broadcast(simulation->grid, 0, sizeof rock->shape, &rock->shape);
}

stencil_status rock_find_shape(struct rock *rock)
{
    const int64_t *size = rock->simulation->size;
    struct lines lines[3] = {{.across = {1, 2}}, {.across = {0, 2}}, {.across = {0, 1}}};
    const bool is_root = stencil_grid_rank(rock->simulation->grid) == 0;
    uint8_t *slices = is_root ? calloc((size_t)(size[0] * size[1]), 2) : NULL;
    bool has_room = slices || !is_root;
    for (struct lines *l = lines; is_root && l < lines + 3; l++) {
        l->size[0] = size[l->across[0]];
        l->size[1] = size[l->across[1]];
        l->changes = calloc((size_t)(l->size[0] * l->size[1]), sizeof *l->changes);
        has_room = has_room && l->changes;
    }
    stencil_status status = program_agree(
        rock->simulation->program,
        has_room ? STENCIL_OK : FAIL(STENCIL_ERROR_MEMORY, "no memory for a slice of the scan"));
    if (status == STENCIL_OK && has_room) {
        status = survey(rock, lines, slices);
    }
    for (int axis = 0; axis < 3; axis++) {
        free(lines[axis].changes);
    }
    free(slices);
    return status;
}
