/* Tutorial 11: an echo sounder. A pulse in water comes back from the rock below.
 *
 *     cc 11-acoustic.c $(pkg-config --cflags --libs stencil) -lm && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

#include <math.h>

enum { NX = 61, NZ = 101, FIRST_ROCK = 81, SAMPLES = 700 };
static const double spacing = 5;      /* m */
static const double water = 1500;     /* m/s */
static const double rock = 2500;      /* m/s */
static const double frequency = 20;   /* Hz */
static const double interval = 0.001; /* s, between the samples of the trace */

int main(void)
{
    /* The second axis is depth. Absorbing layers will be added outside the grid. */
    static double speeds[NZ][NX];
    for (int k = 0; k < NZ; k++) {
        for (int i = 0; i < NX; i++) {
            speeds[k][i] = k < FIRST_ROCK ? water : rock;
        }
    }
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *velocity;
    check(stencil_context_create(NULL, &context));
    check(
        stencil_grid_create(context, 2, (int64_t[]){NX, NZ}, (double[]){spacing, spacing}, &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &velocity));
    check(stencil_field_write(velocity, 0, STENCIL_F64, (int64_t)NX * NZ, speeds));

    /* Positions are in metres, and need not lie on nodes. */
    const double source[] = {150, 22};
    const double receiver[] = {150, 122};
    stencil_solver *sound;
    check(stencil_acoustic_create(velocity, &sound));
    check(stencil_acoustic_add_ricker(sound, source, frequency, 1));
    check(stencil_acoustic_add_receiver(sound, receiver, NULL));

    /* The solver picks its time step, and the trace comes at whatever interval we ask for. */
    double step;
    double trace[SAMPLES];
    check(stencil_solver_get_time_step(sound, &step));
    check(stencil_solver_advance(sound, (int64_t)ceil(SAMPLES * interval / step)));
    check(stencil_acoustic_read_trace(sound, 0, interval, SAMPLES, trace));

    /* The direct wave peaks in the first half of the trace, and its echo in the second. */
    int peaks[] = {0, SAMPLES / 2};
    for (int n = 0; n < SAMPLES; n++) {
        int *peak = &peaks[n >= SAMPLES / 2];
        *peak = trace[n] > trace[*peak] ? n : *peak;
    }
    printf("sounded depth: %.1f m\n", receiver[1] + water * (peaks[1] - peaks[0]) * interval / 2);
    printf("true depth: %.1f m\n", (FIRST_ROCK - 0.5) * spacing);

    stencil_solver_destroy(sound);
    stencil_field_destroy(velocity);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
