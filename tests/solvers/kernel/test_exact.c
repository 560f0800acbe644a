/* The caller's kernels against results that are known from elsewhere. */
#include "harness.h"

#define SPACING 0.5

/* u = 2 + 3 x meets each of these conditions, so the ghosts must go on along that line. */
static void check_straight_line(stencil_context *context, stencil_centring centring, double a,
                                double b)
{
    enum { SIZE = 9, REACH = 3 };
    stencil_grid *grid = NULL;
    assert_ok(stencil_grid_create(context, 1, (int64_t[]){SIZE}, (double[]){SPACING}, &grid));
    place_grid(grid, centring);
    stencil_field *u = make_field(grid, plain_storage(STENCIL_F64, 1));
    stencil_field *seen = make_field(grid, plain_storage(STENCIL_F64, 2));
    double values[SIZE];
    for (int i = 0; i < SIZE; i++) {
        values[i] = 2 + 3 * stencil_grid_coordinate(grid, 0, i);
    }
    assert_ok(stencil_field_write(u, 0, STENCIL_F64, SIZE, values));
    stencil_kernel *kernel = NULL;
    assert_ok(stencil_kernel_create(grid, REACH, "seen[0] = u(-3); seen[1] = u(3);", &kernel));
    assert_ok(stencil_kernel_bind_input(kernel, "u", u));
    assert_ok(stencil_kernel_bind_output(kernel, "seen", seen));
    for (int side = 0; side < 2; side++) {
        const int outward = side ? 1 : -1;
        const double wall = values[side ? SIZE - 1 : 0] + outward * 3 * SPACING * centring / 2;
        const double value = a * wall + b * 3 * outward;
        const stencil_face face = (stencil_face)side;
        assert_ok(b == 0   ? stencil_kernel_set_dirichlet(kernel, "u", 0, face, value)
                  : a == 0 ? stencil_kernel_set_neumann(kernel, "u", 0, face, value)
                           : stencil_kernel_set_robin(kernel, "u", 0, face, a, b, value));
    }
    assert_ok(stencil_kernel_run(kernel, 1));
    for (int side = 0; side < 2; side++) {
        double actual[SIZE];
        assert_ok(stencil_field_read(seen, side, STENCIL_F64, SIZE, actual));
        for (int i = 0; i < SIZE; i++) {
            assert_near(actual[i], values[i] + 3 * (side ? REACH : -REACH) * SPACING, 1e-13);
        }
    }
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(seen);
    stencil_field_destroy(u);
    stencil_grid_destroy(grid);
}

static void ghosts_continue_a_straight_line(void **state)
{
    for (int centring = 0; centring < 2; centring++) {
        check_straight_line(*state, (stencil_centring)centring, 1, 0);
        check_straight_line(*state, (stencil_centring)centring, 0, 1);
        check_straight_line(*state, (stencil_centring)centring, 1.5, 0.7);
    }
}

static void set_both(stencil_solver *heat, stencil_kernel *kernel, stencil_face face, double a,
                     double b, double value)
{
    assert_ok(stencil_solver_set_robin(heat, face, a, b, value));
    assert_ok(stencil_kernel_set_robin(kernel, "u", 0, face, a, b, value));
}

/* On one field the kernel and the solver take turns, and on the other the solver works alone. */
static void check_against_heat(stencil_context *context, stencil_centring centring)
{
    enum { NX = 23, NY = 11, STEPS = 5, FIELDS = 3 };
    stencil_grid *grid = place_grid(make_grid(context, (int64_t[3]){NX, NY}, 0), centring);
    stencil_field *fields[FIELDS];
    for (int n = 0; n < FIELDS; n++) {
        fields[n] = make_field(grid, plain_storage(STENCIL_F32, 1));
    }
    stencil_kernel *kernel = NULL;
    assert_ok(stencil_kernel_create(
        grid, 1, "next = u + beta * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u);", &kernel));
    assert_ok(stencil_kernel_bind_input(kernel, "u", fields[0]));
    assert_ok(stencil_kernel_bind_output(kernel, "next", fields[2]));
    assert_ok(stencil_kernel_set_scalar(kernel, "beta", 0.125));
    assert_ok(stencil_kernel_rotate(kernel, "u", "next"));
    float values[2][NX * NY];
    for (int n = 0; n < 2; n++) {
        stencil_solver *heat = NULL;
        assert_ok(stencil_heat_create(fields[n], 1, &heat));
        set_both(heat, kernel, STENCIL_FACE_X_LOW, 1, 0, 1);
        set_both(heat, kernel, STENCIL_FACE_X_HIGH, 2, 3, -1);
        set_both(heat, kernel, STENCIL_FACE_Y_LOW, 0, 1, 0.5);
        set_both(heat, kernel, STENCIL_FACE_Y_HIGH, 2, 0, 0.5);
        assert_ok(stencil_solver_set_time_step(heat, 0.125));
        assert_ok(stencil_solver_advance(heat, STEPS));
        assert_ok(n == 0 ? stencil_kernel_run(kernel, STEPS) : stencil_solver_advance(heat, STEPS));
        assert_ok(stencil_solver_advance(heat, STEPS));
        assert_ok(stencil_field_read(fields[n], 0, STENCIL_F32, COUNT(values[n]), values[n]));
        stencil_solver_destroy(heat);
    }
    for (int i = 0; i < NX * NY; i++) {
        assert_near(values[0][i], values[1][i], 1e-6);
    }
    for (int n = 0; n < FIELDS; n++) {
        stencil_field_destroy(fields[n]);
    }
    stencil_kernel_destroy(kernel);
    stencil_grid_destroy(grid);
}

static void boundaries_mean_what_they_do_to_the_heat_solver(void **state)
{
    check_against_heat(*state, STENCIL_CENTRING_NODE);
    check_against_heat(*state, STENCIL_CENTRING_CELL);
}

/* Such an array lies in memory, which the cells of a vector must not share. */
static void each_cell_has_its_own_private_arrays(void **state)
{
    enum { SIZE = 100 };
    stencil_grid *grid = make_grid(*state, (int64_t[3]){SIZE}, 0);
    stencil_field *u = make_field(grid, plain_storage(STENCIL_F32, 1));
    stencil_kernel *kernel = NULL;
    assert_ok(stencil_kernel_create(grid, 0,
                                    "real multiples[4] = {0, cell.x, 2 * cell.x, 3 * cell.x};\n"
                                    "u = multiples[cell.i & 3];",
                                    &kernel));
    assert_ok(stencil_kernel_bind_output(kernel, "u", u));
    assert_ok(stencil_kernel_run(kernel, 1));
    float values[SIZE];
    assert_ok(stencil_field_read(u, 0, STENCIL_F32, SIZE, values));
    for (int i = 0; i < SIZE; i++) {
        assert_exactly(values[i], i % 4 * i);
    }
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(u);
    stencil_grid_destroy(grid);
}

/* A glider moves one cell along each axis in four steps. The run also spans several of the host's
 * visits, and its slabs are alike, so that the driver carries blocks of steps through them. */
static void a_glider_in_bytes_comes_round_the_torus(void **state)
{
    enum { SIDE = 67 };
    assert_ok(stencil_context_set_allocation_limit(*state, 3000));
    assert_ok(stencil_context_set_blocking(*state, 3, 4));
    stencil_grid *grid = make_grid(*state, (int64_t[3]){SIDE, SIDE}, 3);
    stencil_field *alive = make_field(grid, plain_storage(STENCIL_U8, 1));
    stencil_field *next = make_field(grid, plain_storage(STENCIL_U8, 1));
    const uint8_t glider[] = {0, 1, 0, 0, 0, 1, 1, 1, 1};
    assert_ok(stencil_field_write_box(alive, 0, (int64_t[]){5, 9}, (int64_t[]){8, 12}, NULL,
                                      STENCIL_U8, COUNT(glider), glider));
    const uint64_t start = checksum_of(alive);
    stencil_kernel *life = NULL;
    assert_ok(stencil_kernel_create(grid, 1,
                                    "real count = 0;\n"
                                    "for (int y = -1; y <= 1; y++)\n"
                                    "    for (int x = -1; x <= 1; x++) count += alive(x, y);\n"
                                    "next = count == 3 || (alive && count == 4);",
                                    &life));
    assert_ok(stencil_kernel_bind_input(life, "alive", alive));
    assert_ok(stencil_kernel_bind_output(life, "next", next));
    assert_ok(stencil_kernel_rotate(life, "alive", "next"));
    assert_ok(stencil_kernel_run(life, 3));
    assert_that(checksum_of(alive) != start && stencil_field_slabs(alive) > 1);
    assert_ok(stencil_kernel_run(life, 4 * SIDE - 3));
    assert_int_equal(checksum_of(alive), start);
    stencil_kernel_destroy(life);
    stencil_field_destroy(next);
    stencil_field_destroy(alive);
    stencil_grid_destroy(grid);
    assert_ok(stencil_context_set_allocation_limit(*state, 0));
    assert_ok(stencil_context_set_blocking(*state, 0, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ghosts_continue_a_straight_line),
        cmocka_unit_test(boundaries_mean_what_they_do_to_the_heat_solver),
        cmocka_unit_test(each_cell_has_its_own_private_arrays),
        cmocka_unit_test(a_glider_in_bytes_comes_round_the_torus),
    };
    return run_tap(tests, open_context, close_context);
}
