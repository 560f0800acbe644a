#include "linear/iteration.h"

#include "base/hash.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void release(stencil_solver *solver)
{
    free(solver->iteration->history);
    free(solver->iteration);
}

static stencil_status equip(stencil_solver *solver, st_solve *solve)
{
    solver->iteration = st_allocate(1, sizeof *solver->iteration);
    if (!solver->iteration) {
        return STENCIL_ERROR_MEMORY;
    }
    solver->iteration->solve = solve;
    solver->iteration->relative = 1e-6;
    solver->release_inner = release;
    return STENCIL_OK;
}

stencil_status st_linear_create(const struct st_method *method, st_solve *solve, stencil_grid *grid,
                                stencil_type type, stencil_solver **solver)
{
    stencil_solver *made = NULL;
    stencil_status status = st_solver_allocate(method, grid, type, &made);
    status = status == STENCIL_OK ? equip(made, solve) : status;
    return st_deliver_solver(st_agree(grid->comm, status), made, solver);
}

int64_t st_iteration_limit(const struct st_iteration *iteration, int64_t automatic)
{
    if (iteration->interruption.status != STENCIL_OK) {
        return iteration->count;
    }
    return iteration->limit > 0 ? iteration->limit : automatic;
}

double st_rounded_level(stencil_type precision, double level)
{
    return !st_fits(precision, level) ? 0 : precision == STENCIL_F32 ? (float)level : level;
}

double st_tolerated_error(const struct st_error_model *error_model)
{
    return fmax(error_model->accuracy * error_model->spread,
                error_model->epsilon * (fabs(error_model->level) + error_model->spread));
}

/* A step at a wall puts 1 / spacing^2 into the right side, and a small k magnifies what is left. So
 * no fixed share of the right side bounds the error. */
double st_iteration_target(const struct st_iteration *iteration)
{
    if (iteration->aim.residual > 0) {
        return iteration->aim.residual;
    }
    const struct st_error_model *error_model = &iteration->error_model;
    const double asked =
        fmax(iteration->relative * iteration->right_side_norm, iteration->absolute);
    return iteration->is_chosen || error_model->spread == 0
               ? asked
               : fmin(asked, st_tolerated_error(error_model) / error_model->compliance);
}

bool st_iteration_forgives_rounding(const struct st_iteration *iteration)
{
    const struct st_error_model *error_model = &iteration->error_model;
    const double least_at_level_0 =
        error_model->epsilon / 8 * error_model->spread * error_model->stiffness;
    const double level = fabs(error_model->level);
    return !iteration->is_chosen ||
           (level > error_model->spread / 2 &&
            least_at_level_0 <= st_iteration_target(iteration)) ||
           iteration->relative * level > error_model->epsilon * (level + error_model->spread);
}

static stencil_status find_fingerprint(const struct st_iteration *iteration,
                                       const stencil_field *residual, uint64_t *fingerprint)
{
    uint64_t checksum = 0;
    ST_TRY(st_field_checksum(residual, &checksum));
    const double numbers[] = {iteration->residual, st_iteration_target(iteration)};
    *fingerprint = st_hash_numbers(checksum, ST_COUNT_OF(numbers), numbers);
    return STENCIL_OK;
}

stencil_status st_iteration_settle(struct st_iteration *iteration, const stencil_field *residual)
{
    return find_fingerprint(iteration, residual, &iteration->settled);
}

stencil_status st_iteration_is_settled(const struct st_iteration *iteration,
                                       const stencil_field *residual, bool *is_settled)
{
    uint64_t fingerprint = 1;
    ST_TRY(iteration->settled ? find_fingerprint(iteration, residual, &fingerprint) : STENCIL_OK);
    *is_settled = fingerprint == iteration->settled;
    return STENCIL_OK;
}

/* The share of the decades from the first residual down to the target. */
static double share_done(const struct st_iteration *iteration, double residual)
{
    const double first = iteration->length > 0 ? iteration->history[0].residual : residual;
    const double target = st_iteration_target(iteration);
    return residual <= target ? 1 : fmax(log(first / residual) / log(first / target), 0);
}

void st_iteration_record(const stencil_solver *solver, double residual)
{
    struct st_iteration *iteration = solver->iteration;
    struct st_measurement *history = st_reserve(iteration->history, &iteration->capacity,
                                                iteration->length + 1, sizeof *history);
    if (history) {
        iteration->history = history;
        history[iteration->length++] = (struct st_measurement){iteration->count, residual};
    }
    iteration->has_gap |= !history;
    if (iteration->monitor) {
        iteration->monitor(iteration->count, residual, iteration->user);
    }
    if (solver->is_watched) {
        /* The residual may rise for a while, and progress must not fall. */
        iteration->done =
            fmax(iteration->length > 1 ? iteration->done : 0, share_done(iteration, residual));
        (void)st_sticky_keep(&iteration->interruption, st_solver_report(solver, iteration->done));
    }
}

static stencil_status check_iterates(const stencil_solver *solver)
{
    ST_NEED(solver);
    if (!solver->iteration) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the %s solver steps in time and does not iterate; use "
                       "stencil_solver_advance",
                       solver->method->name);
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_set_tolerance(stencil_solver *solver, double relative,
                                            double absolute)
{
    ST_ENTER();
    ST_TRY(check_iterates(solver));
    ST_REQUIRE(isfinite(relative) && relative >= 0 && relative < 1,
               "the relative tolerance is %g; it must be at least 0 and below 1", relative);
    ST_REQUIRE(isfinite(absolute) && absolute >= 0,
               "the absolute tolerance is %g; it must be finite and not negative", absolute);
    ST_REQUIRE(relative > 0 || absolute > 0, "both tolerances are 0; make one of them positive");
    solver->iteration->relative = relative;
    solver->iteration->absolute = absolute;
    solver->iteration->is_chosen = true;
    return STENCIL_OK;
}

stencil_status stencil_solver_set_iteration_limit(stencil_solver *solver, int64_t iterations)
{
    ST_ENTER();
    ST_TRY(check_iterates(solver));
    ST_REQUIRE(iterations >= 0,
               "the limit is %" PRId64 " iterations; it must be positive, or 0 for the default",
               iterations);
    solver->iteration->limit = st_min(iterations, ST_TOO_LARGE);
    return STENCIL_OK;
}

stencil_status stencil_solver_set_monitor(stencil_solver *solver, stencil_monitor_callback callback,
                                          void *user)
{
    ST_ENTER();
    ST_TRY(check_iterates(solver));
    solver->iteration->monitor = callback;
    solver->iteration->user = user;
    return STENCIL_OK;
}

static stencil_status check_problem(const stencil_solver *solver, const stencil_field *right_side,
                                    const stencil_field *solution)
{
    ST_NEED(solution);
    ST_TRY(st_check_fit(solver->grid, solution, "solution", 1));
    ST_REQUIRE(right_side != solution, "the right side and the solution are the same field");
    return right_side ? st_check_fit(solver->grid, right_side, "right side", 1) : STENCIL_OK;
}

/* Collective. For a solve that has ended with `status` on every rank. */
static stencil_status conclude(const stencil_solver *solver, stencil_status status)
{
    if (status != STENCIL_OK && status != STENCIL_ERROR_NOT_CONVERGED) {
        return status;
    }
    ST_TRY(st_sticky_check(&solver->iteration->interruption));
    const stencil_status kept =
        solver->iteration->has_gap
            ? ST_FAIL(STENCIL_ERROR_MEMORY, "the host has no memory for the history of residuals; "
                                            "the solution holds the last iterate")
            : STENCIL_OK;
    return st_first_failure(st_agree(solver->grid->comm, kept), status);
}

stencil_status st_iteration_run(stencil_solver *solver, stencil_status status,
                                const stencil_field *right_side, stencil_field *solution)
{
    struct st_iteration *iteration = solver->iteration;
    const int64_t alike[] = {right_side != NULL,
                             solution ? solution->shape.type : 0,
                             (int64_t)st_solver_hash_settings(solver),
                             st_bits_of(iteration->relative),
                             st_bits_of(iteration->absolute),
                             iteration->is_chosen,
                             iteration->limit};
    ST_TRY(st_agree_alike(solver->grid->comm, status,
                          "the solver's settings, boundaries or tolerances, the solution's type, "
                          "or whether there is a right side",
                          ST_COUNT_OF(alike), alike));
    iteration->count = iteration->length = 0;
    iteration->residual = iteration->right_side_norm = 0;
    iteration->has_gap = false;
    iteration->interruption.status = STENCIL_OK;
    status = iteration->solve(solver, right_side, solution);
    return conclude(solver, st_agree(solver->grid->comm, status));
}

stencil_status stencil_solver_solve(stencil_solver *solver, const stencil_field *right_side,
                                    stencil_field *solution)
{
    ST_ENTER();
    ST_TRY(check_iterates(solver));
    return st_iteration_run(solver, check_problem(solver, right_side, solution), right_side,
                            solution);
}

int64_t stencil_solver_iterations(const stencil_solver *solver)
{
    return solver && solver->iteration ? solver->iteration->count : 0;
}

double stencil_solver_residual(const stencil_solver *solver)
{
    return solver && solver->iteration ? solver->iteration->residual : 0;
}

double stencil_solver_right_side_norm(const stencil_solver *solver)
{
    return solver && solver->iteration ? solver->iteration->right_side_norm : 0;
}

int64_t stencil_solver_history_length(const stencil_solver *solver)
{
    return solver && solver->iteration ? solver->iteration->length : 0;
}

stencil_status stencil_solver_get_history(const stencil_solver *solver, int64_t index,
                                          int64_t *iteration, double *residual)
{
    ST_ENTER();
    ST_TRY(check_iterates(solver));
    ST_NEED(iteration);
    ST_NEED(residual);
    ST_REQUIRE(index >= 0 && index < solver->iteration->length,
               "entry %" PRId64 " is not among the %" PRId64 " of the history", index,
               solver->iteration->length);
    *iteration = solver->iteration->history[index].iteration;
    *residual = solver->iteration->history[index].residual;
    return STENCIL_OK;
}
