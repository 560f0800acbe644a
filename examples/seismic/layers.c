#include "layers.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

/* x and y run from -1/2 to 1/2, and the depth from 0 to 1. Each interface fades in over `cell`, the
 * depth of one, since a staircase would scatter from every step. */
static double velocity_at(double x, double y, double depth, double cell)
{
    const double dome = exp(-((x - 0.12) * (x - 0.12) + y * y) / 0.03);
    const struct {
        double top, jump;
    } layers[] = {
        {0.16, 400},
        {0.34 + 0.10 * x, 450},
        {0.60 - 0.12 * dome, 650},
        {x < -0.2 ? 0.78 : 0.86, 1000},
    };
    double velocity = 1500;
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        velocity += layers[i].jump * fmin(fmax((depth - layers[i].top) / cell + 0.5, 0), 1);
    }
    return velocity;
}

static double share_of(const stencil_grid *grid, int axis, int64_t index)
{
    return (double)index / (double)(stencil_grid_size(grid, axis) - 1);
}

/* For a box one node thick in depth. */
static stencil_status fill_level(stencil_field *velocity, const int64_t *low, const int64_t *high,
                                 int64_t count, double *values)
{
    const stencil_grid *grid = stencil_field_grid(velocity);
    const int down = stencil_grid_axes(grid) - 1;
    const int64_t columns = high[0] - low[0];
    for (int64_t i = 0; i < count; i++) {
        const double x = share_of(grid, 0, low[0] + i % columns) - 0.5;
        const double y = down == 2 ? share_of(grid, 1, low[1] + i / columns) - 0.5 : 0;
        values[i] = velocity_at(x, y, share_of(grid, down, low[down]), share_of(grid, down, 1));
    }
    return stencil_field_write_box(velocity, 0, low, high, NULL, STENCIL_F64, count, values);
}

stencil_status fill_with_layers(stencil_field *velocity)
{
    const stencil_grid *grid = stencil_field_grid(velocity);
    const int down = stencil_grid_axes(grid) - 1;
    int64_t low[3];
    int64_t high[3];
    TRY(stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high));
    const int64_t count = (high[0] - low[0]) * (down == 2 ? high[1] - low[1] : 1);
    double *values;
    TRY(allocate_reals(count, &values));
    stencil_status status = STENCIL_OK;
    for (const int64_t bottom = high[down]; low[down] < bottom && status == STENCIL_OK;
         low[down]++) {
        high[down] = low[down] + 1;
        status = fill_level(velocity, low, high, count, values);
    }
    free(values);
    return status;
}
