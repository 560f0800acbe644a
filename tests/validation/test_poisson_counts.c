/* The iteration counts of Benitez, Storti and D'Elia, "Resolucion de Poisson por metodo de
 * descomposicion de dominio en multi-GPU", on two ranks. The expected counts are those of an
 * independent fp64 implementation of the paper's methods; where that has none, the paper's own. */
#include "comm/ranks.h"
#include "solvers/poisson/harness.h"

#include <math.h>
#include <string.h>

enum { PLAIN, NO_OVERLAP, PERIODIC_VARIANT, OVERLAP, COLUMNS };

struct row {
    int axes, unknowns;
    int counts[COLUMNS]; /* 0: not run */
};

static void check_row(stencil_context *on, struct row row)
{
    static const stencil_poisson_method methods[] = {
        STENCIL_POISSON_CG, STENCIL_POISSON_SCHWARZ_DST, STENCIL_POISSON_SCHWARZ_FFT,
        STENCIL_POISSON_SCHWARZ_DST};
    struct problem problem = unit_problem(row.axes, row.unknowns);
    stencil_grid *grid = grid_for(on, &problem.equation);
    assert_ok(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL));
    struct solving solving = start_solving(&problem, grid, STENCIL_F64);
    for (int column = 0; column < COLUMNS; column++) {
        const int expected = row.counts[column];
        if (expected == 0) {
            continue;
        }
        set_schwarz(&solving, 1, column != OVERLAP ? 0 : row.axes == 2 ? 20 : 10, 1);
        assert_ok(stencil_poisson_set_method(solving.solver, methods[column]));
        const int count = count_iterations(&solving);
        print_message("# %d^%d, column %d: %d iterations (expected %d)\n", row.unknowns, row.axes,
                      column, count, expected);
        assert_near(count, expected,
                    column == PERIODIC_VARIANT ? 0.1 * expected
                    : column == NO_OVERLAP     ? 2
                                               : 1);
        assert_near(reduced(solving.u, 0, STENCIL_MAX), row.axes == 2 ? 0.073671 : 0.0562, 1e-4);
    }
    end_solving(&solving);
    free_problem(&problem);
}

static void smallest_sizes(void **state)
{
    check_row(*state, (struct row){2, 512, {829, 52, 248, 8}});
    check_row(*state, (struct row){3, 64, {129, 18, 52, 5}});
}

static void larger_sizes(void **state)
{
    check_row(*state, (struct row){2, 1024, {1672, 78, 498, 11}});
    check_row(*state, (struct row){3, 128, {261, 26, 105, 7}});
    check_row(*state, (struct row){2, 2048, {3377, 119, 954, 15}});
    check_row(*state, (struct row){3, 200, {410, 37, 156, 8}});
}

int main(int argc, char **argv)
{
    const bool is_long = argc > 1 && strcmp(argv[1], "long") == 0;
    const struct CMUnitTest short_tests[] = {test_on_ranks(smallest_sizes)};
    const struct CMUnitTest long_tests[] = {test_on_ranks(larger_sizes)};
    return is_long ? run_on_ranks(long_tests) : run_on_ranks(short_tests);
}
