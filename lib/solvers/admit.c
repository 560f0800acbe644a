#include "solvers/admit.h"

#include "base/error.h"
#include "solvers/solver.h"

stencil_status st_check_fit(const stencil_grid *grid, const stencil_field *field, const char *name,
                            int components)
{
    ST_REQUIRE(field->grid == grid, "the %s is on another grid than the solver", name);
    ST_REQUIRE(field->shape.components == components, "the %s has %d components; it needs %d", name,
               field->shape.components, components);
    return STENCIL_OK;
}

/* Collective. */
static stencil_status agree_on_fit(const stencil_grid *grid, const stencil_field *field,
                                   const char *name, int components)
{
    const int64_t is_given = field != NULL;
    return st_agree_alike(grid->comm,
                          field ? st_check_fit(grid, field, name, components) : STENCIL_OK,
                          "which fields are given", 1, &is_given);
}

stencil_status st_solver_admit_into(const stencil_solver *solver, const stencil_field *field,
                                    const char *name, stencil_field *copy)
{
    ST_TRY(agree_on_fit(solver->grid, field, name, copy->shape.components));
    if (!field) {
        return STENCIL_OK;
    }
    ST_TRY(st_agree(solver->grid->comm, st_field_copy(copy, field, st_all_components(field))));
    struct st_interval range;
    return st_field_check_finite(copy, name, &range);
}

stencil_status st_solver_admit_and_measure(const stencil_solver *solver, const stencil_field *field,
                                           const char *name, int components, stencil_field **copy,
                                           struct st_interval *range)
{
    ST_TRY(agree_on_fit(solver->grid, field, name, components));
    if (!field) {
        return STENCIL_OK;
    }
    const struct st_shape shape = {.type = solver->precision,
                                   .components = components,
                                   .layout = STENCIL_SOA,
                                   .rows = field->shape.rows};
    ST_TRY(st_field_clone(field, 0, shape, copy));
    return st_field_check_finite(*copy, name, range);
}

stencil_status st_solver_admit(const stencil_solver *solver, const stencil_field *field,
                               const char *name, int components, stencil_field **copy)
{
    struct st_interval range;
    return st_solver_admit_and_measure(solver, field, name, components, copy, &range);
}
