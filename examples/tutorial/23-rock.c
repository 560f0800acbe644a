/* Tutorial 23: the permeability of a sample, here a block with one square bore.
 *
 *     cc 23-rock.c $(pkg-config --cflags --libs stencil) && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

enum { N = 32, BORE = 20 };
static const double voxel = 5e-6;      /* m */
static const double darcy = 9.869e-13; /* m^2 */

int main(void)
{
    /* A scan would come from stencil_scan_load. Its pores are 0. */
    static uint8_t voxels[N][N][N];
    for (int z = 0; z < N; z++) {
        for (int y = 0; y < N; y++) {
            for (int x = 0; x < N; x++) {
                voxels[z][y][x] = y >= BORE || z >= BORE;
            }
        }
    }
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *solids;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 3, (int64_t[]){N, N, N}, (double[]){voxel, voxel, voxel},
                              &grid));
    check(stencil_field_create(grid, STENCIL_U8, 1, STENCIL_SOA, &solids));
    check(stencil_field_write(solids, 0, STENCIL_U8, sizeof voxels, voxels));

    /* The flow is along axis 0, between two faces that are each held at a pressure. */
    stencil_solver *rock;
    double permeability;
    double error;
    check(stencil_rock_create(solids, STENCIL_F32, 0, &rock));
    check(stencil_rock_solve(rock));
    check(stencil_rock_get_permeability(rock, &permeability, &error));
    printf("permeability: %.1f darcy, converged to %.2f\n", permeability / darcy, error / darcy);

    const double area = BORE * BORE * voxel * voxel;
    printf("a square duct's: %.1f darcy\n", 0.035144 * area * BORE * BORE / (N * N) / darcy);

    stencil_solver_destroy(rock);
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
