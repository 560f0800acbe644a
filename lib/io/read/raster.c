/* The raster handle: which format a file has, and whether its axes make sense on the globe. */
#include "raster.h"

#include "../base/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const axis_names[] = {"longitude", "latitude"};

/* In degrees, about 0.1 mm. */
static const double finest_spacing = 1e-9;

stencil_status sio_raster_make_axis(stencil_raster *raster, int axis, int64_t count)
{
    if (count < 2 || count > SIO_LONGEST_AXIS) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT, "%s: the %s has %lld values; it needs 2 to %d",
                        raster->path, axis_names[axis], (long long)count, SIO_LONGEST_AXIS);
    }
    raster->axes[axis].count = count;
    /* One more, to close the circle. */
    raster->axes[axis].nodes = calloc((size_t)count + 1, sizeof(double));
    return raster->axes[axis].nodes ? STENCIL_OK : SIO_OUT_OF_MEMORY(raster->path);
}

stencil_status sio_raster_make_even_axis(stencil_raster *raster, int axis, int64_t count,
                                         double first, double step)
{
    SIO_TRY(sio_raster_make_axis(raster, axis, count));
    for (int64_t i = 0; i < count; i++) {
        raster->axes[axis].nodes[i] = first + (double)i * step;
    }
    return STENCIL_OK;
}

static stencil_status check_degrees(const stencil_raster *raster, int which)
{
    /* A spacing written with few digits can carry the last row a little past the pole. */
    const double limit = which == SIO_LONGITUDE ? 720 : 90.1;
    const struct sio_axis *axis = &raster->axes[which];
    for (int64_t i = 0; i < axis->count; i++) {
        if (!isfinite(axis->nodes[i]) || fabs(axis->nodes[i]) > limit) {
            return SIO_FAIL(STENCIL_ERROR_FORMAT,
                            "%s: %g is not a %s in degrees; if the grid is projected, convert it "
                            "with gdalwarp -t_srs EPSG:4326",
                            raster->path, axis->nodes[i], axis_names[which]);
        }
    }
    return STENCIL_OK;
}

/* Turns 179, 180, -179 into 179, 180, 181. */
static void unwrap(struct sio_axis *axis)
{
    for (int64_t i = 1; i < axis->count; i++) {
        axis->nodes[i] -= 360 * nearbyint((axis->nodes[i] - axis->nodes[i - 1]) / 360);
    }
}

static stencil_status sort(stencil_raster *raster, int which)
{
    struct sio_axis *axis = &raster->axes[which];
    double *nodes = axis->nodes;
    const int64_t last = axis->count - 1;
    axis->reversed = nodes[last] < nodes[0];
    for (int64_t i = 0; axis->reversed && i < last - i; i++) {
        const double kept = nodes[i];
        nodes[i] = nodes[last - i];
        nodes[last - i] = kept;
    }
    for (int64_t i = 0; i < last; i++) {
        if (nodes[i + 1] - nodes[i] < finest_spacing) {
            return SIO_FAIL(STENCIL_ERROR_FORMAT,
                            "%s: the %s has %.10g next to %.10g; it must rise or fall throughout",
                            raster->path, axis_names[which], nodes[i], nodes[i + 1]);
        }
    }
    axis->spacing = (nodes[last] - nodes[0]) / (double)last;
    axis->low = nodes[0] - (nodes[1] - nodes[0]) / 2;
    axis->high = nodes[last] + (nodes[last] - nodes[last - 1]) / 2;
    return STENCIL_OK;
}

/* Joins the ends of an axis that goes round the globe, leaving out the nodes that repeat. */
static void close_circle(struct sio_axis *axis)
{
    const double turn = axis->nodes[0] + 360;
    if (turn - axis->nodes[axis->count - 1] < 1.5 * axis->spacing) {
        axis->period = axis->count;
        while (turn - axis->nodes[axis->period - 1] < 0.5 * axis->spacing) {
            axis->period--;
        }
        axis->nodes[axis->period] = turn;
        axis->high = axis->low + 360;
    }
}

static stencil_status settle_axes(stencil_raster *raster)
{
    struct sio_axis *latitude = &raster->axes[SIO_LATITUDE];
    SIO_TRY(check_degrees(raster, SIO_LONGITUDE));
    SIO_TRY(check_degrees(raster, SIO_LATITUDE));
    unwrap(&raster->axes[SIO_LONGITUDE]);
    SIO_TRY(sort(raster, SIO_LONGITUDE));
    SIO_TRY(sort(raster, SIO_LATITUDE));
    close_circle(&raster->axes[SIO_LONGITUDE]);
    latitude->low = fmax(latitude->low, -90);
    latitude->high = fmin(latitude->high, 90);
    return STENCIL_OK;
}

static stencil_status open_by_content(stencil_raster *raster)
{
    unsigned char magic[SIO_SIGNATURE_BYTES];
    int64_t length = 0;
    SIO_TRY(sio_read_start(raster->path, sizeof magic, magic, &length));
    if (sio_is_netcdf(magic)) {
        return sio_raster_open_netcdf(raster);
    }
    if (memcmp(magic, "II*", 4) == 0 || memcmp(magic, "II+", 4) == 0 ||
        memcmp(magic, "MM", 3) == 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s is a TIFF file; convert it with gdal_translate -of netCDF",
                        raster->path);
    }
    return sio_raster_open_ascii(raster);
}

static stencil_status load(stencil_raster *raster, const char *path)
{
    raster->path = strdup(path);
    if (!raster->path) {
        return SIO_OUT_OF_MEMORY(path);
    }
    SIO_TRY(open_by_content(raster));
    return settle_axes(raster);
}

stencil_status stencil_raster_open(const char *path, stencil_raster **raster)
{
    SIO_ENTER();
    SIO_NEED(raster);
    *raster = NULL;
    SIO_NEED(path);
    stencil_raster *opened = calloc(1, sizeof *opened);
    const stencil_status status = opened ? load(opened, path) : SIO_OUT_OF_MEMORY(path);
    if (status == STENCIL_OK) {
        *raster = opened;
    } else {
        stencil_raster_destroy(opened);
    }
    return status;
}

void stencil_raster_destroy(stencil_raster *raster)
{
    if (!raster) {
        return;
    }
    if (raster->source) {
        raster->close(raster->source);
    }
    free(raster->axes[SIO_LONGITUDE].nodes);
    free(raster->axes[SIO_LATITUDE].nodes);
    free(raster->path);
    free(raster);
}

stencil_status stencil_raster_get_extent(const stencil_raster *raster, double *extent)
{
    SIO_ENTER();
    SIO_NEED(raster);
    SIO_NEED(extent);
    for (size_t axis = 0; axis < 2; axis++) {
        extent[2 * axis] = raster->axes[axis].low;
        extent[2 * axis + 1] = raster->axes[axis].high;
    }
    return STENCIL_OK;
}

double stencil_raster_spacing(const stencil_raster *raster, int axis)
{
    return raster && (axis == 0 || axis == 1) ? raster->axes[axis].spacing : 0;
}
