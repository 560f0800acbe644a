/* A raw file's length fits its three sizes in any order, so its voxels have to tell. In a rock they
 * differ about as little from the next row and the next slice as from the next voxel. */
#include "volume.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 64, RUN = 4096 }; /* what is compared, however large the file */

static const double least_gain = 2;
/* Layers and ducts repeat exactly or hardly change along some axis, and fit wrong orders well. */
static const double most_anisotropy = 3;
/* From 1 voxel apart to 2: grains double the difference, and noise leaves it. */
static const double least_growth = 1.3;
static const int64_t fewest_voxels = 4096; /* below which chance decides */

/* The mean difference of voxels `lag` apart in the file. NaN if there are none, which fmin and fmax
 * pass over. */
static stencil_status compare(const stencil_scan *scan, int64_t lag, double *difference)
{
    const int64_t pairs = scan->length - lag;
    const int64_t count = pairs < RUN ? pairs : RUN;
    int64_t sum = 0;
    for (int run = 0; run < RUNS && count > 0; run++) {
        /* Even steps could meet the same rows of every slice; the golden ratio's do not. */
        const int64_t first = (int64_t)(fmod(run * 0.6180339887, 1) * (double)(pairs - count));
        unsigned char here[RUN];
        unsigned char there[RUN];
        SIO_TRY(sio_scan_read_bytes(scan, first, (size_t)count, here));
        SIO_TRY(sio_scan_read_bytes(scan, first + lag, (size_t)count, there));
        for (int64_t i = 0; i < count; i++) {
            sum += abs(here[i] - there[i]);
        }
    }
    *difference = count > 0 ? (double)sum / (double)(RUNS * count) : (double)NAN;
    return STENCIL_OK;
}

stencil_status sio_scan_find_order(const stencil_scan *scan, int64_t *fitting)
{
    static const int orders[][3] = {{1, 0, 2}, {0, 2, 1}, {2, 1, 0}, {1, 2, 0}, {2, 0, 1}};
    const int64_t *size = scan->size;
    memcpy(fitting, size, sizeof scan->size);
    if (scan->length < fewest_voxels || (size[0] == size[1] && size[1] == size[2])) {
        return STENCIL_OK;
    }
    double voxels;
    double second_voxels;
    double rows[3];   /* by the size that comes first */
    double slices[3]; /* by the one that comes last */
    SIO_TRY(compare(scan, 1, &voxels));
    SIO_TRY(compare(scan, 2, &second_voxels));
    if (second_voxels <= least_growth * voxels) {
        return STENCIL_OK;
    }
    for (int axis = 0; axis < 3; axis++) {
        SIO_TRY(compare(scan, size[axis], &rows[axis]));
        SIO_TRY(compare(scan, scan->length / size[axis], &slices[axis]));
    }
    const double least_as_given = fmin(voxels, fmin(rows[0], slices[2]));
    double best = fmax(rows[0], slices[2]) / least_gain;
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        const int *order = orders[i];
        const double most = fmax(voxels, fmax(rows[order[0]], slices[order[2]]));
        const double least = fmin(least_as_given, fmin(rows[order[0]], slices[order[2]]));
        /* With a side of 1 or 2, rows would only be compared with rows. */
        const bool is_flat = size[order[0]] <= 2 || size[order[1]] <= 2;
        if (most < best && most < most_anisotropy * least && !is_flat) {
            best = most;
            memcpy(fitting, (int64_t[]){size[order[0]], size[order[1]], size[order[2]]},
                   sizeof scan->size);
        }
    }
    return STENCIL_OK;
}
