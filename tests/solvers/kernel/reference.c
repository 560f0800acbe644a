/* The harness's kernel in plain C. It has no ghost cells, and moves the values after every step. */
#include "harness.h"

#include <stdlib.h>

struct reference {
    const stencil_grid *grid;
    int variant;
    struct box box;
    double *values[NAMES];
};

static double *cell_of(const struct reference *of, enum name name, int component,
                       const int64_t index[3])
{
    const int64_t *size = of->box.high;
    return &of->values[name][index[0] +
                             size[0] * (index[1] + size[1] * (index[2] + size[2] * component))];
}

static double value_on_face(const struct reference *of, struct condition on, int face,
                            const int64_t index[3])
{
    int64_t nearest[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t last = of->box.high[axis] - 1;
        nearest[axis] = index[axis] > last ? last : index[axis];
        nearest[axis] = index[axis] < 0 ? 0 : nearest[axis];
    }
    return condition_value(on, face, nearest);
}

/* Applies the conditions of `axis`, to values that already obey those of the axes below it. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are axes
static double extended(const struct reference *of, enum name name, int component,
                       const int64_t index[3], int axis)
{
    if (axis < 0) {
        return *cell_of(of, name, component, index);
    }
    const int64_t last = of->box.high[axis] - 1;
    const bool is_high = 2 * index[axis] > last;
    const int face = 2 * axis + is_high;
    const int64_t beyond = is_high ? index[axis] - last : -index[axis];
    const bool has_nodes = stencil_grid_centring(of->grid) == STENCIL_CENTRING_NODE;
    const struct condition on = name == MASK
                                    ? (struct condition){0, 1, false}
                                    : condition_of(of->variant, name == V ? V : U, component, face);
    const bool is_held = has_nodes && on.b == 0;
    const bool has_walls =
        axis < stencil_grid_axes(of->grid) && !stencil_grid_is_periodic(of->grid, axis);
    if (!has_walls || beyond < (is_held ? 0 : 1)) {
        return extended(of, name, component, index, axis - 1);
    }
    const double value = name == MASK ? 0 : value_on_face(of, on, face, index);
    if (beyond == 0) {
        return value / on.a;
    }
    const int64_t apart = has_nodes ? 2 * beyond : 2 * beyond - 1;
    const double distance = (double)apart * stencil_grid_spacing(of->grid, axis);
    int64_t other[3] = {index[0], index[1], index[2]};
    other[axis] += is_high ? -apart : apart;
    const double image = extended(of, name, component, other, axis - 1);
    if (!has_nodes || is_held) {
        /* a (ghost + image) / 2 + b (ghost - image) / distance = value */
        return (value - image * (on.a / 2 - on.b / distance)) / (on.a / 2 + on.b / distance);
    }
    other[axis] = is_high ? last : 0;
    const double wall = extended(of, name, component, other, axis - 1);
    return image + distance * (value - on.a * wall) / on.b;
}

static double near(const struct reference *of, enum name name, int component, const int64_t from[3],
                   int dx, int dy, int dz)
{
    const int axes = stencil_grid_axes(of->grid);
    int64_t index[3] = {from[0] + dx, axes > 1 ? from[1] + dy : 0, axes > 2 ? from[2] + dz : 0};
    for (int axis = 0; axis < 3; axis++) {
        if (stencil_grid_is_periodic(of->grid, axis)) {
            index[axis] = (index[axis] + RADIUS * of->box.high[axis]) % of->box.high[axis];
        }
    }
    return extended(of, name, component, index, 2);
}

static void update(const struct reference *of, const int64_t at[3], int step)
{
    double sum = 0;
    for (int d = -2; d <= 2; d++) {
        sum += near(of, U, 0, at, d, -d, d) + near(of, U, 1, at, d, d, -1);
    }
    *cell_of(of, NEXT, 0, at) =
        0.05 * sum - 0.2 * near(of, BEFORE, 1, at, -1, 2, 1) + GAIN * near(of, V, 0, at, 2, -1, -2);
    const double place = stencil_grid_coordinate(of->grid, 0, at[0]) -
                         stencil_grid_coordinate(of->grid, 1, at[1]) +
                         2 * stencil_grid_coordinate(of->grid, 2, at[2]);
    double *v_next = cell_of(of, V_NEXT, 0, at);
    *v_next = 0.5 * near(of, V, 0, at, -2, -2, 2) + 0.3 * *v_next + 0.01 * place;
    *cell_of(of, TOTAL, 0, at) += *cell_of(of, U, 0, at) * stencil_grid_spacing(of->grid, 0);
    if (near(of, MASK, 0, at, 1, 0, -1) != 0) {
        *cell_of(of, NEXT, 1, at) = *cell_of(of, U, 0, at) - *cell_of(of, V, 0, at);
    } else if (*cell_of(of, MASK, 0, at) == 0) {
        *cell_of(of, NEXT, 1, at) = 0.01 * (double)(step + of->box.high[0] - at[0] + at[1] - at[2]);
    }
}

static void hold_wall_nodes(const struct reference *of)
{
    static const enum name inputs[] = {BEFORE, U, V};
    for (int64_t n = 0; n < box_cells(of->box); n++) {
        int64_t at[3];
        box_index(of->box, n, at);
        for (int i = 0; i < COUNT(inputs); i++) {
            for (int c = 0; c < components_of(inputs[i]); c++) {
                *cell_of(of, inputs[i], c, at) = near(of, inputs[i], c, at, 0, 0, 0);
            }
        }
    }
}

static void trade(struct reference *of, enum name a, enum name b)
{
    double *was_a = of->values[a];
    of->values[a] = of->values[b];
    of->values[b] = was_a;
}

static void simulate(struct reference *of, int steps)
{
    const int64_t cells = box_cells(of->box);
    int64_t at[3];
    for (enum name name = 0; name < NAMES; name++) {
        of->values[name] = allocate(components_of(name) * cells, sizeof(double));
        for (int64_t n = 0; n < components_of(name) * cells; n++) {
            box_index(of->box, n % cells, at);
            of->values[name][n] = start_value(name, (int)(n / cells), at);
        }
    }
    hold_wall_nodes(of);
    for (int step = 0; step < steps; step++) {
        for (int64_t n = 0; n < cells; n++) {
            box_index(of->box, n, at);
            update(of, at, step);
        }
        trade(of, BEFORE, U);
        trade(of, U, NEXT);
        trade(of, V, V_NEXT);
        hold_wall_nodes(of);
    }
}

void compare_with_reference(const struct trial *trial, int steps, double tolerance)
{
    const stencil_grid *grid = stencil_field_grid(trial->fields[U]);
    struct reference plain = {grid, trial->variant, .box = whole_box(grid)};
    simulate(&plain, steps);
    const int64_t cells = box_cells(plain.box);
    double *actual = allocate(cells, sizeof *actual);
    for (enum name name = 0; name < NAMES; name++) {
        for (int c = 0; c < components_of(name); c++) {
            assert_ok(stencil_field_read(trial->fields[name], c, STENCIL_F64, cells, actual));
            for (int64_t n = 0; n < cells; n++) {
                assert_near(actual[n], plain.values[name][c * cells + n], tolerance);
            }
        }
        free(plain.values[name]);
    }
    free(actual);
}
