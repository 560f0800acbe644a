/* Bad arguments get a status and a message that explains, and change nothing. */
#include "harness.h"

#include "support/mirror.h"

#include <math.h>

#define BAD STENCIL_ERROR_ARGUMENT

static const double inside[2] = {55, 66};
static struct acoustic_point points[BUSY_POINTS];
static struct acoustic_problem problem;

/* Each test's solver, which meets the refusals. */
static struct run run;

static int set_up(void **state)
{
    (void)state;
    problem = busy_problem((int64_t[]){21, 11, 1}, 8, points);
    run = start_acoustic(&problem, STENCIL_F32);
    return 0;
}

static int nothing_changed(void **state)
{
    (void)state;
    struct run twin = start_acoustic(&problem, STENCIL_F32);
    take_steps(&run, 12 - stencil_solver_steps(run.solver));
    take_steps(&twin, 12);
    assert_that(fingerprint(&run, &problem) == fingerprint(&twin, &problem));
    end_run(&twin);
    end_run(&run);
    return 0;
}

/* `usual` everywhere but in cell (3, 2). */
static stencil_field *spoiled(double usual, double odd_one)
{
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(run.grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    assert_ok(stencil_field_fill(field, 0, usual));
    assert_ok(stencil_field_write_box(field, 0, (int64_t[]){3, 2}, (int64_t[]){4, 3}, NULL,
                                      STENCIL_F64, 1, &odd_one));
    return field;
}

/* Destroys `velocity`. */
static stencil_status create(stencil_field *velocity)
{
    stencil_solver *solver = run.solver;
    const stencil_status status = stencil_acoustic_create(velocity, &solver);
    assert_null(solver);
    stencil_field_destroy(velocity);
    return status;
}

static stencil_status create_on(const int64_t size[3], unsigned periodic, stencil_type type,
                                int components)
{
    stencil_grid *grid = make_grid(context, size, periodic);
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(grid, type, components, STENCIL_SOA, &field));
    stencil_grid_destroy(grid);
    return create(field);
}

static void bad_models_are_refused(void **state)
{
    (void)state;
    const int64_t size[3] = {9, 9};
    assert_refused(create(NULL), BAD, "velocity is NULL");
    assert_refused(create(spoiled(1500, 0)), BAD, "velocity is 0", "(3, 2)", "positive");
    assert_refused(create(spoiled(1500, -999)), BAD, "-999", "(3, 2)");
    assert_refused(create(spoiled(1500, NAN)), BAD, "NaN", "(3, 2)");
    assert_refused(create(spoiled(1.5, 4.5)), BAD, "1.5 to 4.5", "km/s", "1000");
    assert_refused(create(spoiled(1500, 1e30)), BAD, "1e+30", "byte order");
    assert_refused(create_on((int64_t[3]){9}, 0, STENCIL_F32, 1), BAD, "1 axis");
    assert_refused(create_on(size, 2, STENCIL_F32, 1), BAD, "periodic along y");
    assert_refused(create_on(size, 0, STENCIL_F16, 1), BAD, "STENCIL_F32");
    assert_refused(create_on(size, 0, STENCIL_F32, 2), BAD, "2 components");
}

static void bad_fields_are_refused(void **state)
{
    (void)state;
    stencil_field *fields[] = {spoiled(1000, 0), spoiled(1000, INFINITY), spoiled(1000, 1e-8)};
    assert_refused(stencil_acoustic_set_density(run.solver, fields[0]), BAD, "density is 0",
                   "(3, 2)");
    assert_refused(stencil_acoustic_set_density(run.solver, fields[1]), BAD, "infinite");
    assert_refused(stencil_acoustic_set_density(run.solver, fields[2]), BAD, "1e-08", "ratio");
    assert_refused(stencil_acoustic_set_state(run.solver, fields[0], fields[1]), BAD,
                   "previous pressure", "infinite");
    for (int i = 0; i < 3; i++) {
        stencil_field_destroy(fields[i]);
    }
    stencil_field *field = NULL;
    assert_refused(stencil_solver_get_field(run.solver, "memory_y_low", &field), BAD, "pressure",
                   "memory_y_high");
}

static void bad_settings_are_refused(void **state)
{
    (void)state;
    stencil_solver *solver = run.solver;
    for (int order = 0; order <= 18; order += 9) {
        assert_refused(stencil_acoustic_set_order(solver, order), BAD, "even", "2 to 16");
    }
    assert_refused(stencil_acoustic_set_frequency(solver, -1), BAD, "-1 Hz");
    assert_refused(stencil_acoustic_set_frequency(solver, NAN), BAD, "nan Hz");
    assert_refused(stencil_solver_set_open(solver, STENCIL_FACE_X_LOW, -1), BAD, "0 to 1024");
    assert_refused(stencil_solver_set_open(solver, STENCIL_FACE_X_LOW, INT64_MAX), BAD, "1024");
    assert_refused(stencil_acoustic_set_free_surface(solver, STENCIL_FACE_Z_LOW), BAD, "2-D");
    assert_refused(stencil_solver_set_time_step(solver, 0.0021), STENCIL_ERROR_UNSTABLE, "0.0021 s",
                   "limit of 0.002", "Courant");
    assert_refused(stencil_acoustic_set_state(NULL, NULL, NULL), BAD, "solver is NULL");
}

static void bad_points_are_refused(void **state)
{
    (void)state;
    stencil_solver *solver = run.solver;
    const double samples[] = {0, 1, 1e39};
    assert_refused(stencil_acoustic_add_ricker(solver, (double[]){200.01, 5}, 10, 1), BAD,
                   "source's x of 200.01 m", "0 to 200 m");
    assert_refused(stencil_acoustic_add_receiver(solver, (double[]){5, -0.01}, NULL), BAD,
                   "receiver's y of -0.01 m", "0 to 120 m");
    assert_refused(stencil_acoustic_add_receiver(solver, (double[]){NAN, 1}, NULL), BAD, "nan m");
    assert_refused(stencil_acoustic_add_source(solver, NULL, 0, 2, samples), BAD, "position");
    assert_refused(stencil_acoustic_add_ricker(solver, inside, 0, 1), BAD, "0 Hz");
    assert_refused(stencil_acoustic_add_ricker(solver, inside, 10, INFINITY), BAD, "amplitude");
    assert_refused(stencil_acoustic_add_source(solver, inside, -1, 2, samples), BAD, "-1 s");
    assert_refused(stencil_acoustic_add_source(solver, inside, 0, 0, samples), BAD, "0 samples");
    assert_refused(stencil_acoustic_add_source(solver, inside, 0, 2, NULL), BAD, "samples is NULL");
    assert_refused(stencil_acoustic_add_source(solver, inside, 0, 3, samples), BAD, "sample 2",
                   "1e+39");
}

static void bad_readings_are_refused(void **state)
{
    (void)state;
    stencil_solver *solver = run.solver;
    double samples[8];
    assert_refused(stencil_acoustic_read_trace(solver, 0, 0, 2, samples), BAD, "advance");
    take_steps(&run, 5);
    assert_refused(stencil_acoustic_read_trace(solver, 7, 0, 1, samples), BAD, "no receiver 7");
    assert_refused(stencil_acoustic_read_trace(solver, 0, 0, 7, samples), BAD, "7 samples",
                   "0.004 s");
    assert_refused(stencil_acoustic_read_trace(solver, 0, 0.00201, 3, samples), BAD, "3 samples");
    assert_refused(stencil_acoustic_read_trace(solver, 0, NAN, 1, samples), BAD, "interval");
    assert_refused(stencil_acoustic_read_trace(solver, 0, 0, -1, samples), BAD, "negative");
    assert_refused(stencil_acoustic_read_trace(solver, 0, 0, 1, NULL), BAD, "samples is NULL");
    assert_ok(stencil_acoustic_read_trace(solver, 0, 0.002, 3, samples));
}

static void a_running_problem_cannot_change(void **state)
{
    (void)state;
    stencil_solver *solver = run.solver;
    take_steps(&run, 3);
#define assert_too_late(call)                                                                      \
    assert_refused(call, STENCIL_ERROR_STATE, "step 3", "acoustic_set_state")
    assert_too_late(stencil_acoustic_set_order(solver, 4));
    assert_too_late(stencil_acoustic_set_density(solver, NULL));
    assert_too_late(stencil_acoustic_set_frequency(solver, 4));
    assert_too_late(stencil_solver_set_wall(solver, STENCIL_FACE_X_LOW));
    assert_too_late(stencil_acoustic_add_ricker(solver, inside, 10, 1));
    assert_too_late(stencil_acoustic_add_source(solver, inside, 0, 2, inside));
    assert_too_late(stencil_acoustic_add_receiver(solver, inside, NULL));
    assert_too_late(stencil_acoustic_clear_sources(solver));
    assert_too_late(stencil_acoustic_clear_receivers(solver));
}

static void a_model_thinner_than_the_stencil_is_refused_until_it_has_layers(void **state)
{
    (void)state;
    const struct acoustic_problem thin = uniform_problem((int64_t[]){30, 4, 1}, 0, 10, 0.2);
    struct run other = start_acoustic(&thin, STENCIL_F32);
    assert_refused(stencil_solver_advance(other.solver, 1), BAD, "4 values along y", "needs 5");
    assert_ok(stencil_solver_set_open(other.solver, STENCIL_FACE_Y_LOW, 1));
    take_steps(&other, 1);
    end_run(&other);
}

static void an_overflow_is_reported_with_its_step(void **state)
{
    (void)state;
    assert_ok(stencil_acoustic_set_state(run.solver, NULL, NULL));
    for (int i = 0; i < 200; i++) {
        assert_ok(stencil_acoustic_add_source(run.solver, (double[]){50, 60}, 0, 4,
                                              (double[]){0, 0, 0, 3e38}));
    }
    assert_refused(stencil_solver_advance(run.solver, 300), STENCIL_ERROR_BLOW_UP, "step 4 ");
    stencil_field *huge = spoiled(0, 3e38);
    assert_ok(stencil_acoustic_set_state(run.solver, huge, NULL));
    stencil_field_destroy(huge);
    assert_refused(stencil_solver_advance(run.solver, 300), STENCIL_ERROR_BLOW_UP, "step 1 ");
    assert_ok(acoustic_problem_restart(&problem, run.grid, usual_storage(STENCIL_F32), run.solver));
}

#define refusal_test(test) cmocka_unit_test_setup_teardown(test, set_up, nothing_changed)

int main(void)
{
    const struct CMUnitTest tests[] = {
        refusal_test(bad_models_are_refused),
        refusal_test(bad_fields_are_refused),
        refusal_test(bad_settings_are_refused),
        refusal_test(bad_points_are_refused),
        refusal_test(bad_readings_are_refused),
        refusal_test(a_running_problem_cannot_change),
        refusal_test(a_model_thinner_than_the_stencil_is_refused_until_it_has_layers),
        refusal_test(an_overflow_is_reported_with_its_step),
    };
    return run_tap(tests, open_harness, close_harness);
}
