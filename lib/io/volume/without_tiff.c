#include "volume.h"

stencil_status sio_tiff_open(stencil_scan *scan)
{
    return SIO_FAIL(STENCIL_ERROR_UNSUPPORTED,
                    "%s is a TIFF, and this build has no libtiff; save it as raw bytes, or install "
                    "libtiff 4.5 or later and build with -Dtiff=enabled",
                    scan->path);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): as in tiff.c */
stencil_status sio_tiff_read(const stencil_scan *scan, const sio_box *wanted, double *values)
{
    (void)scan, (void)wanted, (void)values;
    return STENCIL_ERROR_UNSUPPORTED;
}

void sio_tiff_close(struct sio_tiff *tiff)
{
    (void)tiff;
}
