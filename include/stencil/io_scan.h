/* Scans of porous samples: raw bytes and multi-page TIFF. Part of libstencil-io;
 * docs/input-files.md describes the formats.
 *
 * What stencil/io_read.h says of threads and failures holds here too. Only stencil_scan_load is
 * collective.
 */
#ifndef STENCIL_IO_SCAN_H
#define STENCIL_IO_SCAN_H

#include <stencil/field.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A value for each voxel of a box. In a TIFF, x runs along a row, y counts rows and z pages. */
typedef struct stencil_scan stencil_scan;

/* Opens a TIFF, or a raw file with a byte for each voxel, x fastest; the contents decide which. A
 * raw file needs its `size` along x, y and z. A TIFF must agree with it, unless it is NULL. The
 * values stay in the file until they are read. */
STENCIL_API stencil_status stencil_scan_open(const char *path, const int64_t size[],
                                             stencil_scan **scan);

/* Closes the file and frees the handle. */
STENCIL_API void stencil_scan_destroy(stencil_scan *scan);

/* The voxels along `axis`, and the side of one in metres, which is 0 if the file gives none. */
STENCIL_API int64_t stencil_scan_size(const stencil_scan *scan, int axis);
STENCIL_API double stencil_scan_spacing(const stencil_scan *scan, int axis);

/* Reads the box [low, high) into a packed array, x fastest. The values are those that are stored,
 * whatever colours the file gives them. */
STENCIL_API stencil_status stencil_scan_read(stencil_scan *scan, const int64_t low[],
                                             const int64_t high[], double values[]);

/* Says that the values from `least` to `greatest` are pores. If the two are equal the scan must be
 * segmented, into at most 16 values. Without this call it may have two, and 0 is a pore. */
STENCIL_API stencil_status stencil_scan_set_pores(stencil_scan *scan, double least,
                                                  double greatest);

/* Collective. Fills the first component of a field on a 3-D grid with 0 in pores and 1 in solids,
 * from the voxels that start at `corner` (NULL: 0). Each rank reads its own box.
 *
 * STENCIL_ERROR_STATE means that those voxels are not segmented, or leave it in doubt which are
 * pores. The message lists their values, and stencil_scan_set_pores settles it. */
STENCIL_API stencil_status stencil_scan_load(stencil_scan *scan, const int64_t corner[],
                                             stencil_field *solids);

#ifdef __cplusplus
}
#endif

#endif
