/* A run from start to end: restarts, warnings, blow-ups, steady states, units and memory. */
#include "harness.h"

#include "support/mirror.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const int64_t size[3] = {19, 7, 5};
static const stencil_type storages[] = {STENCIL_F32, STENCIL_F64, STENCIL_F16};

static void a_new_solver_is_at_rest_between_walls(void **state)
{
    (void)state;
    const struct flow_problem problem = rough_flow(size);
    struct run explicit = start_flow(&problem, usual_storage(STENCIL_F32));
    struct run plain = {stencil_grid_retain(explicit.grid), .cells = explicit.cells};
    assert_ok(stencil_flow_create(plain.grid, STENCIL_F32, STENCIL_SOA, STENCIL_ROWS_ALIGNED,
                                  problem.tau, &plain.solver));
    take_steps(&plain, 3);
    double *populations = read_field(&plain, "populations");
    assert_exactly(largest(populations, FLOW_DIRECTIONS * plain.cells), 0);
    free(populations);
    assert_string_equal(stencil_solver_name(plain.solver), "flow");
    assert_exactly(stencil_solver_time(plain.solver), 3);

    assert_ok(flow_problem_restart(&problem, plain.grid, STENCIL_F32, plain.solver));
    assert_ok(stencil_solver_set_open(plain.solver, STENCIL_FACE_Y_LOW, 0));
    assert_ok(stencil_flow_set_outlet(explicit.solver, STENCIL_FACE_Y_LOW, 1));
    take_steps(&plain, 5);
    take_steps(&explicit, 5);
    assert_that(checksum(&plain) == checksum(&explicit));
    end_run(&plain);
    end_run(&explicit);
}

static void a_restart_repeats_the_run(void **state)
{
    (void)state;
    const struct flow_problem problem = eventful_flow(size);
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    take_steps(&run, 6);
    const struct flow_outcome first = outcome_now(&run);
    for (int extra = 0; extra < 3; extra++) {
        assert_ok(stencil_solver_advance(run.solver, extra));
        assert_ok(flow_problem_restart(&problem, run.grid, STENCIL_F32, run.solver));
        assert_int_equal(stencil_solver_steps(run.solver), 0);
        take_steps(&run, 6);
        const struct flow_outcome again = outcome_now(&run);
        assert_memory_equal(&again, &first, sizeof first);
    }
    end_run(&run);
}

static void assert_field_is(const struct run *run, const char *name, stencil_type type,
                            int components)
{
    stencil_field *field = NULL;
    assert_ok(stencil_solver_get_field(run->solver, name, &field));
    assert_int_equal(stencil_field_type(field), type);
    assert_int_equal(stencil_field_components(field), components);
    stencil_field_destroy(field);
}

static void results_have_the_documented_form(void **state)
{
    (void)state;
    const struct flow_problem problem = eventful_flow(size);
    for (int s = 0; s < COUNT(storages); s++) {
        const stencil_type type = offered(storages[s]);
        struct run run = start_flow(&problem, usual_storage(type));
        const stencil_type real = type == STENCIL_F64 ? STENCIL_F64 : STENCIL_F32;
        take_steps(&run, 1);
        assert_field_is(&run, "density", real, 1);
        assert_field_is(&run, "velocity", real, 3);
        assert_field_is(&run, "solids", STENCIL_U8, 1);
        assert_field_is(&run, "populations", type, FLOW_DIRECTIONS);
        double *solids = read_field(&run, "solids");
        for (int64_t at = 0; at < run.cells; at++) {
            int64_t index[3];
            box_index(whole_box(run.grid), at, index);
            assert_exactly(solids[at], scattered_bodies(&problem, index));
        }
        free(solids);
        double absent[3];
        assert_ok(stencil_flow_get_force_on_body(run.solver, 2, absent));
        assert_exactly(largest(absent, 3), 0);
        end_run(&run);
    }
}

struct warnings {
    int count;
    char latest[512];
};

static void note_warning(stencil_log_level level, const char *message, void *user)
{
    struct warnings *warnings = user;
    if (level == STENCIL_LOG_WARNING) {
        warnings->count++;
        (void)snprintf(warnings->latest, sizeof warnings->latest, "%s", message);
    }
}

/* Two advances must give one warning that holds `fragment`, or none for NULL. */
static void expect_warning(const struct run *run, const char *fragment)
{
    static struct warnings warnings;
    warnings = (struct warnings){0};
    assert_ok(stencil_context_set_log(context, note_warning, &warnings));
    take_steps(run, 1);
    take_steps(run, 1);
    assert_ok(stencil_context_set_log(context, NULL, NULL));
    if (warnings.count != (fragment != NULL) || (fragment && !strstr(warnings.latest, fragment))) {
        fail_with("%d warning(s), the latest being '%s'", warnings.count, warnings.latest);
    }
}

static void marginal_settings_warn_once(void **state)
{
    (void)state;
    const struct flow_problem problem = flow_cavity(size, 0.17, 0.6);
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    const stencil_face lid = STENCIL_FACE_Y_HIGH;
    expect_warning(&run, NULL);
    assert_ok(stencil_flow_set_moving_wall(run.solver, lid, (double[]){0.2, 0, 0}));
    expect_warning(&run, "Mach 0.35");
    assert_ok(stencil_flow_set_moving_wall(run.solver, lid, (double[]){0.21, 0, 0}));
    expect_warning(&run, NULL);
    assert_ok(stencil_flow_set_moving_wall(run.solver, lid, (double[]){0.1, 0, 0}));
    expect_warning(&run, NULL);
    assert_ok(stencil_flow_set_tau(run.solver, 0.505));
    expect_warning(&run, "3 times the resolution");
    assert_ok(stencil_flow_set_smagorinsky(run.solver, 0.15));
    expect_warning(&run, NULL);

    stencil_field *velocity = make_field(run.grid, nth_storage(0, 3, 0));
    assert_ok(stencil_field_fill(velocity, 2, -0.25));
    assert_ok(stencil_flow_set_state(run.solver, NULL, velocity));
    expect_warning(&run, "Mach 0.43");
    stencil_field_destroy(velocity);
    end_run(&run);
}

/* Between plates h apart the density falls by 36 nu U/h^2 a cell: 0.18 in all, and then 0.018. */
static void a_steady_flow_warns_if_its_pressure_compresses_it(void **state)
{
    (void)state;
    static struct warnings warnings;
    for (int is_fast = 1; is_fast >= 0; is_fast--) {
        struct flow_problem slot = {{48, 4, 1}, {false, false, true}, .tau = 1};
        slot.faces[STENCIL_FACE_X_LOW] =
            (struct flow_face){FLOW_INLET, .velocity[0] = is_fast ? 0.01 : 0.001};
        slot.faces[STENCIL_FACE_X_HIGH] = (struct flow_face){FLOW_OUTLET, .density = 1};
        struct run run = start_flow(&slot, usual_storage(STENCIL_F32));
        warnings = (struct warnings){0};
        assert_ok(stencil_context_set_log(context, note_warning, &warnings));
        assert_ok(stencil_flow_run_to_steady(run.solver, 1e-2, 200, 20000, NULL));
        assert_ok(stencil_context_set_log(context, NULL, NULL));
        assert_int_equal(warnings.count, is_fast);
        assert_that(!is_fast || strstr(warnings.latest, "density from 1 to 1.1"));
        end_run(&run);
    }
}

static void check_blow_up(const struct flow_problem *problem, stencil_type type)
{
    struct run run = start_flow(problem, usual_storage(type));
    const int64_t step = step_of_blow_up(&run, 100000);
    assert_in_range(stencil_solver_steps(run.solver), step, step + 256);
    assert_refused(stencil_solver_advance(run.solver, 1), STENCIL_ERROR_BLOW_UP, "step");
    assert_refused(stencil_flow_run_to_steady(run.solver, 1, 1, 1, NULL), STENCIL_ERROR_BLOW_UP,
                   "step");
    free(read_field(&run, "velocity"));

    /* A restart forgets it, and the step is the very first that is out of range. */
    assert_ok(flow_problem_restart(problem, run.grid, type, run.solver));
    take_steps(&run, step - 1);
    double *populations = read_field(&run, "populations");
    assert_that(isfinite(largest(populations, FLOW_DIRECTIONS * run.cells)));
    free(populations);
    assert_int_equal(step_of_blow_up(&run, 1), step);
    end_run(&run);
}

static void a_blow_up_is_reported_with_its_step(void **state)
{
    (void)state;
    const struct flow_problem problem = flow_cavity(size, 0.25, 0.5001);
    for (int s = 0; s < COUNT(storages); s++) {
        check_blow_up(&problem, offered(storages[s]));
    }
}

/* Free fluid gains the force's worth of speed in each step, while its density stays 1. Mach 0.5 is
 * 0.2887, and Mach 1 is 0.5774. Every sixteenth step checks the speed. */
static void a_force_cannot_drive_the_fluid_past_mach_one_half(void **state)
{
    (void)state;
    const struct flow_problem free_fall = {
        {19, 3, 2}, {true, true, true}, .tau = 1, .force[0] = 0.01};
    check_blow_up(&free_fall, STENCIL_F16);
    for (int allowed = 1; allowed >= 0; allowed--) {
        assert_ok(stencil_context_set_allow_unresolved(context, allowed));
        struct run run = start_flow(&free_fall, usual_storage(STENCIL_F32));
        assert_int_equal(step_of_blow_up(&run, 100), allowed ? 64 : 32);
        end_run(&run);
    }

    /* Poiseuille's top speed would be Mach 1.55. */
    const struct flow_problem channel = {
        {1, 32, 1}, {true, false, true}, .tau = 0.8, .force[0] = 7e-4};
    for (int plain = 0; plain < 2; plain++) {
        struct run run = start_flow(&channel, usual_storage(STENCIL_F32));
        assert_refused(plain ? stencil_solver_advance(run.solver, 20000)
                             : stencil_flow_run_to_steady(run.solver, 1e-4, 500, 20000, NULL),
                       STENCIL_ERROR_BLOW_UP, "speed", "Mach 0.5");
        /* The series for a channel that starts from rest gives 0.325. */
        assert_that(plain ||
                    strstr(stencil_last_error(), "step 500 the speed is 0.325 (Mach 0.56)"));
        end_run(&run);
    }
}

/* Single cells on a lattice, each with a label of its own. */
static int grains(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    const int64_t label = 1 + index[0] / 4 + 8 * (index[1] / 4 + 8 * (index[2] / 4));
    return index[0] % 4 || index[1] % 4 || index[2] % 4 || label > STENCIL_LAST_BODY ? 0
                                                                                     : (int)label;
}

/* The least of three times for the forces on `bodies` bodies after a step. */
static double time_for_forces(const struct run *run, int bodies, double forces[][3])
{
    double least = HUGE_VAL;
    for (int round = 0; round < 3; round++) {
        take_steps(run, 1);
        const clock_t start = clock();
        for (int label = 1; label <= bodies; label++) {
            assert_ok(stencil_flow_get_force_on_body(run->solver, label, forces[label - 1]));
        }
        least = fmin(least, (double)(clock() - start));
    }
    return least;
}

static void each_of_many_bodies_gets_its_force_for_the_cost_of_one(void **state)
{
    (void)state;
    struct flow_problem problem = rough_flow((int64_t[]){32, 32, 16});
    problem.label = grains;
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    double forces[STENCIL_LAST_BODY][3];
    const double for_one = time_for_forces(&run, 1, forces);
    assert_that(time_for_forces(&run, STENCIL_LAST_BODY, forces) < 20 * for_one);

    struct flow_reference *reference = start_reference(&problem);
    flow_reference_advance(reference, stencil_solver_steps(run.solver));
    for (int label = 1; label <= STENCIL_LAST_BODY; label += 23) {
        const struct flow_loads expected = flow_reference_loads(reference, label);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(forces[label - 1][axis], expected.force[axis], 1e-6);
        }
    }
    flow_reference_destroy(reference);
    end_run(&run);
}

static void units_convert(void **state)
{
    (void)state;
    /* Cells of 2 mm, steps of 0.1 ms, and water. */
    static const double expected[] = {
        [STENCIL_QUANTITY_LENGTH] = 2e-3,    [STENCIL_QUANTITY_TIME] = 1e-4,
        [STENCIL_QUANTITY_DENSITY] = 1000,   [STENCIL_QUANTITY_VELOCITY] = 20,
        [STENCIL_QUANTITY_VISCOSITY] = 0.04, [STENCIL_QUANTITY_PRESSURE] = 4e5,
        [STENCIL_QUANTITY_FORCE] = 1.6,      [STENCIL_QUANTITY_FORCE_DENSITY] = 2e8};
    for (stencil_quantity q = STENCIL_QUANTITY_LENGTH; q <= STENCIL_QUANTITY_FORCE_DENSITY; q++) {
        double unit = 0;
        assert_ok(stencil_lattice_get_unit(q, 2e-3, 1e-4, 1000, &unit));
        assert_near(unit / expected[q], 1, 1e-14);
    }
    double tau = 0;
    assert_ok(stencil_lattice_get_tau(100, 128, 0.1, &tau));
    assert_near(tau, 0.884, 1e-15);
}

static void memory_is_lean_and_comes_back(void **state)
{
    (void)state;
    static const struct {
        stencil_type type;
        double least, most;
    } budgets[] = {{STENCIL_F32, 76, 84}, {STENCIL_F16, 38, 44}};
    /* A GPU pads rows to 288 cells in place of 272, and may need slabs, each with a halo. */
    const bool on_cpu =
        stencil_device_hardware(stencil_context_device(context)) == STENCIL_HARDWARE_CPU;
    const double padding = on_cpu ? 1 : 9.0 / 8;
    const int64_t before = stencil_context_memory_held(context);
    const struct flow_problem problem = flow_cavity((int64_t[]){256, 256, 256}, 0.1, 0.6);
    for (int b = 0; b < COUNT(budgets); b++) {
        struct run run = start_flow(&problem, usual_storage(budgets[b].type));
        take_steps(&run, 1);
        const double bytes =
            (double)(stencil_context_memory_held(context) - before) / (double)run.cells;
        print_message("# 256^3, f%d: %.1f bytes per cell\n", 8 * type_bytes(budgets[b].type),
                      bytes);
        assert_that(bytes >= budgets[b].least && bytes <= budgets[b].most * padding);
        end_run(&run);
        assert_int_equal(stencil_context_memory_held(context), before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_solver_is_at_rest_between_walls),
        cmocka_unit_test(a_restart_repeats_the_run),
        cmocka_unit_test(results_have_the_documented_form),
        cmocka_unit_test(marginal_settings_warn_once),
        cmocka_unit_test(a_steady_flow_warns_if_its_pressure_compresses_it),
        cmocka_unit_test(a_blow_up_is_reported_with_its_step),
        cmocka_unit_test(a_force_cannot_drive_the_fluid_past_mach_one_half),
        cmocka_unit_test(each_of_many_bodies_gets_its_force_for_the_cost_of_one),
        cmocka_unit_test(units_convert),
        cmocka_unit_test(memory_is_lean_and_comes_back),
    };
    return run_tap(tests, open_harness, close_harness);
}
