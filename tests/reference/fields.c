#include "fields.h"

#include <stdlib.h>

static void fill(const int64_t *low, const int64_t *high, cell_value *value, const void *data,
                 int component, double *values)
{
    for (int64_t z = low[2]; z < high[2]; z++) {
        for (int64_t y = low[1]; y < high[1]; y++) {
            for (int64_t x = low[0]; x < high[0]; x++) {
                *values++ = value(data, (const int64_t[]){x, y, z}, component);
            }
        }
    }
}

static stencil_status write_values(stencil_field *field, cell_value *value, const void *data)
{
    const stencil_grid *grid = stencil_field_grid(field);
    int64_t low[3] = {0, 0, 0};
    int64_t high[3] = {1, 1, 1};
    stencil_status status = stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high);
    if (status) {
        return status;
    }
    const int64_t cells = (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
    double *values = calloc((size_t)cells, sizeof *values);
    if (!values) {
        return stencil_set_last_error(STENCIL_ERROR_MEMORY, "no host memory for an input field");
    }
    for (int c = 0; c < stencil_field_components(field) && !status; c++) {
        fill(low, high, value, data, c, values);
        status = stencil_field_write(field, c, STENCIL_F64, cells, values);
    }
    free(values);
    return status;
}

stencil_status field_from_function(stencil_grid *grid, struct solver_storage storage,
                                   int components, cell_value *value, const void *data,
                                   stencil_field **field)
{
    stencil_status status =
        stencil_field_create(grid, storage.type, components, storage.layout, field);
    if (!status) {
        status = stencil_field_set_row_layout(*field, storage.rows);
    }
    if (!status) {
        status = stencil_grid_agree(grid, write_values(*field, value, data));
    }
    if (status) {
        stencil_field_destroy(*field);
        *field = NULL;
    }
    return status;
}

stencil_status read_solver_field(stencil_solver *solver, const char *name, int64_t cells,
                                 double *values)
{
    stencil_field *field = NULL;
    stencil_status status = stencil_solver_get_field(solver, name, &field);
    for (int c = 0; !status && c < stencil_field_components(field); c++) {
        status = stencil_field_read(field, c, STENCIL_F64, cells, values + c * cells);
    }
    stencil_field_destroy(field);
    return status;
}
