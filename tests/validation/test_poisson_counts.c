/* The iteration counts of Benitez, Storti and D'Elia, "Resolucion de Poisson por metodo de
 * descomposicion de dominio en multi-GPU", on two ranks. The expected counts are those of an
 * independent fp64 implementation of the paper's methods; where that has none, the paper's own. */
#include "comm/ranks.h"
#include "solvers/poisson/harness.h"

#include <stdlib.h>
#include <string.h>

enum { PLAIN, NO_OVERLAP, PERIODIC_VARIANT, OVERLAP, COLUMNS };

struct row {
    int axes, unknowns;
    bool cuts_x;         /* instead of the last axis */
    int counts[COLUMNS]; /* 0: not run */
};

/* Returns the counts that are beyond their margins, so that a table is printed to its end. */
static int misses_in(stencil_context *on, struct row row)
{
    static const stencil_poisson_method methods[] = {
        STENCIL_POISSON_CG, STENCIL_POISSON_SCHWARZ_DST, STENCIL_POISSON_SCHWARZ_FFT,
        STENCIL_POISSON_SCHWARZ_DST};
    static const char *const names[] = {"CG", "no overlap", "periodic variant", "overlap"};
    struct problem problem = unit_problem(row.axes, row.unknowns);
    stencil_grid *grid = grid_for(on, &problem.equation);
    assert_ok(
        stencil_grid_distribute(grid, MPI_COMM_WORLD, row.cuts_x ? (const int[]){2, 1, 1} : NULL));
    struct solving solving = start_solving(&problem, grid, STENCIL_F64);
    int misses = 0;
    for (int column = 0; column < COLUMNS; column++) {
        const int expected = row.counts[column];
        if (expected == 0) {
            continue;
        }
        set_schwarz(&solving, 1, column != OVERLAP ? 0 : row.axes == 2 ? 20 : 10, 1);
        assert_ok(stencil_poisson_set_method(solving.solver, methods[column]));
        const int count = count_iterations(&solving);
        print_message("# %d^%d, %s: %d iterations (expected %d)\n", row.unknowns, row.axes,
                      names[column], count, expected);
        const double margin = column == PERIODIC_VARIANT ? 0.1 * expected
                              : column == NO_OVERLAP     ? 2
                                                         : 1;
        misses += abs(count - expected) > margin;
        assert_near(reduced(solving.u, 0, STENCIL_REDUCE_MAX), row.axes == 2 ? 0.073671 : 0.0562,
                    1e-4);
    }
    end_solving(&solving);
    free_problem(&problem);
    return misses;
}

static void smallest_sizes(void **state)
{
    int misses = misses_in(*state, (struct row){2, 512, .counts = {829, 52, 248, 8}});
    misses += misses_in(*state, (struct row){3, 64, .counts = {129, 18, 52, 5}});
    assert_int_equal(misses, 0);
}

static void larger_sizes(void **state)
{
    int misses = misses_in(*state, (struct row){2, 1024, .counts = {1672, 78, 498, 11}});
    misses += misses_in(*state, (struct row){3, 128, .counts = {261, 26, 105, 7}});
    misses += misses_in(*state, (struct row){2, 2048, .counts = {3377, 119, 954, 0}});
    /* Rounding decides this count. A difference of some 1e-12 between the two subdomains' solves is
     * enough to lift the 15th residual from 7.3e-7 over the tolerance. Cut across y it is 1.06e-6,
     * and the count 17; the paper has 16. */
    misses += misses_in(*state, (struct row){2, 2048, .cuts_x = true, .counts[OVERLAP] = 15});
    misses += misses_in(*state, (struct row){3, 200, .counts = {410, 37, 156, 8}});
    assert_int_equal(misses, 0);
}

int main(int argc, char **argv)
{
    const bool is_long = argc > 1 && strcmp(argv[1], "long") == 0;
    const struct CMUnitTest short_tests[] = {test_on_ranks(smallest_sizes)};
    const struct CMUnitTest long_tests[] = {test_on_ranks(larger_sizes)};
    return is_long ? run_on_ranks(long_tests) : run_on_ranks(short_tests);
}
