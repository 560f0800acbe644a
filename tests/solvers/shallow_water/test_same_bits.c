/* Storage, schedule and observation change the speed of a run, and never a bit of its results. */
#include "harness.h"

#include "solvers/method.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 83, HEIGHT = 59, STEPS = 45 };

struct subject {
    struct swe_problem problem;
    stencil_type type;
    bool observed; /* with gauges and maxima */
};

struct outcome {
    uint64_t checksum;
    double surface[WIDTH * HEIGHT];
    double velocity[2 * WIDTH * HEIGHT];
    double samples[MAX_GAUGES][STEPS + 1];
};

static struct solver_storage prepare(const struct subject *subject, struct method method)
{
    return prepare_method(method, subject->type, (int64_t)9 * WIDTH * HEIGHT);
}

static struct outcome *outcome_of(const struct subject *subject, struct method method)
{
    struct run run = start_run(&subject->problem, prepare(subject, method));
    int64_t cells[MAX_GAUGES];
    const int gauges = subject->observed ? add_observers(&run, &subject->problem, cells) : 0;
    advance_in_strides(&run, method, STEPS);

    struct outcome *outcome = allocate(1, sizeof *outcome);
    assert_ok(read_solver_field(run.solver, "surface", run.cells, outcome->surface));
    assert_ok(read_solver_field(run.solver, "velocity", run.cells, outcome->velocity));
    for (int gauge = 0; gauge < gauges; gauge++) {
        assert_ok(
            stencil_solver_read_record(run.solver, gauge, 0, STEPS + 1, outcome->samples[gauge]));
    }
    outcome->checksum = checksum(&run);
    assert_stored_as_asked(&run, method);
    end_run(&run);
    return outcome;
}

static void assert_same_bits(const struct method *methods, int count)
{
    struct subject subjects[] = {
        {rough_sea(WIDTH, HEIGHT), STENCIL_F32, false},
        {eventful_sea(WIDTH, HEIGHT), STENCIL_F32, true},
        {eventful_sea(WIDTH, HEIGHT), offered(STENCIL_F64), true},
        {rough_sea(WIDTH, HEIGHT), offered(STENCIL_F64), true},
        {rough_sea(WIDTH, HEIGHT), STENCIL_F32, true},
    };
    subjects[3].problem.periodic[0] = subjects[3].problem.periodic[1] = true;
    subjects[4].problem.periodic[1] = true;

    for (int s = 0; s < COUNT(subjects); s++) {
        struct outcome *expected = outcome_of(&subjects[s], (struct method){0});
        assert_that(largest(expected->surface, COUNT(expected->surface)) > 0.1);
        for (int m = 0; m < count; m++) {
            struct outcome *actual = outcome_of(&subjects[s], methods[m]);
            if (memcmp((const char *)actual, (const char *)expected, sizeof *actual) != 0) {
                fail_with("subject %d, method %d: the results differ; the checksums %s", s, m,
                          actual->checksum == expected->checksum ? "agree" : "differ too");
            }
            free(actual);
        }
        free(expected);
    }
}

static void layout_rows_and_mapping(void **state)
{
    (void)state;
    struct method methods[8];
    for (int m = 0; m < COUNT(methods); m++) {
        methods[m] = (struct method){.by_rows = m & 1, .aos = m & 2, .packed = m & 4};
    }
    assert_same_bits(methods, COUNT(methods));
}

static void blocking(void **state)
{
    (void)state;
    assert_same_bits(blockings, BLOCKINGS);
}

static void slabs(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.slabs = 2},
        {.slabs = 3, .aos = true, .packed = true},
        {.slabs = 5, .by_rows = true},
        {.slabs = 9, .by_rows = true, .packed = true},
        {.slabs = 2, .by_rows = true, .block_steps = 4, .block_rows = 3},
        {.slabs = 7, .by_rows = true, .block_steps = 8, .block_rows = 2},
    };
    assert_same_bits(methods, COUNT(methods));
}

static void cutting_a_run_into_calls(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.strides = single_steps},
        {.strides = uneven_steps},
        {.strides = uneven_steps, .by_rows = true, .block_steps = 4, .block_rows = 5},
        {.strides = uneven_steps, .by_rows = true, .slabs = 3},
    };
    assert_same_bits(methods, COUNT(methods));
}

static void read_results(const struct run *run)
{
    free(read_field(run, "surface"));
    free(read_field(run, "velocity"));
}

static void read_checksum_and_gauge(const struct run *run)
{
    assert_ok(stencil_solver_finish(run->solver));
    assert_that(checksum(run) == checksum(run));
    const bool is_observed = stencil_solver_state_name(run->solver, 1) != NULL;
    if (is_observed) {
        free(read_gauge(run, 0));
    }
}

static void observing_between_calls(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.strides = single_steps, .observe = read_results, .by_rows = true},
        {.strides = uneven_steps, .observe = read_results, .slabs = 3},
        {.strides = uneven_steps, .observe = read_state, .by_rows = true, .block_steps = 4},
        {.strides = uneven_steps, .observe = read_state, .slabs = 4, .aos = true},
        {.strides = uneven_steps, .observe = read_checksum_and_gauge, .by_rows = true},
    };
    assert_same_bits(methods, COUNT(methods));
}

static void the_checksum_tells_steps_apart(void **state)
{
    (void)state;
    const struct subject subject = {rough_sea(WIDTH, HEIGHT), STENCIL_F32, false};
    prepare(&subject, (struct method){0});
    struct run run = start_run(&subject.problem, usual_storage(subject.type));
    const uint64_t before = checksum(&run);
    take_steps(&run, 1);
    assert_that(checksum(&run) != before);
    end_run(&run);
}

/* Long enough for gauge samples to outgrow whatever holds them at first. */
static void long_gauge_records_do_not_depend_on_the_calls(void **state)
{
    (void)state;
    enum { LONG_RUN = 5003, STRIDE = 97 };
    const struct subject subject = {rough_sea(19, 11), STENCIL_F32, true};
    prepare(&subject, (struct method){.by_rows = true, .block_steps = 6, .block_rows = 2});
    struct run whole = start_run(&subject.problem, usual_storage(subject.type));
    struct run pieces = start_run(&subject.problem, usual_storage(subject.type));
    int64_t cells[MAX_GAUGES];
    const int last = add_observers(&whole, &subject.problem, cells) - 1;
    assert_that(add_observers(&pieces, &subject.problem, cells) == MAX_GAUGES);
    take_steps(&whole, LONG_RUN);
    double *samples = read_gauge(&whole, last);

    for (int64_t step = STRIDE; step <= LONG_RUN; step += STRIDE) {
        take_steps(&pieces, STRIDE);
        double latest[STRIDE];
        assert_ok(
            stencil_solver_read_record(pieces.solver, last, step + 1 - STRIDE, STRIDE, latest));
        assert_memory_equal(latest, samples + step + 1 - STRIDE, sizeof latest);
        double *surface = read_field(&pieces, "surface");
        assert_exactly(samples[step], surface[cells[MAX_GAUGES - 1]]);
        free(surface);
    }
    free(samples);
    end_run(&whole);
    end_run(&pieces);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_rows_and_mapping),
        cmocka_unit_test(blocking),
        cmocka_unit_test(slabs),
        cmocka_unit_test(cutting_a_run_into_calls),
        cmocka_unit_test(observing_between_calls),
        cmocka_unit_test(the_checksum_tells_steps_apart),
        cmocka_unit_test(long_gauge_records_do_not_depend_on_the_calls),
    };
    return run_tap(tests, open_harness, close_harness);
}
