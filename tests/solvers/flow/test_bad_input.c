/* Bad arguments get a status and a message that explains, and change nothing. */
#include "harness.h"

#include "support/mirror.h"

#include <stencil/state.h>

#include <math.h>

#define BAD STENCIL_ERROR_ARGUMENT

static const int64_t size[3] = {11, 7, 5};
static const double calm[3] = {0};

/* Every setting differs from its default, so that a refused call that resets one is noticed. */
static struct run start_tunnel(void)
{
    struct flow_problem problem = fine_flow(size, STENCIL_COLLISION_CUMULANT);
    problem.faces[STENCIL_FACE_X_LOW] = (struct flow_face){FLOW_INLET, .profile = ragged_profile};
    problem.periodic[2] = true;
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    watch_flow(&run);
    assert_ok(stencil_solver_advance(run.solver, 3));
    return run;
}

/* Each test's solver, which meets the refusals. */
static struct run run;

static int set_up(void **state)
{
    (void)state;
    run = start_tunnel();
    return 0;
}

static int nothing_changed(void **state)
{
    (void)state;
    struct run twin = start_tunnel();
    assert_int_equal(stencil_solver_steps(run.solver), 3);
    take_steps(&run, 4);
    take_steps(&twin, 4);
    const struct flow_outcome outcomes[] = {outcome_now(&run), outcome_now(&twin)};
    assert_memory_equal(&outcomes[0], &outcomes[1], sizeof *outcomes);
    end_run(&twin);
    end_run(&run);
    return 0;
}

static stencil_status create(stencil_grid *grid, struct solver_storage storage, double tau)
{
    const int64_t held = stencil_context_memory_held(context);
    stencil_solver *solver = run.solver;
    const stencil_status status =
        stencil_flow_create(grid, storage.type, storage.layout, storage.rows, tau, &solver);
    assert_null(solver);
    assert_int_equal(stencil_context_memory_held(context), held);
    return status;
}

static stencil_status create_with_size(int64_t x, int64_t y, int64_t z)
{
    stencil_grid *grid = make_grid(context, (int64_t[]){x, y, z}, 0);
    const stencil_status status = create(grid, usual_storage(STENCIL_F32), 1);
    stencil_grid_destroy(grid);
    return status;
}

static void creation(void **state)
{
    (void)state;
    const struct solver_storage usual = usual_storage(STENCIL_F32);
    assert_refused(create(NULL, usual, 1), BAD, "stencil_flow_create", "grid", "NULL");
    assert_refused(stencil_flow_create(run.grid, usual.type, usual.layout, usual.rows, 1, NULL),
                   BAD, "NULL");
    assert_refused(create(run.grid, usual_storage(STENCIL_U8), 1), BAD, "STENCIL_U8", "F16");
    assert_refused(create(run.grid, usual_storage(9), 1), BAD, "type 9");
    assert_refused(create(run.grid, (struct solver_storage){usual.type, 7, usual.rows}, 1), BAD,
                   "layout 7");
    assert_refused(create(run.grid, (struct solver_storage){usual.type, usual.layout, 8}, 1), BAD,
                   "rows 8");
    assert_refused(create_with_size(8, 8, 0), BAD, "2 axes", "periodic z");
    assert_refused(create_with_size(20000, 20000, 20000), STENCIL_ERROR_MEMORY, "bytes", "needed",
                   "available");
    assert_refused(create_with_size(1 << 20, 1 << 20, 1 << 20), STENCIL_ERROR_MEMORY, "overflow");
}

static void the_collision(void **state)
{
    (void)state;
    static const double taus[] = {0.5, 0.3, -1, NAN, INFINITY};
    for (int n = 0; n < COUNT(taus); n++) {
        assert_refused(create(run.grid, usual_storage(STENCIL_F32), taus[n]), BAD, "tau is",
                       "above 0.5", "resolution");
        assert_refused(stencil_flow_set_tau(run.solver, taus[n]), BAD, "tau is", "resolution");
    }

    static const double parameters[] = {-0.25, NAN, INFINITY};
    for (int n = 0; n < COUNT(parameters); n++) {
        assert_refused(stencil_flow_set_trt(run.solver, parameters[n]), BAD, "magic", "3/16");
        assert_refused(stencil_flow_set_smagorinsky(run.solver, parameters[n]), BAD, "0.1 to 0.2");
        assert_refused(stencil_flow_set_qr(run.solver, parameters[n]), BAD, "QR", "0 for none");
    }
    assert_refused(stencil_flow_set_collision(run.solver, 0), BAD, "collision 0");
    assert_refused(stencil_flow_set_collision(run.solver, 3), BAD, "collision 3");
    assert_refused(stencil_flow_set_force(run.solver, NULL), BAD, "NULL");
    assert_refused(stencil_flow_set_force(run.solver, (double[]){0, 0, NAN}), BAD, "finite");
    assert_refused(stencil_solver_set_time_step(run.solver, 0.5), STENCIL_ERROR_UNSUPPORTED, "flow",
                   "lattice units");
}

static void refuse_face(stencil_face face, const char *fragment)
{
    const double profile[3 * 11 * 7] = {0};
    assert_refused(stencil_solver_set_wall(run.solver, face), BAD, fragment);
    assert_refused(stencil_solver_set_open(run.solver, face, 0), BAD, fragment);
    assert_refused(stencil_flow_set_moving_wall(run.solver, face, calm), BAD, fragment);
    assert_refused(stencil_flow_set_free_slip(run.solver, face), BAD, fragment);
    assert_refused(stencil_flow_set_inlet(run.solver, face, calm), BAD, fragment);
    assert_refused(stencil_flow_set_inlet_profile(run.solver, face, COUNT(profile), profile), BAD,
                   fragment);
    assert_refused(stencil_flow_set_outlet(run.solver, face, 1), BAD, fragment);
    assert_refused(stencil_flow_set_pressure_inlet(run.solver, face, 1), BAD, fragment);
    assert_refused(stencil_flow_set_far_field(run.solver, face, calm), BAD, fragment);
}

static void faces(void **state)
{
    (void)state;
    refuse_face(6, "6");
    refuse_face(-1, "-1");
    refuse_face(STENCIL_FACE_Z_HIGH, "periodic along z");

    const stencil_face face = STENCIL_FACE_X_LOW;
    const double fast[3] = {0, 0.24, 0.18};
    assert_refused(stencil_flow_set_moving_wall(run.solver, face, fast), BAD, "0.3", "Mach 0.52",
                   "3 times the resolution");
    assert_refused(stencil_flow_set_inlet(run.solver, face, fast), BAD, "Mach 0.52");
    assert_refused(stencil_flow_set_moving_wall(run.solver, face, (double[]){0.01, 0, 0}), BAD,
                   "0.01 along x", "stencil_flow_set_inlet");
    assert_refused(stencil_flow_set_moving_wall(run.solver, face, (double[]){0, NAN, 0}), BAD,
                   "finite");
    assert_refused(stencil_flow_set_inlet(run.solver, face, (double[]){INFINITY, 0, 0}), BAD,
                   "finite");
    assert_refused(stencil_flow_set_moving_wall(run.solver, face, NULL), BAD, "NULL");
    assert_refused(stencil_flow_set_inlet(run.solver, face, NULL), BAD, "NULL");
    assert_refused(stencil_flow_set_far_field(run.solver, face, NULL), BAD, "NULL");
    assert_refused(stencil_flow_set_far_field(run.solver, face, fast), BAD, "far", "Mach 0.52");
    static const double densities[] = {0, -1, 2, 1000, NAN};
    for (int n = 0; n < COUNT(densities); n++) {
        assert_refused(stencil_flow_set_outlet(run.solver, face, densities[n]), BAD, "near 1");
        assert_refused(stencil_flow_set_pressure_inlet(run.solver, face, densities[n]), BAD,
                       "near 1");
    }
    assert_refused(stencil_solver_set_open(run.solver, face, 4), STENCIL_ERROR_UNSUPPORTED, "flow",
                   "4 cells");
}

static void profiles(void **state)
{
    (void)state;
    const stencil_face face = STENCIL_FACE_X_LOW;
    double profile[3 * 7 * 5] = {0};
    assert_refused(stencil_flow_set_inlet_profile(run.solver, face, 35, profile), BAD, "35", "105");
    assert_refused(stencil_flow_set_inlet_profile(run.solver, face, -3, profile), BAD, "-3");
    assert_refused(stencil_flow_set_inlet_profile(run.solver, face, 105, NULL), BAD, "NULL");
    profile[104] = 0.4;
    assert_refused(stencil_flow_set_inlet_profile(run.solver, face, 105, profile), BAD, "Mach 0.69",
                   "4 times the resolution");
    profile[104] = NAN;
    assert_refused(stencil_flow_set_inlet_profile(run.solver, face, 105, profile), BAD, "finite",
                   "(6, 4)");
}

/* `usual` everywhere, but for `flaw` in the last component of cell (9, 5, 3). */
static stencil_field *flawed_field(stencil_grid *grid, stencil_type type, int components,
                                   double usual, double flaw)
{
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(grid, type, components, STENCIL_SOA, &field));
    assert_ok(stencil_field_fill(field, STENCIL_ALL_COMPONENTS, usual));
    assert_ok(stencil_field_write_box(field, components - 1, (int64_t[]){9, 5, 3},
                                      (int64_t[]){10, 6, 4}, NULL, STENCIL_F64, 1, &flaw));
    return field;
}

/* These destroy the fields. */

static stencil_status set_state(stencil_field *density, stencil_field *velocity)
{
    const stencil_status status = stencil_flow_set_state(run.solver, density, velocity);
    stencil_field_destroy(density);
    stencil_field_destroy(velocity);
    return status;
}

static stencil_status set_solids(stencil_field *labels)
{
    const stencil_status status = stencil_flow_set_solids(run.solver, labels);
    stencil_field_destroy(labels);
    return status;
}

static stencil_status set_bodies(stencil_field *distances, stencil_field *labels)
{
    const stencil_status status = stencil_flow_set_bodies(run.solver, distances, labels);
    stencil_field_destroy(distances);
    stencil_field_destroy(labels);
    return status;
}

static void fields(void **state)
{
    (void)state;
    const stencil_type f32 = STENCIL_F32;
    stencil_grid *grid = run.grid;
    stencil_grid *other = make_grid(context, size, 0);
    assert_refused(set_state(flawed_field(other, f32, 1, 1, 1), NULL), BAD, "density", "grid");
    assert_refused(set_state(flawed_field(grid, f32, 3, 1, 1), NULL), BAD, "density", "3 comp");
    assert_refused(set_state(NULL, flawed_field(grid, f32, 2, 0, 0)), BAD, "velocity", "2 comp");
    assert_refused(set_state(flawed_field(grid, f32, 1, 1, 0), NULL), BAD, "from 0 to 1");
    assert_refused(set_state(flawed_field(grid, f32, 1, 1, 998), NULL), BAD, "998", "lattice");
    assert_refused(set_state(flawed_field(grid, f32, 1, 1, NAN), NULL), BAD, "(9, 5, 3)");
    assert_refused(set_state(NULL, flawed_field(grid, f32, 3, 0, INFINITY)), BAD, "(9, 5, 3)");
    assert_refused(set_state(flawed_field(grid, f32, 1, 1, 1), flawed_field(grid, f32, 3, 0, -0.3)),
                   BAD, "Mach 0.52", "resolution");
    /* No component is too fast alone. */
    assert_refused(set_state(NULL, flawed_field(grid, f32, 3, 0.2, 0.2)), BAD, "Mach 0.60");

    assert_refused(set_solids(flawed_field(grid, f32, 1, 0, 1)), BAD, "STENCIL_U8");
    assert_refused(set_solids(flawed_field(grid, STENCIL_U8, 2, 0, 1)), BAD, "2 comp");
    assert_refused(set_solids(flawed_field(other, STENCIL_U8, 1, 0, 1)), BAD, "grid");
    assert_refused(set_solids(flawed_field(grid, STENCIL_U8, 1, 0, 255)), BAD, "(9, 5, 3)", "255",
                   "254");

    assert_refused(set_bodies(flawed_field(other, f32, 1, 1, -1), NULL), BAD, "distance", "grid");
    assert_refused(set_bodies(flawed_field(grid, f32, 3, 1, -1), NULL), BAD, "distance", "3 comp");
    assert_refused(set_bodies(flawed_field(grid, f32, 1, 1, NAN), NULL), BAD, "(9, 5, 3)");
    assert_refused(set_bodies(flawed_field(grid, f32, 1, -1, -2), NULL), BAD, "no fluid");
    assert_refused(
        set_bodies(flawed_field(grid, f32, 1, 1, -1), flawed_field(grid, STENCIL_U8, 1, 0, 255)),
        BAD, "255");
    /* Labels in the place of distances would remove every body. */
    assert_refused(set_bodies(flawed_field(grid, STENCIL_U8, 1, 0, 1), NULL), BAD, "distance",
                   "STENCIL_U8");
    stencil_grid_destroy(other);
}

static void bodies(void **state)
{
    (void)state;
    stencil_solver *solver = run.solver;
    double torque[3];
    int first = -7;
    static const int labels[] = {STENCIL_ALL_BODIES, -1, 255};
    for (int n = 0; n < COUNT(labels); n++) {
        assert_refused(stencil_flow_set_body_centre(solver, labels[n], calm), BAD, "1 to 254");
        assert_refused(stencil_flow_set_body_motion(solver, labels[n], calm, calm), BAD,
                       "1 to 254");
        assert_refused(stencil_flow_get_torque_on_body(solver, labels[n], torque), BAD, "1 to 254");
        assert_refused(stencil_flow_add_force_gauges(solver, labels[n], &first), BAD, "1 to 254");
    }
    const double fast[3] = {0, 0.24, 0.18};
    assert_refused(stencil_flow_set_body_centre(solver, 1, NULL), BAD, "centre", "NULL");
    assert_refused(stencil_flow_set_body_centre(solver, 1, (double[]){1, 1e9, 1}), BAD,
                   "y is 1e+09");
    assert_refused(stencil_flow_set_body_centre(solver, 1, (double[]){1, 1, NAN}), BAD, "z is");
    assert_refused(stencil_flow_set_body_motion(solver, 1, fast, NULL), BAD, "Mach 0.52");
    assert_refused(stencil_flow_set_body_motion(solver, 1, NULL, fast), BAD, "spin", "Mach 0.52");
    assert_refused(stencil_flow_get_torque_on_body(solver, 1, NULL), BAD, "torque", "NULL");
    assert_refused(stencil_flow_add_force_gauges(solver, 1, &first), BAD, "gauges already");
    assert_refused(stencil_flow_add_force_gauges(solver, 2, &first), STENCIL_ERROR_STATE, "step 3",
                   "before the first step");
    assert_int_equal(first, -7);
    assert_int_equal(stencil_solver_records(solver), WATCHED_RECORDS);
}

static void averages(void **state)
{
    (void)state;
    assert_refused(stencil_flow_set_averaging(run.solver, 3, -1), BAD, "interval is -1");
    assert_refused(stencil_flow_set_averaging(run.solver, 3, INT64_MAX), BAD, "interval");
    assert_refused(stencil_flow_set_averaging(run.solver, 2, 1), BAD, "first step is 2", "3");
    assert_refused(stencil_flow_set_averaging(run.solver, INT64_MAX, 1), BAD, "first step");
    assert_refused(stencil_solver_add_gauge(run.solver, "force", 0, calm, NULL), BAD, "no gauge");
}

static void calls_in_the_middle_of_a_restore(void **state)
{
    (void)state;
    const stencil_status order = STENCIL_ERROR_STATE;
    struct run late = start_tunnel();
    double torque[3];
    assert_ok(stencil_solver_begin_restore(late.solver, 0, 1));
    assert_refused(stencil_flow_set_averaging(late.solver, 0, 0), order, "restor");
    assert_refused(stencil_flow_add_force_gauges(late.solver, 2, NULL), order, "restor");
    assert_refused(stencil_flow_set_bodies(late.solver, NULL, NULL), order, "restor");
    assert_refused(stencil_flow_get_torque_on_body(late.solver, 1, torque), order, "restor");
    end_run(&late);
}

static void results(void **state)
{
    (void)state;
    double force[3];
    stencil_field *field = NULL;
    assert_refused(stencil_flow_get_force_on_body(run.solver, 255, force), BAD, "255", "254");
    assert_refused(stencil_flow_get_force_on_body(run.solver, -1, force), BAD, "-1");
    assert_refused(stencil_flow_get_force_on_body(run.solver, 1, NULL), BAD, "NULL");
    assert_refused(stencil_solver_get_field(run.solver, "pressure", &field), BAD, "pressure",
                   "density", "populations");
    assert_refused(stencil_flow_run_to_steady(run.solver, -1, 10, 100, NULL), BAD, "tolerance");
    assert_refused(stencil_flow_run_to_steady(run.solver, NAN, 10, 100, NULL), BAD, "tolerance");
    assert_refused(stencil_flow_run_to_steady(run.solver, 1e-3, 0, 100, NULL), BAD, "interval");
    assert_refused(stencil_flow_run_to_steady(run.solver, 1e-3, 101, 100, NULL), BAD, "101", "100");
}

static void refuse_solver(stencil_solver *solver, stencil_status status, const char *fragment)
{
    const stencil_face face = STENCIL_FACE_X_LOW;
    double force[3];
    assert_refused(stencil_flow_set_state(solver, NULL, NULL), status, fragment);
    assert_refused(stencil_flow_set_solids(solver, NULL), status, fragment);
    assert_refused(stencil_flow_set_tau(solver, 1), status, fragment);
    assert_refused(stencil_flow_set_trt(solver, 0), status, fragment);
    assert_refused(stencil_flow_set_smagorinsky(solver, 0), status, fragment);
    assert_refused(stencil_flow_set_force(solver, calm), status, fragment);
    assert_refused(stencil_flow_set_moving_wall(solver, face, calm), status, fragment);
    assert_refused(stencil_flow_set_free_slip(solver, face), status, fragment);
    assert_refused(stencil_flow_set_inlet(solver, face, calm), status, fragment);
    assert_refused(stencil_flow_set_inlet_profile(solver, face, 3, calm), status, fragment);
    assert_refused(stencil_flow_set_outlet(solver, face, 1), status, fragment);
    assert_refused(stencil_flow_get_force_on_body(solver, 1, force), status, fragment);
    assert_refused(stencil_flow_run_to_steady(solver, 1, 1, 1, NULL), status, fragment);
}

static void another_solver_or_none(void **state)
{
    (void)state;
    refuse_solver(NULL, BAD, "NULL");
    assert_refused(stencil_swe_set_manning(run.solver, 0), STENCIL_ERROR_UNSUPPORTED, "flow");

    stencil_grid *grid = make_grid(context, (int64_t[3]){4, 4}, 0);
    stencil_field *depth = make_field(grid, nth_storage(0, 1, 0));
    stencil_solver *sea = NULL;
    assert_ok(stencil_field_fill(depth, 0, 10));
    assert_ok(stencil_swe_create(depth, &sea));
    refuse_solver(sea, STENCIL_ERROR_UNSUPPORTED, "shallow water");
    stencil_solver_destroy(sea);
    stencil_field_destroy(depth);
    stencil_grid_destroy(grid);
}

static void units(void **state)
{
    (void)state;
    double result = 0;
    assert_refused(stencil_lattice_get_tau(100, 64, 0.4, &result), BAD, "Mach 0.69", "256 cells");
    assert_refused(stencil_lattice_get_tau(1e12, 64, 0.1, &result), BAD, "above 0.5", "resolution");
    assert_refused(stencil_lattice_get_tau(0, 64, 0.1, &result), BAD, "positive");
    assert_refused(stencil_lattice_get_tau(100, NAN, 0.1, &result), BAD, "finite");
    assert_refused(stencil_lattice_get_tau(100, 64, -0.1, &result), BAD, "-0.1");
    assert_refused(stencil_lattice_get_tau(100, 64, 0.1, NULL), BAD, "NULL");
    assert_refused(stencil_lattice_get_unit(0, 1, 1, 1, &result), BAD, "quantity 0");
    assert_refused(stencil_lattice_get_unit(9, 1, 1, 1, &result), BAD, "quantity 9");
    assert_refused(stencil_lattice_get_unit(STENCIL_QUANTITY_FORCE, 0, 1, 1, &result), BAD,
                   "positive");
    assert_refused(stencil_lattice_get_unit(STENCIL_QUANTITY_FORCE, 1, -2, 1, &result), BAD, "-2");
    assert_refused(stencil_lattice_get_unit(STENCIL_QUANTITY_FORCE, 1, 1, INFINITY, &result), BAD,
                   "finite");
    assert_refused(stencil_lattice_get_unit(STENCIL_QUANTITY_FORCE, 1, 1, 1, NULL), BAD, "NULL");
}

#define refusals(test) cmocka_unit_test_setup_teardown(test, set_up, nothing_changed)

int main(void)
{
    const struct CMUnitTest tests[] = {
        refusals(creation),
        refusals(the_collision),
        refusals(faces),
        refusals(profiles),
        refusals(fields),
        refusals(bodies),
        refusals(averages),
        refusals(results),
        refusals(another_solver_or_none),
        cmocka_unit_test(calls_in_the_middle_of_a_restore),
        cmocka_unit_test(units),
    };
    return run_tap(tests, open_harness, close_harness);
}
