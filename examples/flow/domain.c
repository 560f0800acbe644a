/* docs/stencil-flow.md has the measurements behind these rules. */
#include "domain.h"

#include <math.h>

#define NEAR_FACE                                                                                  \
    "an open face is at %.0f%% of the distance that this flow needs; give --cells %g in a --size " \
    "%.2g times as large"

enum { UPSTREAM, DOWNSTREAM, SIDEWAYS, DIRECTIONS };
/* From the model to the faces, in units of its reach: in 3-D, and for a section. */
static const double margins[2][DIRECTIONS] = {{2.5, 4.5, 1.6}, {8, 12, 8}};
/* A slender model that lifts disturbs the wind as much as one of this width. */
static const double least_widths[2] = {0.6, 0.75};
/* Shares of what the defaults give. */
static const double fair_cells = 0.65;
static const double fair_room = 0.7;
static const double least_room = 0.2;
static const double lowest_roomy_reynolds = 10;
static const double position = 0.3; /* of the model's centre along a given --size */
/* The ground drags fluid into a narrower gap faster than it can leave. Where the two touch, the
 * pressure has no bound. */
static const double least_gap_cells = 2;
static const double most_cells_for_a_gap = 4; /* times the default */
static const double row_cells = 16;           /* that the kernels take at once */
/* The wind at the model turns by these times the lift coefficient and the blockage. */
static const double jet_factors[2] = {0.137, 0.25};
/* In degrees. The least moves a force by a sixth of the usual tolerance. */
static const double least_downwash = 0.1;
static const double fair_downwash = 3;
static const double most_downwash = 10;
static const double pi = 3.14159265358979323846;

/* Of a disc or a strip with the model's frontal area, over L. */
static double width_of(const struct simulation *simulation, const struct model *model)
{
    return simulation->periodic[2] ? model->sides[1] : sqrt(4 * model->area / pi);
}

/* How far the model disturbs the wind, over L. The wake displaces fluid in proportion to the drag,
 * here that of a sphere or a cylinder by a rough fit, and that spreads in two or three dimensions.
 */
static double reach_of(const struct simulation *simulation, const struct model *model,
                       double reynolds)
{
    const double width = fmax(width_of(simulation, model), least_widths[simulation->periodic[2]]);
    const double own = reynolds * width;
    return width * (simulation->periodic[2] ? fmax(1, 0.7 + 7 * pow(own, -2.0 / 3))
                                            : fmax(0.9, sqrt(0.4 + 4 / sqrt(own) + 24 / own)));
}

static double margin_of(const struct simulation *simulation, int direction)
{
    return margins[simulation->periodic[2]][direction];
}

static double cells_for_a_sphere(double reynolds)
{
    return fmin(9 + 0.9 * sqrt(reynolds), 27);
}

static double usual_cells(const struct simulation *simulation, const struct model *model,
                          double reynolds)
{
    const double slenderness = fmin(1 / width_of(simulation, model), 3);
    const double factor = fmax(sqrt(slenderness), simulation->periodic[2] ? 1.5 : 1);
    return round(factor * cells_for_a_sphere(reynolds));
}

static stencil_status choose_cells(const struct simulation *simulation, struct model *model,
                                   double reynolds)
{
    const double usual = usual_cells(simulation, model, reynolds);
    const double ground = simulation->settings->ground;
    const double for_the_gap = ground > 0 ? ceil(least_gap_cells / ground) : 0;
    return model_choose_length(model, fmax(usual, fmin(for_the_gap, most_cells_for_a_gap * usual)));
}

static stencil_status surround(struct simulation *simulation, struct model *model, double reynolds)
{
    const struct settings *s = simulation->settings;
    model->length = s->cells;
    if (s->cells == 0) {
        TRY(program_agree(simulation->program, choose_cells(simulation, model, reynolds)));
    }
    const double reach = reach_of(simulation, model, fmax(reynolds, lowest_roomy_reynolds));
    const double beside = margin_of(simulation, SIDEWAYS) * reach;
    const double before[3] = {margin_of(simulation, UPSTREAM) * reach,
                              s->ground >= 0 ? s->ground : beside, beside};
    const double after[3] = {margin_of(simulation, DOWNSTREAM) * reach, beside, beside};
    struct size size = {s->section ? 2 : 3, {1, 1, 1}};
    for (int axis = 0; axis < size.axes; axis++) {
        const double multiple = axis == 0 ? row_cells : 2;
        const double cells = (before[axis] + model->sides[axis] + after[axis]) * model->length;
        size.cells[axis] = (int64_t)fmin(multiple * fmax(2, round(cells / multiple)), 1e15);
    }
    simulation->origin[0] = -round((before[0] + model->sides[0] / 2) * model->length);
    return simulation_choose_size(simulation, size, 1);
}

/* The cells along L at which the model takes `shares` of the tunnel's sides. */
static double length_to_fill(const struct simulation *simulation, const double *sides,
                             const double *shares)
{
    double length = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        if (!simulation->periodic[axis] && sides[axis] > 0) {
            length = fmin(length, shares[axis] * (double)simulation->size[axis] / sides[axis]);
        }
    }
    return length;
}

static stencil_status fit_into(struct simulation *simulation, struct model *model, struct size size)
{
    TRY(simulation_choose_size(simulation, size, 2));
    simulation->origin[0] = -round(position * (double)simulation->size[0]);
    const double sides[3] = {
        model->sides[0], model->sides[1] + fmax(simulation->settings->ground, 0), model->sides[2]};
    /* A section blocks the wind over the whole span, and its eddies last longer. */
    const double side = simulation->periodic[2] ? 0.125 : 0.25;
    const double roomy = length_to_fill(simulation, model->sides, (double[]){side, side, side});
    const double most = length_to_fill(simulation, sides, (double[]){1.8 * position, 1, 1});
    model->length = given_or(simulation->settings->cells, fmax(1, floor(fmin(roomy + 1e-3, most))));
    if (model->length > most * (1 + 1e-6)) {
        const bool is_long =
            model->length * sides[0] > 1.8 * position * (double)simulation->size[0];
        return REFUSE("a model of %g cells %s; give --cells %.0f or fewer, a --size %.3g times as "
                      "large, or no --size",
                      model->length,
                      is_long ? "reaches the inlet, where the wind must be undisturbed"
                              : "is wider than the tunnel",
                      floor(most), model->length / most);
    }
    return STENCIL_OK;
}

stencil_status domain_choose(struct simulation *simulation, struct model *model, struct size size,
                             double reynolds)
{
    const double ground = simulation->settings->ground;
    TRY(size.axes > 0 ? fit_into(simulation, model, size) : surround(simulation, model, reynolds));
    if (ground >= 0 && ground * model->length < least_gap_cells * (1 - 1e-9)) {
        return REFUSE(
            "the gap under the model is %.2g cells, and the moving ground would jam fluid "
            "into one below %g; give --ground %.3f or more, or a gap and more --cells",
            ground * model->length, least_gap_cells,
            ceil(1000 * least_gap_cells / model->length) / 1000);
    }
    simulation->origin[1] = ground >= 0 ? -(ground + model->sides[1] / 2) * model->length
                                        : -(double)simulation->size[1] / 2;
    simulation->origin[2] = -(double)simulation->size[2] / 2;
    return STENCIL_OK;
}

/* The least share of its margin that an open face has. Walls are part of the problem. */
static double find_room(const struct simulation *simulation, const struct model *model,
                        double reynolds, bool has_walls)
{
    /* Between walls the disturbance dies away within their spacing, however viscous the flow. */
    const double reach = reach_of(simulation, model, has_walls ? HUGE_VAL : reynolds);
    double room = HUGE_VAL;
    for (int axis = 0; axis < (has_walls ? 1 : 3); axis++) {
        const double half = model->sides[axis] / 2;
        const double before = -simulation->origin[axis] / model->length - half;
        const double after = (double)simulation->size[axis] / model->length - before - 2 * half;
        if (axis == 0) {
            room = fmin(before / margin_of(simulation, UPSTREAM),
                        after / margin_of(simulation, DOWNSTREAM));
        } else if (!simulation->periodic[axis]) {
            room = fmin(room, after / margin_of(simulation, SIDEWAYS));
        }
    }
    return room / reach;
}

void domain_judge(struct simulation *simulation, const struct model *model, double reynolds,
                  bool has_walls)
{
    /* A laminar boundary layer is L/sqrt(Re) thick, and the smallest eddies are L/Re^(3/4). */
    const double needed = 0.75 * sqrt(reynolds) * pow(fmax(reynolds / TOP_REYNOLDS, 1), 0.25);
    if (reynolds > TOP_REYNOLDS * (1 + 1e-9)) {
        simulation->verdict.cells_needed = ceil(needed);
        withhold(simulation,
                 "they are validated up to Reynolds number %g; this flow has %.6g, and would need "
                 "a model about %.0f cells long",
                 TOP_REYNOLDS, reynolds, ceil(needed));
    } else {
        judge_resolution(simulation,
                         (struct resolution){"a model", model->length, reynolds, needed});
    }

    const double room = find_room(simulation, model, reynolds, has_walls);
    if (room < least_room) {
        withhold(simulation, NEAR_FACE, 100 * room, model->length,
                 ceil(10 / fmax(room, 0.01)) / 10);
    }
}

void domain_advise(const struct simulation *simulation, const struct model *model, double reynolds,
                   bool has_walls)
{
    const double room = find_room(simulation, model, reynolds, has_walls);
    const double cells = usual_cells(simulation, model, reynolds);
    if (room >= least_room && room < fair_room) {
        program_warn(simulation->program, "the forces may be several percent off, as " NEAR_FACE,
                     100 * room, model->length, ceil(10 / fmax(room, 0.01)) / 10);
    }
    if (model->length >= simulation->verdict.cells_needed && model->length < fair_cells * cells) {
        program_warn(simulation->program,
                     "on %g cells along the model the forces may be up to 15%% too high; give "
                     "--cells %g or more",
                     model->length, cells);
    }
}

static void judge_downwash(struct simulation *simulation, const struct model *model, double degrees)
{
    const bool has_span = simulation->periodic[2];
    const double factor = pow(1.1 * degrees / fair_downwash, has_span ? 1 : 0.5);
    double size[3];
    for (int axis = 0; axis < 3; axis++) {
        const double cells = (double)simulation->size[axis];
        size[axis] = axis == 2 && has_span ? cells : 2 * ceil(factor * cells / 2);
    }
    char depth[TITLE_SIZE];
    char text[REASON_SIZE];
    (void)snprintf(depth, sizeof depth, "x%.0f", size[2]);
    (void)snprintf(text, sizeof text,
                   "the model turns the wind by %.1f degrees, and the correction for that is rough "
                   "above %g; give --cells %g --size %.0fx%.0f%s",
                   degrees, fair_downwash, model->length, size[0], size[1],
                   simulation_is_plane(simulation) ? "" : depth);
    if (degrees > most_downwash) {
        withhold(simulation, "%s", text);
    } else if (degrees > fair_downwash) {
        program_warn(simulation->program, "%s", text);
    }
}

double domain_correct(struct simulation *simulation, const struct model *model, double lift,
                      double side, struct forces *forces)
{
    const double turning = jet_factors[simulation->periodic[2]] * model->blockage;
    const double sideways = simulation->periodic[2] ? 0 : side;
    const double degrees = turning * hypot(lift, sideways) * 180 / pi;
    if (isnan(degrees) || degrees < least_downwash) {
        return 0;
    }
    forces_turn(forces, (double[]){0, -turning * sideways, turning * lift});
    judge_downwash(simulation, model, degrees);
    return degrees;
}
