/* The sparse lattice for rock. */
#include "parts.h"

static void create(struct test_run *run)
{
    run->unknown = field_of(run, run->grid, STENCIL_U8, 1, VALUES(0, 0, 1));
    TOGETHER(stencil_rock_create(run->unknown, run->setting.type, 0, &run->solver));
    keep(run, SOLVER, run->solver);
}

/* A solve goes on from the last, so each attempt has a solver of its own. */
static stencil_status solve_afresh(struct test_run *run, stencil_field *velocity,
                                   stencil_field *pressure)
{
    stencil_solver *rock = NULL;
    stencil_status status = stencil_rock_create(run->unknown, run->setting.type, 2, &rock);
    for (int turn = 0; turn < 2 && status == STENCIL_OK; turn++) {
        ALONE(stencil_rock_set_tau(rock, turn));
        ALONE(stencil_solver_set_iteration_limit(rock, 1));
        status = cut_short(run, stencil_rock_solve(rock));
    }
    status = status == STENCIL_OK ? stencil_rock_get_velocity(rock, velocity) : status;
    status = status == STENCIL_OK ? stencil_rock_get_pressure(rock, pressure) : status;
    stencil_solver_destroy(rock);
    return status;
}

static void tour(struct test_run *run)
{
    stencil_field *velocity = real_field(run, 3, uneven(0, 0));
    stencil_field *pressure = real_field(run, 1, uneven(0, 0));
    TOGETHER(solve_afresh(run, velocity, pressure));
    note_field(run, velocity);
    note_field(run, pressure);
}

static const struct small_run small_runs[] = {
    {"solvers", {STENCIL_F32, .size = {3, 3, 3}, PERIODIC_X}},
    {"extremes", {STENCIL_F64, .size = {1, 3, 1}, PERIODIC_X}},
    {0},
};

/* An open duct, in which every cell counts. */
static void clear(struct test_run *run)
{
    stencil_field *solids = field_of(run, run->grid, STENCIL_U8, 1, uneven(0, 0));
    TOGETHER(stencil_rock_create(solids, run->setting.type, 0, &run->solver));
    keep(run, SOLVER, run->solver);
}

static void iterate(struct test_run *run, int iterations)
{
    ALONE(stencil_solver_set_iteration_limit(run->solver, iterations + 1));
    TOGETHER(cut_short(run, stencil_rock_solve(run->solver)));
}

/* Beside its populations a cell reads 6 bytes of its block for each direction, twice at most. A
 * second launch is for seams. */
static const struct budget budgets[] = {
    {"rock",
     {.size = {32, 2, 2}},
     {32, 1, 1},
     32,
     1,
     795,
     2 * 19 * 4 + 2 * 18 * 6,
     2,
     "take_step",
     clear,
     iterate},
    {0},
};

const struct entry rock_entry = {
    "rock",
    create,
    tour,
    .usual = {.size = {9, 6, 4}, PERIODIC_Y},
    .small_runs = small_runs,
    .budgets = budgets,
    .options = THREE_AXES,
};
