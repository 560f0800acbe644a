#include "poisson_trial.h"

stencil_status poisson_start_afresh(void *trial)
{
    struct poisson_trial *t = trial;
    const struct program *program = t->program;
    poisson_trial_destroy(t);
    int64_t nodes[3];
    double spacing[3];
    for (int axis = 0; axis < t->size.axes; axis++) {
        nodes[axis] = t->size.cells[axis] + 2;
        spacing[axis] = 1 / (double)(nodes[axis] - 1);
    }
    TRY(ranks_create_context(program->device, &t->context));
    TRY(stencil_context_set_mapping(t->context, stencil_context_mapping(program->context)));
    TRY(stencil_grid_create(t->context, t->size.axes, nodes, spacing, &t->grid));
    TRY(ranks_distribute(t->grid));
    TRY(stencil_field_create(t->grid, STENCIL_F64, 1, STENCIL_SOA, &t->source));
    TRY(stencil_field_create(t->grid, STENCIL_F64, 1, STENCIL_SOA, &t->solution));
    TRY(stencil_field_fill(t->source, 0, 1));
    return stencil_context_finish(t->context);
}

stencil_status poisson_drop_solution(void *trial)
{
    const struct poisson_trial *t = trial;
    TRY(stencil_field_fill(t->solution, 0, 0));
    return stencil_context_finish(t->context);
}

stencil_status poisson_drop_solver(void *trial)
{
    struct poisson_trial *t = trial;
    stencil_solver_destroy(t->solver);
    t->solver = NULL;
    return poisson_drop_solution(t);
}

stencil_status poisson_solve(void *trial)
{
    struct poisson_trial *t = trial;
    if (!t->solver) {
        TRY(stencil_poisson_create(t->grid, STENCIL_F64, &t->solver));
    }
    return stencil_solver_solve(t->solver, t->source, t->solution);
}

stencil_status poisson_probe(const struct poisson_trial *trial, double *value)
{
    const int64_t *size = trial->size.cells;
    const int64_t node[3] = {size[0] / 2 + 1, size[1] / 2 + 1, size[2] / 2 + 1};
    return stencil_field_probe(trial->solution, 0, node, value);
}

void poisson_trial_destroy(struct poisson_trial *trial)
{
    stencil_solver_destroy(trial->solver);
    stencil_field_destroy(trial->source);
    stencil_field_destroy(trial->solution);
    stencil_grid_destroy(trial->grid);
    stencil_context_destroy(trial->context);
    *trial = (struct poisson_trial){.program = trial->program, .size = trial->size};
}
