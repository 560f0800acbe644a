#include "text.h"

#include "glyphs.h"

#include <math.h>
#include <stdlib.h>

/* In the font's units, in which a capital is SIO_CAP_HEIGHT and one stroke high. */
static const double regular_stroke = 8.5;
static const double bold_stroke = 11.5;
static const double superscript_scale = 0.68;
static const double superscript_rise = 38;

typedef struct pen {
    sio_canvas *canvas;
    sio_point origin;    /* of the glyph, on the baseline, in pixels */
    sio_point direction; /* of writing */
    double scale;        /* pixels per unit */
    double stroke;       /* the widths and heights are in pixels too */
    double x_height, cap_height;
    bool is_raised;
    sio_point at; /* in the font's units */
} pen;

static double scale_of(double size)
{
    return size / (SIO_CAP_HEIGHT + regular_stroke);
}

static double advance_of(sio_glyph glyph)
{
    return glyph.advance * (glyph.is_raised ? superscript_scale : 1);
}

double sio_text_width(const char *text, double size)
{
    double units = 0;
    while (text && *text) {
        units += advance_of(sio_next_glyph(&text));
    }
    return units * scale_of(size);
}

static sio_point ahead(const pen *self, sio_point from, double along, double up)
{
    return (sio_point){from.x + along * self->direction.x + up * self->direction.y,
                       from.y + along * self->direction.y - up * self->direction.x};
}

/* Heights are stretched a little, so that the tops of letters meet the edges of pixels. */
static sio_point to_pixels(const pen *self, sio_point point)
{
    if (self->is_raised) {
        point.x *= superscript_scale;
        point.y = point.y * superscript_scale + superscript_rise;
    }
    const double above = (point.y - SIO_X_HEIGHT) / (SIO_CAP_HEIGHT - SIO_X_HEIGHT);
    const double height = above < 0 ? point.y / SIO_X_HEIGHT * self->x_height
                                    : self->x_height + above * (self->cap_height - self->x_height);
    return ahead(self, self->origin, point.x * self->scale, height);
}

static void line_to(pen *self, sio_point end, double weight)
{
    const double width = self->stroke * weight * (self->is_raised ? 0.85 : 1);
    sio_canvas_stroke(self->canvas, to_pixels(self, self->at), to_pixels(self, end), width);
    self->at = end;
}

static void curve_to(pen *self, sio_point first, sio_point second, sio_point end)
{
    enum { CHORDS = 12 };
    const sio_point start = self->at;
    for (int chord = 1; chord <= CHORDS; chord++) {
        const double t = (double)chord / CHORDS;
        const sio_point middle = sio_between(first, second, t);
        const sio_point early = sio_between(sio_between(start, first, t), middle, t);
        const sio_point late = sio_between(middle, sio_between(second, end, t), t);
        line_to(self, sio_between(early, late, t), 1);
    }
}

static void turn_to(pen *self, sio_point corner, sio_point end)
{
    const double tension = 0.58; /* a little squarer than an ellipse's 0.552 */
    curve_to(self, sio_between(self->at, corner, tension), sio_between(end, corner, tension), end);
}

static sio_point read_point(const char **path)
{
    char *rest = NULL;
    const long x = strtol(*path, &rest, 10);
    const long y = strtol(rest, &rest, 10);
    *path = rest;
    return (sio_point){(double)x, (double)y};
}

static void follow(pen *self, const char *path)
{
    while (*path) {
        const char command = *path++;
        const sio_point point = read_point(&path);
        switch (command) {
        case 'L':
            line_to(self, point, 1);
            break;
        case 'h':
            turn_to(self, (sio_point){point.x, self->at.y}, point);
            break;
        case 'v':
            turn_to(self, (sio_point){self->at.x, point.y}, point);
            break;
        case 'C': {
            const sio_point second = read_point(&path);
            curve_to(self, point, second, read_point(&path));
            break;
        }
        case 'D':
            self->at = point;
            line_to(self, point, 1.45);
            break;
        default:
            self->at = point;
        }
    }
}

/* Strokes as much of `text` as fits in `room` pixels. */
static void write_within(pen *self, const char *text, double room)
{
    while (*text) {
        const sio_glyph glyph = sio_next_glyph(&text);
        const double advance = advance_of(glyph) * self->scale;
        room -= advance;
        if (room < 0) {
            return;
        }
        self->is_raised = glyph.is_raised;
        follow(self, glyph.path);
        self->origin = ahead(self, self->origin, advance, 0);
    }
}

static void stroke_text(sio_canvas *canvas, const char *text, sio_point anchor,
                        sio_text_style style)
{
    const double scale = scale_of(style.size);
    const double stroke = fmax(1, scale * (style.is_bold ? bold_stroke : regular_stroke));
    const double capital = round(style.size);
    pen self = {
        .canvas = canvas,
        .direction = {cos(style.angle), -sin(style.angle)},
        .scale = scale,
        .stroke = stroke,
        .x_height = round(scale * SIO_X_HEIGHT + stroke) - stroke,
        .cap_height = capital - stroke,
    };
    const double full_width = sio_text_width(text, style.size);
    const bool is_cut = style.room > 0 && full_width > style.room + 1;
    const double width = is_cut ? style.room : full_width;
    const sio_point foot = ahead(&self, anchor, -style.align * width, -capital / 2);
    self.origin = ahead(&self, (sio_point){round(foot.x), round(foot.y)}, 0, stroke / 2);

    write_within(&self, text, is_cut ? width - sio_text_width("...", style.size) : HUGE_VAL);
    write_within(&self, is_cut ? "..." : "", HUGE_VAL);
}

void sio_draw_text(sio_canvas *canvas, const char *text, sio_point anchor, sio_text_style style)
{
    if (!text || !*text) {
        return;
    }
    const double width = sio_text_width(text, style.size);
    if (style.room > 0 && width > style.room) {
        style.size *= fmax(0.72, style.room / width);
    }
    stroke_text(canvas, text, anchor, style);
    sio_canvas_paint(canvas, style.colour, 1);
}
