/* Which voxels are pores. A wrong guess would give a plausible permeability, so doubt is refused.
 */
#include "volume.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PHASES = 16 };

/* The values that have been seen, in rising order. One too many marks shades of grey. */
struct census {
    int count;
    struct phase {
        double value;
        int64_t voxels;
    } phases[MOST_PHASES + 1];
};

static bool is_grey(const struct census *census)
{
    return census->count > MOST_PHASES;
}

static void tally(struct census *census, struct phase seen)
{
    int i = 0;
    while (i < census->count && census->phases[i].value < seen.value) {
        i++;
    }
    if (i < census->count && census->phases[i].value == seen.value) {
        census->phases[i].voxels += seen.voxels;
    } else if (!is_grey(census)) {
        memmove(&census->phases[i + 1], &census->phases[i],
                (size_t)(census->count++ - i) * sizeof seen);
        census->phases[i] = seen;
    }
}

static bool has_range(const stencil_scan *scan)
{
    return scan->pores[0] < scan->pores[1];
}

static stencil_status segment_page(const stencil_scan *scan, const sio_box *page,
                                   const double *values, uint8_t *solids, struct census *census)
{
    const int64_t count = sio_box_cells(page);
    for (int64_t first = 0, end = 1; first < count; first = end++) {
        const double value = values[first];
        if (isnan(value)) {
            return SIO_BAD_SCAN(scan, "page %" PRId64 " has voxels that are NaN; give them a value",
                                page->low[2] + 1);
        }
        while (end < count && values[end] == value) {
            end++;
        }
        memset(solids + first, value < scan->pores[0] || value > scan->pores[1],
               (size_t)(end - first));
        if (!is_grey(census)) {
            tally(census, (struct phase){value, end - first});
        }
    }
    return STENCIL_OK;
}

/* Stops at the page that shows the scan to be of no use. */
static stencil_status segment_box(const stencil_scan *scan, sio_box box, uint8_t *solids,
                                  struct census *census)
{
    const int64_t end = box.high[2];
    box.high[2] = box.low[2] + 1;
    double *values = calloc((size_t)sio_box_cells(&box), sizeof *values);
    stencil_status status = values ? STENCIL_OK : SIO_OUT_OF_MEMORY(scan->path);
    for (; status == STENCIL_OK && box.low[2] < end && (has_range(scan) || !is_grey(census));
         box.low[2] = box.high[2]++) {
        status = sio_scan_read_page(scan, &box, values);
        if (status == STENCIL_OK) {
            status = segment_page(scan, &box, values, solids, census);
        }
        solids += sio_box_cells(&box);
    }
    free(values);
    return status;
}

/* Collective. */
static stencil_status gather(stencil_grid *grid, const struct census *own, struct census *all)
{
    for (int rank = 0; rank < stencil_grid_ranks(grid); rank++) {
        struct census part = *own;
        SIO_TRY(stencil_grid_broadcast(grid, rank, sizeof part, &part));
        for (int i = 0; i < part.count; i++) {
            tally(all, part.phases[i]);
        }
    }
    return STENCIL_OK;
}

/* What speaks against taking the pores as they stand, or NULL. */
static const char *find_doubt(const stencil_scan *scan, const struct census *census)
{
    bool has_pores = false;
    for (int i = 0; i < census->count; i++) {
        const double value = census->phases[i].value;
        has_pores = has_pores || (value >= scan->pores[0] && value <= scan->pores[1]);
    }
    if (!has_pores && census->count > 1) {
        return scan->is_told ? "none of its values is that of the pores" : "no voxel is 0";
    }
    if (!scan->is_told && census->count > 2) {
        return "it is not segmented into pore and solid alone";
    }
    return !scan->is_told && scan->shows_zero_lit
               ? "it does not show 0 as black, so the pores may be the zeros or the dark voxels"
               : NULL;
}

static stencil_status judge(const stencil_scan *scan, const struct census *census, int64_t voxels)
{
    const struct phase *phases = census->phases;
    if (is_grey(census)) {
        return has_range(scan)
                   ? STENCIL_OK
                   : SIO_FAIL(STENCIL_ERROR_STATE,
                              "%s: it is not segmented: it has more than %d values, such as %g, %g "
                              "and %g; segment it into pore and solid, or say which range of "
                              "values are pores",
                              scan->path, MOST_PHASES, phases[0].value,
                              phases[MOST_PHASES / 2].value, phases[MOST_PHASES].value);
    }
    const char *doubt = find_doubt(scan, census);
    if (!doubt) {
        return STENCIL_OK;
    }
    char list[MOST_PHASES * 40] = "";
    for (int i = 0; i < census->count; i++) {
        sio_format(list + strlen(list), sizeof list - strlen(list), "%s%.9g (%.3g%%)",
                   i > 0 ? ", " : "", phases[i].value,
                   100 * (double)phases[i].voxels / (double)voxels);
    }
    return SIO_FAIL(STENCIL_ERROR_STATE, "%s: %s: it has the values %s; say which are pores",
                    scan->path, doubt, list);
}

/* The voxels of this rank. */
static stencil_status find_box(const stencil_scan *scan, const int64_t *corner,
                               const stencil_grid *grid, sio_box *own)
{
    SIO_NEED(scan);
    if (stencil_grid_axes(grid) != 3) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: the grid has %d axes, and a scan has 3",
                        sio_call(), stencil_grid_axes(grid));
    }
    SIO_TRY(stencil_grid_get_box(grid, stencil_grid_rank(grid), own->low, own->high));
    sio_box whole = sio_whole_grid(grid);
    for (int axis = 0; corner && axis < 3; axis++) {
        const int64_t shift = corner[axis] < INT64_MAX / 2 ? corner[axis] : INT64_MAX / 2;
        whole.low[axis] += shift;
        whole.high[axis] += shift;
        own->low[axis] += shift;
        own->high[axis] += shift;
    }
    return sio_scan_check_box(scan, &whole);
}

/* Collective. `labels` has room for this rank's voxels, or is NULL for want of memory. */
static stencil_status load(const stencil_scan *scan, sio_box box, uint8_t *labels,
                           stencil_field *solids)
{
    stencil_grid *grid = stencil_field_grid(solids);
    const sio_box whole = sio_whole_grid(grid);
    const int64_t count = sio_box_cells(&box);
    struct census own = {0};
    struct census all = {0};
    stencil_status status = STENCIL_OK;
    if (count > 0) {
        status = labels ? segment_box(scan, box, labels, &own) : SIO_OUT_OF_MEMORY(scan->path);
    }
    SIO_TRY(stencil_grid_agree(grid, status));
    SIO_TRY(gather(grid, &own, &all));
    SIO_TRY(stencil_grid_agree(grid, judge(scan, &all, sio_box_cells(&whole))));
    return stencil_grid_agree(
        grid, count > 0 ? stencil_field_write(solids, 0, STENCIL_U8, count, labels) : STENCIL_OK);
}

stencil_status stencil_scan_load(stencil_scan *scan, const int64_t *corner, stencil_field *solids)
{
    SIO_ENTER();
    SIO_NEED(solids);
    stencil_grid *grid = stencil_field_grid(solids);
    sio_box box = {0};
    SIO_TRY(stencil_grid_agree(grid, find_box(scan, corner, grid, &box)));
    uint8_t *labels = malloc((size_t)sio_box_cells(&box) + 1);
    const stencil_status status = load(scan, box, labels, solids);
    free(labels);
    return status;
}

stencil_status stencil_scan_set_pores(stencil_scan *scan, double least, double greatest)
{
    SIO_ENTER();
    SIO_NEED(scan);
    if (!(least <= greatest)) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: there is no value from %g to %g", __func__,
                        least, greatest);
    }
    scan->is_told = true;
    scan->pores[0] = least;
    scan->pores[1] = greatest;
    return STENCIL_OK;
}
