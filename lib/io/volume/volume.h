/* What the readers of scans share. */
#ifndef SIO_VOLUME_VOLUME_H
#define SIO_VOLUME_VOLUME_H

#include "../base/file.h"
#include "../base/pieces.h"

#include <stencil/io_scan.h>

/* How a voxel is stored. Those of under 8 bits fill a byte from the top. */
struct sio_voxel {
    enum sio_voxel_kind { SIO_UNSIGNED, SIO_SIGNED, SIO_FLOATING } kind;
    int bits;
};

struct stencil_scan {
    char *path;
    int64_t length; /* of the file */
    int64_t size[3];
    double spacing[3];
    struct sio_voxel voxel;
    bool shows_zero_lit; /* so that "0" and "black" would name different voxels */
    bool is_told;        /* which values are pores */
    double pores[2];

    /* Either libtiff reads the pages, or they lie in a row from byte `start` on. */
    struct sio_tiff *tiff;
    FILE *file;
    int64_t start;
    void (*swap)(void *bytes, int64_t voxels, int bits); /* into the host's order, or NULL */
};

#define SIO_BAD_SCAN(scan, format, ...)                                                            \
    SIO_FAIL(STENCIL_ERROR_FORMAT, "%s: " format, (scan)->path, __VA_ARGS__)

/* Copies what a `block` of rows in `bytes` has of `wanted`, a box in the same page, to its array.
 */
void sio_unpack_block(struct sio_voxel voxel, const sio_box *block, const unsigned char *bytes,
                      const sio_box *wanted, double *values);

/* The bytes of a row. */
static inline int64_t sio_row_bytes(struct sio_voxel voxel, int64_t voxels)
{
    return (voxels * voxel.bits + 7) / 8;
}

/* Sets the size, the voxel and how to read the pages. */
stencil_status sio_tiff_open(stencil_scan *scan);
stencil_status sio_tiff_read(const stencil_scan *scan, const sio_box *wanted, double *values);
void sio_tiff_close(struct sio_tiff *tiff);

stencil_status sio_scan_read_bytes(const stencil_scan *scan, int64_t first, size_t count,
                                   unsigned char *bytes);
/* The size of a raw scan, in another order if its voxels fit that far better. */
stencil_status sio_scan_find_order(const stencil_scan *scan, int64_t *fitting);

stencil_status sio_scan_check_box(const stencil_scan *scan, const sio_box *box);
/* `wanted` lies in one page. */
stencil_status sio_scan_read_page(const stencil_scan *scan, const sio_box *wanted, double *values);

#endif
