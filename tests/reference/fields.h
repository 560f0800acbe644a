/* Between the library's fields and the plain data of a problem. */
#ifndef REFERENCE_FIELDS_H
#define REFERENCE_FIELDS_H

#include <stencil/solver.h>

/* How a solver keeps its state. */
struct solver_storage {
    stencil_type type;
    stencil_layout layout;
    stencil_row_layout rows;
};

static inline int type_bytes(stencil_type type)
{
    static const int bytes[] = {
        [STENCIL_U8] = 1, [STENCIL_F16] = 2, [STENCIL_F32] = 4, [STENCIL_F64] = 8};
    return bytes[type];
}

/* One component of a cell. `index` is 0 along the axes that the grid lacks. */
typedef double cell_value(const void *data, const int64_t index[3], int component);

/* Collective. A field that holds `value` in each cell. */
stencil_status field_from_function(stencil_grid *grid, struct solver_storage storage,
                                   int components, cell_value *value, const void *data,
                                   stencil_field **field);

/* Reads the field called `name` on this rank, one component of `cells` values after another. */
stencil_status read_solver_field(stencil_solver *solver, const char *name, int64_t cells,
                                 double *values);

#endif
