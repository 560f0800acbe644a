#include <stencil/relaxation.h>

#include "base/checked.h"
#include "base/hash.h"
#include "grid/reduce.h"
#include "grid/sweep.h"
#include "solvers/difference/operator.h"
#include "solvers/difference/spectrum.h"

#include <inttypes.h>
#include <math.h>

extern const char st_relaxation_cl[];

struct relaxation {
    stencil_solver solver;
    stencil_relaxation_method method;
    double chosen_omega; /* 0: automatic */
    stencil_field *mask;
    /* The iterate, and room for the residual and for Jacobi's next iterate. */
    stencil_field *fields[2];
    struct st_exchange *exchanges[2];

    /* Of the solve that is under way. */
    stencil_field *right_side;
    double omega;
};

static struct relaxation *relaxation_of(stencil_solver *solver)
{
    return (struct relaxation *)solver;
}

static void release(stencil_solver *solver)
{
    struct relaxation *relaxation = relaxation_of(solver);
    for (int i = 0; i < 2; i++) {
        st_exchange_destroy(relaxation->exchanges[i]);
        stencil_field_destroy(relaxation->fields[i]);
    }
    stencil_field_destroy(relaxation->mask);
}

static uint64_t hash_settings(const stencil_solver *solver)
{
    const struct relaxation *relaxation = (const struct relaxation *)solver;
    return st_hash_numbers(ST_HASH_START, 2,
                           (const double[]){relaxation->method, relaxation->chosen_omega});
}

/* The share of its smoothest part that an error loses in one sweep of Jacobi. */
static double jacobi_gap(const stencil_solver *solver)
{
    double diagonal = 0;
    for (int axis = 0; axis < solver->grid->axes; axis++) {
        diagonal += 2 / (solver->grid->spacing[axis] * solver->grid->spacing[axis]);
    }
    return fmin(st_least_eigenvalue(solver) / diagonal, 1);
}

/* The best factor for SOR is that of Young (1954). */
static double omega_for(const struct relaxation *relaxation, double gap)
{
    if (relaxation->chosen_omega > 0) {
        return relaxation->chosen_omega;
    }
    return relaxation->method == STENCIL_SOR ? 2 / (1 + sqrt(gap * (2 - gap))) : 1;
}

static stencil_status run(const struct relaxation *relaxation, enum fd_relax_task task, int64_t to,
                          int64_t from, struct st_box box)
{
    struct st_rule rule;
    ST_TRY(st_operator_rule(&relaxation->solver, st_relaxation_cl, "relax", &rule));
    st_push_index(rule.kernel, task);
    st_push_real(&rule, relaxation->omega);
    st_operator_push(&relaxation->solver, &rule, 1);
    const struct st_operand operands[] = {
        st_operand(relaxation->fields[to], 0), st_operand(relaxation->fields[from], 0),
        st_operand(relaxation->right_side, 0), st_operand(relaxation->mask, 0)};
    return st_rule_run(&rule, box, ST_COUNT_OF(operands), operands);
}

static stencil_status launch(void *solver, int64_t pass, struct st_box box)
{
    const struct relaxation *relaxation = solver;
    return relaxation->method == STENCIL_JACOBI
               ? run(relaxation, FD_RELAX_ALL, (pass + 1) % 2, pass % 2, box)
               : run(relaxation, pass % 2 == 0 ? FD_RELAX_RED : FD_RELAX_BLACK, 0, 0, box);
}

static struct st_handover handover(void *solver, int64_t pass)
{
    const struct relaxation *relaxation = solver;
    const int64_t written = relaxation->method == STENCIL_JACOBI ? (pass + 1) % 2 : 0;
    return (struct st_handover){relaxation->exchanges[written], ST_FILL};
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
    return st_field_norm(relaxation->fields[1], residual);
}

/* Collective. Starts from `guess`, or from its held cells alone, and measures the residual. */
static stencil_status take_guess(struct relaxation *relaxation, const stencil_field *guess,
                                 bool clears, double *residual)
{
    stencil_solver *solver = &relaxation->solver;
    ST_TRY(st_solver_admit_into(solver, guess, "first guess", relaxation->fields[0]));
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
    const bool is_jacobi = relaxation->method == STENCIL_JACOBI;
    const int values =
        1 + is_jacobi + (relaxation->right_side != NULL) + (relaxation->mask != NULL);
    const struct st_sweep sweep = {.state = relaxation->fields[0],
                                   .radius = 1,
                                   .bytes_per_cell = values * st_type_bytes(solver->precision),
                                   .solver = relaxation,
                                   .launch = launch,
                                   .handover = handover};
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
 * grid.
 */
static double patience_for(const struct relaxation *relaxation, double gap)
{
    const struct st_box whole = relaxation->solver.grid->whole;
    const double omega = relaxation->omega;
    return 2 * (2 - omega) / (omega * gap) + 8 / (2 - omega) +
           4 * (double)(whole.high[0] + whole.high[1] + whole.high[2]);
}

static stencil_status give_up(const struct st_iteration *iteration, const char *why)
{
    return ST_FAIL(STENCIL_ERROR_NOT_CONVERGED,
                   "after %" PRId64 " sweeps the residual is %g, above the target of %g; %s",
                   iteration->count, iteration->residual, st_iteration_target(iteration), why);
}

/* Collective. */
static stencil_status iterate(struct relaxation *relaxation, double patience)
{
    struct st_iteration *iteration = &relaxation->solver.iteration;
    struct st_measurement progress = {0, iteration->residual};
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
        if (iteration->residual < 0.99 * progress.residual) {
            progress = (struct st_measurement){iteration->count, iteration->residual};
        }
        if (iteration->limit > 0 && iteration->count == iteration->limit) {
            return give_up(iteration, "raise the iteration limit, or solve again from this result");
        }
        if ((double)(iteration->count - progress.iteration) > patience) {
            return give_up(
                iteration,
                "it has stopped falling. Either rounding allows no less, which fp64 or a "
                "looser tolerance mends, or no wall or mask fixes the level and the "
                "sources do not add up to 0");
        }
        ST_TRY(take_sweeps(relaxation, sweeps_until_measured(iteration)));
    }
}

/* Collective. */
static stencil_status solve_admitted(struct relaxation *relaxation, stencil_field *solution)
{
    stencil_solver *solver = &relaxation->solver;
    struct st_iteration *iteration = &solver->iteration;
    const double gap = jacobi_gap(solver);
    relaxation->omega = omega_for(relaxation, gap);
    ST_TRY(take_guess(relaxation, solution, true, &iteration->right_side_norm));
    /* Otherwise zeros are the solution, and no guess could get within a share of their residual. */
    if (iteration->right_side_norm != 0) {
        ST_TRY(take_guess(relaxation, solution, false, &iteration->residual));
    }
    const stencil_status status = iterate(relaxation, patience_for(relaxation, gap));
    if (status == STENCIL_OK || status == STENCIL_ERROR_NOT_CONVERGED) {
        ST_TRY(st_agree(solver->grid->comm, st_field_copy(solution, relaxation->fields[0],
                                                          st_all_components(solution))));
    }
    return status;
}

static stencil_status solve(stencil_solver *solver, const stencil_field *right_side,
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

static const struct st_method relaxation_method = {
    .name = "relaxation",
    .takes_conditions = true,
    .release = release,
    .hash_settings = hash_settings,
    .solve = solve,
};

static stencil_status check_creation(const stencil_grid *grid, stencil_type type,
                                     stencil_relaxation_method method, stencil_solver **solver)
{
    ST_NEED(solver);
    ST_REQUIRE(method >= STENCIL_JACOBI && method <= STENCIL_SOR,
               "method %d is not STENCIL_JACOBI, _GAUSS_SEIDEL or _SOR", (int)method);
    for (int axis = 0; method == STENCIL_SOR && axis < grid->axes; axis++) {
        const int64_t size = grid->whole.high[axis];
        ST_REQUIRE(!grid->periodic[axis] || size % 2 == 0 || size == 1,
                   "the periodic %s axis has %" PRId64 " cells, so two of one colour meet and SOR "
                   "may diverge; use an even size, or STENCIL_GAUSS_SEIDEL",
                   st_axis_name(axis), size);
    }
    return st_operator_check(grid, type);
}

/* Collective. */
static stencil_status set_up(struct relaxation *relaxation, stencil_relaxation_method method)
{
    const struct st_shape shape = {relaxation->solver.precision, 1, STENCIL_SOA,
                                   STENCIL_ROWS_ALIGNED, .halo = 1};
    relaxation->method = method;
    for (int i = 0; i < 2; i++) {
        ST_TRY(st_field_create(relaxation->solver.grid, shape, &relaxation->fields[i]));
        ST_TRY(st_exchange_create(relaxation->fields[i], NULL, false, &relaxation->exchanges[i]));
    }
    return STENCIL_OK;
}

stencil_status stencil_relaxation_create(stencil_grid *grid, stencil_type type,
                                         stencil_relaxation_method method, stencil_solver **solver)
{
    ST_ENTER();
    if (solver) {
        *solver = NULL;
    }
    ST_NEED(grid);
    ST_TRY(st_agree(grid->comm, check_creation(grid, type, method, solver)));
    stencil_solver *made = NULL;
    ST_TRY(st_solver_create(&relaxation_method, sizeof(struct relaxation), grid, type, &made));
    return st_deliver_solver(set_up(relaxation_of(made), method), made, solver);
}

stencil_status stencil_relaxation_set_mask(stencil_solver *solver, const stencil_field *mask)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &relaxation_method));
    stencil_field *copy = NULL;
    const stencil_status status = st_solver_admit(solver, mask, "mask", 1, &copy);
    return st_replace_field(status, &relaxation_of(solver)->mask, copy);
}

stencil_status stencil_relaxation_set_omega(stencil_solver *solver, double omega)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &relaxation_method));
    struct relaxation *relaxation = relaxation_of(solver);
    if (relaxation->method == STENCIL_GAUSS_SEIDEL) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED, "Gauss-Seidel has no factor; use STENCIL_SOR");
    }
    const bool is_sor = relaxation->method == STENCIL_SOR;
    ST_REQUIRE(omega >= 0 && (is_sor ? omega < 2 : omega <= 1),
               "omega is %g; it must be above 0 and %s, or 0 for automatic", omega,
               is_sor ? "below 2" : "at most 1");
    relaxation->chosen_omega = omega;
    return STENCIL_OK;
}

stencil_status stencil_relaxation_get_omega(const stencil_solver *solver, double *omega)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &relaxation_method));
    ST_NEED(omega);
    *omega = omega_for((const struct relaxation *)solver, jacobi_gap(solver));
    return STENCIL_OK;
}
