#include "canvas.h"

#include "../../base/file.h"
#include "colours.h"

#include <png.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const sio_rect nothing = {INFINITY, INFINITY, -INFINITY, -INFINITY};

sio_point sio_between(sio_point from, sio_point to, double fraction)
{
    return (sio_point){from.x + fraction * (to.x - from.x), from.y + fraction * (to.y - from.y)};
}

sio_rect sio_rect_grow(sio_rect rect, double margin)
{
    return (sio_rect){rect.left - margin, rect.top - margin, rect.right + margin,
                      rect.bottom + margin};
}

double sio_rect_overlap(sio_rect a, sio_rect b)
{
    return fmax(0, fmin(a.right, b.right) - fmax(a.left, b.left)) *
           fmax(0, fmin(a.bottom, b.bottom) - fmax(a.top, b.top));
}

bool sio_rect_holds(sio_rect outer, sio_rect inner)
{
    return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top &&
           inner.bottom <= outer.bottom;
}

static sio_rect including(sio_rect rect, sio_point point)
{
    return (sio_rect){fmin(rect.left, point.x), fmin(rect.top, point.y), fmax(rect.right, point.x),
                      fmax(rect.bottom, point.y)};
}

/* Narrows [*enter, *leave] to where start + t step lies in [low, high]. */
static void clip_to_slab(double start, double step, double low, double high, double *enter,
                         double *leave)
{
    if (step != 0) {
        *enter = fmax(*enter, ((step > 0 ? low : high) - start) / step);
        *leave = fmin(*leave, ((step > 0 ? high : low) - start) / step);
    } else if (start < low || start > high) {
        *leave = -1;
    }
}

bool sio_clip_segment(sio_rect rect, sio_point *from, sio_point *to)
{
    double enter = 0;
    double leave = 1;
    clip_to_slab(from->x, to->x - from->x, rect.left, rect.right, &enter, &leave);
    clip_to_slab(from->y, to->y - from->y, rect.top, rect.bottom, &enter, &leave);
    if (enter > leave) {
        return false;
    }
    const sio_point start = *from;
    *from = sio_between(start, *to, enter);
    *to = sio_between(start, *to, leave);
    return true;
}

stencil_status sio_canvas_init(sio_canvas *canvas, int width, int height)
{
    const size_t pixels = (size_t)width * (size_t)height;
    uint8_t *memory = calloc(pixels, 4);
    if (!memory) {
        return SIO_NO_MEMORY(4 * pixels);
    }
    memset(memory, 0xff, 3 * pixels);
    *canvas = (sio_canvas){width, height, memory, memory + 3 * pixels, nothing, nothing};
    sio_canvas_unclip(canvas);
    return STENCIL_OK;
}

void sio_canvas_free(sio_canvas *canvas)
{
    free(canvas->rgb);
}

void sio_canvas_unclip(sio_canvas *canvas)
{
    canvas->clip = (sio_rect){0, 0, canvas->width, canvas->height};
}

static size_t pixel_at(const sio_canvas *canvas, int x, int y)
{
    return (size_t)y * (size_t)canvas->width + (size_t)x;
}

sio_colour sio_canvas_get(const sio_canvas *canvas, int x, int y)
{
    const uint8_t *rgb = canvas->rgb + 3 * pixel_at(canvas, x, y);
    return (sio_colour)rgb[0] << 16 | (sio_colour)rgb[1] << 8 | rgb[2];
}

void sio_canvas_set(sio_canvas *canvas, int x, int y, sio_colour colour)
{
    uint8_t *rgb = canvas->rgb + 3 * pixel_at(canvas, x, y);
    rgb[0] = (uint8_t)(colour >> 16);
    rgb[1] = (uint8_t)(colour >> 8);
    rgb[2] = (uint8_t)colour;
}

typedef struct pixel_range {
    int left, top, right, bottom;
} pixel_range;

/* The pixels of `limit` that `rect` touches. */
static pixel_range pixels_under(sio_rect rect, sio_rect limit)
{
    return (pixel_range){(int)sio_clamp(floor(rect.left), limit.left, limit.right),
                         (int)sio_clamp(floor(rect.top), limit.top, limit.bottom),
                         (int)sio_clamp(ceil(rect.right), limit.left, limit.right),
                         (int)sio_clamp(ceil(rect.bottom), limit.top, limit.bottom)};
}

static pixel_range touch(sio_canvas *canvas, sio_rect rect)
{
    canvas->touched = including(including(canvas->touched, (sio_point){rect.left, rect.top}),
                                (sio_point){rect.right, rect.bottom});
    return pixels_under(rect, canvas->clip);
}

static double distance_to_segment(sio_point point, sio_point from, sio_point to)
{
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double squared = dx * dx + dy * dy;
    const double along = (point.x - from.x) * dx + (point.y - from.y) * dy;
    const sio_point foot =
        sio_between(from, to, squared > 0 ? sio_clamp(along / squared, 0, 1) : 0);
    return sqrt((point.x - foot.x) * (point.x - foot.x) + (point.y - foot.y) * (point.y - foot.y));
}

/* `depth` is how far the pixel's centre lies inside the shape. */
static void cover(sio_canvas *canvas, int x, int y, double depth, bool erase)
{
    uint8_t *mask = canvas->mask + pixel_at(canvas, x, y);
    const double coverage = sio_clamp(depth + 0.5, 0, 1);
    const uint8_t level = (uint8_t)(255 * (erase ? 1 - coverage : coverage));
    if (erase ? level < *mask : level > *mask) {
        *mask = level;
    }
}

static void sweep(sio_canvas *canvas, sio_point from, sio_point to, double width, bool erase)
{
    const double reach = width / 2 + 0.5;
    if (!sio_clip_segment(sio_rect_grow(canvas->clip, reach), &from, &to)) {
        return;
    }
    /* In short stretches, since a long diagonal's bounding box is nearly all empty. */
    const int stretches = 1 + (int)(fmin(fabs(to.x - from.x), fabs(to.y - from.y)) / 8);
    for (int n = 0; n < stretches; n++) {
        const sio_rect bounds =
            including(including(nothing, sio_between(from, to, (double)n / stretches)),
                      sio_between(from, to, (n + 1.0) / stretches));
        const pixel_range range = touch(canvas, sio_rect_grow(bounds, reach));
        for (int y = range.top; y < range.bottom; y++) {
            for (int x = range.left; x < range.right; x++) {
                const sio_point centre = {x + 0.5, y + 0.5};
                cover(canvas, x, y, width / 2 - distance_to_segment(centre, from, to), erase);
            }
        }
    }
}

void sio_canvas_stroke(sio_canvas *canvas, sio_point from, sio_point to, double width)
{
    sweep(canvas, from, to, width, false);
}

void sio_canvas_erase(sio_canvas *canvas, sio_point from, sio_point to, double width)
{
    sweep(canvas, from, to, width, true);
}

static double depth_in_polygon(sio_point point, const sio_point *corners, int count)
{
    double distance = INFINITY;
    bool inside = false;
    for (int i = 0; i < count; i++) {
        const sio_point a = corners[i];
        const sio_point b = corners[(i + 1) % count];
        distance = fmin(distance, distance_to_segment(point, a, b));
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < sio_between(a, b, (point.y - a.y) / (b.y - a.y)).x) {
            inside = !inside;
        }
    }
    return inside ? distance : -distance;
}

void sio_canvas_polygon(sio_canvas *canvas, const sio_point *corners, int count, double grow)
{
    sio_rect bounds = nothing;
    for (int i = 0; i < count; i++) {
        bounds = including(bounds, corners[i]);
    }
    const pixel_range range = touch(canvas, sio_rect_grow(bounds, fabs(grow) + 0.5));
    for (int y = range.top; y < range.bottom; y++) {
        for (int x = range.left; x < range.right; x++) {
            const sio_point centre = {x + 0.5, y + 0.5};
            cover(canvas, x, y, depth_in_polygon(centre, corners, count) + grow, false);
        }
    }
}

void sio_canvas_paint(sio_canvas *canvas, sio_colour colour, double opacity)
{
    const pixel_range range = pixels_under(canvas->touched, canvas->clip);
    for (int y = range.top; y < range.bottom; y++) {
        for (int x = range.left; x < range.right; x++) {
            uint8_t *mask = canvas->mask + pixel_at(canvas, x, y);
            if (*mask) {
                const sio_colour ground = sio_canvas_get(canvas, x, y);
                const sio_colour ink = colour == SIO_CONTRAST ? sio_contrast(ground) : colour;
                sio_canvas_set(canvas, x, y, sio_mix(ground, ink, opacity * *mask / 255));
                *mask = 0;
            }
        }
    }
    canvas->touched = nothing;
}

void sio_canvas_fill(sio_canvas *canvas, sio_rect rect, sio_colour colour)
{
    const pixel_range range = pixels_under(rect, canvas->clip);
    for (int y = range.top; y < range.bottom; y++) {
        for (int x = range.left; x < range.right; x++) {
            sio_canvas_set(canvas, x, y, colour);
        }
    }
}

stencil_status sio_canvas_write_png(const sio_canvas *canvas, const char *path)
{
    FILE *stream = fopen(path, "wb");
    if (!stream) {
        sio_report_write(path, errno);
        return STENCIL_ERROR_FILE;
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)canvas->width,
        .height = (png_uint_32)canvas->height,
        .format = PNG_FORMAT_RGB,
        .flags = PNG_IMAGE_FLAG_FAST, /* else compressing takes longer than drawing */
    };
    errno = 0;
    const bool written = png_image_write_to_stdio(&image, stream, 0, canvas->rgb, 0, NULL) != 0;
    const int cause = errno;
    if (fclose(stream) != 0 || !written) {
        sio_report_write(path, written ? errno : cause);
        return STENCIL_ERROR_FILE;
    }
    return STENCIL_OK;
}
