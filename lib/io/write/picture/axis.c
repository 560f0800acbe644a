#include "axis.h"

#include "../number.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Values are held within this, so that their differences stay finite. */
static const double huge = 1e300;

double sio_project(stencil_scale scale, double value)
{
    if (!isfinite(value)) {
        return NAN;
    }
    switch (scale) {
    case STENCIL_SCALE_LOG:
        return value > 0 ? log10(sio_clamp(value, 1 / huge, huge)) : (double)NAN;
    case STENCIL_SCALE_MERCATOR:
        /* In degrees at the equator, like the longitudes beside it. */
        return fabs(value) < 90 ? asinh(tan(value * SIO_PI / 180)) * 180 / SIO_PI : (double)NAN;
    default:
        return sio_clamp(value, -huge, huge);
    }
}

static double unproject(stencil_scale scale, double projected)
{
    switch (scale) {
    case STENCIL_SCALE_LOG:
        return sio_clamp(pow(10, projected), 1 / huge, huge);
    case STENCIL_SCALE_MERCATOR:
        return atan(sinh(projected * SIO_PI / 180)) * 180 / SIO_PI;
    default:
        return projected;
    }
}

sio_axis sio_axis_between(stencil_scale scale, double from, double to)
{
    const bool is_log = scale == STENCIL_SCALE_LOG;
    const double magnitude = fmax(fabs(from), is_log ? 1 : 0);
    if (fabs(to - from) > fmax(1e-12 * magnitude, 1 / huge)) {
        return (sio_axis){scale, from, to};
    }
    const double margin = is_log || magnitude < 1e3 / huge ? 1 : magnitude / 10;
    return (sio_axis){scale, from - margin, from + margin};
}

double sio_axis_fraction(const sio_axis *axis, double value)
{
    const double fraction =
        (sio_project(axis->scale, value) - axis->from) / (axis->to - axis->from);
    return isnan(fraction) ? fraction : sio_clamp(fraction, -1e9, 1e9);
}

static void append(sio_label *label, const char *text)
{
    const size_t used = strlen(label->text);
    if (used + strlen(text) < sizeof label->text) {
        memcpy(label->text + used, text, strlen(text) + 1);
    }
}

static void append_power(sio_label *label, long exponent)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    append(label, exponent < 0 ? "10⁻" : "10");
    for (long place = 100; place > 0; place /= 10) {
        if (labs(exponent) >= place || place == 1) {
            append(label, raised[labs(exponent) / place % 10]);
        }
    }
}

/* Sets a printed number as a typesetter would. */
static sio_label typeset(sio_number number)
{
    sio_label label = {""};
    const bool is_negative = number.text[0] == '-';
    char *digits = number.text + (is_negative ? 1 : 0);
    char *exponent = strchr(digits, 'e');
    append(&label, is_negative ? "−" : "");
    if (!exponent) {
        append(&label, digits);
        return label;
    }
    *exponent = '\0';
    if (strcmp(digits, "1") != 0) {
        append(&label, digits);
        append(&label, "×");
    }
    append_power(&label, strtol(exponent + 1, NULL, 10));
    return label;
}

sio_label sio_plain_label(double value)
{
    return typeset(sio_number_general(value == 0 ? 0 : value, 12));
}

static int decade_of(double value)
{
    return (int)floor(log10(fabs(value)) + 1e-13);
}

static int decimals_for(double step)
{
    return step < 1 ? -decade_of(step) : 0;
}

static sio_label number_label(double value, double step, double largest)
{
    if (value == 0) {
        return (sio_label){"0"};
    }
    if (largest >= 1e7 || largest < 1e-3) {
        return typeset(sio_number_scientific(value, decade_of(value) - decade_of(step)));
    }
    return typeset(sio_number_fixed(value, decimals_for(step)));
}

static sio_label degree_label(double value, double step, bool is_longitude)
{
    const double degrees = is_longitude ? remainder(value, 360) : value;
    const bool has_hemisphere = fabs(degrees) > step / 1e3 && 180 - fabs(degrees) > step / 1e3;
    sio_label label =
        typeset(sio_number_fixed(fabs(degrees), has_hemisphere ? decimals_for(step) : 0));
    append(&label, "°");
    if (has_hemisphere) {
        static const char *const hemispheres[2][2] = {{"S", "N"}, {"W", "E"}};
        append(&label, hemispheres[is_longitude][degrees > 0]);
    }
    return label;
}

/* One axis's search for ticks. */
typedef struct search {
    const sio_axis *axis;
    double low, high; /* the ends' values, in order and not projected */
    double length, size;
    bool is_level;
    sio_ticks *ticks;
} search;

/* Leaves out a tick that is off the axis. False if there is no room for it. */
static bool add_tick(const search *self, double value, sio_label label)
{
    sio_ticks *ticks = self->ticks;
    const double fraction = sio_axis_fraction(self->axis, value);
    if (!(fraction > -1e-6 && fraction < 1 + 1e-6)) {
        return true;
    }
    if (ticks->count == SIO_MOST_TICKS) {
        return false;
    }
    ticks->fraction[ticks->count] = sio_clamp(fraction, 0, 1);
    ticks->label[ticks->count++] = label;
    ticks->widest = fmax(ticks->widest, sio_text_width(label.text, self->size));
    return true;
}

static void clear_ticks(const search *self)
{
    self->ticks->count = 0;
    self->ticks->widest = 0;
}

static bool ticks_stand_apart(const search *self)
{
    const sio_ticks *ticks = self->ticks;
    const double comfortable = fmin(5.5 * self->size, self->length / 5);
    const double clear = self->is_level ? ticks->widest + 1.5 * self->size : 2 * self->size;
    /* Where ticks are uneven, the closest need only be clear of each other. */
    for (int i = 1; i < ticks->count; i++) {
        if (fabs(ticks->fraction[i] - ticks->fraction[i - 1]) * self->length < clear) {
            return false;
        }
    }
    return ticks->count < 2 || fabs(ticks->fraction[ticks->count - 1] - ticks->fraction[0]) *
                                       self->length / (ticks->count - 1) >=
                                   comfortable;
}

static bool is_geographic(const search *self)
{
    return self->axis->scale >= STENCIL_SCALE_LONGITUDE;
}

static bool try_step(const search *self, double step)
{
    clear_ticks(self);
    const double first = floor(self->low / step);
    const double steps = ceil(self->high / step) - first;
    if (steps >= SIO_MOST_TICKS) {
        return false;
    }
    const double largest = fmax(fabs(self->low), fabs(self->high));
    const bool is_longitude = self->axis->scale == STENCIL_SCALE_LONGITUDE;
    for (int i = 0; i <= (int)steps; i++) {
        const double value = (first + i) * step;
        (void)add_tick(self, value,
                       is_geographic(self) ? degree_label(value, step, is_longitude)
                                           : number_label(value, step, largest));
    }
    return ticks_stand_apart(self);
}

static double round_step(int number)
{
    static const double mantissas[] = {1, 2, 5};
    const int decade = (int)floor(number / 3.0);
    return mantissas[number - 3 * decade] * pow(10, decade);
}

static void choose_even_ticks(const search *self)
{
    /* Beyond 10 degrees the steps divide 180, so that the date line is a tick. */
    static const double wide_degrees[] = {15, 20, 30, 45, 60, 90, 180};
    const int first = 3 * (decade_of(fmax(self->high - self->low, 1 / huge)) - 2);
    for (int number = first; number < first + 12; number++) {
        const double step = round_step(number);
        for (int i = 0; is_geographic(self) && step == 20 && i < COUNT(wide_degrees); i++) {
            if (try_step(self, wide_degrees[i])) {
                return;
            }
        }
        if (try_step(self, step)) {
            return;
        }
    }
    clear_ticks(self);
}

static sio_label log_label(const search *self, double value)
{
    const bool is_short = self->low > 0.99e-4 && self->high < 1.01e4;
    return is_short ? sio_plain_label(value) : typeset(sio_number_scientific(value, 0));
}

/* Tries a tick at each digit of `mantissas` times every `stride`th power of ten. */
static bool try_decades(const search *self, const char *mantissas, int stride)
{
    clear_ticks(self);
    for (int decade = decade_of(self->low); decade <= decade_of(self->high); decade++) {
        for (const char *digit = mantissas; decade % stride == 0 && *digit; digit++) {
            const double value = (*digit - '0') * pow(10, decade);
            if (!add_tick(self, value, log_label(self, value))) {
                return false;
            }
        }
    }
    return ticks_stand_apart(self);
}

static void add_minor_ticks(const search *self)
{
    const int decades = decade_of(self->high) - decade_of(self->low) + 1;
    if (self->ticks->count + 8 * decades > SIO_MOST_TICKS) {
        return;
    }
    for (int decade = decade_of(self->low); decade <= decade_of(self->high); decade++) {
        for (int digit = 2; digit <= 9; digit++) {
            (void)add_tick(self, digit * pow(10, decade), (sio_label){""});
        }
    }
}

static void choose_log_ticks(const search *self)
{
    const double decades = fabs(self->axis->to - self->axis->from);
    if (decades < 1) {
        choose_even_ticks(self);
    } else if ((decades < 3 && try_decades(self, "125", 1)) || try_decades(self, "1", 1)) {
        add_minor_ticks(self);
    } else {
        for (int number = 1; number < 10; number++) {
            if (try_decades(self, "1", (int)round_step(number))) {
                return;
            }
        }
    }
}

void sio_choose_ticks(const sio_axis *axis, double length, bool is_level, double size,
                      sio_ticks *ticks)
{
    const double from = unproject(axis->scale, axis->from);
    const double to = unproject(axis->scale, axis->to);
    const search self = {axis, fmin(from, to), fmax(from, to), length, size, is_level, ticks};
    if (axis->scale == STENCIL_SCALE_LOG) {
        choose_log_ticks(&self);
    } else {
        choose_even_ticks(&self);
    }
}
