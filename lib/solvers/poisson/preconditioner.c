/* The choice of a method, and the direct one. */
#include "solvers/poisson/preconditioner.h"

#include "base/error.h"

/* Every rank gathers five layers from each of the others, which must not outweigh its own. */
static bool is_worth_stacking(const struct model *model, struct stacking stacking)
{
    const int64_t ranks = model->grid->comm->size;
    return stacking.axis >= 0 &&
           (ranks <= 4 || 5 * ranks <= 2 * st_box_extent(model->unknowns, stacking.axis) / ranks);
}

/* z lives in the spare field's memory, of which fp32 in an fp64 field takes the first half. */
static stencil_status create_direct(const struct model *model, struct stacking stacking,
                                    stencil_type type, const stencil_field *spare,
                                    struct preconditioner *preconditioner)
{
    const stencil_grid *grid = model->grid;
    preconditioner->borrowed = spare->storage.slabs[0];
    preconditioner->borrowed.view.element_bytes = st_type_bytes(type);
    preconditioner->vector = st_slab_operand(&preconditioner->borrowed, 0);
    preconditioner->reads_in_place = type == spare->shape.type;
    preconditioner->slice = st_model_share(model, grid->comm->rank);
    if (!stacking.is_in_place) {
        ST_TRY(st_agree(grid->comm,
                        st_stack_create(model, stacking.axis, type, &preconditioner->stack)));
        preconditioner->slice = st_stack_slice(preconditioner->stack)->box;
    }
    struct st_box_problem problem = st_model_on(model, type, model->unknowns);
    if (grid->comm->size > 1) {
        problem.comm = grid->comm;
        problem.split_axis = stacking.axis;
        problem.axis[stacking.axis].size = st_box_extent(preconditioner->slice, stacking.axis);
    }
    return st_agree(grid->comm,
                    st_box_solver_create(grid->context, &problem, &preconditioner->direct));
}

stencil_status st_preconditioner_create(const struct model *model,
                                        struct preconditioner_choices choices,
                                        const stencil_field *spare,
                                        struct preconditioner *preconditioner)
{
    int64_t slabs = spare->storage.count;
    ST_TRY(st_comm_combine(model->grid->comm, ST_GREATEST, 1, &slabs));
    const struct stacking stacking = st_choose_stacking(model);
    if (st_box_is_empty(model->unknowns)) {
        choices.method = STENCIL_POISSON_CG;
    } else if (choices.method == STENCIL_POISSON_AUTO) {
        choices.method = is_worth_stacking(model, stacking) && slabs == 1 && choices.subdomains == 1
                             ? STENCIL_POISSON_DIRECT
                             : STENCIL_POISSON_SCHWARZ_DST;
    }
    preconditioner->method = choices.method;
    if (choices.method == STENCIL_POISSON_CG) {
        return STENCIL_OK;
    }
    if (choices.method != STENCIL_POISSON_DIRECT) {
        ST_TRY(st_schwarz_create(model, choices, &preconditioner->schwarz));
        preconditioner->vector = st_schwarz_vector(preconditioner->schwarz);
        return STENCIL_OK;
    }
    if (stacking.axis < 0 || slabs > 1) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the direct method needs %s; use STENCIL_POISSON_AUTO",
                       slabs > 1 ? "each rank's part of a field to fit one allocation"
                                 : "a layer of unknowns for each rank along some axis");
    }
    return create_direct(model, stacking, choices.direct_type, spare, preconditioner);
}

void st_preconditioner_release(struct preconditioner *preconditioner)
{
    st_schwarz_destroy(preconditioner->schwarz);
    st_box_solver_destroy(preconditioner->direct);
    st_stack_destroy(preconditioner->stack);
    *preconditioner = (struct preconditioner){0};
}

stencil_status st_preconditioner_apply(struct preconditioner *preconditioner, struct st_operand r)
{
    if (preconditioner->schwarz) {
        return st_schwarz_apply(preconditioner->schwarz);
    }
    if (!preconditioner->stack) {
        return st_box_solve(preconditioner->direct,
                            st_array_from(r.storage.slabs, preconditioner->slice),
                            st_array_from(&preconditioner->borrowed, preconditioner->slice));
    }
    const struct st_box_array slice =
        st_array_from(st_stack_slice(preconditioner->stack), preconditioner->slice);
    stencil_status status = st_stack_gather(preconditioner->stack, r);
    status = st_first_failure(status, st_box_solve(preconditioner->direct, slice, slice));
    return st_first_failure(status,
                            st_stack_scatter(preconditioner->stack, preconditioner->vector));
}
