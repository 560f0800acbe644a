/* What a run keeps of its past: the force gauges and the averages. */
#include "harness.h"

#include "support/mirror.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LOADS = 6, STEPS = 270 }; /* more than two of the recorder's windows */

static const int64_t size[3] = {19, 7, 5};

static struct run start_with(const struct flow_problem *problem, stencil_type type,
                             struct method method)
{
    return start_flow(problem, prepare_method(method, type, FLOW_DIRECTIONS * flow_cells(problem)));
}

/* The values that watch_flow's force gauges should have now, by record. */
static void note_loads(const struct run *run, double row[WATCHED_RECORDS])
{
    const struct flow_loads last = loads_on(run, body_labels[BODIES - 1]);
    const struct flow_loads first = loads_on(run, body_labels[0]);
    memcpy(&row[LOADS_OF_LAST], &last, sizeof last);
    memcpy(&row[LOADS_OF_FIRST], &first, sizeof first);
}

/* `rows` has one for each step. A sample between two steps lies on the line between them. */
static void assert_recorded(const struct run *run, stencil_type type, double interval,
                            double (*rows)[WATCHED_RECORDS])
{
    const int64_t count = stencil_solver_samples(run->solver);
    assert_int_equal(count, 1 + (int64_t)((double)stencil_solver_steps(run->solver) / interval));
    double samples[STEPS + 1];
    for (int k = 0; k < 2 * LOADS; k++) {
        const int record = k < LOADS ? LOADS_OF_LAST + k : LOADS_OF_FIRST + k - LOADS;
        assert_ok(stencil_solver_read_record(run->solver, record, 0, count, samples));
        for (int64_t n = 0; n < count; n++) {
            /* Loads are in fixed point, so that the mean of two is exact. */
            const double time = (double)n * interval;
            const double expected =
                (rows[(int)floor(time)][record] + rows[(int)ceil(time)][record]) / 2;
            if (samples[n] != (type == STENCIL_F64 ? expected : (float)expected)) {
                fail_with("record %d at step %g, every %g: %.17g, not %.17g", record, time,
                          interval, samples[n], expected);
            }
        }
        assert_that(samples[count - 1] != 0);
    }
}

static void check_gauges(struct flow_problem problem, stencil_type type)
{
    static double rows[STEPS + 1][WATCHED_RECORDS];
    struct run asked = start_with(&problem, type, (struct method){.by_rows = true});
    note_loads(&asked, rows[0]);
    for (int step = 1; step <= STEPS; step++) {
        assert_ok(stencil_solver_advance(asked.solver, 1));
        note_loads(&asked, rows[step]);
    }
    const struct {
        double interval;
        struct method method;
    } ways[] = {
        {1, {.by_rows = true, .block_steps = 4, .block_rows = 2}},
        {1,
         {.by_rows = true,
          .strides = (int64_t[]){127, 1, 0, 1, 3, 124, -1},
          .observe = read_everything}},
        {2.5, {.by_rows = true, .strides = uneven_steps, .observe = read_everything}},
        {64, {.by_rows = true, .block_steps = 3}},
    };
    for (int w = 0; w < COUNT(ways); w++) {
        struct run run = start_with(&problem, type, ways[w].method);
        watch_flow(&run);
        assert_ok(stencil_solver_set_gauge_interval(run.solver,
                                                    ways[w].interval > 1 ? ways[w].interval : 0));
        /* A start that is given up leaves nothing behind. */
        assert_ok(stencil_solver_advance(run.solver, w));
        assert_ok(flow_problem_restart(&problem, run.grid, type, run.solver));
        advance_in_strides(&run, ways[w].method, STEPS);
        assert_recorded(&run, type, ways[w].interval, rows);
        assert_that(checksum_of_result(run.solver, "velocity") ==
                    checksum_of_result(asked.solver, "velocity"));
        end_run(&run);
    }
    end_run(&asked);
}

static void gauges_record_the_loads_of_every_step(void **state)
{
    (void)state;
    check_gauges(fine_flow(size, STENCIL_COLLISION_CUMULANT), STENCIL_F32);
    check_gauges(boxed_in(fine_flow(size, STENCIL_COLLISION_CUMULANT)), STENCIL_F32);
    if (offered(STENCIL_F64) == STENCIL_F64) {
        check_gauges(fine_flow(size, STENCIL_COLLISION_BGK), STENCIL_F64);
    }
}

/* That may calm the state between steps, and takes 16-bit populations through a copy in fp32. */
static void gauges_go_along_to_a_steady_state(void **state)
{
    (void)state;
    struct flow_problem problem = rough_flow(size);
    problem.label = scattered_bodies;
    problem.periodic[0] = true;
    problem.force[0] = 1e-3;
    problem.tau = 1;
    for (int halves = 0; halves < 2; halves++) {
        const stencil_type type = halves ? STENCIL_F16 : STENCIL_F32;
        struct run run = start_with(&problem, type, (struct method){.by_rows = true});
        assert_ok(stencil_flow_add_force_gauges(run.solver, body_labels[0], NULL));
        assert_ok(stencil_flow_run_to_steady(run.solver, 1e-3, 25, 5000, NULL));
        const double drag = loads_on(&run, body_labels[0]).force[0];
        double last[20];
        assert_ok(stencil_solver_read_record(
            run.solver, 0, stencil_solver_samples(run.solver) - COUNT(last), COUNT(last), last));
        assert_exactly(last[COUNT(last) - 1], (float)drag);
        for (int n = 0; n < COUNT(last); n++) {
            assert_near(last[n], drag, 0.1 * drag);
        }
        end_run(&run);
    }
}

/* The three velocities and the density of each cell, one quantity after another. */
static double *sample_of(const struct run *run)
{
    double *sample = read_field(run, "velocity");
    assert_ok(read_solver_field(run->solver, "density", run->cells, sample + 3 * run->cells));
    return sample;
}

static double mean_at(double **samples, int count, int64_t at)
{
    double sum = 0;
    for (int n = 0; n < count; n++) {
        sum += samples[n][at];
    }
    return sum / count;
}

static double covariance_at(double **samples, int count, int64_t a, int64_t b)
{
    const double means[2] = {mean_at(samples, count, a), mean_at(samples, count, b)};
    double sum = 0;
    for (int n = 0; n < count; n++) {
        sum += (samples[n][a] - means[0]) * (samples[n][b] - means[1]);
    }
    return sum / count;
}

/* Every value is within a few roundings of 1, and varies by less than 0.1. Frees the samples. */
static void assert_averages(const struct run *run, stencil_type type, double **samples, int count)
{
    static const int pairs[][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}, {3, 3}};
    const double rounding = 4 * (type == STENCIL_F64 ? 0x1p-53 : 0x1p-24);
    const int64_t cells = run->cells;
    double *means = read_field(run, "mean_velocity");
    double *covariances = read_field(run, "velocity_covariance");
    assert_ok(read_solver_field(run->solver, "mean_density", cells, means + 3 * cells));
    assert_ok(read_solver_field(run->solver, "density_variance", cells, covariances + 6 * cells));
    for (int64_t at = 0; at < 4 * cells; at++) {
        assert_near(means[at], mean_at(samples, count, at), rounding * count);
    }
    for (int64_t at = 0; at < COUNT(pairs) * cells; at++) {
        const int *pair = pairs[at / cells];
        assert_near(covariances[at],
                    covariance_at(samples, count, pair[0] * cells + at % cells,
                                  pair[1] * cells + at % cells),
                    0.1 * rounding);
    }
    assert_that(count == 1 || largest(covariances, cells) > 1e-7);
    free(means);
    free(covariances);
    for (int n = 0; n < count; n++) {
        free(samples[n]);
    }
}

/* Each window follows the one before. The samples come from a twin, since to look at a state puts
 * its populations in other slots. */
static void check_averages(stencil_type type, struct method method)
{
    static const struct {
        int64_t delay, interval, steps;
    } windows[] = {{0, 1, 1}, {0, 1, 8}, {3, 2, 8}, {4, 3, 14}, {1, 7, 140}};
    const struct flow_problem problem = eventful_flow(size);
    struct run run = start_with(&problem, type, method);
    struct run twin = start_with(&problem, type, method);
    for (int w = 0; w < COUNT(windows); w++) {
        const int64_t delay = windows[w].delay;
        const int64_t interval = windows[w].interval;
        double *samples[20];
        int count = 0;
        for (int64_t n = 0; n < windows[w].steps; n++) {
            if (n >= delay && (n - delay) % interval == 0) {
                samples[count++] = sample_of(&twin);
            }
            take_steps(&twin, 1);
        }
        assert_ok(stencil_flow_set_averaging(run.solver, stencil_solver_steps(run.solver) + delay,
                                             interval));
        advance_in_strides(&run, method, windows[w].steps);
        assert_averages(&run, type, samples, count);
    }
    end_run(&run);
    end_run(&twin);
}

static void averages_are_those_of_the_states(void **state)
{
    (void)state;
    check_averages(offered(STENCIL_F64), (struct method){.by_rows = true, .block_steps = 3});
    check_averages(STENCIL_F32, (struct method){.strides = uneven_steps});
    check_averages(STENCIL_F16, (struct method){.by_rows = true});
}

static void averages_start_again_with_the_state_and_give_their_memory_back(void **state)
{
    (void)state;
    const struct flow_problem problem = eventful_flow(size);
    struct run run = start_with(&problem, STENCIL_F32, (struct method){.by_rows = true});
    stencil_field *field = NULL;
    uint64_t sums[2];
    take_steps(&run, 2);
    const int64_t held = stencil_context_memory_held(context);
    assert_refused(stencil_solver_get_field(run.solver, "mean_density", &field),
                   STENCIL_ERROR_STATE, "stencil_flow_set_averaging");
    assert_ok(stencil_flow_set_averaging(run.solver, 5, 2));
    assert_that(stencil_context_memory_held(context) >= held + 11 * run.cells * 4);
    for (int round = 0; round < 2; round++) {
        assert_ok(flow_problem_restart(&problem, run.grid, STENCIL_F32, run.solver));
        take_steps(&run, 5);
        assert_refused(stencil_solver_get_field(run.solver, "velocity_covariance", &field),
                       STENCIL_ERROR_STATE, "empty", "beyond step 5");
        take_steps(&run, 9);
        sums[round] = checksum_of_result(run.solver, "velocity_covariance");
    }
    assert_that(sums[0] == sums[1]);
    assert_ok(stencil_flow_set_averaging(run.solver, 0, 0));
    assert_null(stencil_solver_state_name(run.solver, 1));
    assert_int_equal(stencil_context_memory_held(context), held);
    take_steps(&run, 2);
    end_run(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gauges_record_the_loads_of_every_step),
        cmocka_unit_test(gauges_go_along_to_a_steady_state),
        cmocka_unit_test(averages_are_those_of_the_states),
        cmocka_unit_test(averages_start_again_with_the_state_and_give_their_memory_back),
    };
    return run_tap(tests, open_harness, close_harness);
}
