/* A raster as its formats and the resampler see it: two axes, and lines of values on demand. */
#ifndef SIO_READ_RASTER_H
#define SIO_READ_RASTER_H

#include <stencil/io_read.h>

#include <stdbool.h>

enum { SIO_LONGITUDE, SIO_LATITUDE };

/* Values along one axis: enough for the globe at 0.1 arc seconds. */
enum { SIO_LONGEST_AXIS = 1 << 24 };

struct sio_axis {
    int64_t count;
    double *nodes; /* degrees. A format fills them in the file's order; then they are sorted. */

    bool reversed; /* the file runs from the last node to the first */
    /* Where the axis goes round the globe, the number of distinct nodes, with nodes[period] a full
     * turn from nodes[0]. Otherwise 0. */
    int64_t period;
    double spacing;
    double low, high; /* the extent */
};

struct stencil_raster {
    char *path;
    struct sio_axis axes[2];
    int fast_axis; /* the one that a line of the file runs along */

    /* Reads values [first, first + count) of a line as elevations in metres, with NaN for those
     * that are missing. Indices are in the file's order. */
    stencil_status (*read)(void *source, int64_t line, int64_t first, int64_t count,
                           double *values);
    void (*close)(void *source);
    void *source;
    const char *remark; /* ends the message about missing values; may be NULL */
};

/* Checks `count` against the limit and allocates the axis's nodes. */
stencil_status sio_raster_make_axis(stencil_raster *raster, int axis, int64_t count);

/* The same, and fills them in from `first` in equal steps. */
stencil_status sio_raster_make_even_axis(stencil_raster *raster, int axis, int64_t count,
                                         double first, double step);

/* The formats. Each fills in a raster that has only its path; after a failure it is destroyed. */
stencil_status sio_raster_open_ascii(stencil_raster *raster);
stencil_status sio_raster_open_netcdf(stencil_raster *raster);

#endif
