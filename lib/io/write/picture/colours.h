/* Colour maps and palettes. */
#ifndef SIO_PICTURE_COLOURS_H
#define SIO_PICTURE_COLOURS_H

#include "canvas.h"

#include <stencil/io_write.h>

/* `from` for a `fraction` of 0 or less, and `to` for 1 or more. */
sio_colour sio_mix(sio_colour from, sio_colour to, double fraction);

/* Ink on a light `ground`, white on a dark one. */
sio_colour sio_contrast(sio_colour ground);

/* The colour `fraction` of the way along a map; beyond the ends, that of the end. */
sio_colour sio_map_colour(stencil_colours map, double fraction);

sio_colour sio_series_colour(int number);

#endif
