/* Scales, and the choice and wording of ticks. */
#ifndef SIO_PICTURE_AXIS_H
#define SIO_PICTURE_AXIS_H

#include <stencil/io_write.h>

/* The ends are projected values, which lie evenly on the page. They are finite and distinct. */
typedef struct sio_axis {
    stencil_scale scale;
    double from, to;
} sio_axis;

/* Finite, or NaN for a value that has no place on the scale. */
double sio_project(stencil_scale scale, double value);

/* An axis between two projected values, moved apart if they are too close to tell apart. */
sio_axis sio_axis_between(stencil_scale scale, double from, double to);

/* 0 at one end and 1 at the other; NaN for a value that has no place. */
double sio_axis_fraction(const sio_axis *axis, double value);

typedef struct sio_label {
    char text[64];
} sio_label;

enum { SIO_MOST_TICKS = 128 };

typedef struct sio_ticks {
    int count;
    double fraction[SIO_MOST_TICKS];
    sio_label label[SIO_MOST_TICKS]; /* empty for a minor tick */
    double widest;                   /* in pixels */
} sio_ticks;

/* The densest round ticks that stand well apart on `length` pixels, in text of `size`. */
void sio_choose_ticks(const sio_axis *axis, double length, bool is_level, double size,
                      sio_ticks *ticks);

/* `value` in as few digits as show it, with a real minus sign and power of ten. */
sio_label sio_plain_label(double value);

#endif
