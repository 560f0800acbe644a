/* Tutorial 7: heat. One face of a steel wall is put at 100 degrees, and air cools the other.
 *
 *     cc 07-heat.c $(pkg-config --cflags --libs stencil) && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

enum { NODES = 21 };
static const double thickness = 0.1;      /* m */
static const double diffusivity = 1.2e-5; /* m^2/s */
static const double conductivity = 45;    /* W/(m K) */
static const double transfer = 150;       /* W/(m^2 K), from the wall to the air */
static const double hot = 100, air = 20;  /* degrees Celsius */

int main(void)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *temperature;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 1, (int64_t[]){NODES}, (double[]){thickness / (NODES - 1)},
                              &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &temperature));
    check(stencil_field_fill(temperature, 0, air));

    /* The solver advances our field, and finds a stable time step for these boundaries. */
    stencil_solver *heat;
    check(stencil_heat_create(temperature, diffusivity, &heat));
    check(stencil_solver_set_dirichlet(heat, STENCIL_FACE_X_LOW, hot));
    check(stencil_solver_set_robin(heat, STENCIL_FACE_X_HIGH, transfer, conductivity,
                                   transfer * air));

    double outside = 0;
    for (int64_t steps = 125; steps <= 2000; steps *= 2) {
        check(stencil_solver_advance(heat, steps));
        check(stencil_field_probe(temperature, 0, (int64_t[]){NODES - 1}, &outside));
        printf("after %4.0f s the cool face has %.2f degrees\n", stencil_solver_time(heat),
               outside);
    }
    const double biot = transfer * thickness / conductivity;
    printf("at the end: %.2f\n", outside);
    printf("steady state: %.2f\n", air + (hot - air) / (1 + biot));

    stencil_solver_destroy(heat);
    stencil_field_destroy(temperature);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
