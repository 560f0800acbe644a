#include "base/checked.h"
#include "grid/transfer.h"
#include "solvers/shallow_water/swe.h"

#include <math.h>

static stencil_status find_cell(const stencil_solver *solver, const double *position, int64_t *cell)
{
    ST_NEED(position);
    const stencil_grid *grid = solver->grid;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t size = grid->whole.high[axis];
        const double low = st_grid_coordinate(grid, axis, 0) - grid->spacing[axis] / 2;
        const double cells = (position[axis] - low) / grid->spacing[axis];
        ST_REQUIRE(cells >= 0 && cells <= (double)size,
                   "the gauge's %s of %g m is outside the grid, %g to %g m", st_axis_name(axis),
                   position[axis], low, low + (double)size * grid->spacing[axis]);
        cell[axis] = st_min((int64_t)floor(cells), size - 1);
    }
    return st_solver_check_unstarted(solver);
}

stencil_status stencil_swe_add_gauge(stencil_solver *solver, const double *position, int *gauge)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_swe_method));
    int64_t index[2] = {0};
    const stencil_status status = find_cell(solver, position, index);
    ST_TRY(st_agree_alike(solver->grid->comm, status, "the gauge's position", 2, index));
    const struct st_box cell = st_box_at(2, index);
    double depth = 0;
    ST_TRY(st_field_probe(swe_of(solver)->bed, 0, cell, &depth));
    ST_REQUIRE(depth > 0, "the gauge at (%g, %g) m is on land, in cell %s; move it to a wet cell",
               position[0], position[1], st_cell_text(index, 2).text);
    ST_TRY(st_recorder_add(&solver->recorder, cell));
    if (gauge) {
        *gauge = (int)(solver->recorder.count - 1);
    }
    return STENCIL_OK;
}
