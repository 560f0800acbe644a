/* Tutorial 12: Poisson's equation. A pressure sags a square membrane, whose left half is enough
 * to compute, by symmetry.
 *
 *     cc 12-poisson.c $(pkg-config --cflags --libs stencil) && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

#include <inttypes.h>

enum { HALF = 64, NX = HALF + 1, NY = 2 * HALF + 1 };

int main(void)
{
    const double h = 0.5 / HALF;
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *f;
    stencil_field *u;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, NY}, (double[]){h, h}, &grid));
    check(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, &f));
    check(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, &u));
    check(stencil_field_fill(f, 0, 1));

    /* The other three faces stay Dirichlet, at 0. u holds the first guess. */
    stencil_solver *poisson;
    check(stencil_poisson_create(grid, STENCIL_F64, &poisson));
    check(stencil_solver_set_neumann(poisson, STENCIL_FACE_X_HIGH, 0));
    check(stencil_solver_set_tolerance(poisson, 1e-8, 0));
    check(stencil_solver_solve(poisson, f, u));

    double centre;
    check(stencil_field_probe(u, 0, (int64_t[]){HALF, HALF}, &centre));
    printf("iterations: %" PRId64 "\n", stencil_solver_iterations(poisson));
    printf("sag at the centre: %.6f\n", centre);

    stencil_solver_destroy(poisson);
    stencil_field_destroy(u);
    stencil_field_destroy(f);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
