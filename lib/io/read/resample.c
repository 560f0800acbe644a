/* Resampling of a raster. Each value of the file stands for a pixel around its node, and a sample
 * is the mean over a box at least one pixel wide. At exactly one pixel that is linear
 * interpolation, so interpolating and averaging are one rule with no jump between them.
 *
 * The rule is separable. Each line of the file is read, reduced to the samples along it, and added
 * to the samples that it overlaps, so only one line is held at a time. */
#include "raster.h"

#include "../base/file.h"

#include <math.h>
#include <stdlib.h>

static const double degree = 0.017453292519943295;

/* In pixels. A sample that is on a node but for rounding must take that node's value alone, or a
 * shore at exactly 0 m would turn to sea. */
static const double rounding = 1e-6;

/* No place on Earth is this far from sea level, in metres: such a value is an undeclared marker. */
static const double beyond_any_elevation = 20e3;

/* The stretch of an axis that a sample averages over. Pixel k is [k, k + 1). On an axis that goes
 * round the globe it may reach past either end. */
struct span {
    double low, high;
};

/* The samples along one axis. */
struct samples {
    const struct sio_axis *axis;
    int64_t count;
    int64_t stride; /* in the caller's array */
    struct span *spans;
};

struct run {
    int64_t first, end;
};

struct job {
    const stencil_raster *raster;
    struct samples along, across; /* the file's lines */

    bool *needed;          /* by some sample, for each value of a line */
    struct run windows[2]; /* of a line, which hold all of those */
    double *line;

    /* Neighbouring samples share lines, so the latest even and odd lines are kept, reduced. */
    double *reduced[2];
    int64_t kept[2];

    bool *counted; /* for each line: its missing values are in the total */
    int64_t missing;
    double first_missing[2];
};

static double snap(double pixels)
{
    const double edge = nearbyint(pixels);
    return fabs(pixels - edge) < rounding ? edge : pixels;
}

static struct span span_around(const struct sio_axis *axis, double position, double width)
{
    int64_t below = 0;
    int64_t above = axis->period ? axis->period : axis->count - 1;
    while (above - below > 1) {
        const int64_t middle = below + (above - below) / 2;
        *(axis->nodes[middle] <= position ? &below : &above) = middle;
    }
    const double step = axis->nodes[above] - axis->nodes[below];
    const double centre = (double)below + (position - axis->nodes[below]) / step + 0.5;
    const double half = fmax(fmin(width / step, (double)axis->count), 1) / 2;
    struct span span = {snap(centre - half), snap(centre + half)};
    if (!axis->period) {
        span.low = fmax(span.low, 0);
        span.high = fmin(span.high, (double)axis->count);
    }
    return span;
}

static struct run pixels_of(struct span span)
{
    return (struct run){(int64_t)floor(span.low), (int64_t)ceil(span.high)};
}

static double weight(struct span span, int64_t pixel)
{
    const double low = (double)pixel;
    const double high = low + 1;
    const double overlap =
        (high < span.high ? high : span.high) - (low > span.low ? low : span.low);
    return overlap / (span.high - span.low);
}

static int64_t node_of(const struct sio_axis *axis, int64_t pixel)
{
    if (axis->period && (pixel < 0 || pixel >= axis->period)) {
        return (pixel % axis->period + axis->period) % axis->period;
    }
    return pixel;
}

/* From a node's number to its index in the file, and back. */
static int64_t flip(const struct sio_axis *axis, int64_t index)
{
    return axis->reversed ? axis->count - 1 - index : index;
}

/* The same meridian among the file's own longitudes, or as near to them as it gets. */
static double as_in_file(const struct sio_axis *axis, double longitude)
{
    const double start = axis->period ? axis->nodes[0] : (axis->low + axis->high) / 2 - 180;
    const double reduced = fmod(longitude, 360);
    return reduced - 360 * floor((reduced - start) / 360);
}

static stencil_status place(const stencil_raster *raster, int which, const double *positions,
                            double cell, struct samples *samples)
{
    const struct sio_axis *axis = samples->axis;
    const struct sio_axis *axes = raster->axes;
    const char *name = which == SIO_LONGITUDE ? "longitude" : "latitude";
    const double slack = rounding * fmin(axis->spacing, 1);
    for (int64_t i = 0; i < samples->count; i++) {
        if (!isfinite(positions[i])) {
            return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                            "stencil_raster_sample: %s %lld is %g; it must be finite", name,
                            (long long)i, positions[i]);
        }
        const double at = which == SIO_LONGITUDE ? as_in_file(axis, positions[i]) : positions[i];
        if (!axis->period && (at < axis->low - slack || at > axis->high + slack)) {
            return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                            "%s does not cover %s %g: it has longitudes %g to %g and latitudes %g "
                            "to %g; choose a region within those, or a larger file",
                            raster->path, name, positions[i], axes[0].low, axes[0].high,
                            axes[1].low, axes[1].high);
        }
        const double inside = axis->period ? at : fmin(fmax(at, axis->low), axis->high);
        const double width = which == SIO_LONGITUDE ? cell : cell * cos(inside * degree);
        samples->spans[i] = span_around(axis, inside, width);
    }
    return STENCIL_OK;
}

/* A region across the file's seam needs both ends of each line, so there are two windows, with the
 * widest stretch that no sample needs between them. */
static void choose_windows(struct job *job)
{
    const struct sio_axis *axis = job->along.axis;
    for (int64_t i = 0; i < job->along.count; i++) {
        const struct run pixels = pixels_of(job->along.spans[i]);
        for (int64_t pixel = pixels.first; pixel < pixels.end; pixel++) {
            job->needed[flip(axis, node_of(axis, pixel))] = true;
        }
    }
    struct run all = {-1, -1};
    struct run gap = {0, 0};
    for (int64_t i = 0; i < axis->count; i++) {
        if (!job->needed[i]) {
            continue;
        }
        if (all.first < 0) {
            all.first = gap.first = gap.end = i;
        } else if (i - all.end > gap.end - gap.first) {
            gap = (struct run){all.end, i};
        }
        all.end = i + 1;
    }
    job->windows[0] = (struct run){all.first, gap.first};
    job->windows[1] = (struct run){gap.end, all.end};
}

/* Counts the missing values that are needed, and zeroes them so that the count can go on. */
static void count_missing(struct job *job, int64_t node, struct run window)
{
    const int fast = job->raster->fast_axis;
    for (int64_t i = window.first; i < window.end; i++) {
        if (isfinite(job->line[i]) && fabs(job->line[i]) < beyond_any_elevation) {
            continue;
        }
        job->line[i] = 0;
        if (job->needed[i] && !job->counted[node] && job->missing++ == 0) {
            job->first_missing[fast] = job->along.axis->nodes[flip(job->along.axis, i)];
            job->first_missing[1 - fast] = job->across.axis->nodes[node];
        }
    }
}

static stencil_status read_line(struct job *job, int64_t node)
{
    const stencil_raster *raster = job->raster;
    for (int k = 0; k < 2; k++) {
        const struct run window = job->windows[k];
        if (window.first < window.end) {
            SIO_TRY(raster->read(raster->source, flip(job->across.axis, node), window.first,
                                 window.end - window.first, job->line + window.first));
            count_missing(job, node, window);
        }
    }
    job->counted[node] = true;
    return STENCIL_OK;
}

static void reduce_line(const struct job *job, double *reduced)
{
    const struct sio_axis *axis = job->along.axis;
    for (int64_t i = 0; i < job->along.count; i++) {
        const struct span span = job->along.spans[i];
        const struct run pixels = pixels_of(span);
        double sum = 0;
        for (int64_t pixel = pixels.first; pixel < pixels.end; pixel++) {
            sum += weight(span, pixel) * job->line[flip(axis, node_of(axis, pixel))];
        }
        reduced[i] = sum;
    }
}

/* Fills in the line of samples that averages over `span` of the file's lines. */
static stencil_status combine_lines(struct job *job, struct span span, double *samples)
{
    const int64_t stride = job->along.stride;
    for (int64_t i = 0; i < job->along.count; i++) {
        samples[i * stride] = 0;
    }
    const struct run pixels = pixels_of(span);
    for (int64_t pixel = pixels.first; pixel < pixels.end; pixel++) {
        const int64_t node = node_of(job->across.axis, pixel);
        double *reduced = job->reduced[node % 2];
        if (job->kept[node % 2] != node) {
            SIO_TRY(read_line(job, node));
            reduce_line(job, reduced);
            job->kept[node % 2] = node;
        }
        const double share = weight(span, pixel);
        for (int64_t i = 0; i < job->along.count; i++) {
            samples[i * stride] += share * reduced[i];
        }
    }
    return STENCIL_OK;
}

static stencil_status allocate(struct job *job)
{
    const size_t values = (size_t)job->along.axis->count;
    const size_t samples = (size_t)job->along.count;
    job->along.spans = calloc(samples, sizeof(struct span));
    job->across.spans = calloc((size_t)job->across.count, sizeof(struct span));
    job->needed = calloc(values, sizeof(bool));
    job->line = calloc(values, sizeof(double));
    job->reduced[0] = calloc(samples, sizeof(double));
    job->reduced[1] = calloc(samples, sizeof(double));
    job->counted = calloc((size_t)job->across.axis->count, sizeof(bool));
    const bool all = job->along.spans && job->across.spans && job->needed && job->line &&
                     job->reduced[0] && job->reduced[1] && job->counted;
    return all ? STENCIL_OK : SIO_OUT_OF_MEMORY(job->raster->path);
}

static void release(struct job *job)
{
    free(job->along.spans);
    free(job->across.spans);
    free(job->needed);
    free(job->line);
    free(job->reduced[0]);
    free(job->reduced[1]);
    free(job->counted);
}

static stencil_status resample(struct job *job, const double *const positions[2], double cell,
                               double *elevation)
{
    const int fast = job->raster->fast_axis;
    SIO_TRY(allocate(job));
    SIO_TRY(place(job->raster, fast, positions[fast], cell, &job->along));
    SIO_TRY(place(job->raster, 1 - fast, positions[1 - fast], cell, &job->across));
    choose_windows(job);
    for (int64_t j = 0; j < job->across.count; j++) {
        SIO_TRY(combine_lines(job, job->across.spans[j], elevation + j * job->across.stride));
    }
    if (job->missing > 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s has no data in %lld of the cells that are needed, the first at "
                        "longitude %g, latitude %g; fill them (gmt grdfill does) or choose another "
                        "region%s",
                        job->raster->path, (long long)job->missing, job->first_missing[0],
                        job->first_missing[1], job->raster->remark ? job->raster->remark : "");
    }
    return STENCIL_OK;
}

stencil_status stencil_raster_sample(stencil_raster *raster, int64_t columns,
                                     const double *longitudes, int64_t rows,
                                     const double *latitudes, double cell, double *elevation)
{
    SIO_ENTER();
    SIO_NEED(raster);
    if (columns < 0 || rows < 0 ||
        (rows > 0 && columns > PTRDIFF_MAX / (int64_t)sizeof *elevation / rows)) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: no array has %lld x %lld values", __func__,
                        (long long)columns, (long long)rows);
    }
    if (!isfinite(cell) || cell < 0 || cell > 360) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s: the cell is %g degrees; it must be from 0 to 360", __func__, cell);
    }
    if (columns == 0 || rows == 0) {
        return STENCIL_OK;
    }
    SIO_NEED(longitudes);
    SIO_NEED(latitudes);
    SIO_NEED(elevation);
    const struct samples samples[2] = {
        {.axis = &raster->axes[SIO_LONGITUDE], .count = columns, .stride = 1},
        {.axis = &raster->axes[SIO_LATITUDE], .count = rows, .stride = columns},
    };
    struct job job = {.raster = raster,
                      .along = samples[raster->fast_axis],
                      .across = samples[1 - raster->fast_axis],
                      .kept = {-1, -1}};
    const stencil_status status =
        resample(&job, (const double *const[]){longitudes, latitudes}, cell, elevation);
    release(&job);
    return status;
}
