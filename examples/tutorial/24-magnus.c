/* Tutorial 24: the lift of a cylinder that spins in an unbounded stream.
 *
 *     cc 24-magnus.c $(pkg-config --cflags --libs stencil) -lm && ./a.out
 */
#include "check.h"

#include <math.h>
#include <stencil/stencil.h>

/* In cells, and steps. The stream takes 10 D steps to pass the cylinder. */
enum { D = 14, NX = 26 * D, NY = 16 * D, STEPS = 600 * D, LATE_STEPS = 300 * D };
static const double stream[] = {0.1, 0, 0};
static const double centre[] = {14 * D, NY / 2.0 - 0.5, 0};

int main(void)
{
    static double distance[NY][NX];
    for (int y = 0; y < NY; y++) {
        for (int x = 0; x < NX; x++) {
            distance[y][x] = hypot(x - centre[0], y - centre[1]) - D / 2.0;
        }
    }
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *distances;
    stencil_field *velocity;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 3, (int64_t[]){NX, NY, 1}, NULL, &grid));
    check(stencil_grid_set_periodic(grid, 2, true));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &distances));
    check(stencil_field_write(distances, 0, STENCIL_F64, (int64_t)NX * NY, distance));
    check(stencil_field_create(grid, STENCIL_F32, 3, STENCIL_SOA, &velocity));
    check(stencil_field_fill(velocity, 0, stream[0]));

    stencil_solver *flow;
    double tau;
    check(stencil_lattice_get_tau(100, D, stream[0], &tau));
    check(stencil_flow_create(grid, STENCIL_F32, STENCIL_SOA, STENCIL_ROWS_ALIGNED, tau, &flow));

    /* The rim moves as fast as the stream, clockwise. `distances` is negative inside it. */
    check(stencil_flow_set_collision(flow, STENCIL_COLLISION_CUMULANT));
    check(stencil_flow_set_bodies(flow, distances, NULL));
    check(stencil_flow_set_body_centre(flow, 1, centre));
    check(stencil_flow_set_body_motion(flow, 1, NULL, (double[]){0, 0, -2 * stream[0] / D}));
    for (int face = STENCIL_FACE_X_LOW; face <= STENCIL_FACE_Y_HIGH; face++) {
        check(stencil_flow_set_far_field(flow, (stencil_face)face, stream));
    }
    check(stencil_flow_set_state(flow, NULL, velocity));

    int first;
    static double lift[LATE_STEPS];
    check(stencil_flow_add_force_gauges(flow, 1, &first));
    check(stencil_solver_advance(flow, STEPS));
    check(stencil_solver_read_record(flow, first + 1, STEPS - LATE_STEPS, LATE_STEPS, lift));

    double mean = 0;
    for (int n = 0; n < LATE_STEPS; n++) {
        mean += lift[n] / LATE_STEPS;
    }
    printf("lift coefficient: %.2f\n", mean / (stream[0] * stream[0] * D / 2));

    stencil_solver_destroy(flow);
    stencil_field_destroy(velocity);
    stencil_field_destroy(distances);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
