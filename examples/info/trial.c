#include "trial.h"

#include "part.h"

#include <math.h>
#include <stdlib.h>

double length_along(const struct shape *shape, int axis)
{
    const bool has_wall_nodes = shape->centring == STENCIL_CENTRING_NODE && !shape->periodic[axis];
    return (double)(shape->size[axis] - has_wall_nodes);
}

stencil_status trial_grid(struct trial *trial, struct shape shape)
{
    const struct program *program = trial->program;
    trial->shape = shape;
    TRY(program_agree(program, stencil_grid_create(program->context, shape.axes, shape.size, NULL,
                                                   &trial->grid)));
    TRY(stencil_grid_set_centring(trial->grid, shape.centring));
    for (int axis = 0; axis < shape.axes; axis++) {
        TRY(stencil_grid_set_periodic(trial->grid, axis, shape.periodic[axis]));
    }
    return ranks_distribute(trial->grid);
}

static double evaluate(formula *values, const struct shape *shape, const struct part *part,
                       int64_t cell, int component)
{
    struct place at = {shape, .x = {0.5, 0.5, 0.5}, .component = component};
    const double inset = shape->centring == STENCIL_CENTRING_CELL ? 0.5 : 0;
    part_index(part, cell, at.index);
    for (int axis = 0; axis < shape->axes; axis++) {
        at.x[axis] = ((double)at.index[axis] + inset) / length_along(shape, axis);
    }
    return values(&at);
}

static stencil_status write_formula(const struct trial *trial, stencil_field *field,
                                    formula *values)
{
    struct part part;
    stencil_status status = part_create(trial->grid, &part);
    for (int c = 0; status == STENCIL_OK && c < stencil_field_components(field); c++) {
        for (int64_t i = 0; i < part.cells; i++) {
            part.values[i] = evaluate(values, &trial->shape, &part, i, c);
        }
        status = stencil_field_write(field, c, STENCIL_F64, part.cells, part.values);
    }
    free(part.values);
    return status;
}

stencil_field **trial_slot(struct trial *trial)
{
    return &trial->fields[trial->field_count++];
}

stencil_status trial_field(struct trial *trial, int components, formula *values,
                           stencil_field **field)
{
    const stencil_type type = trial->type == STENCIL_F64 ? STENCIL_F64 : STENCIL_F32;
    stencil_field **slot = trial_slot(trial);
    TRY(stencil_field_create(trial->grid, type, components, trial->program->layout, slot));
    *field = *slot;
    return program_agree(trial->program,
                         values ? write_formula(trial, *field, values) : STENCIL_OK);
}

void trial_note(struct trial *trial, double found, double exact, double scale)
{
    const double error = fabs((found - exact) / scale);
    trial->error = fmax(trial->error, isnan(error) ? INFINITY : error);
}

stencil_status trial_compare(struct trial *trial, const stencil_field *field, double factor,
                             formula *exact)
{
    struct part part;
    stencil_status status = part_create(trial->grid, &part);
    for (int c = 0; status == STENCIL_OK && c < stencil_field_components(field); c++) {
        status = stencil_field_read(field, c, STENCIL_F64, part.cells, part.values);
        for (int64_t i = 0; i < part.cells; i++) {
            trial_note(trial, part.values[i], factor * evaluate(exact, &trial->shape, &part, i, c),
                       factor);
        }
    }
    free(part.values);
    return program_agree(trial->program, status);
}

stencil_status trial_advance(struct trial *trial, int64_t steps, const char *name, double factor,
                             formula *exact)
{
    stencil_field **result = trial_slot(trial);
    TRY(stencil_solver_advance(trial->solver, steps));
    TRY(stencil_solver_get_field(trial->solver, name, result));
    return trial_compare(trial, *result, factor, exact);
}

stencil_status trial_share_error(struct trial *trial)
{
    for (int rank = 0; rank < trial->program->ranks; rank++) {
        double error = trial->error;
        TRY(stencil_grid_broadcast(trial->program->team, rank, sizeof error, &error));
        trial->error = fmax(trial->error, error);
    }
    return STENCIL_OK;
}

void trial_release(struct trial *trial)
{
    stencil_kernel_destroy(trial->kernel);
    stencil_solver_destroy(trial->solver);
    for (int i = 0; i < trial->field_count; i++) {
        stencil_field_destroy(trial->fields[i]);
    }
    stencil_grid_destroy(trial->grid);
}
