#include "solvers/poisson/model.h"

extern const char st_poisson_local_cl[];

static enum st_end end_of(const struct model *model, struct st_box box, int axis, int side)
{
    const bool at_low = box.low[axis] == model->unknowns.low[axis];
    const bool at_high = box.high[axis] == model->unknowns.high[axis];
    const enum st_end outer = model->ends[axis][side];
    const bool is_outer = outer == ST_END_PERIODIC ? at_low && at_high
                          : side == 0              ? at_low
                                                   : at_high;
    /* The neighbour that a lone node on a Neumann wall mirrors is itself 0. */
    if (is_outer && (outer != ST_END_NEUMANN_NODE || st_box_extent(box, axis) > 1)) {
        return outer;
    }
    return model->grid->centring == STENCIL_NODE_CENTRED ? ST_END_DIRICHLET_NODE
                                                         : ST_END_DIRICHLET_FACE;
}

struct st_box_problem st_model_on(const struct model *model, stencil_type type, struct st_box box)
{
    struct st_box_problem problem = {
        .type = type, .axes = model->grid->axes, .shift = model->shift, .boxes = 1};
    for (int axis = 0; axis < problem.axes; axis++) {
        problem.axis[axis] =
            (struct st_box_axis){st_box_extent(box, axis),
                                 model->weight[axis],
                                 {end_of(model, box, axis, 0), end_of(model, box, axis, 1)}};
    }
    return problem;
}

struct st_box_array st_array_from(const struct st_slab *slab, struct st_box box)
{
    struct st_box_array array = {slab->buffer, slab->view};
    array.view.origin = st_element(slab->view, box.low, 0);
    return array;
}

stencil_status st_local_rule(const struct model *model, stencil_type type, const char *name,
                             struct st_rule *rule)
{
    stencil_context *context = model->grid->context;
    return st_rule_get(context, (struct st_source){.text = st_poisson_local_cl}, type,
                       st_context_traits(context)->mapping, name, rule);
}

stencil_status st_move(const struct st_rule *move, bool adds, struct st_box box,
                       struct st_operand to, struct st_operand from)
{
    st_kernel_seek(move->kernel, 0);
    st_push_index(move->kernel, adds);
    return st_rule_run(move, box, 2, (const struct st_operand[]){to, from});
}
