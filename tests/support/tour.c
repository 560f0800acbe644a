#include "support/tour.h"

#include <stencil/stencil.h>

#include <stddef.h>

static stencil_status tour_field(stencil_grid *grid, stencil_field **depth)
{
    stencil_status s = stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, depth);
    s = s ? s : stencil_grid_agree(grid, stencil_field_fill(*depth, 0, 10));
    s = s ? s : stencil_field_set_halo(*depth, 1);
    s = s ? s : stencil_field_exchange_begin(*depth);
    return s ? s : stencil_field_exchange_end(*depth);
}

stencil_status take_tour(stencil_grid *grid)
{
    const double far_end[] = {stencil_grid_coordinate(grid, 0, stencil_grid_size(grid, 0) - 1), 0};
    stencil_field *depth = NULL;
    stencil_field *surface = NULL;
    stencil_solver *solver = NULL;
    stencil_status s = tour_field(grid, &depth);
    s = s ? s : stencil_swe_create(depth, &solver);
    s = s ? s : stencil_swe_track_maxima(solver, 0.1);
    s = s ? s : stencil_swe_add_gauge(solver, far_end, NULL);
    s = s ? s : stencil_solver_advance(solver, 3);
    s = s ? s : stencil_solver_read_record(solver, 0, 3, 1, &(double){0});
    s = s ? s : stencil_solver_get_field(solver, "surface", &surface);
    s = s ? s : stencil_solver_checksum(solver, &(uint64_t){0});
    s = s ? s : stencil_solver_finish(solver);
    stencil_field_destroy(surface);
    stencil_solver_destroy(solver);
    stencil_field_destroy(depth);
    return s;
}
