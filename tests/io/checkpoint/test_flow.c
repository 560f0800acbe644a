/* A flow with curved walls, far faces, force gauges and averages, through a checkpoint. */
#include "problems.h"
#include "solvers/flow/harness.h"

#include <stencil/io_checkpoint.h>

static const char path[] = "flow.nc";
static const int64_t size[3] = {19, 7, 5};

static struct run start_watched(struct flow_problem problem)
{
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    watch_flow(&run);
    return run;
}

static void save_after(struct flow_problem problem, int64_t steps)
{
    struct run run = start_watched(problem);
    assert_ok(stencil_solver_advance(run.solver, steps));
    assert_ok(stencil_checkpoint_write(run.solver, path, 0, NULL, NULL, NULL));
    end_run(&run);
}

/* The breaks lie before the first sample of the averages, at one, between two, and at the end of
 * the recorder's window. */
static void it_resumes_to_the_same_bits(void **state)
{
    (void)state;
    enum { STEPS = 261 };
    static const int64_t breaks[] = {1, 38, 39, 128, 131};
    const struct flow_problem open = fine_flow(size, STENCIL_COLLISION_CUMULANT);
    const struct flow_problem problems[] = {open, boxed_in(open)};
    for (int p = 0; p < COUNT(problems); p++) {
        struct run whole = start_watched(problems[p]);
        take_steps(&whole, STEPS);
        const struct flow_outcome expected = outcome_now(&whole);
        end_run(&whole);
        for (int b = 0; b < COUNT(breaks); b++) {
            save_after(problems[p], breaks[b]);
            struct run resumed = start_watched(problems[p]);
            assert_ok(stencil_solver_advance(resumed.solver, b % 3));
            assert_ok(restore_from(resumed.solver, path));
            take_steps(&resumed, STEPS - breaks[b]);
            const struct flow_outcome actual = outcome_now(&resumed);
            assert_memory_equal(&actual, &expected, sizeof actual);
            end_run(&resumed);
        }
    }
}

/* The same cells are solid. */
static double thicker_walls(const struct flow_problem *problem, const int64_t index[3])
{
    const double distance = ragged_distance(problem, index);
    return distance < 0 && index[0] == 3 ? 1.01 * distance : distance;
}

static void assert_noticed(struct run run, const char *item)
{
    assert_refused(restore_from(run.solver, path), STENCIL_ERROR_FORMAT, item);
    end_run(&run);
}

#define NOTICED(change, item)                                                                      \
    assert_noticed(start_watched((other = saved, other.change, other)), item)

static void another_flow_is_refused(void **state)
{
    (void)state;
    const struct flow_problem saved = fine_flow(size, STENCIL_COLLISION_CUMULANT);
    struct flow_problem other;
    save_after(saved, 9);
    NOTICED(distance = thicker_walls, "\"solids' distances\"");
    NOTICED(qr = 0.3, "\"QR constant\"");
    NOTICED(motions[0].velocity[2] = 0, "\"body 1 velocity\"");
    NOTICED(motions[1].spin[0] = 1e-4, "\"body 254 spin\"");
    NOTICED(motions[1].centre[1] = 2, "\"body 254 centre\"");
    NOTICED(motions[1].label = 0, "\"body");
    NOTICED(motions[1].label = 130, "\"body");
    NOTICED(faces[1].kind = FLOW_OUTLET, "far field");
    NOTICED(faces[1].velocity[1] = 0, "\"boundary velocity y at x high\"");
    NOTICED(faces[0].density = 1, "\"boundary density at x low\"");

    struct run run = start_watched(saved);
    assert_ok(stencil_flow_set_collision(run.solver, STENCIL_COLLISION_BGK));
    assert_noticed(run, "\"collision\" is cumulant");

    run = start_watched(saved);
    stencil_field *labels = NULL;
    assert_ok(stencil_solver_get_field(run.solver, "solids", &labels));
    assert_ok(stencil_flow_set_solids(run.solver, labels));
    stencil_field_destroy(labels);
    assert_noticed(run, "it has state"); /* only curved walls leak */

    static const int64_t windows[][2] = {{0, 0}, {3, 3}, {2, 4}};
    for (int w = 0; w < COUNT(windows); w++) {
        run = start_watched(saved);
        assert_ok(stencil_flow_set_averaging(run.solver, windows[w][0], windows[w][1]));
        assert_noticed(run, "averag");
    }
}

/* It would report the loads of one body as another's. */
static void gauges_of_another_body_are_refused(void **state)
{
    (void)state;
    const struct flow_problem problem = eventful_flow(size);
    struct run runs[2];
    for (int n = 0; n < 2; n++) {
        runs[n] = start_flow(&problem, usual_storage(STENCIL_F32));
        assert_ok(stencil_flow_add_force_gauges(runs[n].solver, body_labels[n], NULL));
    }
    assert_ok(stencil_checkpoint_write(runs[0].solver, path, 0, NULL, NULL, NULL));
    end_run(&runs[0]);
    assert_noticed(runs[1], "gauge");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_resumes_to_the_same_bits),
        cmocka_unit_test(another_flow_is_refused),
        cmocka_unit_test(gauges_of_another_body_are_refused),
    };
    return run_tap(tests, open_harness, close_harness);
}
