/* What a finite-fault model says of each segment, above its table. Every call is about the current
 * line of `text`. */
#ifndef SIO_READ_FAULT_SEGMENT_H
#define SIO_READ_FAULT_SEGMENT_H

#include "../base/text.h"

enum { SIO_OUTLINE_CORNERS = 4 };

/* Zeros stand for being outside a finite-fault model. */
struct sio_segment {
    int64_t line;
    double length, width; /* of a patch, in metres */
    double patches;       /* as declared */
    int64_t found;
    double outline[SIO_OUTLINE_CORNERS][2];
    int corners;
};

/* "Total number of fault_segments= 2" */
bool sio_declares_segments(const struct sio_text *text, double *count);

/* "Fault_segment= 1 nx(Along-strike)= 19 Dx= 25.00 km ny(downdip)= 10 Dy= 20.00 km" */
bool sio_starts_segment(const struct sio_text *text);
stencil_status sio_segment_begin(struct sio_segment *segment, const struct sio_text *text);

/* A row of the outline: longitude, latitude and depth. */
stencil_status sio_segment_read_corner(struct sio_segment *segment, struct sio_text *text);

/* Some inversion codes write this layout with a corner of each patch in place of its centroid. */
stencil_status sio_segment_check_centroid(const struct sio_segment *segment,
                                          const struct sio_text *text, double longitude,
                                          double latitude);

/* Refuses a segment that has not the patches that it declared. */
stencil_status sio_segment_end(const struct sio_segment *segment, const struct sio_text *text);

#endif
