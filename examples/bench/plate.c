#include "plate.h"

#include <stencil/heat.h>

#include <math.h>
#include <stddef.h>

enum { MODES = 2 };
static const double amplitudes[MODES] = {1, 0.25};

/* In radians per cell. The second mode is short enough for every step to show in fp32. */
static double wave_number(const struct plate *plate, int mode, int axis)
{
    const int64_t intervals = plate->size[axis] - 1;
    const int64_t half_waves = mode == 0 ? 1 : 1 + intervals / 32;
    return axis < plate->axes ? acos(-1) * (double)half_waves / (double)intervals : 0;
}

double plate_exact(const struct plate *plate, const int64_t *index, int64_t steps)
{
    double sum = 0;
    for (int mode = 0; mode < MODES; mode++) {
        double shape = amplitudes[mode];
        double factor = 1;
        for (int axis = 0; axis < plate->axes; axis++) {
            const double k = wave_number(plate, mode, axis);
            shape *= sin(k * (double)index[axis]);
            factor -= steps > 0 ? 4 * BETA * pow(sin(k / 2), 2) : 0;
        }
        sum += steps > 0 ? shape * pow(factor, (double)steps) : shape;
    }
    return sum;
}

static double start_value(const void *plate, const int64_t index[3], int component)
{
    (void)component;
    return plate_exact(plate, index, 0);
}

stencil_status plate_grid(const void *problem, stencil_context *context, stencil_grid **grid)
{
    const struct plate *plate = problem;
    return stencil_grid_create(context, plate->axes, plate->size, NULL, grid);
}

stencil_status plate_field(const struct plate *plate, stencil_grid *grid,
                           struct solver_storage storage, stencil_field **field)
{
    return field_from_function(grid, storage, 1, start_value, plate, field);
}

stencil_status plate_solver(const void *problem, stencil_grid *grid, struct solver_storage storage,
                            stencil_solver **solver)
{
    stencil_field *temperature = NULL;
    stencil_status status = plate_field(problem, grid, storage, &temperature);
    if (status == STENCIL_OK) {
        status = stencil_heat_create(temperature, 1, solver);
    }
    stencil_field_destroy(temperature);
    return status == STENCIL_OK ? stencil_solver_set_time_step(*solver, BETA) : status;
}
