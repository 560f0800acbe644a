#include "rock.h"

#include <stencil/io_scan.h>

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

/* Of voxels that count as cubes. A file's sides are rounded. */
static const double most_stretch = 1e-3;
/* m. No scanner of rock has larger voxels. */
static const double largest_voxel = 0.01;

static stencil_status open_scan(const struct settings *settings, stencil_scan **scan)
{
    struct stat about;
    if (stat(settings->image, &about) == 0 && S_ISDIR(about.st_mode)) {
        return REFUSE("%s is a folder, and a scan is one file; ImageJ joins slices with File > "
                      "Import > Image Sequence, and saves them as one TIFF",
                      settings->image);
    }
    const int64_t *cells = settings->size.cells;
    const int64_t cube[3] = {cells[0], cells[0], cells[0]};
    const int64_t *size = settings->size.axes == 1 ? cube : cells;
    const stencil_status status =
        stencil_scan_open(settings->image, settings->size.axes > 0 ? size : NULL, scan);
    if (status == STENCIL_ERROR_ARGUMENT) {
        return REFUSE("--size is missing: %s", error_text());
    }
    if (status == STENCIL_ERROR_FORMAT && settings->size.axes > 0) {
        return REFUSE("--image with --size %s: %s", size_text(settings->size).text, error_text());
    }
    TRY(status);
    return settings->pore.is_given
               ? stencil_scan_set_pores(*scan, settings->pore.least, settings->pore.greatest)
               : STENCIL_OK;
}

static stencil_status choose_voxel(struct rock *rock, const stencil_scan *scan)
{
    const struct program *program = rock->simulation->program;
    const double given = rock->simulation->settings->voxel_size;
    const double x = stencil_scan_spacing(scan, 0);
    const double y = stencil_scan_spacing(scan, 1);
    const double z = stencil_scan_spacing(scan, 2);
    rock->voxel = given_or(given, z);
    const bool agrees = fmax(fmax(x, y), fmax(z, rock->voxel)) <=
                        fmin(fmin(x, y), fmin(z, rock->voxel)) * (1 + most_stretch);
    if (rock->voxel == 0) {
        return REFUSE("the scan does not say how large a voxel is; give its side in metres, as in "
                      "--voxel-size 2.5e-6");
    }
    if (!agrees && given == 0) {
        return REFUSE("the scan's voxels are %.4g x %.4g x %.4g m, and must be cubes; resample it, "
                      "or give --voxel-size if its calibration is wrong",
                      x, y, z);
    }
    if (!agrees && z > 0) {
        program_warn(program, "--voxel-size is %g m, but the scan says %.4g x %.4g x %.4g m", given,
                     x, y, z);
    } else if (given > largest_voxel && given != 1) {
        program_warn(program, "--voxel-size is in metres; for %g micrometres give %g", given,
                     given * 1e-6);
    }
    return STENCIL_OK;
}

static stencil_status choose_box(struct simulation *simulation, const stencil_scan *scan)
{
    const struct settings *settings = simulation->settings;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t voxels = stencil_scan_size(scan, axis);
        const int64_t end = settings->crop.high[axis] > 0 ? settings->crop.high[axis] : voxels;
        simulation->size[axis] = end - settings->crop.low[axis];
        simulation->periodic[axis] = settings->periodic[axis];
        if (end > voxels || simulation->size[axis] < 1) {
            return REFUSE("--crop reaches beyond the scan, which spans 0:%" PRId64 " along %c",
                          voxels, "xyz"[axis]);
        }
    }
    /* Sealed sides would make a slice a slot one voxel deep. */
    if (simulation->size[2] == 1 && !simulation->periodic[2]) {
        simulation->periodic[2] = true;
        program_warn(
            simulation->program,
            "the sample is a single slice, so the flow is 2-D, unlike a rock's; a 3-D scan "
            "has all its slices in one file");
    }
    return STENCIL_OK;
}

static stencil_status create_grid(const struct rock *rock)
{
    struct simulation *simulation = rock->simulation;
    const int64_t *low = simulation->settings->crop.low;
    const double voxel = rock->voxel;
    TRY(stencil_grid_create(simulation->program->context, 3, simulation->size,
                            (double[]){voxel, voxel, voxel}, &simulation->grid));
    TRY(stencil_grid_set_centring(simulation->grid, STENCIL_CENTRING_CELL));
    for (int axis = 0; axis < 3; axis++) {
        simulation->origin[axis] = (double)low[axis];
        TRY(stencil_grid_set_periodic(simulation->grid, axis, simulation->periodic[axis]));
    }
    const double *corner = simulation->origin;
    return stencil_grid_set_origin(
        simulation->grid, (double[]){corner[0] * voxel, corner[1] * voxel, corner[2] * voxel});
}

/* Not collective. */
static stencil_status plan(struct rock *rock, stencil_scan **scan)
{
    struct simulation *simulation = rock->simulation;
    TRY(open_scan(simulation->settings, scan));
    TRY(choose_voxel(rock, *scan));
    TRY(choose_box(simulation, *scan));
    format_text(simulation->title, sizeof simulation->title,
                "%s, %" PRId64 " x %" PRId64 " x %" PRId64 " voxels of %.4g µm",
                file_name(simulation->settings->image), simulation->size[0], simulation->size[1],
                simulation->size[2], rock->voxel * 1e6);
    return create_grid(rock);
}

static stencil_status load(struct rock *rock, stencil_scan *scan)
{
    const struct simulation *simulation = rock->simulation;
    TRY(ranks_distribute(simulation->grid));
    TRY(stencil_field_create(simulation->grid, STENCIL_U8, 1, STENCIL_SOA, &rock->solids));
    const stencil_status status =
        stencil_scan_load(scan, simulation->settings->crop.low, rock->solids);
    if (status == STENCIL_ERROR_STATE) {
        return REFUSE("%s, with --pore VALUE or --pore LEAST:GREATEST", error_text());
    }
    return status;
}

stencil_status rock_read_sample(struct rock *rock)
{
    stencil_scan *scan = NULL;
    stencil_status status = program_agree(rock->simulation->program, plan(rock, &scan));
    if (status == STENCIL_OK) {
        status = load(rock, scan);
    }
    stencil_scan_destroy(scan);
    return status;
}
