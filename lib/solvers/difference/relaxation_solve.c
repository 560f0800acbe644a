/* Sweeping until the residual is small enough. */
#include "base/checked.h"
#include "grid/reduce.h"
#include "grid/sweep.h"
#include "solvers/difference/relaxation.h"
#include "solvers/difference/spectrum.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

extern const char st_relaxation_cl[];

/* The share of its smoothest part that an error loses in one sweep of Jacobi. */
static double jacobi_gap(const stencil_solver *solver)
{
    return fmin(st_least_eigenvalue(solver) / st_usual_diagonal(solver), 1);
}

/* The best factor for SOR is that of Young (1954). Where the level is free, plain Jacobi would flip
 * a checkerboard for ever; its factor then makes that fade as fast as the smoothest part. */
double st_relaxation_omega(const struct relaxation *relaxation)
{
    if (relaxation->chosen_omega > 0) {
        return relaxation->chosen_omega;
    }
    const double gap = jacobi_gap(&relaxation->solver);
    if (relaxation->method == STENCIL_RELAXATION_JACOBI &&
        !st_walls_fix_level(&relaxation->solver)) {
        return 2 / (2 + gap);
    }
    return relaxation->method == STENCIL_RELAXATION_SOR ? 2 / (1 + sqrt(gap * (2 - gap))) : 1;
}

/* The kernel measures in this length, since fp32 cannot hold the square of every spacing. */
static double unit_length(const stencil_grid *grid)
{
    return st_power_of_two_near(st_grid_spacings(grid).least);
}

static stencil_status run(const struct relaxation *relaxation, enum fd_relax_task task, int64_t to,
                          int64_t from, struct st_box box)
{
    struct st_rule rule;
    ST_TRY(st_operator_rule(&relaxation->solver, st_relaxation_cl, "relax", &rule));
    st_push_index(rule.kernel, task);
    st_push_real(&rule, relaxation->omega);
    const double unit = unit_length(relaxation->solver.grid);
    st_push_real(&rule, unit);
    st_operator_push(&relaxation->solver, &rule, unit * unit);
    const struct st_operand operands[] = {
        st_operand(relaxation->fields[to], 0), st_operand(relaxation->fields[from], 0),
        st_operand(relaxation->right_side, 0), st_operand(relaxation->mask, 0)};
    return st_rule_run(&rule, box, ST_COUNT_OF(operands), operands);
}

static stencil_status launch(void *solver, int64_t pass, struct st_box box)
{
    const struct relaxation *relaxation = solver;
    return relaxation->method == STENCIL_RELAXATION_JACOBI
               ? run(relaxation, FD_RELAX_ALL, (pass + 1) % 2, pass % 2, box)
               : run(relaxation, pass % 2 == 0 ? FD_RELAX_RED : FD_RELAX_BLACK, 0, 0, box);
}

static int handovers(void *solver, int64_t pass, struct st_handover list[ST_MOST_HANDOVERS])
{
    const struct relaxation *relaxation = solver;
    const int64_t written = relaxation->method == STENCIL_RELAXATION_JACOBI ? (pass + 1) % 2 : 0;
    list[0] = (struct st_handover){relaxation->exchanges[written], ST_FILL};
    return 1;
}

/* Collective. Goes on from `status`, this rank's outcome so far. */
static stencil_status measure(struct relaxation *relaxation, stencil_status status,
                              double *residual)
{
    const stencil_grid *grid = relaxation->solver.grid;
    if (status == STENCIL_OK) {
        status = run(relaxation, FD_RELAX_RESIDUAL, 1, 0, grid->box);
    }
    ST_TRY(st_agree(grid->comm, status));
    ST_TRY(st_field_norm(relaxation->fields[1], residual));
    *residual /= unit_length(grid) * unit_length(grid);
    return STENCIL_OK;
}

/* Collective. Starts from `guess`, or from its held cells alone, and measures the residual. */
static stencil_status take_guess(struct relaxation *relaxation, const stencil_field *guess,
                                 bool clears, double *residual)
{
    stencil_solver *solver = &relaxation->solver;
    struct st_interval range;
    ST_TRY(st_agree(solver->grid->comm,
                    st_field_copy(relaxation->fields[0], guess, st_all_components(guess))));
    ST_TRY(st_field_check_finite(relaxation->fields[0], "first guess", &range));
    stencil_status status = st_operator_hold_walls(solver, relaxation->fields[0]);
    if (status == STENCIL_OK && clears) {
        status = run(relaxation, FD_RELAX_CLEAR, 1, 0, solver->grid->box);
        st_field_swap_storage(relaxation->fields[0], relaxation->fields[1]);
    }
    status = st_first_failure(status, st_exchange_run(relaxation->exchanges[0], ST_FILL));
    return measure(relaxation, status, residual);
}

/* Collective. */
static stencil_status take_sweeps(struct relaxation *relaxation, int64_t sweeps)
{
    stencil_solver *solver = &relaxation->solver;
    const bool is_jacobi = relaxation->method == STENCIL_RELAXATION_JACOBI;
    const int values =
        1 + is_jacobi + (relaxation->right_side != NULL) + (relaxation->mask != NULL);
    const struct st_sweep sweep = {.name = solver->method->name,
                                   .state = relaxation->fields[0],
                                   .radius = 1,
                                   .bytes_per_cell = values * st_type_bytes(solver->precision),
                                   .solver = relaxation,
                                   .launch = launch,
                                   .handovers = handovers};
    const stencil_status status = st_sweep_run(&sweep, 0, is_jacobi ? sweeps : 2 * sweeps);
    if (is_jacobi && sweeps % 2 == 1) {
        st_field_swap_storage(relaxation->fields[0], relaxation->fields[1]);
    }
    solver->iteration.count += sweeps;
    return measure(relaxation, status, &solver->iteration.residual);
}

/* Measuring costs several sweeps. Doing it this seldom wastes at most 1 sweep in 24. */
static int64_t sweeps_until_measured(const struct st_iteration *iteration)
{
    const int64_t sweeps = st_clamp(iteration->count / 24, 2, ST_WINDOW);
    return iteration->limit > 0 ? st_min(sweeps, iteration->limit - iteration->count) : sweeps;
}

/* The sweeps that a healthy solve may take without progress: a few times as many as the slowest
 * part of the error needs to fall by e. SOR's residual first rises, until news has crossed the
 * grid. */
static double patience_for(const struct relaxation *relaxation)
{
    const double gap = jacobi_gap(&relaxation->solver);
    const struct st_box whole = relaxation->solver.grid->whole;
    const double omega = relaxation->omega;
    return 2 * (2 - omega) / (omega * gap) + 8 / (2 - omega) +
           4 * (double)(whole.high[0] + whole.high[1] + whole.high[2]);
}

static stencil_status give_up(const struct st_iteration *iteration, const char *why)
{
    return ST_FAIL(STENCIL_ERROR_NOT_CONVERGED,
                   "after %" PRId64 " sweeps the residual is %g, or %.2g of the right side, above "
                   "the target of %g; %s",
                   iteration->count, iteration->residual,
                   iteration->residual / iteration->right_side_norm, st_iteration_target(iteration),
                   why);
}

/* The sweeps since the residual last fell to `share` of its `record`, which this keeps. */
static double sweeps_without_fall(const struct st_iteration *iteration, double share,
                                  struct st_measurement *record)
{
    if (iteration->residual < share * record->residual) {
        *record = (struct st_measurement){iteration->count, iteration->residual};
    }
    return (double)(iteration->count - record->iteration);
}

static stencil_status check_hope(const struct st_iteration *iteration, bool has_stalled)
{
    if (iteration->limit > 0 && iteration->count == iteration->limit) {
        return give_up(iteration, "raise the iteration limit, or solve again from this result");
    }
    if (has_stalled) {
        return give_up(iteration, "it has stopped falling. Either rounding allows no less, which "
                                  "fp64 or a looser tolerance mends, or no wall or mask fixes the "
                                  "level and the sources do not add up to 0");
    }
    return STENCIL_OK;
}

/* Collective. SOR keeps each rounding error for 1 / (2 - omega) sweeps, and so stalls well above
 * where Gauss-Seidel would. Its residual also stands still, or rises, after a good first guess. */
static stencil_status stop_over_relaxing_if_noisy(struct relaxation *relaxation)
{
    const stencil_solver *solver = &relaxation->solver;
    double norm = 0;
    ST_TRY(st_field_norm(relaxation->fields[0], &norm));
    const double rounding = norm * (solver->precision == STENCIL_F64 ? DBL_EPSILON : FLT_EPSILON);
    const double noise = rounding * st_usual_diagonal(solver) / sqrt(2 - relaxation->omega);
    if (solver->iteration.residual < 4 * noise) {
        relaxation->omega = 1;
    }
    return STENCIL_OK;
}

/* Collective. */
static stencil_status iterate(struct relaxation *relaxation, double patience)
{
    struct st_iteration *iteration = &relaxation->solver.iteration;
    struct st_measurement progress = {0, iteration->residual};
    struct st_measurement least = progress;
    for (;;) {
        st_iteration_record(iteration, iteration->residual);
        if (!isfinite(iteration->residual) || !isfinite(iteration->right_side_norm)) {
            return ST_FAIL(STENCIL_ERROR_BLOW_UP,
                           "the residual overflows after %" PRId64
                           " sweeps; scale the problem down",
                           iteration->count);
        }
        if (iteration->residual <= st_iteration_target(iteration)) {
            return STENCIL_OK;
        }
        const double slow_for = sweeps_without_fall(iteration, 0.99, &progress);
        const double stuck_for = sweeps_without_fall(iteration, 1, &least);
        ST_TRY(check_hope(iteration, slow_for > patience));
        const double omega = relaxation->omega;
        if (omega > 1 && (stuck_for > 4 / (2 - omega) || slow_for > patience / 2)) {
            ST_TRY(stop_over_relaxing_if_noisy(relaxation));
        }
        ST_TRY(take_sweeps(relaxation, sweeps_until_measured(iteration)));
    }
}

/* Collective. */
static stencil_status solve_admitted(struct relaxation *relaxation, stencil_field *solution)
{
    stencil_solver *solver = &relaxation->solver;
    struct st_iteration *iteration = &solver->iteration;
    relaxation->omega = st_relaxation_omega(relaxation);
    ST_TRY(take_guess(relaxation, solution, true, &iteration->right_side_norm));
    /* Otherwise zeros are the solution, and no guess could get within a share of their residual. */
    if (iteration->right_side_norm != 0) {
        ST_TRY(take_guess(relaxation, solution, false, &iteration->residual));
    }
    const stencil_status status = iterate(relaxation, patience_for(relaxation));
    if (status == STENCIL_OK || status == STENCIL_ERROR_NOT_CONVERGED) {
        ST_TRY(st_agree(solver->grid->comm, st_field_copy(solution, relaxation->fields[0],
                                                          st_all_components(solution))));
    }
    return status;
}

stencil_status st_relaxation_solve(stencil_solver *solver, const stencil_field *right_side,
                                   stencil_field *solution)
{
    struct relaxation *relaxation = relaxation_of(solver);
    stencil_status status =
        st_solver_admit(solver, right_side, "right side", 1, &relaxation->right_side);
    if (status == STENCIL_OK) {
        status = solve_admitted(relaxation, solution);
    }
    stencil_field_destroy(relaxation->right_side);
    relaxation->right_side = NULL;
    return status;
}
