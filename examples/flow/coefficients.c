#include "coefficients.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the mean force: what fp32 leaves in a steady flow, the weakest oscillation that the
 * means allow for, and the weakest shedding. A sphere's at Reynolds number 300 is about 0.02. */
static const double noise = 2e-5;
static const double least_ripple = 1e-3;
static const double least_shedding = 5e-3;
static const double most_swelling = 0.1;

static const struct {
    const char *key;
    const char *label;
} names[LOADS] = {{"drag", "Drag"}, {"lift", "Lift"}, {"side", "Side"},
                  {"roll", "Roll"}, {"yaw", "Yaw"},   {"pitch", "Pitch"}};

struct coefficients coefficients_of(const struct simulation *simulation,
                                    const struct forces *forces, double area)
{
    const struct scales *real = &simulation->real;
    struct coefficients self = {
        .simulation = simulation, .forces = forces, .area = area * real->length * real->length};
    for (int k = 0; k < LOADS; k++) {
        self.units[k] =
            real->density * real->speed * real->speed * self.area / 2 * (k < 3 ? 1 : real->length);
    }
    return self;
}

static int64_t first_row(const struct coefficients *self)
{
    const struct forces *forces = self->forces;
    return (int64_t)fmin(ceil(self->first_step / (double)forces->interval), (double)forces->count);
}

static double whole_force(const struct coefficients *self)
{
    return hypot(self->of[0].mean, hypot(self->of[1].mean, self->of[2].mean));
}

void coefficients_update(struct coefficients *self)
{
    const struct forces *forces = self->forces;
    const struct scales *lattice = &self->simulation->lattice;
    struct series series[LOADS];
    for (int k = 0; k < LOADS; k++) {
        series[k] =
            (struct series){forces->load[k] + first_row(self), forces->count - first_row(self)};
        self->of[k] = summarise(series[k], NAN);
    }
    self->period = find_period(series + 1, least_ripple * whole_force(self));
    self->strouhal =
        is_sustained(series + 1, self->period, least_shedding * whole_force(self))
            ? lattice->length / lattice->speed / (self->period * (double)forces->interval)
            : (double)NAN;
    for (int k = 0; k < LOADS; k++) {
        self->of[k] = summarise(series[k], self->period);
        /* A trend may go on for as long as the flow took to reach these rows. */
        const double to_come =
            self->of[k].trend * (double)first_row(self) / (double)series[k].count;
        self->of[k].uncertainty = hypot(self->of[k].uncertainty, to_come);
    }
}

double coefficients_uncertainty(const struct coefficients *self)
{
    const struct statistics *of = self->of;
    return fmax(of[0].uncertainty, fmax(of[1].uncertainty, of[2].uncertainty)) / whole_force(self);
}

double coefficients_deviation(const struct coefficients *self)
{
    const struct statistics *of = self->of;
    return hypot(of[0].deviation, hypot(of[1].deviation, of[2].deviation)) / whole_force(self);
}

bool coefficients_are_settling(const struct coefficients *self, double tolerance)
{
    const struct statistics *of = self->of;
    const double force = whole_force(self);
    const double across = hypot(of[1].deviation, of[2].deviation);
    return fabs(of[0].trend) > tolerance / 4 * force ||
           fmax(of[1].swelling, of[2].swelling) > fmax(most_swelling * across, noise * force);
}

static void report_load(const struct coefficients *self, int k, struct json *json)
{
    const struct simulation *simulation = self->simulation;
    const struct statistics *load = &self->of[k];
    const double unit = self->units[k];
    const struct {
        const char *suffix;
        double value;
    } keys[] = {{"coefficient", load->mean / unit},
                {"uncertainty", load->uncertainty / unit},
                {"deviation", load->deviation / unit},
                {k < 3 ? "n" : "n_m", load->mean}};
    char text[TITLE_SIZE];
    for (int i = 0; i < (simulation->in_si ? 4 : 3); i++) {
        (void)snprintf(text, sizeof text, "%s_%s", names[k].key, keys[i].suffix);
        json_real(json, text, keys[i].value);
    }
    const double per_span = load->mean / simulation_unit(simulation, STENCIL_QUANTITY_LENGTH);
    if (simulation->in_si && simulation_is_plane(simulation)) {
        (void)snprintf(text, sizeof text, "%s_%s_per_m", names[k].key, keys[3].suffix);
        json_real(json, text, per_span);
    }
    const bool is_in_plane = k < 2 || k == LOADS - 1;
    if (isfinite(load->mean) && (is_in_plane || !simulation_is_plane(simulation))) {
        const char *symbol = k < 3 ? "N" : "N m";
        char per_metre[TITLE_SIZE / 2];
        (void)snprintf(per_metre, sizeof per_metre, ", or %.4g %s/m", per_span, symbol);
        (void)snprintf(text, sizeof text, "; %.4g %s%s", load->mean, symbol,
                       simulation_is_plane(simulation) ? per_metre : "");
        program_say(simulation->program, "%-9s coefficient %7.4f +- %.4f, varying by %.4f%s\n",
                    names[k].label, keys[0].value, keys[1].value, keys[2].value,
                    simulation->in_si ? text : "");
    }
}

void coefficients_report(const struct coefficients *self, struct json *json)
{
    const struct simulation *simulation = self->simulation;
    const struct scales *real = &simulation->real;
    for (int k = 0; k < LOADS; k++) {
        report_load(self, k, json);
    }
    json_integer(json, "mean_from_step", (int64_t)self->first_step);
    json_real(json, "strouhal", self->strouhal);
    if (isfinite(self->of[0].mean)) {
        program_say(simulation->program,
                    "          from step %.0f on, on a frontal area of %.4g %s\n"
                    "          +- covers the mean in time, and not the grid's error\n",
                    self->first_step, self->area, simulation->in_si ? "m^2" : "L^2");
    }
    if (isfinite(self->strouhal)) {
        char hertz[TITLE_SIZE];
        (void)snprintf(hertz, sizeof hertz, "; %.4g Hz",
                       self->strouhal * real->speed / real->length);
        program_say(simulation->program, "Shedding  at Strouhal number %.3f%s\n", self->strouhal,
                    simulation->in_si ? hertz : "");
    }
}

/* The jolt of the start would take the whole scale. */
static int64_t first_drawn_row(const struct coefficients *self)
{
    return first_row(self) / 5;
}

stencil_status coefficients_draw(stencil_picture *picture, const void *scene)
{
    static const char *const labels[] = {"drag (x)", "lift (y)", "side force (z)"};
    const struct coefficients *self = scene;
    const struct simulation *simulation = self->simulation;
    const struct forces *forces = self->forces;
    const int64_t first = first_drawn_row(self);
    const int64_t count = forces->count - first;
    const double unit = simulation->in_si ? 1 : self->units[0];
    TRY(stencil_picture_set_size(picture, 1400, 700));
    TRY(label_axes(picture, simulation->in_si ? "time (s)" : "time × U / L",
                   simulation->in_si ? "force (N)" : "coefficient"));

    double *values;
    TRY(allocate_reals(count, &values));
    stencil_status status = STENCIL_OK;
    const int axes = simulation_is_plane(simulation) ? 2 : 3;
    for (int axis = 0; axis < axes && count > 0 && status == STENCIL_OK; axis++) {
        for (int64_t i = 0; i < count; i++) {
            values[i] = forces->load[axis][first + i] / unit;
        }
        status = stencil_picture_add_line(picture, labels[axis], STENCIL_LINE_SOLID, count,
                                          forces->time + first, values);
    }
    free(values);
    TRY(status);
    const double mean = self->of[0].mean / unit;
    return isfinite(mean) ? stencil_picture_add_line(picture, "mean drag", STENCIL_LINE_DASHED, 2,
                                                     (double[]){forces->time[first_row(self)],
                                                                forces->time[forces->count - 1]},
                                                     (double[]){mean, mean})
                          : STENCIL_OK;
}
