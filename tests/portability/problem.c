#include "portability/problem.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_VALUES = 4096 };

void must(stencil_status status, const char *call)
{
    if (status != STENCIL_OK) {
        (void)fprintf(stderr, "%s: %s\n", call, stencil_last_error());
        exit(EXIT_FAILURE);
    }
}

struct problem open_problem(stencil_context *context, struct variant variant)
{
    struct problem problem = {
        .is = variant,
        .axes = 1 + (variant.size[1] > 0) + (variant.size[2] > 0),
        .layout = variant.is_interleaved ? STENCIL_AOS : STENCIL_SOA,
        .rows = variant.is_interleaved ? STENCIL_ROWS_PACKED : STENCIL_ROWS_ALIGNED,
    };
    const int64_t size[] = {variant.size[0], variant.size[1], variant.size[2]};
    MUST(stencil_context_set_allocation_limit(context, variant.allocation_limit));
    MUST(stencil_grid_create(context, problem.axes, size, (double[]){1, 1, 1}, &problem.grid));
    MUST(stencil_grid_set_centring(problem.grid, variant.centring));
    for (int axis = 0; axis < problem.axes; axis++) {
        MUST(stencil_grid_set_periodic(problem.grid, axis, !is_wall(&problem, 2 * axis)));
    }
    return problem;
}

void close_problem(struct problem *problem)
{
    MUST(stencil_context_finish(stencil_grid_context(problem->grid)));
    stencil_solver_destroy(problem->solver);
    for (int n = 0; n < problem->field_count; n++) {
        stencil_field_destroy(problem->fields[n]);
    }
    stencil_grid_destroy(problem->grid);
}

stencil_field *new_field(struct problem *problem, stencil_type type, int components)
{
    MUST(problem->field_count < MOST_FIELDS ? STENCIL_OK : STENCIL_ERROR_MEMORY);
    stencil_field **field = &problem->fields[problem->field_count++];
    MUST(stencil_field_create(problem->grid, type, components, problem->layout, field));
    MUST(stencil_field_set_row_layout(*field, problem->rows));
    return *field;
}

static int64_t cells_of(const struct problem *problem)
{
    int64_t cells = 1;
    for (int axis = 0; axis < problem->axes; axis++) {
        cells *= problem->is.size[axis];
    }
    return cells;
}

static const double *values_from(double low)
{
    static double values[MOST_VALUES];
    for (int i = 0; i < MOST_VALUES; i++) {
        values[i] = low * (1 + i % 7 / 7.0);
    }
    return values;
}

const double *small_values(void)
{
    return values_from(0.01);
}

stencil_field *uneven_field(struct problem *problem, int components, double low)
{
    const stencil_type type = problem->is.type == STENCIL_F64 ? STENCIL_F64 : STENCIL_F32;
    stencil_field *field = new_field(problem, type, components);
    for (int c = 0; c < components; c++) {
        MUST(stencil_field_write(field, c, STENCIL_F64, cells_of(problem), values_from(low)));
    }
    return field;
}

void set_cell(stencil_field *field, int64_t index, double value)
{
    const int64_t low[] = {index, index, index};
    const int64_t high[] = {index + 1, index + 1, index + 1};
    MUST(stencil_field_write_box(field, 0, low, high, NULL, STENCIL_F64, 1, &value));
}

bool is_wall(const struct problem *problem, int face)
{
    return face / 2 < problem->axes && !(problem->is.periodic >> (face / 2) & 1);
}

int64_t cells_on_face(const struct problem *problem, int face)
{
    return cells_of(problem) / problem->is.size[face / 2];
}

void read_result(const struct problem *problem, const char *name)
{
    stencil_field *result = NULL;
    MUST(stencil_solver_get_field(problem->solver, name, &result));
    stencil_field_destroy(result);
}
