/* One solve: measuring the right side, iterating, and judging the result by its true residual. */
#include "base/checked.h"
#include "base/clock.h"
#include "grid/reduce.h"
#include "solvers/poisson/poisson.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

struct solve {
    struct poisson *poisson;
    struct st_iteration *iteration;
    const stencil_field *right_side;
    stencil_field *solution;
    stencil_field *x; /* the solution, or its copy in the working precision */
    bool broke_down;
};

static bool is_f64(const struct solve *solve)
{
    return solve->poisson->solver.precision == STENCIL_F64;
}

static double epsilon_of(const struct solve *solve)
{
    return is_f64(solve) ? DBL_EPSILON : FLT_EPSILON;
}

static double residual_in(const struct solve *solve, int64_t slot)
{
    return sqrt(solve->poisson->sums[slot][POISSON_PRODUCTS]) / solve->poisson->scale;
}

static void copy(const struct solve *solve, stencil_field *to, const stencil_field *from)
{
    if (to != from) {
        st_poisson_note(solve->poisson, st_field_copy(to, from, st_all_components(from)));
    }
}

/* For `gain` times the unknowns of x. */
static stencil_status find_residual(const struct solve *solve, double gain)
{
    struct poisson *poisson = solve->poisson;
    st_poisson_prepare(poisson, &poisson->walls, poisson->work.p, gain, solve->x, 0);
    st_poisson_find_residual(poisson, solve->right_side);
    return st_poisson_fetch_sums(poisson);
}

static stencil_status check_finite(const struct solve *solve)
{
    const struct poisson *poisson = solve->poisson;
    struct st_interval range;
    if (!isfinite(poisson->sums[POISSON_GUESS][POISSON_MAGNITUDES]) ||
        poisson->sums[POISSON_GUESS][POISSON_PRODUCTS] != 0) {
        ST_TRY(st_field_check_finite(solve->solution, "first guess", &range));
    } else if (isfinite(poisson->sums[POISSON_RESIDUAL][POISSON_MAGNITUDES])) {
        return STENCIL_OK;
    } else if (solve->right_side) {
        ST_TRY(st_field_check_finite(solve->right_side, "right side", &range));
    }
    return ST_FAIL(STENCIL_ERROR_ARGUMENT,
                   "the right side, the boundary values or the first guess overflow %s; use units "
                   "that make them smaller",
                   is_f64(solve) ? "fp64" : "fp32");
}

/* Squares of a very large or very small residual would leave the range of the precision, and one
 * that vanished would pass for convergence. */
static stencil_status bring_into_range(const struct solve *solve)
{
    struct poisson *poisson = solve->poisson;
    const double magnitudes = poisson->sums[POISSON_RESIDUAL][POISSON_MAGNITUDES];
    if (magnitudes == 0) {
        return STENCIL_OK;
    }
    const double exponent = logb(magnitudes) - logb(poisson->survey.volume);
    if (fabs(exponent) <= (is_f64(solve) ? 100 : 20)) {
        return STENCIL_OK;
    }
    const double most = is_f64(solve) ? 1000 : 120;
    poisson->scale = exp2(-fmax(-most, fmin(exponent, most)));
    return find_residual(solve, 0);
}

static double mean_of_residual(const struct poisson *poisson)
{
    return poisson->sums[POISSON_RESIDUAL][POISSON_VALUES] / poisson->survey.volume /
           poisson->scale;
}

/* A tolerance that referred to a large mean would hide the rest of the right side. The first pass
 * finds what rounding left of the mean, so that nothing remains of a constant. */
static stencil_status measure_without_mean(const struct solve *solve)
{
    ST_TRY(find_residual(solve, 0));
    solve->poisson->removed_mean += mean_of_residual(solve->poisson);
    ST_TRY(find_residual(solve, 0));
    solve->iteration->right_side_norm = residual_in(solve, POISSON_RESIDUAL);
    return STENCIL_OK;
}

static stencil_status remove_mean(const struct solve *solve)
{
    struct poisson *poisson = solve->poisson;
    const double mean = mean_of_residual(poisson);
    const double norm_of_mean = fabs(mean) * sqrt(poisson->survey.volume);
    const double norm = solve->iteration->right_side_norm;
    const double tolerance = poisson->settings.mean_tolerance;
    poisson->removed_mean = mean;
    ST_REQUIRE(tolerance == 1 || norm_of_mean <= fmax(tolerance * norm, solve->iteration->absolute),
               "the problem is singular and has no solution: the right side, with the flux through "
               "the walls, has the mean %g, which is %.3g of its root mean square and above the "
               "limit of %g; balance it, make a wall Dirichlet, give an absolute tolerance if it "
               "is only noise, or raise "
               "stencil_poisson_set_mean_tolerance",
               mean, norm_of_mean / norm, tolerance);
    return norm_of_mean > norm / 100 ? measure_without_mean(solve) : STENCIL_OK;
}

/* Leaves the solution alone, since it may yet refuse the problem. */
static stencil_status measure_right_side(const struct solve *solve)
{
    copy(solve, solve->x, solve->solution);
    ST_TRY(find_residual(solve, 0));
    ST_TRY(check_finite(solve));
    ST_TRY(bring_into_range(solve));
    solve->iteration->right_side_norm = residual_in(solve, POISSON_RESIDUAL);
    return solve->poisson->survey.is_singular ? remove_mean(solve) : STENCIL_OK;
}

/* Of the solution as the caller gets it, which may be rounded. */
static stencil_status find_true_residual(const struct solve *solve)
{
    copy(solve, solve->solution, solve->x);
    copy(solve, solve->x, solve->solution);
    ST_TRY(find_residual(solve, 1));
    solve->iteration->residual = residual_in(solve, POISSON_RESIDUAL);
    return STENCIL_OK;
}

static stencil_status start_from_guess(const struct solve *solve)
{
    struct poisson *poisson = solve->poisson;
    const double *guess = poisson->sums[POISSON_GUESS];
    const bool is_zero = guess[POISSON_MAGNITUDES] == 0;
    const bool is_singular = poisson->survey.is_singular;
    /* No iteration reaches a target of 0, but the answer is then known. */
    const double gain = solve->iteration->right_side_norm > 0;
    const double mean = is_singular ? guess[POISSON_VALUES] / poisson->survey.volume : 0;
    st_poisson_prepare(poisson, &poisson->walls, solve->x, gain, solve->x, 0 - gain * mean);
    if (is_zero && !is_singular && solve->x == solve->solution) {
        solve->iteration->residual = solve->iteration->right_side_norm;
        return st_poisson_fetch_sums(poisson);
    }
    ST_TRY(find_true_residual(solve));
    const double residual = solve->iteration->residual;
    if (isfinite(residual) && epsilon_of(solve) * residual <= solve->iteration->right_side_norm) {
        return STENCIL_OK;
    }
    /* The right side is lost in the rounding of this guess, as when a flow has come to rest. */
    st_poisson_prepare(poisson, &poisson->walls, solve->x, 0, solve->x, 0);
    return find_true_residual(solve);
}

/* Ample for plain CG, whose count grows with the longest axis. */
static int64_t iteration_limit(const struct solve *solve)
{
    const int64_t *size = solve->poisson->solver.grid->whole.high;
    const int64_t automatic =
        st_plus(1000, st_times(20, st_max(size[0], st_max(size[1], size[2]))));
    return solve->iteration->limit > 0 ? solve->iteration->limit : automatic;
}

/* Conjugate gradients from the true residual, until the recurred one reaches `goal`. */
static stencil_status iterate(struct solve *solve, double goal)
{
    struct poisson *poisson = solve->poisson;
    struct st_iteration *iteration = solve->iteration;
    double residual = iteration->residual;
    for (int64_t step = 0; residual > goal && iteration->count < iteration_limit(solve); step++) {
        const struct poisson_slots slots =
            st_poisson_take_step(poisson, solve->x, step, residual * poisson->scale);
        ST_TRY(st_poisson_fetch_sums(poisson));
        residual = residual_in(solve, slots.residual);
        if (!isfinite(residual) || poisson->sums[slots.alignment][POISSON_PRODUCTS] <= 0 ||
            poisson->sums[slots.curvature][POISSON_PRODUCTS] <= 0) {
            solve->broke_down = true;
            break;
        }
        iteration->count++;
        st_iteration_record(iteration, residual);
        poisson->lap_started = st_now();
    }
    return STENCIL_OK;
}

static stencil_status give_up(const struct solve *solve, const char *reason, const char *advice)
{
    const struct st_iteration *iteration = solve->iteration;
    return ST_FAIL(STENCIL_ERROR_NOT_CONVERGED,
                   "%s after %" PRId64 " iterations, with a true residual of %.3g (%.3g of the "
                   "right side) above the target of %.3g; %s%s",
                   reason, iteration->count, iteration->residual,
                   iteration->residual / fmax(iteration->right_side_norm, DBL_MIN),
                   st_iteration_target(iteration), advice,
                   solve->poisson->mask ? ", and look for a region that solids close off" : "");
}

/* The recurred residual drifts away from the true one. Where it claims too much, CG starts again
 * from the true one, and must then at least halve it in return for an eighth of the recurred. */
static stencil_status converge(struct solve *solve)
{
    struct st_iteration *iteration = solve->iteration;
    const double target = st_iteration_target(iteration);
    double former = INFINITY;
    while (isnan(iteration->residual) || iteration->residual > target) {
        if (solve->broke_down || !isfinite(iteration->residual)) {
            return give_up(
                solve, "conjugate gradients broke down",
                "keep the coefficient and the shift well within the range of the precision");
        }
        if (iteration->count >= iteration_limit(solve)) {
            return give_up(solve, "the limit was reached", "raise it or choose another method");
        }
        if (iteration->residual > former / 2) {
            return give_up(solve, "rounding stalled the solve",
                           solve->solution->shape.type == STENCIL_F64 && is_f64(solve)
                               ? "the precision cannot reach this tolerance, so raise it"
                               : "the precision cannot reach this tolerance, so raise it or use "
                                 "fp64 for the solver and the solution");
        }
        const bool is_restart = iteration->count > 0;
        former = is_restart ? iteration->residual : INFINITY;
        ST_TRY(iterate(solve,
                       fmax(fmin(target, former / 8), epsilon_of(solve) * iteration->residual)));
        ST_TRY(find_true_residual(solve));
    }
    return STENCIL_OK;
}

stencil_status st_poisson_solve(stencil_solver *solver, const stencil_field *right_side,
                                stencil_field *solution)
{
    struct poisson *poisson = (struct poisson *)solver;
    poisson->trouble.status = poisson->shared_trouble.status = STENCIL_OK;
    poisson->removed_mean = 0;
    poisson->scale = 1;
    const double started = poisson->lap_started = st_now();
    const stencil_status status = st_poisson_set_up(poisson, solution);
    memset(poisson->seconds, 0, sizeof poisson->seconds);
    poisson->lap_started = st_now();
    poisson->seconds[STENCIL_POISSON_TIMER_SET_UP] = poisson->lap_started - started;
    ST_TRY(status);

    struct solve solve = {poisson, &solver->iteration, right_side, solution,
                          .x = solution->shape.type == solver->precision ? solution
                                                                         : poisson->work.x};
    ST_TRY(measure_right_side(&solve));
    ST_TRY(start_from_guess(&solve));
    st_iteration_record(solve.iteration, solve.iteration->residual);
    ST_TRY(converge(&solve));
    return st_sticky_check(&poisson->trouble);
}
