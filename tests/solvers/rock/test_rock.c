/* The rock solver beside the dense one, beside exact flows, and beside its own promises. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>

static struct estimate solve_sample(stencil_context *context, const struct sample *sample,
                                    stencil_type type, double tolerance)
{
    stencil_solver *rock = make_rock(context, sample, type);
    const struct estimate estimate = solve_rock(rock, tolerance);
    stencil_solver_destroy(rock);
    return estimate;
}

static double *values_of(const stencil_field *field, int component)
{
    const int64_t cells = box_cells(whole_box(stencil_field_grid(field)));
    double *values = allocate(cells, sizeof *values);
    assert_ok(stencil_field_read(field, component, STENCIL_F64, cells, values));
    return values;
}

/* The dense solver passes fluid between two pores that share only an edge. */
static bool fill_a_pinch(const struct sample *sample, const int64_t *at)
{
    for (int link = 0; link < 6; link++) {
        const int64_t a[3] = {link % 3 == 0, link % 3 == 1, link % 3 == 2};
        const int64_t sign = link < 3 ? 1 : -1;
        const int64_t b[3] = {sign * a[2], sign * a[0], sign * a[1]};
        uint8_t *own = voxel(sample, at[0], at[1], at[2]);
        if (!*own && *voxel(sample, at[0] + a[0], at[1] + a[1], at[2] + a[2]) &&
            *voxel(sample, at[0] + b[0], at[1] + b[1], at[2] + b[2]) &&
            !*voxel(sample, at[0] + a[0] + b[0], at[1] + a[1] + b[1], at[2] + a[2] + b[2])) {
            *own = 1;
            return true;
        }
    }
    return false;
}

static void fill_pinches(const struct sample *sample)
{
    for (int64_t n = 0; n < box_cells(sample->box); n++) {
        int64_t at[3];
        box_index(sample->box, n, at);
        n = fill_a_pinch(sample, at) ? -1 : n;
    }
}

/* Periodic along its axis: if need be, followed there by its mirror image. */
static struct sample made_periodic(const struct sample *sample)
{
    const int axis = sample->axis;
    const int64_t length = sample->box.high[axis];
    struct box box = sample->box;
    box.high[axis] *= sample->periodic >> axis & 1 ? 1 : 2;
    struct sample whole =
        empty_sample(box.high[0], box.high[1], box.high[2], sample->periodic | 1U << axis);
    whole.axis = axis;
    for (int64_t n = 0; n < box_cells(box); n++) {
        int64_t at[3];
        box_index(box, n, at);
        at[axis] = at[axis] < length ? at[axis] : 2 * length - 1 - at[axis];
        whole.solid[n] = *voxel(sample, at[0], at[1], at[2]);
    }
    return whole;
}

/* With a viscosity of 1/30. */
static stencil_solver *settled_dense_flow(stencil_context *context, const struct sample *sample,
                                          double force)
{
    stencil_grid *grid = make_grid(context, sample->box.high, sample->periodic);
    stencil_field *solids = solids_of(sample, grid);
    stencil_solver *flow = NULL;
    double forces[3] = {0};
    forces[sample->axis] = force;
    assert_ok(stencil_field_fill_closed_pores(solids, sample->axis, 1, NULL, NULL));
    assert_ok(
        stencil_flow_create(grid, STENCIL_F64, STENCIL_SOA, STENCIL_ROWS_ALIGNED, 0.6, &flow));
    assert_ok(stencil_flow_set_trt(flow, 3.0 / 16));
    assert_ok(stencil_flow_set_solids(flow, solids));
    assert_ok(stencil_flow_set_force(flow, forces));
    assert_ok(stencil_flow_run_to_steady(flow, 1e-7, 100, 100000, NULL));
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
    return flow;
}

/* `dense` is `rest` + `scale` times `sparse`, within 1e-5 of the most. */
static void compare(const stencil_field *sparse, const stencil_field *dense, int component,
                    double rest, double scale)
{
    const struct box box = whole_box(stencil_field_grid(sparse));
    const struct box whole = whole_box(stencil_field_grid(dense));
    const int64_t *size = whole.high;
    double *ours = values_of(sparse, component);
    double *theirs = values_of(dense, component);
    const double most = reduced(sparse, component, STENCIL_REDUCE_NORM_MAX);
    assert_true(most > 0.01);
    for (int64_t n = 0; n < box_cells(box); n++) {
        int64_t at[3];
        box_index(box, n, at);
        assert_near(ours[n], (theirs[at[0] + size[0] * (at[1] + size[1] * at[2])] - rest) / scale,
                    1e-5 * most);
    }
    free(ours);
    free(theirs);
}

/* The force is so small that the dense solver's inertia does not show. */
static void compare_with_dense(stencil_context *context, unsigned periodic, int axis)
{
    const double force = 1e-9;
    struct sample sample = empty_sample(13, 9, 7, periodic);
    sample.axis = axis;
    add_grains(&sample, 2, 0.6);
    fill_pinches(&sample);
    stencil_solver *rock = make_rock(context, &sample, STENCIL_F64);
    const struct estimate estimate = solve_rock(rock, 1e-9);
    stencil_grid *grid = stencil_solver_grid(rock);
    stencil_field *pressure = scalar_field(grid, STENCIL_F64);
    stencil_field *velocity = NULL;
    assert_ok(stencil_field_create(grid, STENCIL_F64, 3, STENCIL_AOS, &velocity));
    assert_ok(stencil_rock_get_velocity(rock, velocity));
    assert_ok(stencil_rock_get_pressure(rock, pressure));
    assert_near(reduced(velocity, axis, STENCIL_REDUCE_SUM) / (double)box_cells(sample.box),
                estimate.permeability, 1e-14);

    const struct sample whole = made_periodic(&sample);
    stencil_solver *flow = settled_dense_flow(context, &whole, force);
    stencil_field *dense[2] = {NULL};
    assert_ok(stencil_solver_get_field(flow, "velocity", &dense[0]));
    assert_ok(stencil_solver_get_field(flow, "density", &dense[1]));
    for (int component = 0; component < 3; component++) {
        compare(velocity, dense[0], component, 0, 30 * force);
    }
    compare(pressure, dense[1], 0, 1, 3 * force);
    stencil_field *const fields[] = {pressure, velocity, dense[0], dense[1], NULL};
    for (int i = 0; fields[i]; i++) {
        stencil_field_destroy(fields[i]);
    }
    stencil_solver_destroy(flow);
    stencil_solver_destroy(rock);
    free(whole.solid);
    free(sample.solid);
}

static void each_cell_flows_as_in_the_dense_solver(void **state)
{
    compare_with_dense(*state, WRAPS_ALL, 1);
}

static void a_permeameter_is_the_sample_beside_its_mirror_image(void **state)
{
    compare_with_dense(*state, 0, 0);
    compare_with_dense(*state, WRAPS_X, 2);
}

/* The cells have the exact parabola, whose mean at their centres is (H^2 + 1/2) / 12. */
static void a_slit_is_exact_in_metres(void **state)
{
    const double h = 2e-6;
    for (int64_t width = 1; width <= 9; width += 4) {
        struct sample sample = empty_sample(1 + width / 4, width, 1, WRAPS_Z);
        stencil_grid *grid = NULL;
        assert_ok(stencil_grid_create(*state, 3, sample.box.high, (double[]){h, h, h}, &grid));
        assert_ok(stencil_grid_set_periodic(grid, 2, true));
        stencil_solver *rock = make_rock_on(grid, &sample, STENCIL_F64);
        const double exact = ((double)(width * width) + 0.5) / 12 * h * h;
        assert_near(solve_rock(rock, 1e-10).permeability, exact, 1e-10 * exact);
        stencil_field *velocity = NULL;
        assert_ok(stencil_field_create(grid, STENCIL_F64, 3, STENCIL_SOA, &velocity));
        assert_ok(stencil_rock_get_velocity(rock, velocity));
        const double top = pow((double)width * h, 2) / 8;
        assert_near(reduced(velocity, 0, STENCIL_REDUCE_MAX), top, 1e-9 * top);
        stencil_field_destroy(velocity);
        stencil_solver_destroy(rock);
        stencil_grid_destroy(grid);
        free(sample.solid);
    }
}

/* Against the series for a square of side 2a, whose mean velocity is 0.14057701 a^2. */
static void a_duct_converges_in_second_order_along_each_axis(void **state)
{
    for (int axis = 0; axis < 3; axis++) {
        double errors[2];
        for (int64_t finer = 0, n = 8; finer < 2; finer++, n *= 2) {
            struct sample sample =
                empty_sample(axis == 0 ? 3 : n, axis == 1 ? 3 : n, axis == 2 ? 3 : n, 0);
            sample.axis = axis;
            const double exact = 0.14057701 * (double)(n * n) / 4;
            errors[finer] =
                solve_sample(*state, &sample, STENCIL_F64, 1e-7).permeability / exact - 1;
            free(sample.solid);
        }
        assert_near(log2(errors[0] / errors[1]), 2, 0.1);
        assert_near(errors[1], 0, 0.01);
    }
}

static struct sample small_pack(void)
{
    const struct sample sample = empty_sample(17, 12, 10, WRAPS_Y);
    add_grains(&sample, 2.5, 0.35);
    return sample;
}

static void tau_changes_only_the_way_there(void **state)
{
    const struct sample sample = small_pack();
    stencil_solver *rock = make_rock(*state, &sample, STENCIL_F64);
    const double steady = solve_rock(rock, 1e-9).permeability;
    assert_ok(stencil_rock_set_tau(rock, 0.9));
    assert_near(solve_rock(rock, 1e-7).permeability, steady, 1e-8 * steady);
    assert_int_equal(stencil_solver_iterations(rock), 0); /* the state was scaled to be steady */
    stencil_solver_destroy(rock);
    for (int i = 0; i < 2; i++) {
        rock = make_rock(*state, &sample, STENCIL_F64);
        assert_ok(stencil_rock_set_tau(rock, i ? 1 : 0.52));
        assert_near(solve_rock(rock, 1e-6).permeability, steady, 1e-6 * steady);
        stencil_solver_destroy(rock);
    }
    free(sample.solid);
}

/* Two chambers, in which the fluid first flows freely, and then sloshes through a single voxel. */
static struct sample throat(int64_t width, int64_t length, int64_t neck)
{
    const struct sample sample = empty_sample(length, width, width, 0);
    for (int64_t n = neck; n < neck * width * width; n++) {
        *voxel(&sample, length / 2 + n % neck, n / neck % width, n / neck / width) = 1;
    }
    return sample;
}

static void the_bound_holds_all_the_way(void **state)
{
    const struct sample samples[] = {small_pack(), throat(7, 20, 1),
                                     empty_sample(1, 24, 24, WRAPS_X)};
    for (int i = 0; i < COUNT(samples); i++) {
        const double steady = solve_sample(*state, &samples[i], STENCIL_F64, 1e-8).permeability;
        stencil_solver *rock = make_rock(*state, &samples[i], STENCIL_F32);
        assert_ok(stencil_solver_set_iteration_limit(rock, 23));
        int bounded = 0;
        stencil_status status = STENCIL_ERROR_NOT_CONVERGED;
        while (status == STENCIL_ERROR_NOT_CONVERGED) {
            status = stencil_rock_solve(rock);
            const struct estimate now = estimate_of(rock);
            assert_true(fabs(now.permeability - steady) <= now.error);
            bounded += isfinite(now.error) != 0;
        }
        assert_ok(status);
        assert_true(bounded >= 5);
        assert_true(estimate_of(rock).error <= 1e-3 * estimate_of(rock).permeability);
        stencil_solver_destroy(rock);
        free(samples[i].solid);
    }
}

/* It gets a tau so near 1/2 that nothing decays much between two reviews. */
static void slow_progress_is_not_taken_for_rounding(void **state)
{
    const struct sample sample = empty_sample(1000, 3, 1, WRAPS_Z);
    const double exact = 9.5 / 12;
    assert_near(solve_sample(*state, &sample, STENCIL_F64, 0).permeability, exact, 1e-3 * exact);
    free(sample.solid);
}

static void only_the_default_tolerance_forgives_rounding(void **state)
{
    const struct sample sample = throat(16, 48, 4);
    stencil_solver *rock = make_rock(*state, &sample, STENCIL_F32);
    const struct estimate settled = solve_rock(rock, 0);
    assert_true(settled.error > 1e-3 * settled.permeability);
    assert_true(settled.error <= 1e-2 * settled.permeability);
    assert_ok(stencil_solver_set_tolerance(rock, 1e-3, 0));
    assert_refused(stencil_rock_solve(rock), STENCIL_ERROR_UNRESOLVED, "rounding", "fp64");
    assert_exactly(estimate_of(rock).permeability, settled.permeability);
    stencil_solver_destroy(rock);
    free(sample.solid);
}

static bool stop_at_second_call(double done, void *user)
{
    (void)done;
    return ++*(int *)user < 2;
}

static void the_bits_depend_on_neither_the_mapping_nor_the_cuts(void **state)
{
    const struct sample sample = small_pack();
    stencil_solver *rock = make_rock(*state, &sample, STENCIL_F32);
    solve_rock(rock, 0);
    const uint64_t expected = checksum_of_rock(rock);
    stencil_solver_destroy(rock);

    assert_ok(stencil_context_set_mapping(*state, STENCIL_MAPPING_CELL));
    rock = make_rock(*state, &sample, STENCIL_F32);
    assert_ok(stencil_context_set_mapping(*state, STENCIL_MAPPING_AUTO));
    iterate_rock(rock, 37);
    assert_ok(stencil_solver_set_iteration_limit(rock, 0));
    assert_ok(stencil_solver_set_progress(rock, stop_at_second_call, &(int){0}));
    assert_refused(stencil_rock_solve(rock), STENCIL_ERROR_INTERRUPTED, "rock");
    assert_ok(stencil_solver_set_progress(rock, NULL, NULL));
    solve_rock(rock, 0);
    assert_int_equal(checksum_of_rock(rock), expected);
    stencil_solver_destroy(rock);
    free(sample.solid);
}

/* A membrane at 45 degrees, one voxel thick. */
static void a_sample_that_does_not_percolate_gets_exactly_0(void **state)
{
    const struct sample sample = empty_sample(12, 8, 1, WRAPS_Z);
    for (int y = 0; y < 8; y++) {
        *voxel(&sample, y + 1, y, 0) = 1;
    }
    stencil_solver *rock = make_rock(*state, &sample, STENCIL_F32);
    const struct estimate estimate = solve_rock(rock, 0);
    assert_exactly(estimate.permeability, 0);
    assert_exactly(estimate.error, 0);
    assert_int_equal(stencil_solver_iterations(rock), 0);
    int64_t pores = 0;
    int64_t connected = -1;
    assert_ok(stencil_rock_get_pores(rock, &pores, &connected));
    assert_int_equal(pores, 12 * 8 - 8);
    assert_int_equal(connected, 0);
    stencil_field *pressure = scalar_field(stencil_solver_grid(rock), STENCIL_F32);
    assert_ok(stencil_field_fill(pressure, 0, 1));
    assert_ok(stencil_rock_get_pressure(rock, pressure));
    assert_exactly(reduced(pressure, 0, STENCIL_REDUCE_NORM_MAX), 0);
    stencil_field_destroy(pressure);
    stencil_solver_destroy(rock);
    free(sample.solid);
}

/* Two staircases of pores touch along edges all the way. Each must flow as it does alone. */
static void nothing_leaks_through_an_edge(void **state)
{
    double permeabilities[3];
    for (int open = 1; open <= 3; open++) {
        const struct sample sample = empty_sample(8, 8, 1, WRAPS_ALL);
        for (int n = 0; n < 64; n++) {
            const int diagonal = (n % 8 - n / 8 + 8) % 8;
            sample.solid[n] = diagonal == 0 || diagonal == 3 || !(open & (diagonal < 3 ? 1 : 2));
        }
        permeabilities[open - 1] = solve_sample(*state, &sample, STENCIL_F64, 1e-10).permeability;
        free(sample.solid);
    }
    assert_true(permeabilities[0] > 0);
    assert_near(permeabilities[2], permeabilities[0] + permeabilities[1], 1e-9);
}

static void it_counts_all_that_it_holds_on_the_device(void **state)
{
    const struct sample sample = empty_sample(40, 40, 40, WRAPS_ALL);
    add_grains(&sample, 4, 0.2);
    const int64_t before = stencil_context_memory_held(*state);
    stencil_solver *rock = make_rock(*state, &sample, STENCIL_F32);
    iterate_rock(rock, 1);
    int64_t connected = 0;
    assert_ok(stencil_rock_get_pores(rock, NULL, &connected));
    const int64_t on_host = box_cells(sample.box) / 8;
    assert_int_equal(stencil_rock_bytes(rock),
                     stencil_context_memory_held(*state) - before + on_host);
    assert_true(stencil_rock_bytes(rock) <= 200 * connected);
    stencil_solver_destroy(rock);
    free(sample.solid);
}

static void refuse_grid(stencil_context *context, int axes, double height, const char *cause)
{
    stencil_grid *grid = NULL;
    stencil_solver *rock = NULL;
    assert_ok(
        stencil_grid_create(context, axes, (int64_t[]){4, 4, 4}, (double[]){1, 1, height}, &grid));
    for (int axis = 1; axis < axes; axis++) {
        assert_ok(stencil_grid_set_periodic(grid, axis, true));
    }
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    assert_refused(stencil_rock_create(solids, STENCIL_F32, 0, &rock), STENCIL_ERROR_ARGUMENT,
                   cause);
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
}

static void bad_input_is_refused_with_its_cause(void **state)
{
    refuse_grid(*state, 2, 1, "one cell thick");
    refuse_grid(*state, 3, 2, "cubes");
    refuse_grid(*state, 3, 1, "infinite");

    const stencil_status bad = STENCIL_ERROR_ARGUMENT;
    stencil_grid *grid = make_grid(*state, (int64_t[]){4, 4, 4}, 0);
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    stencil_field *reals = scalar_field(grid, STENCIL_F32);
    stencil_solver *rock = NULL;
    assert_refused(stencil_rock_create(reals, STENCIL_F32, 0, &rock), bad, "STENCIL_U8");
    assert_refused(stencil_rock_create(solids, STENCIL_F16, 0, &rock), bad, "STENCIL_F32");
    assert_refused(stencil_rock_create(solids, STENCIL_F32, 3, &rock), bad, "axis 3");
    assert_ok(stencil_rock_create(solids, STENCIL_F32, 0, &rock));
    assert_refused(stencil_rock_set_tau(rock, 0.5), bad, "0.5001");
    assert_refused(stencil_rock_get_permeability(rock, &(double){0}, NULL), STENCIL_ERROR_STATE,
                   "solve");
    assert_refused(stencil_rock_get_pressure(rock, reals), STENCIL_ERROR_STATE, "solve");
    assert_refused(stencil_rock_get_pressure(rock, solids), bad, "STENCIL_F32");
    assert_refused(stencil_rock_get_velocity(rock, reals), bad, "3");
    assert_refused(stencil_solver_set_wall(rock, STENCIL_FACE_X_LOW), STENCIL_ERROR_UNSUPPORTED,
                   "rock");
    assert_refused(stencil_solver_set_dirichlet(rock, STENCIL_FACE_X_LOW, 1),
                   STENCIL_ERROR_UNSUPPORTED, "rock");
    assert_refused(stencil_solver_advance(rock, 1), STENCIL_ERROR_UNSUPPORTED, "rock");
    stencil_solver_destroy(rock);
    stencil_field_destroy(reals);
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cell_flows_as_in_the_dense_solver),
        cmocka_unit_test(a_permeameter_is_the_sample_beside_its_mirror_image),
        cmocka_unit_test(a_slit_is_exact_in_metres),
        cmocka_unit_test(a_duct_converges_in_second_order_along_each_axis),
        cmocka_unit_test(tau_changes_only_the_way_there),
        cmocka_unit_test(the_bound_holds_all_the_way),
        cmocka_unit_test(slow_progress_is_not_taken_for_rounding),
        cmocka_unit_test(only_the_default_tolerance_forgives_rounding),
        cmocka_unit_test(the_bits_depend_on_neither_the_mapping_nor_the_cuts),
        cmocka_unit_test(a_sample_that_does_not_percolate_gets_exactly_0),
        cmocka_unit_test(nothing_leaks_through_an_edge),
        cmocka_unit_test(it_counts_all_that_it_holds_on_the_device),
        cmocka_unit_test(bad_input_is_refused_with_its_cause),
    };
    return run_tap(tests, open_context, close_context);
}
