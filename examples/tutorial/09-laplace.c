/* Tutorial 9: a steady state. The potential between a square conductor at 1 V and the earthed
 * square around it, by successive over-relaxation.
 *
 *     cc 09-laplace.c $(pkg-config --cflags --libs stencil) && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

#include <inttypes.h>

enum { NODES = 129, CORE_LOW = 32, CORE_NODES = 65 };

int main(void)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *potential;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NODES, NODES}, NULL, &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &potential));

    static double core[CORE_NODES * CORE_NODES];
    const int count = CORE_NODES * CORE_NODES;
    for (int n = 0; n < count; n++) {
        core[n] = 1;
    }
    const int64_t low[] = {CORE_LOW, CORE_LOW};
    const int64_t high[] = {CORE_LOW + CORE_NODES, CORE_LOW + CORE_NODES};
    check(stencil_field_write_box(potential, 0, low, high, NULL, STENCIL_F64, count, core));

    /* Faces start at 0. The mask keeps the first guess wherever it is not 0, so here the first
     * guess can be its own mask. Without a right side the equation is Laplace's. */
    stencil_solver *laplace;
    check(stencil_relaxation_create(grid, STENCIL_F32, STENCIL_RELAXATION_SOR, &laplace));
    check(stencil_relaxation_set_mask(laplace, potential));
    check(stencil_solver_set_tolerance(laplace, 1e-5, 0));
    check(stencil_solver_solve(laplace, NULL, potential));
    printf("sweeps: %" PRId64 "\n", stencil_solver_iterations(laplace));

    /* By Gauss's law the charge is the flux through the four outer walls, which are alike. */
    double row[NODES];
    check(stencil_field_read_box(potential, 0, (int64_t[]){0, 1}, (int64_t[]){NODES, 2}, NULL,
                                 STENCIL_F64, NODES, row));
    double flux = 0;
    for (int i = 0; i < NODES; i++) {
        flux += 4 * row[i];
    }
    printf("capacitance: %.1f pF/m\n", 8.854 * flux);

    stencil_solver_destroy(laplace);
    stencil_field_destroy(potential);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
