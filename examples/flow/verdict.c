#include "verdict.h"

#include "simulation.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static const double fewest_cells = 8;
/* With a single rate a wall gives way: a drag falls by a tenth once tau - 1 is the cells over this.
 */
static const double cells_per_tau = 25;
static const double most_accurate_tau = 2;
static const double most_eddy_share = 0.25;

void withhold(struct simulation *simulation, const char *format, ...)
{
    struct verdict *verdict = &simulation->verdict;
    const struct program *program = simulation->program;
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    program_warn(program, "the %s are %s: %s", verdict->figures,
                 program->allow_unresolved ? "not to be trusted" : "withheld", reason);
    if (!program->allow_unresolved && !is_withheld(verdict)) {
        memcpy(verdict->reason, reason, sizeof reason);
    }
}

double greatest_tau(double cells)
{
    return fmin(1 + cells / cells_per_tau, most_accurate_tau);
}

/* A boundary layer is L/sqrt(Re) thick, so on N cells the eddy viscosity in it is C^2 Re^1.5/N^2
 * times the fluid's own. */
static double cells_for_eddies(double constant, double reynolds)
{
    return constant * pow(reynolds, 0.75) / sqrt(most_eddy_share);
}

void judge_resolution(struct simulation *simulation, struct resolution resolution)
{
    const struct settings *settings = simulation->settings;
    const double plain = fmax(resolution.needed, fewest_cells);
    const double eddies = cells_for_eddies(settings->smagorinsky, resolution.reynolds);
    const double needed = ceil(fmax(plain, eddies) - 1e-9);
    simulation->verdict.cells_needed = needed;
    if (resolution.cells < needed) {
        const double factor = needed / resolution.cells;
        withhold(simulation,
                 "this flow needs %s %.0f cells long, and has one of %g; use %.*f times the "
                 "resolution%s",
                 resolution.body, needed, resolution.cells, factor < 10 ? 2 : 0, factor,
                 resolution.cells >= plain ? ", or a smaller --smagorinsky" : "");
    }
    if (simulation->tau > greatest_tau(resolution.cells) && simulation->collision != TWO_RATES) {
        char remedy[TITLE_SIZE] = "--tau 1";
        if (simulation->speed_flag) {
            (void)snprintf(remedy, sizeof remedy, "%s %.2g for tau 1", simulation->speed_flag,
                           simulation->lattice.speed * 0.5 / (simulation->tau - 0.5));
        }
        withhold(simulation,
                 "at tau %.3g the fluid slips along walls, and the limit for %s of %g cells is "
                 "%.3g; give %s, or --trt",
                 simulation->tau, resolution.body, resolution.cells, greatest_tau(resolution.cells),
                 remedy);
    }
}

void report_verdict(const struct simulation *simulation, struct json *json)
{
    const struct verdict *verdict = &simulation->verdict;
    json_string(json, "withheld", is_withheld(verdict) ? verdict->reason : NULL);
    json_real(json, "cells_needed", verdict->cells_needed);
    if (is_withheld(verdict)) {
        program_say(simulation->program,
                    "Withheld  the %s: %s\n          --allow-unresolved gives them as they are\n",
                    verdict->figures, verdict->reason);
    }
}
