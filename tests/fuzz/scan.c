/* Scans: TIFF and raw. */
#include "target.h"

#include <stencil/io_scan.h>

/* A page that packs well may be far larger than its file, so only small ones are read. */
static void read_far_corner(stencil_scan *scan)
{
    int64_t low[3];
    int64_t high[3];
    for (int axis = 0; axis < 3; axis++) {
        high[axis] = stencil_scan_size(scan, axis);
        require(high[axis] > 0, "an axis has a voxel");
        low[axis] = high[axis] > 4 ? high[axis] - 4 : 0;
        require_finite(1, (double[]){stencil_scan_spacing(scan, axis)});
    }
    if (high[0] + high[1] < 1024) {
        (void)accepted(stencil_scan_read(scan, low, high, (double[64]){0}));
    }
}

void exercise(const char *path)
{
    for (int sized = 0; sized < 2; sized++) {
        stencil_scan *scan = NULL;
        const stencil_status status =
            stencil_scan_open(path, sized ? (int64_t[]){2, 3, 4} : NULL, &scan);
        /* Without a size, a raw file is the caller's fault. */
        if ((sized || status != STENCIL_ERROR_ARGUMENT) && accepted(status)) {
            read_far_corner(scan);
        }
        stencil_scan_destroy(scan);
    }
}
