/* Tutorial 2: run a solver. Water sloshes from end to end of a closed basin.
 *
 *     cc 02-basin.c $(pkg-config --cflags --libs stencil) -lm && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

#include <math.h>

enum { NX = 100, NY = 100, CELLS = NX * NY, STEPS = 400 };
static const double cell = 10;  /* m */
static const double depth = 10; /* m */

int main(void)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *bed;
    stencil_field *surface;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, NY}, (double[]){cell, cell}, &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &bed));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &surface));

    /* A flat bed, and half a cosine of water that is 1 cm high at the left wall. */
    static double tilt[NY][NX];
    for (int j = 0; j < NY; j++) {
        for (int i = 0; i < NX; i++) {
            tilt[j][i] = 0.01 * cos(acos(-1) * (i + 0.5) / NX);
        }
    }
    check(stencil_field_fill(bed, 0, depth));
    check(stencil_field_write(surface, 0, STENCIL_F64, CELLS, tilt));

    /* The solver starts with walls all round, and chooses its own time step. */
    stencil_solver *water;
    int gauge;
    double dt;
    check(stencil_swe_create(bed, &water));
    check(stencil_swe_set_state(water, surface, NULL));
    check(stencil_swe_add_gauge(water, (double[]){0, 500}, &gauge));
    check(stencil_solver_get_time_step(water, &dt));
    check(stencil_solver_advance(water, STEPS));

    /* The gauge kept a sample of every step. One period on, the water is back at the left wall. */
    double samples[STEPS + 1];
    check(stencil_solver_read_record(water, gauge, 0, STEPS + 1, samples));
    int crest = STEPS / 2;
    for (int step = crest; step <= STEPS; step++) {
        crest = samples[step] > samples[crest] ? step : crest;
    }
    printf("period: %.1f s\n", crest * dt);
    printf("Merian's formula: %.1f s\n", 2 * NX * cell / sqrt(9.81 * depth));

    stencil_solver_destroy(water);
    stencil_field_destroy(surface);
    stencil_field_destroy(bed);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
