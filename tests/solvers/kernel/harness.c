#include "harness.h"

#include <stdlib.h>

static const char *const names[NAMES] = {"before", "u", "next", "v", "v_next", "mask", "total"};

/* The body gives three offsets, of which a grid uses as many as it has axes. */
static const char *const preambles[] = {
#define BLEND "static real blend(real a, real b) { return 0.5 * a + 0.3 * b; }\n"
    BLEND "#define AT(f, x, y, z) f(x)\n#define OF(f, x, y, z, c) f(x, c)",
    BLEND "#define AT(f, x, y, z) f(x, y)\n#define OF(f, x, y, z, c) f(x, y, c)",
    BLEND "#define AT(f, x, y, z) f(x, y, z)\n#define OF(f, x, y, z, c) f(x, y, z, c)"};

static const char body[] =
    "real sum = 0;\n"
    "for (int d = -2; d <= 2; d++)\n"
    "    sum += OF(u, d, -d, d, 0) + OF(u, d, d, -1, 1);\n"
    "next[0] = 0.05 * sum - 0.2 * OF(before, -1, 2, 1, 1) + gain * AT(v, 2, -1, -2);\n"
    "v_next = blend(AT(v, -2, -2, 2), v_next) + 0.01 * (cell.x - cell.y + 2 * cell.z);\n"
    "total += u[0] * grid.dx;\n"
    "if (AT(mask, 1, 0, -1)) {\n"
    "    OF(next, 0, 0, 0, 1) = u[0] - v;\n"
    "    return;\n"
    "}\n"
    "if (!mask)\n"
    "    next[1] = 0.01 * (step + grid.nx - cell.i + cell.j - cell.k);\n";

double start_value(enum name name, int component, const int64_t index[3])
{
    const double value = pattern(2 * (int)name + component, index) / 2048;
    return name == MASK ? value > 0.2 : value;
}

struct condition condition_of(int variant, enum name name, int component, int face)
{
    static const struct condition kinds[] = {{1, 0, false}, {0, 1, false}, {0.5, 4, false},
                                             {1, 0, true},  {0, 1, true},  {0.75, 3, true},
                                             {2, 0, false}};
    /* Components with the same conditions take a faster path. */
    const int shift = face < 4 && variant % COUNT(kinds) < 3 ? component : 0;
    return kinds[(variant + 3 * (int)name + 2 * face + shift) % COUNT(kinds)];
}

double condition_value(struct condition condition, int face, const int64_t index[3])
{
    int64_t on_face[3] = {index[0], index[1], index[2]};
    on_face[face / 2] = 0;
    return condition.varies ? pattern(face, on_face) / 4096 : 0.125 * (face - 2);
}

stencil_grid *place_grid(stencil_grid *grid, stencil_centring centring)
{
    assert_ok(stencil_grid_set_origin(grid, (const double[]){-3, 0.5, 7}));
    assert_ok(stencil_grid_set_centring(grid, centring));
    return grid;
}

static struct box own_box(const stencil_grid *grid)
{
    return rank_box(grid, stencil_grid_rank(grid));
}

static stencil_field *start_field(const struct trial *trial, stencil_grid *grid, enum name name)
{
    stencil_field *field = make_field(
        grid, (struct storage){name == MASK ? STENCIL_U8 : trial->type, components_of(name),
                               trial->layout, trial->rows, trial->halo});
    const struct box box = own_box(grid);
    double *values = allocate(box_cells(box), sizeof *values);
    int64_t index[3];
    for (int c = 0; c < components_of(name); c++) {
        for (int64_t n = 0; n < box_cells(box); n++) {
            box_index(box, n, index);
            values[n] = start_value(name, c, index);
        }
        assert_ok(stencil_field_write(field, c, STENCIL_F64, box_cells(box), values));
    }
    free(values);
    if (trial->lends) {
        cl_mem buffer = NULL;
        assert_ok(stencil_field_get_slab(field, 0, &buffer, index, index, index, index, index));
    }
    return field;
}

static void set_condition(const struct trial *trial, enum name name, int component, int face)
{
    const stencil_grid *grid = stencil_field_grid(trial->fields[name]);
    const struct condition on = condition_of(trial->variant, name, component, face);
    struct box side = own_box(grid);
    side.high[face / 2] = side.low[face / 2] + 1;
    double *values = allocate(box_cells(side), sizeof *values);
    for (int64_t n = 0; n < box_cells(side); n++) {
        int64_t index[3];
        box_index(side, n, index);
        values[n] = condition_value(on, face, index);
    }
    assert_ok(stencil_kernel_set_robin(trial->kernel, names[name], component, (stencil_face)face,
                                       on.a, on.b, on.varies ? 99 : values[0]));
    if (on.varies) {
        assert_ok(stencil_kernel_set_face_values(trial->kernel, names[name], component,
                                                 (stencil_face)face, STENCIL_F64, box_cells(side),
                                                 values));
    }
    free(values);
}

void start_trial(struct trial *trial, stencil_grid *grid)
{
    assert_ok(stencil_kernel_create(grid, RADIUS, body, &trial->kernel));
    stencil_kernel *kernel = trial->kernel;
    assert_ok(stencil_kernel_set_preamble(kernel, preambles[stencil_grid_axes(grid) - 1]));
    assert_ok(stencil_kernel_set_scalar(kernel, "gain", GAIN));
    for (enum name name = 0; name < NAMES; name++) {
        stencil_field *field = trial->fields[name] = start_field(trial, grid, name);
        assert_ok(name == NEXT || name == V_NEXT || name == TOTAL
                      ? stencil_kernel_bind_output(kernel, names[name], field)
                      : stencil_kernel_bind_input(kernel, names[name], field));
    }
    assert_ok(stencil_kernel_rotate(kernel, "u", "next"));
    assert_ok(stencil_kernel_rotate(kernel, "before", "u"));
    assert_ok(stencil_kernel_rotate(kernel, "v", "v_next"));
    for (int face = 0; face < 2 * stencil_grid_axes(grid); face++) {
        if (!stencil_grid_is_periodic(grid, face / 2)) {
            set_condition(trial, U, 0, face);
            set_condition(trial, U, 1, face);
            set_condition(trial, V, 0, face);
        }
    }
}

uint64_t end_trial(struct trial *trial)
{
    uint64_t hash = 0;
    for (int name = 0; name < NAMES; name++) {
        hash = 31 * hash + checksum_of(trial->fields[name]);
        stencil_field_destroy(trial->fields[name]);
    }
    stencil_kernel_destroy(trial->kernel);
    return hash;
}
