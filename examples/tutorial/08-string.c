/* Tutorial 8: a wave. A guitar's A string is plucked, and its pitch is found from how often its
 * middle swings through rest.
 *
 *     cc 08-string.c $(pkg-config --cflags --libs stencil) -lm && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

#include <math.h>

enum { NODES = 66, PLUCKED_NODE = 13, SWINGS = 10 };
static const double length = 0.65; /* m */
static const double speed = 143;   /* m/s */

int main(void)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *displacement;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 1, (int64_t[]){NODES}, (double[]){length / (NODES - 1)},
                              &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &displacement));

    double shape[NODES];
    for (int i = 0; i < NODES; i++) {
        shape[i] = 2e-3 * fmin((double)i / PLUCKED_NODE,
                               (double)(NODES - 1 - i) / (NODES - 1 - PLUCKED_NODE));
    }
    check(stencil_field_write(displacement, 0, STENCIL_F64, NODES, shape));

    /* No velocity is a start from rest, and both ends are fixed unless told otherwise. */
    stencil_solver *wave;
    check(stencil_wave_create(displacement, NULL, speed, &wave));
    check(stencil_wave_set_damping(wave, 2));

    /* The middle first falls through rest after a quarter of a period. */
    double middle = shape[NODES / 2];
    for (int falls = 0; falls <= SWINGS;) {
        const double before = middle;
        check(stencil_solver_advance(wave, 1));
        check(stencil_field_probe(displacement, 0, (int64_t[]){NODES / 2}, &middle));
        falls += before > 0 && middle <= 0;
    }
    printf("pitch: %.1f Hz\n", (SWINGS + 0.25) / stencil_solver_time(wave));
    printf("speed / (2 length): %.1f Hz\n", speed / (2 * length));

    stencil_solver_destroy(wave);
    stencil_field_destroy(displacement);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
