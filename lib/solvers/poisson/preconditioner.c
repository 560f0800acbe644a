/* The choice of a method, and the direct one. */
#include "solvers/poisson/preconditioner.h"

#include "base/error.h"

/* Whether the ranks hold consecutive layers of unknowns along `axis`, in their order. */
static bool is_stacked_along(const struct model *model, int axis)
{
    struct st_box expected = model->unknowns;
    for (int rank = 0; rank < model->grid->comm->size; rank++) {
        const struct st_box share = st_model_share(model, rank);
        expected.high[axis] = share.high[axis];
        if (st_box_is_empty(share) || !st_box_contains(share, expected) ||
            !st_box_contains(expected, share)) {
            return false;
        }
        expected.low[axis] = share.high[axis];
    }
    return true;
}

/* -1 if there is none. */
static int stacking_axis(const struct model *model)
{
    int axis = model->grid->axes - 1;
    while (axis >= 0 && !is_stacked_along(model, axis)) {
        axis--;
    }
    return axis;
}

/* Every rank gathers five planes from each of the others, which must not outweigh its own. */
static bool is_worth_stacking(const struct model *model)
{
    const int64_t ranks = model->grid->comm->size;
    return ranks <= 4 ||
           5 * ranks <= 2 * st_box_extent(model->unknowns, stacking_axis(model)) / ranks;
}

/* z lives in the spare field's memory, of which fp32 in an fp64 field takes the first half. */
static stencil_status create_direct(const struct model *model, stencil_type type,
                                    const stencil_field *spare,
                                    struct preconditioner *preconditioner)
{
    const stencil_grid *grid = model->grid;
    preconditioner->unknowns = st_model_share(model, grid->comm->rank);
    preconditioner->borrowed = spare->storage.slabs[0];
    preconditioner->borrowed.view.element_bytes = st_type_bytes(type);
    preconditioner->vector = st_slab_operand(&preconditioner->borrowed, 0);
    preconditioner->reads_in_place = type == spare->shape.type;

    struct st_box_problem problem = st_model_on(model, type, model->unknowns);
    if (grid->comm->size > 1) {
        const int axis = stacking_axis(model);
        problem.comm = grid->comm;
        problem.split_axis = axis;
        problem.axis[axis].size = st_box_extent(preconditioner->unknowns, axis);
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
    const bool is_stacked = stacking_axis(model) >= 0;
    if (st_box_is_empty(model->unknowns)) {
        choices.method = STENCIL_POISSON_CG;
    } else if (choices.method == STENCIL_POISSON_AUTO) {
        choices.method =
            is_stacked && is_worth_stacking(model) && slabs == 1 && choices.subdomains == 1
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
    if (!is_stacked || slabs > 1) {
        return ST_FAIL(
            STENCIL_ERROR_UNSUPPORTED, "the direct method needs %s; use STENCIL_POISSON_AUTO",
            is_stacked ? "each rank's part of a field to fit one allocation"
                       : "ranks that divide the unknowns along one axis, in their order");
    }
    return create_direct(model, choices.direct_type, spare, preconditioner);
}

void st_preconditioner_release(struct preconditioner *preconditioner)
{
    st_schwarz_destroy(preconditioner->schwarz);
    st_box_solver_destroy(preconditioner->direct);
    *preconditioner = (struct preconditioner){0};
}

stencil_status st_preconditioner_apply(struct preconditioner *preconditioner, struct st_operand r)
{
    if (preconditioner->schwarz) {
        return st_schwarz_apply(preconditioner->schwarz);
    }
    return st_box_solve(preconditioner->direct,
                        st_array_from(r.storage.slabs, preconditioner->unknowns),
                        st_array_from(&preconditioner->borrowed, preconditioner->unknowns));
}
