/* Series of points, and their legend. */
#include "colours.h"
#include "page.h"
#include "text.h"

#include <math.h>

enum { DASH = 10, DASH_PERIOD = 17, KEY_LENGTH = 28, KEY_GAP = 10, ENTRY_GAP = 28 };

static double line_width(const sio_page *page)
{
    return 2.4 * page->unit;
}

/* `phase` is how far into its period the pattern is at `from`; gives the same for `to`. */
static double stroke_dashes(sio_page *page, sio_point from, sio_point to, double phase)
{
    if (!sio_clip_segment(page->canvas.clip, &from, &to)) {
        return phase;
    }
    const double length = hypot(to.x - from.x, to.y - from.y) / page->unit;
    for (int dash = 0; length > 0 && dash * DASH_PERIOD - phase < length; dash++) {
        const double start = dash * DASH_PERIOD - phase;
        if (start + DASH > 0) {
            sio_canvas_stroke(&page->canvas, sio_between(from, to, fmax(start, 0) / length),
                              sio_between(from, to, fmin(start + DASH, length) / length),
                              line_width(page));
        }
    }
    return fmod(phase + length, DASH_PERIOD);
}

static double stroke_line(sio_page *page, int style, sio_point from, sio_point to, double phase)
{
    if (style == STENCIL_LINE_DASHED) {
        return stroke_dashes(page, from, to, phase);
    }
    sio_canvas_stroke(&page->canvas, from, to, line_width(page));
    return phase;
}

static void stroke_ring(sio_page *page, sio_point centre)
{
    sio_canvas_stroke(&page->canvas, centre, centre, 12 * page->unit);
    sio_canvas_erase(&page->canvas, centre, centre, 7.6 * page->unit);
}

static void stroke_series(sio_page *page, const sio_series *line)
{
    sio_point previous = {0, 0};
    bool is_joined = false;
    double phase = 0;
    for (int64_t i = 0; i < line->count; i++) {
        sio_point point;
        const bool has_place =
            sio_data_point(page, line->coordinates[0][i], line->coordinates[1][i], &point);
        if (has_place && line->style == STENCIL_LINE_POINTS) {
            stroke_ring(page, point);
        } else if (has_place && is_joined) {
            phase = stroke_line(page, line->style, previous, point, phase);
        } else if (has_place) {
            /* A point between two gaps still shows. */
            sio_canvas_stroke(&page->canvas, point, point, line_width(page));
        }
        previous = point;
        is_joined = has_place;
    }
}

void sio_draw_lines(sio_page *page)
{
    int number = 0;
    for (const sio_series *line = page->picture->lines; line; line = line->next) {
        stroke_series(page, line);
        sio_canvas_paint(&page->canvas, sio_series_colour(number++), 1);
    }
}

/* Entries flow in rows above the frame, where they cannot hide the data. */
typedef struct flow {
    double room;
    sio_point entry; /* the latest entry's top left corner */
    double end;      /* and its right end */
} flow;

/* Moves on to the entry for `label`. False once the legend has used its share of the page. */
static bool next_entry(const sio_page *page, flow *self, const char *label)
{
    const double unit = page->unit;
    const double width =
        (KEY_LENGTH + KEY_GAP) * unit + sio_text_width(label, SIO_TICK_SIZE * unit);
    self->entry.x = self->end > 0 ? self->end + ENTRY_GAP * unit : 0;
    if (self->end > 0 && self->entry.x + width > self->room) {
        self->entry = (sio_point){0, self->entry.y + SIO_LEGEND_ROW * unit};
    }
    self->end = self->entry.x + width;
    return self->entry.y + SIO_LEGEND_ROW * unit < page->picture->height / 4.0;
}

sio_point sio_legend_size(const sio_page *page, double room)
{
    flow entries = {.room = room};
    sio_point size = {0, 0};
    for (const sio_series *line = page->picture->lines; line; line = line->next) {
        if (line->label && next_entry(page, &entries, line->label)) {
            size = (sio_point){fmax(size.x, entries.end),
                               entries.entry.y + SIO_LEGEND_ROW * page->unit};
        }
    }
    return size;
}

static void draw_entry(sio_page *page, const sio_series *line, sio_colour colour, sio_point corner)
{
    const double unit = page->unit;
    const sio_point start = {corner.x + unit, round(corner.y + 11 * unit)};
    const sio_point end = {corner.x + KEY_LENGTH * unit, start.y};
    if (line->style == STENCIL_LINE_POINTS) {
        stroke_ring(page, sio_between(start, end, 0.5));
    } else {
        (void)stroke_line(page, line->style, start, end, 0);
    }
    sio_canvas_paint(&page->canvas, colour, 1);
    const double left = end.x + KEY_GAP * unit;
    sio_draw_text(&page->canvas, line->label, (sio_point){left, start.y},
                  (sio_text_style){.size = SIO_TICK_SIZE * unit,
                                   .colour = SIO_INK,
                                   .room = page->legend.right - left});
}

void sio_draw_legend(sio_page *page)
{
    const sio_rect legend = page->legend;
    flow entries = {.room = legend.right - legend.left};
    int number = 0;
    for (const sio_series *line = page->picture->lines; line; line = line->next, number++) {
        if (line->label && next_entry(page, &entries, line->label)) {
            draw_entry(page, line, sio_series_colour(number),
                       (sio_point){legend.left + entries.entry.x, legend.top + entries.entry.y});
        }
    }
}
