/* Marked places, with labels that keep out of each other's way. */
#include "page.h"
#include "text.h"

#include <math.h>

enum { MARKER_TEXT_SIZE = 13 };

static const struct symbol {
    int corners;
    double radius[2]; /* of the even and the odd corners, in units */
    sio_colour colour;
} symbols[] = {
    [STENCIL_MARKER_DOT] = {24, {5, 5}, SIO_WHITE},
    [STENCIL_MARKER_TRIANGLE] = {3, {8.5, 8.5}, SIO_WHITE},
    [STENCIL_MARKER_STAR] = {10, {13, 5.4}, 0xffd92e},
};

static bool locate(const sio_page *page, const sio_series *marker, sio_point *point)
{
    double x = marker->coordinates[0][0];
    const sio_axis *axis = &page->axes[0];
    if (axis->scale == STENCIL_SCALE_LONGITUDE && (x < axis->from || x > axis->to)) {
        const double middle = (axis->from + axis->to) / 2;
        x = middle + remainder(x - middle, 360);
    }
    return sio_data_point(page, x, marker->coordinates[1][0], point) &&
           sio_rect_holds(sio_rect_grow(page->frame, 0.5),
                          (sio_rect){point->x, point->y, point->x, point->y});
}

static void draw_symbol(sio_page *page, const struct symbol *symbol, sio_point centre)
{
    sio_point corners[24];
    for (int i = 0; i < symbol->corners; i++) {
        const double angle = 2 * SIO_PI * i / symbol->corners;
        const double radius = symbol->radius[i % 2] * page->unit;
        corners[i] = (sio_point){centre.x + radius * sin(angle), centre.y - radius * cos(angle)};
    }
    sio_canvas_polygon(&page->canvas, corners, symbol->corners, 1.6 * page->unit);
    sio_canvas_paint(&page->canvas, SIO_INK, 1);
    sio_canvas_polygon(&page->canvas, corners, symbol->corners, 0);
    sio_canvas_paint(&page->canvas, symbol->colour, 1);
}

static double clearance(const sio_page *page, const sio_series *marker)
{
    return (symbols[marker->style].radius[0] + 2) * page->unit;
}

/* The least crowded of the places around a marker; of equals, the first. */
static sio_rect place_label(const sio_page *page, const sio_series *marker, sio_point centre)
{
    static const sio_point sides[] = {{1, 0}, {-1, 0}, {1, -1}, {-1, -1},
                                      {1, 1}, {-1, 1}, {0, -1}, {0, 1}};
    const double size = MARKER_TEXT_SIZE * page->unit;
    const sio_point half = {sio_text_width(marker->label, size) / 2 + 0.35 * size, 0.9 * size};
    const double gap = clearance(page, marker) + 2 * page->unit;
    sio_rect best = {0, 0, 0, 0};
    double least = INFINITY;
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const double x = centre.x + sides[i].x * (gap + half.x);
        const double y = centre.y + sides[i].y * (half.y + (sides[i].x == 0 ? gap : gap / 3));
        const sio_rect rect = {x - half.x, y - half.y, x + half.x, y + half.y};
        const double crowding = sio_crowding(page, rect);
        if (i == 0 || crowding < least) {
            best = rect;
            least = crowding;
        }
    }
    return best;
}

static void draw_label(sio_page *page, const char *label, sio_rect rect)
{
    const double radius = 4 * page->unit;
    const sio_rect core = sio_rect_grow(rect, -radius);
    const sio_point corners[] = {{core.left, core.top},
                                 {core.right, core.top},
                                 {core.right, core.bottom},
                                 {core.left, core.bottom}};
    sio_canvas_polygon(&page->canvas, corners, 4, radius);
    sio_canvas_paint(&page->canvas, SIO_WHITE, 0.86);
    sio_draw_text(&page->canvas, label, sio_between(corners[0], corners[2], 0.5),
                  (sio_text_style){.size = MARKER_TEXT_SIZE * page->unit,
                                   .colour = SIO_INK,
                                   .align = SIO_ALIGN_CENTRE});
}

/* Claims every place afresh, which gives the same places each time. */
static void arrange(sio_page *page, bool draw)
{
    page->claim_count = 0;
    sio_point at;
    for (const sio_series *marker = page->picture->markers; marker; marker = marker->next) {
        if (locate(page, marker, &at)) {
            sio_claim(page,
                      sio_rect_grow((sio_rect){at.x, at.y, at.x, at.y}, clearance(page, marker)));
        }
    }
    for (const sio_series *marker = page->picture->markers; marker; marker = marker->next) {
        if (marker->label && *marker->label && locate(page, marker, &at)) {
            const sio_rect rect = place_label(page, marker, at);
            sio_claim(page, rect);
            if (draw) {
                draw_label(page, marker->label, rect);
            }
        }
    }
}

void sio_claim_markers(sio_page *page)
{
    arrange(page, false);
}

void sio_draw_markers(sio_page *page)
{
    arrange(page, true);
    for (const sio_series *marker = page->picture->markers; marker; marker = marker->next) {
        sio_point at;
        if (locate(page, marker, &at)) {
            draw_symbol(page, &symbols[marker->style], at);
        }
    }
}
