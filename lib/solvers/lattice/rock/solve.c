/* The iteration: its viscosity, the bound on its error, and when it stops. docs/rock.md has the
 * reasons. */
#include "solvers/lattice/rock/rock.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* A review takes about as long as three steps. */
enum { STEPS_PER_REVIEW = 100, MOST_STEPS_PER_CELL = 10000, MOST_STALLS = 3 };

/* What the default settles for, where rounding keeps the bound above its aim. */
#define MOST_FORGIVEN 1e-2

static int64_t longest_side(const struct rock *rock)
{
    const int64_t *size = rock->solver.grid->whole.high;
    return st_max(size[0], st_max(size[1], size[2]));
}

static double hydraulic_radius(const struct rock *rock)
{
    return (double)rock->connected / (double)rock->wall_faces;
}

/* For a `mobility`, which is the permeability over the porosity. A lower viscosity spreads the
 * pressure faster across the sample, and a higher one damps the flow within a pore sooner. In wide
 * pores the rates themselves set a limit, since they near 0 and 2. */
static double best_tau(const struct rock *rock, double mobility)
{
    const double balance = 3 * hydraulic_radius(rock) / (double)longest_side(rock);
    return fmin(fmax(0.5 + 3 * fmin(balance, 0.4) * sqrt(mobility), ROCK_LEAST_TAU),
                ROCK_GREATEST_TAU);
}

/* The first guess at the mobility is that of a pack of grains. */
static stencil_status start(struct rock *rock)
{
    if (rock->chosen_tau == 0 && rock->tau > 0) {
        return STENCIL_OK;
    }
    const double guess = 0.1 * pow(hydraulic_radius(rock), 2);
    return st_rock_adjust(rock, rock->chosen_tau > 0 ? rock->chosen_tau : best_tau(rock, guess),
                          false);
}

/* A throat can make the mobility far less than the guess. Each change of tau stirs the flow up, so
 * tau only falls, and by a good share. */
static double next_tau(const struct rock *rock, double most_momentum)
{
    const double mobility = st_rock_viscosity(rock) * most_momentum / (double)rock->connected;
    const double tau = best_tau(rock, mobility);
    const bool gains = rock->chosen_tau == 0 && mobility > 0 && tau - 0.5 < (rock->tau - 0.5) / 2;
    return gains ? tau : rock->tau;
}

/* By reciprocity, the momentum that is still to come is a third of the product of the steady state
 * with the next step's change. The steady state's norm is taken as the present one's, together with
 * the pressure of a sample that is plugged at one end, which may not have built up yet. */
static double momentum_to_come(const struct rock *rock, const struct review *review)
{
    const double length = (double)rock->solver.grid->whole.high[rock->axis];
    const double plugged = length * sqrt(3 * (double)rock->connected);
    const double rounding = (rock->solver.precision == STENCIL_F64 ? DBL_EPSILON : FLT_EPSILON) / 2;
    return hypot(review->state, plugged) * (review->change + rounding * review->state) / 3;
}

/* The velocity in that norm may yet grow by the share that is to come. */
static void publish(struct rock *rock, double momentum, double to_come)
{
    const stencil_grid *grid = rock->solver.grid;
    struct st_iteration *iteration = rock->solver.iteration;
    const double unit =
        st_rock_viscosity(rock) * pow(grid->spacing[0], 2) / (double)st_box_cells(grid->whole);
    const bool is_near = to_come <= momentum / 2;
    iteration->right_side_norm = rock->permeability = unit * momentum;
    iteration->residual = unit * to_come / (is_near ? 1 - to_come / momentum : 0.5);
    rock->error = is_near ? iteration->residual : INFINITY;
    rock->has_result = true;
    st_iteration_record(&rock->solver, iteration->residual);
}

static stencil_status judge_stall(const struct rock *rock)
{
    if (!rock->solver.iteration->is_chosen && rock->error <= MOST_FORGIVEN * rock->permeability) {
        return STENCIL_OK;
    }
    return ST_FAIL(STENCIL_ERROR_UNRESOLVED,
                   "rounding keeps the bound on the error at %.2g, for a permeability of %.4g; %s",
                   rock->solver.iteration->residual, rock->permeability,
                   rock->solver.precision == STENCIL_F64 ? "ask for less" : "use fp64");
}

/* But for rounding, each step changes less than the one before, unless the state was adjusted in
 * between. Calming can stir up other motions, so it is done ever more rarely. */
static stencil_status steer(struct rock *rock, double change, double most_momentum)
{
    struct course *course = &rock->course;
    const bool stalls = !(change < course->last_change);
    const bool is_due = rock->steps > course->calmed_at * 5 / 4 + STEPS_PER_REVIEW;
    const double tau = next_tau(rock, most_momentum);
    course->steered_at = rock->steps;
    course->last_change = change;
    course->stalls += stalls;
    if (!stalls && !is_due && tau == rock->tau) {
        return STENCIL_OK;
    }
    course->calmed_at = rock->steps;
    return st_rock_adjust(rock, tau, true);
}

static stencil_status iterate(struct rock *rock)
{
    struct st_iteration *iteration = rock->solver.iteration;
    for (;;) {
        struct review review;
        ST_TRY(st_rock_review(rock, &review));
        const double to_come = momentum_to_come(rock, &review);
        publish(rock, review.momentum, to_come);
        if (rock->error <= st_iteration_target(iteration)) {
            return STENCIL_OK;
        }
        /* Only these reviews count, so it does not matter how a run is cut into solves. */
        const bool is_regular = rock->steps == rock->course.steered_at + STEPS_PER_REVIEW;
        if (is_regular && rock->course.stalls >= MOST_STALLS) {
            return judge_stall(rock);
        }
        const int64_t left =
            st_iteration_limit(iteration, MOST_STEPS_PER_CELL * longest_side(rock)) -
            iteration->count;
        if (left <= 0) {
            return ST_FAIL(STENCIL_ERROR_NOT_CONVERGED,
                           "after %" PRId64 " iterations the permeability is %.4g, and may be off "
                           "by %.2g; solve again to go on",
                           iteration->count, rock->permeability, rock->error);
        }
        ST_TRY(is_regular ? steer(rock, review.change, review.momentum + to_come) : STENCIL_OK);
        const int64_t steps = st_min(left, STEPS_PER_REVIEW - rock->steps % STEPS_PER_REVIEW);
        ST_TRY(st_rock_advance(rock, steps));
        iteration->count += steps;
    }
}

stencil_status st_rock_solve(stencil_solver *solver, const stencil_field *right_side,
                             stencil_field *solution)
{
    struct rock *rock = (struct rock *)solver;
    if (right_side || solution) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the rock solver keeps its own solution; use stencil_rock_solve");
    }
    if (rock->connected == 0) {
        rock->has_result = true;
        st_iteration_record(solver, 0);
        return STENCIL_OK;
    }
    ST_TRY(start(rock));
    return iterate(rock);
}
