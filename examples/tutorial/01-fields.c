/* Tutorial 1: put values on the device, and ask questions about them there.
 *
 *     cc 01-fields.c $(pkg-config --cflags --libs stencil) && ./a.out
 */
#include "check.h"

#include <stencil/stencil.h>

enum { NX = 200, NY = 100, CELLS = NX * NY };

int main(void)
{
    /* A context is one device. NULL takes the best there is. */
    stencil_context *context;
    check(stencil_context_create(NULL, &context));
    printf("device: %s\n", stencil_device_name(stencil_context_device(context)));

    /* A grid is a shape: here 2 m by 1 m, with a value in the middle of each cell. */
    const double spacing = 0.01;
    stencil_grid *grid;
    check(
        stencil_grid_create(context, 2, (int64_t[]){NX, NY}, (double[]){spacing, spacing}, &grid));
    check(stencil_grid_set_centring(grid, STENCIL_CENTRING_CELL));

    /* A field holds values on a grid: here one float per cell. */
    stencil_field *field;
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));

    /* In host arrays x varies fastest, and the type need not be the field's. */
    static double values[NY][NX];
    for (int j = 0; j < NY; j++) {
        for (int i = 0; i < NX; i++) {
            const double x = stencil_grid_coordinate(grid, 0, i);
            const double y = stencil_grid_coordinate(grid, 1, j);
            values[j][i] = x * y;
        }
    }
    check(stencil_field_write(field, 0, STENCIL_F64, CELLS, values));

    /* Reductions run on the device, and only the answer comes back. */
    double sum;
    double max;
    check(stencil_field_reduce(field, 0, STENCIL_REDUCE_SUM, &sum));
    check(stencil_field_reduce(field, 0, STENCIL_REDUCE_MAX, &max));
    printf("integral of x y: %.6f\n", sum * spacing * spacing);
    printf("largest value: %.6f\n", max);

    /* Any order will do, because each handle keeps alive what it needs. */
    stencil_context_destroy(context);
    stencil_grid_destroy(grid);
    stencil_field_destroy(field);
    return 0;
}
