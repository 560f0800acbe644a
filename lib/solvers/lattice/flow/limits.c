/* What a lattice can carry, and its units. */
#include "solvers/lattice/flow/flow.h"

#include <inttypes.h>
#include <math.h>

/* In fp32 a tau any closer is 1/2, or nearly so. */
static const double lowest_tau = 0.5 + 1e-7;
static const double usual_speed = 0.1;
static const double highest_mach = 0.5;
static const double highest_accurate_mach = 0.3;
static const double widest_accurate_density_range = 0.1;
/* Speed times cell size over viscosity. Without a model a cavity runs at 16 and diverges at 31. */
static const double highest_cell_reynolds = 20;

static double mach_of(double speed)
{
    return speed * sqrt(3);
}

static double tau_of(double viscosity)
{
    return 0.5 + 3 * viscosity;
}

double st_flow_speed(const double *velocity)
{
    return sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
}

stencil_status st_flow_check_tau(double tau)
{
    ST_REQUIRE(
        isfinite(tau) && tau >= lowest_tau,
        "tau is %g; it must be above 0.5, where the viscosity vanishes. A Reynolds number Re "
        "on N cells at speed %g has tau = 0.5 + %g N/Re, and needs a resolution of N >= Re/%g "
        "cells",
        tau, usual_speed, 3 * usual_speed, highest_cell_reynolds);
    return STENCIL_OK;
}

stencil_status st_flow_check_speed(const char *name, double speed)
{
    ST_REQUIRE(isfinite(speed), "the %s is not finite", name);
    ST_REQUIRE(mach_of(speed) <= highest_mach,
               "the %s of %g is Mach %.2f, above the limit of %g; for the same Reynolds number and "
               "tau, use a speed of %g and %.3g times the resolution",
               name, speed, mach_of(speed), highest_mach, usual_speed, speed / usual_speed);
    return STENCIL_OK;
}

static double top_speed_of(const struct flow *flow, double least)
{
    for (int face = 0; face < FLOW_FACES; face++) {
        least = fmax(least, flow->faces[face].top_speed);
    }
    for (int label = 1; flow->moving_bodies > 0 && label <= STENCIL_LAST_BODY; label++) {
        least = fmax(least, st_flow_speed(flow->bodies[label].velocity));
    }
    return least;
}

/* A flow that is accepted must have room to pass a body, which doubles its speed and more. Beyond
 * Mach 1 the equilibrium has negative populations. */
double st_flow_speed_limit(const struct flow *flow)
{
    const double mach = fmax(highest_mach, 3 * mach_of(top_speed_of(flow, flow->top_given_speed)));
    return (st_allows_unresolved(flow->solver.grid->context) ? 1 : fmin(mach, 1)) / mach_of(1);
}

void st_flow_advise_on_speed(const struct flow *flow, double speed)
{
    if (mach_of(speed) > highest_accurate_mach && !flow->was_fast) {
        st_log(flow->solver.grid->context, STENCIL_LOG_WARNING,
               "a speed of %g is Mach %.2f, and above %g the flow is noticeably compressible; for "
               "the same Reynolds number and tau, use a speed of %g and %.3g times the resolution",
               speed, mach_of(speed), highest_accurate_mach, usual_speed, speed / usual_speed);
    }
}

void st_flow_advise_on_density(const struct flow *flow, struct st_interval densities)
{
    if (densities.greatest - densities.least > widest_accurate_density_range) {
        st_log(flow->solver.grid->context, STENCIL_LOG_WARNING,
               "the pressure that drives the flow takes the density from %.3g to %.3g, and over a "
               "range above %g the velocity is noticeably that of a gas; lower the speed or tau",
               densities.least, densities.greatest, widest_accurate_density_range);
    }
}

stencil_status st_flow_report_speed(const struct flow *flow, double speed)
{
    struct st_sticky fuller = flow->solver.stepper->blow_up;
    const double limit = st_flow_speed_limit(flow);
    if (isfinite(speed) && speed >= limit) {
        st_format(fuller.message, sizeof fuller.message,
                  "%s. By step %" PRId64 " the speed is %.3g (Mach %.2f), and its limit %.3g",
                  flow->solver.stepper->blow_up.message, flow->solver.stepper->steps, speed,
                  mach_of(speed), limit);
    }
    return st_sticky_check(&fuller);
}

void st_flow_advise(struct flow *flow)
{
    stencil_context *context = flow->solver.grid->context;
    const double speed = top_speed_of(flow, flow->top_initial_speed);
    flow->top_given_speed = fmax(flow->top_given_speed, speed);
    st_flow_advise_on_speed(flow, speed);
    const double cell_reynolds = 3 * speed / (flow->tau - 0.5);
    const bool is_coarse = cell_reynolds > highest_cell_reynolds && flow->smagorinsky == 0 &&
                           flow->collision == STENCIL_COLLISION_BGK;
    if (is_coarse && !flow->was_coarse) {
        st_log(context, STENCIL_LOG_WARNING,
               "with tau %g and a speed of %g the cell Reynolds number is %.3g, and above %g a run "
               "may blow up; use %.3g times the resolution, the cumulant collision or "
               "Smagorinsky's model",
               flow->tau, speed, cell_reynolds, highest_cell_reynolds,
               cell_reynolds / highest_cell_reynolds);
    }
    flow->was_fast = mach_of(speed) > highest_accurate_mach;
    flow->was_coarse = is_coarse;
}

static bool is_positive(double value)
{
    return isfinite(value) && value > 0;
}

stencil_status stencil_lattice_get_tau(double reynolds, double cells, double speed, double *tau)
{
    ST_ENTER();
    ST_NEED(tau);
    ST_REQUIRE(is_positive(reynolds) && is_positive(cells) && is_positive(speed),
               "the Reynolds number is %g, the length %g cells and the speed %g; each must be "
               "positive and finite",
               reynolds, cells, speed);
    ST_REQUIRE(
        mach_of(speed) <= highest_mach,
        "the speed of %g is Mach %.2f, above the limit of %g; a speed of %g and a resolution "
        "of %.0f cells give the same Reynolds number and tau",
        speed, mach_of(speed), highest_mach, usual_speed, ceil(cells * speed / usual_speed - 1e-9));
    const double found = tau_of(speed * cells / reynolds);
    ST_REQUIRE(
        found >= lowest_tau && isfinite(found),
        "a Reynolds number of %g on %g cells gives tau = %.9g, which must be finite and above 0.5; "
        "it needs a resolution of %.3g cells, or fewer with Smagorinsky's model",
        reynolds, cells, found, ceil(reynolds / highest_cell_reynolds));
    *tau = found;
    return STENCIL_OK;
}

stencil_status stencil_lattice_get_unit(stencil_quantity quantity, double metres, double seconds,
                                        double density, double *unit)
{
    static const struct {
        int length, time, density;
    } powers[] = {
        [STENCIL_QUANTITY_LENGTH] = {1, 0, 0},     [STENCIL_QUANTITY_TIME] = {0, 1, 0},
        [STENCIL_QUANTITY_DENSITY] = {0, 0, 1},    [STENCIL_QUANTITY_VELOCITY] = {1, -1, 0},
        [STENCIL_QUANTITY_VISCOSITY] = {2, -1, 0}, [STENCIL_QUANTITY_PRESSURE] = {2, -2, 1},
        [STENCIL_QUANTITY_FORCE] = {4, -2, 1},     [STENCIL_QUANTITY_FORCE_DENSITY] = {1, -2, 1},
    };
    ST_ENTER();
    ST_NEED(unit);
    ST_REQUIRE(quantity >= STENCIL_QUANTITY_LENGTH && quantity <= STENCIL_QUANTITY_FORCE_DENSITY,
               "quantity %d is not a stencil_quantity", (int)quantity);
    ST_REQUIRE(
        is_positive(metres) && is_positive(seconds) && is_positive(density),
        "a cell is %g m, a step %g s and the density %g kg/m^3; each must be positive and finite",
        metres, seconds, density);
    *unit = pow(metres, powers[quantity].length) * pow(seconds, powers[quantity].time) *
            pow(density, powers[quantity].density);
    return STENCIL_OK;
}
