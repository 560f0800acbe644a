/* An RGB raster with anti-aliased drawing. Pixel (i, j) covers [i, i + 1) by [j, j + 1), y down.
 *
 * Strokes and polygons first gather in a coverage mask, and sio_canvas_paint then inks them all at
 * once, so the joints of a line are no darker than the rest of it.
 */
#ifndef SIO_PICTURE_CANVAS_H
#define SIO_PICTURE_CANVAS_H

#include <stencil/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIO_PI 3.14159265358979323846

/* 0xRRGGBB. */
typedef uint32_t sio_colour;

enum {
    SIO_WHITE = 0xffffff,
    SIO_INK = 0x1f252d,
    SIO_SOFT_INK = 0x59626e,
    SIO_CONTRAST = 0x1000000 /* ink or white, whichever stands out from each pixel */
};

typedef struct sio_point {
    double x, y;
} sio_point;

typedef struct sio_rect {
    double left, top, right, bottom;
} sio_rect;

typedef struct sio_canvas {
    int width, height;
    uint8_t *rgb;
    uint8_t *mask;
    sio_rect clip;    /* whole pixels within the canvas; the mask changes only here */
    sio_rect touched; /* holds every pixel of the mask that is not 0 */
} sio_canvas;

/* White and unclipped. */
stencil_status sio_canvas_init(sio_canvas *canvas, int width, int height);
void sio_canvas_free(sio_canvas *canvas);
void sio_canvas_unclip(sio_canvas *canvas);

/* Both need a pixel on the canvas. */
sio_colour sio_canvas_get(const sio_canvas *canvas, int x, int y);
void sio_canvas_set(sio_canvas *canvas, int x, int y, sio_colour colour);

/* Adds a line with round ends to the mask, or takes one out. With `from` at `to` it is a disc. */
void sio_canvas_stroke(sio_canvas *canvas, sio_point from, sio_point to, double width);
void sio_canvas_erase(sio_canvas *canvas, sio_point from, sio_point to, double width);

/* Adds a polygon that reaches `grow` pixels beyond its corners and sides. Meant for small ones. */
void sio_canvas_polygon(sio_canvas *canvas, const sio_point *corners, int count, double grow);

/* Inks the mask and clears it. */
void sio_canvas_paint(sio_canvas *canvas, sio_colour colour, double opacity);

/* Fills whole pixels at once, for the lines that should be crisp. */
void sio_canvas_fill(sio_canvas *canvas, sio_rect rect, sio_colour colour);

stencil_status sio_canvas_write_png(const sio_canvas *canvas, const char *path);

/* Shortens a segment to its part within `rect`. False if there is none. */
bool sio_clip_segment(sio_rect rect, sio_point *from, sio_point *to);

sio_point sio_between(sio_point from, sio_point to, double fraction);
sio_rect sio_rect_grow(sio_rect rect, double margin);
double sio_rect_overlap(sio_rect a, sio_rect b);
bool sio_rect_holds(sio_rect outer, sio_rect inner);

/* `value` within [low, high]; NaN gives `low`. */
static inline double sio_clamp(double value, double low, double high)
{
    if (value > high) {
        return high;
    }
    return value >= low ? value : low;
}

#endif
