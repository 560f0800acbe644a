/* Problems that are nearly singular, or thin, as flow codes pose them. */
#include "harness.h"

#include <math.h>

enum { SIZE = 64, CELLS = SIZE * SIZE, CENTRE = CELLS / 2 + SIZE / 2 };

/* Closed walls, with a source and a sink. */
static struct problem closed_box(void)
{
    struct problem problem = blank_problem(2, (const int64_t[]){SIZE, SIZE}, true, NEUMANN);
    problem.f[SIZE + 3] = 1;
    problem.f[CELLS - 9] = -1;
    return problem;
}

/* By the direct method, and by Schwarz. */
static void assert_solved_within(const struct problem *problem, double tolerance, int iterations)
{
    struct solving solving = start_solving(problem, NULL, STENCIL_F64);
    assert_ok(stencil_solver_set_tolerance(solving.solver, tolerance, 0));
    for (int subdomains = 1; subdomains <= 4; subdomains += 3) {
        assert_ok(stencil_poisson_set_subdomains(solving.solver, subdomains));
        write_all(solving.u, problem->guess);
        assert_solves(&solving, problem->f, tolerance);
        assert_in_range(stencil_solver_iterations(solving.solver), 1, iterations);
    }
    end_solving(&solving);
}

static void a_shift_that_is_nearly_0(void **state)
{
    (void)state;
    struct problem problem = closed_box();
    problem.equation.shift = 1e-12;
    assert_solved_within(&problem, 1e-6, 20);
    problem.equation.shift = 1e-40;
    problem.equation.mask = cell_array(&problem, STENCIL_POISSON_UNKNOWN);
    problem.equation.mask[CENTRE] = STENCIL_POISSON_HELD;
    assert_solved_within(&problem, 1e-6, 25);
    free_problem(&problem);
}

static void a_shift_beyond_fp32(void **state)
{
    (void)state;
    struct problem problem = closed_box();
    problem.equation.shift = 1e50;
    assert_solved_within(&problem, 1e-6, 20);
    free_problem(&problem);
}

static void a_large_mean_does_not_hide_the_rest(void **state)
{
    (void)state;
    for (int has_sources = 0; has_sources <= 1; has_sources++) {
        struct problem problem = closed_box();
        for (int cell = 0; cell < CELLS; cell++) {
            problem.f[cell] = has_sources * problem.f[cell] + 1e5 / 3;
        }
        struct solving solving = start_solving(&problem, NULL, STENCIL_F64);
        assert_ok(stencil_poisson_set_mean_tolerance(solving.solver, 1));
        assert_int_equal(count_iterations(&solving), has_sources);
        assert_near(stencil_solver_right_side_norm(solving.solver), has_sources * sqrt(2), 1e-9);
        assert_near(stencil_poisson_removed_mean(solving.solver), 1e5 / 3, 1e-10);
        end_solving(&solving);
        free_problem(&problem);
    }
}

static void a_first_guess_that_dwarfs_the_solution(void **state)
{
    (void)state;
    struct problem problem = closed_box();
    problem.f[SIZE + 3] = 0x1p-60;
    problem.f[CELLS - 9] = -0x1p-60;
    problem.guess[CENTRE] = 1;
    struct solving solving = start_solving(&problem, NULL, STENCIL_F32);
    assert_ok(stencil_solver_set_tolerance(solving.solver, 1e-3, 0));
    assert_solves(&solving, problem.f, 1e-3);
    end_solving(&solving);
    free_problem(&problem);
}

/* A wall of solids parts two rooms, each with a source and a sink. A hollow body has neither. */
static void closed_regions_that_balance(void **state)
{
    (void)state;
    struct problem problem = closed_box();
    double *mask = problem.equation.mask = cell_array(&problem, STENCIL_POISSON_UNKNOWN);
    for (int x = 0; x < SIZE; x++) {
        mask[20 * SIZE + x] = STENCIL_POISSON_SOLID;
    }
    mask[CENTRE - 1] = mask[CENTRE + 1] = mask[CENTRE - SIZE] = mask[CENTRE + SIZE] =
        STENCIL_POISSON_SOLID;
    problem.f[10 * SIZE + 50] = -1;
    problem.f[40 * SIZE + 5] = 1;
    assert_solved_within(&problem, 1e-10, 60);
    free_problem(&problem);
}

static void a_shallow_basin(void **state)
{
    (void)state;
    struct problem problem = closed_box();
    problem.equation.cell_centred = false;
    problem.equation.spacing[0] *= 1e4;
    problem.equation.walls[0] = problem.equation.walls[1] = DIRICHLET;
    randomise_right_side(&problem, 1);
    problem.equation.mask = cell_array(&problem, STENCIL_POISSON_UNKNOWN);
    for (int cell = 0; cell < CELLS; cell++) {
        const int x = cell % SIZE;
        const int y = cell / SIZE;
        problem.equation.mask[cell] = hypot(x - 30, y - 30) < 12;
    }
    assert_solved_within(&problem, 1e-4, 400);
    free_problem(&problem);
}

/* The overlap that the width of a subdomain suggests would make the halo 33 times the strip. */
static void a_strip_keeps_its_halo_small(void **state)
{
    (void)state;
    struct problem problem = blank_problem(2, (const int64_t[]){4096, 4}, true, PERIODIC);
    problem.equation.spacing[0] = problem.equation.spacing[1];
    problem.f[0] = 1;
    problem.f[999] = -1;
    struct solving solving = start_solving(&problem, NULL, STENCIL_F64);
    assert_ok(stencil_poisson_set_subdomains(solving.solver, 2));
    assert_solves(&solving, problem.f, 1e-6);
    assert_in_range(stencil_context_memory_held(context) / equation_cells(&problem.equation), 40,
                    150);
    end_solving(&solving);
    free_problem(&problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shift_that_is_nearly_0),
        cmocka_unit_test(a_shift_beyond_fp32),
        cmocka_unit_test(a_large_mean_does_not_hide_the_rest),
        cmocka_unit_test(a_first_guess_that_dwarfs_the_solution),
        cmocka_unit_test(closed_regions_that_balance),
        cmocka_unit_test(a_shallow_basin),
        cmocka_unit_test(a_strip_keeps_its_halo_small),
    };
    return run_tap(tests, open_harness, close_harness);
}
