/* A scan's handle, and the files whose pages lie in a row. */
#include "volume.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct text {
    char text[160];
};

static struct text size_text(const int64_t *size)
{
    struct text made;
    sio_format(made.text, sizeof made.text, "%" PRId64 "x%" PRId64 "x%" PRId64, size[0], size[1],
               size[2]);
    return made;
}

/* What a raw file of this length may be. `size` is the caller's, or NULL. */
static struct text guess_layout(int64_t length, const int64_t *size)
{
    const double page = size ? (double)size[0] * (double)size[1] : (double)INFINITY;
    const double voxels = size ? page * (double)size[2] : (double)INFINITY;
    const double ratio = (double)length / voxels;
    const int64_t side = llround(cbrt((double)length));
    struct text guess = {"give the size that the file was saved with"};
    char *text = guess.text;
    if (side > 0 && side * side * side == length) {
        sio_format(text, sizeof guess, "the size %s would fit%s",
                   size_text((int64_t[]){side, side, side}).text,
                   ratio == 8 ? ", unless it has 64 bits a voxel and must be saved with 8" : "");
    } else if (ratio == 2 || ratio == 4 || ratio == 8) {
        sio_format(text, sizeof guess, "if it has %g bits a voxel, save it with 8, or as a TIFF",
                   8 * ratio);
    } else if (size && length > 0 && fmod((double)length, page) == 0) {
        sio_format(text, sizeof guess, "the size %s would fit",
                   size_text((int64_t[]){size[0], size[1], length / size[0] / size[1]}).text);
    } else if (ratio > 1 && ratio < 2) {
        sio_format(text, sizeof guess, "check the size, or remove a header of %.0f bytes",
                   (double)length - voxels);
    } else if (size) {
        sio_format(text, sizeof guess, "check the size, and that the file is whole and not packed");
    }
    return guess;
}

static stencil_status open_raw(stencil_scan *scan, const int64_t *size)
{
    if (!size) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s is no TIFF, and a raw scan needs its size; it has %" PRId64
                        " bytes: %s",
                        scan->path, scan->length, guess_layout(scan->length, NULL).text);
    }
    const double voxels = (double)size[0] * (double)size[1] * (double)size[2];
    if (voxels != (double)scan->length) {
        return SIO_BAD_SCAN(
            scan, "it has %" PRId64 " bytes, and a raw scan of size %s has %.0f; %s", scan->length,
            size_text(size).text, voxels, guess_layout(scan->length, size).text);
    }
    memcpy(scan->size, size, sizeof scan->size);
    scan->voxel = (struct sio_voxel){SIO_UNSIGNED, 8};
    int64_t fitting[3];
    SIO_TRY(sio_open_input(scan->path, &scan->file, &(int64_t){0}));
    SIO_TRY(sio_scan_find_order(scan, fitting));
    if (memcmp(fitting, size, sizeof fitting) != 0) {
        return SIO_BAD_SCAN(scan,
                            "the size %s seems to be in the wrong order, since as %s its "
                            "neighbouring rows and slices are far more alike; give that, with x "
                            "fastest, or save the scan as a TIFF",
                            size_text(size).text, size_text(fitting).text);
    }
    return STENCIL_OK;
}

static stencil_status open_file(stencil_scan *scan, const int64_t *size)
{
    static const char signatures[][5] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    unsigned char start[4];
    SIO_TRY(sio_read_start(scan->path, sizeof start, start, &scan->length));
    bool is_tiff = false;
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        is_tiff = is_tiff || memcmp(start, signatures[i], sizeof start) == 0;
    }
    SIO_TRY(is_tiff ? sio_tiff_open(scan) : open_raw(scan, size));
    if (size && memcmp(size, scan->size, sizeof scan->size) != 0) {
        return SIO_BAD_SCAN(scan, "this TIFF has the size %s, not %s; it needs none to be given",
                            size_text(scan->size).text, size_text(size).text);
    }
    return scan->tiff || scan->file ? STENCIL_OK
                                    : sio_open_input(scan->path, &scan->file, &(int64_t){0});
}

stencil_status stencil_scan_open(const char *path, const int64_t *size, stencil_scan **scan)
{
    SIO_ENTER();
    SIO_NEED(scan);
    *scan = NULL;
    SIO_NEED(path);
    if (size && (size[0] < 1 || size[1] < 1 || size[2] < 1)) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: the size %s has no voxels", __func__,
                        size_text(size).text);
    }
    stencil_scan *opened = calloc(1, sizeof *opened);
    if (opened) {
        opened->path = strdup(path);
    }
    const stencil_status status =
        opened && opened->path ? open_file(opened, size) : SIO_OUT_OF_MEMORY(path);
    if (status == STENCIL_OK) {
        *scan = opened;
    } else {
        stencil_scan_destroy(opened);
    }
    return status;
}

void stencil_scan_destroy(stencil_scan *scan)
{
    if (!scan) {
        return;
    }
    if (scan->file) {
        (void)fclose(scan->file);
    }
    sio_tiff_close(scan->tiff);
    free(scan->path);
    free(scan);
}

int64_t stencil_scan_size(const stencil_scan *scan, int axis)
{
    return scan && axis >= 0 && axis < 3 ? scan->size[axis] : 0;
}

double stencil_scan_spacing(const stencil_scan *scan, int axis)
{
    return scan && axis >= 0 && axis < 3 ? scan->spacing[axis] : 0;
}

stencil_status sio_scan_read_bytes(const stencil_scan *scan, int64_t first, size_t count,
                                   unsigned char *bytes)
{
    if (fseeko(scan->file, first, SEEK_SET) != 0 || fread(bytes, 1, count, scan->file) < count) {
        errno = feof(scan->file) ? EIO : errno; /* it has shrunk since it was opened */
        return SIO_READ_FAILED(scan->path);
    }
    return STENCIL_OK;
}

static stencil_status read_rows(const stencil_scan *scan, const sio_box *wanted, double *values)
{
    const sio_box rows = {{0, wanted->low[1], 0}, {scan->size[0], wanted->high[1], 1}};
    const int64_t row_bytes = sio_row_bytes(scan->voxel, scan->size[0]);
    const int64_t first = scan->start + (wanted->low[2] * scan->size[1] + rows.low[1]) * row_bytes;
    const size_t count = (size_t)((rows.high[1] - rows.low[1]) * row_bytes);
    unsigned char *bytes = malloc(count);
    if (!bytes) {
        return SIO_OUT_OF_MEMORY(scan->path);
    }
    const stencil_status status = sio_scan_read_bytes(scan, first, count, bytes);
    if (status == STENCIL_OK) {
        if (scan->swap) {
            scan->swap(bytes, sio_box_cells(&rows), scan->voxel.bits);
        }
        sio_unpack_block(scan->voxel, &rows, bytes, wanted, values);
    }
    free(bytes);
    return status;
}

stencil_status sio_scan_read_page(const stencil_scan *scan, const sio_box *wanted, double *values)
{
    return scan->tiff ? sio_tiff_read(scan, wanted, values) : read_rows(scan, wanted, values);
}

stencil_status sio_scan_check_box(const stencil_scan *scan, const sio_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        if (box->low[axis] < 0 || box->low[axis] >= box->high[axis] ||
            box->high[axis] > scan->size[axis]) {
            return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                            "%s: the box spans [%" PRId64 ", %" PRId64 ") along %c; it must hold a "
                            "voxel and lie within %s, of size %s",
                            sio_call(), box->low[axis], box->high[axis], 'x' + axis, scan->path,
                            size_text(scan->size).text);
        }
    }
    return STENCIL_OK;
}

stencil_status stencil_scan_read(stencil_scan *scan, const int64_t *low, const int64_t *high,
                                 double *values)
{
    SIO_ENTER();
    SIO_NEED(scan);
    SIO_NEED(low);
    SIO_NEED(high);
    SIO_NEED(values);
    sio_box page = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    SIO_TRY(sio_scan_check_box(scan, &page));
    for (; page.low[2] < high[2]; page.low[2]++) {
        page.high[2] = page.low[2] + 1;
        SIO_TRY(sio_scan_read_page(scan, &page, values));
        values += sio_box_cells(&page);
    }
    return STENCIL_OK;
}
