/* Storage, schedule and observation change the speed of a run, and never a bit of its results. */
#include "harness.h"

#include <string.h>

enum { STEPS = 14 };
static const int64_t size[3] = {53, 9, 31};

static struct flow_outcome outcome_with(struct flow_problem problem, stencil_type type,
                                        struct method method, int64_t steps)
{
    const int64_t populations = FLOW_DIRECTIONS * flow_cells(&problem);
    struct run run = start_flow(&problem, prepare_method(method, type, populations));
    const struct flow_outcome outcome = eventful_run(&run, problem, method, steps);
    assert_stored_as_asked(&run, method);
    end_run(&run);
    return outcome;
}

static void compare_methods(struct flow_problem problem, stencil_type type, int64_t steps,
                            const struct method *methods, int count)
{
    const struct method usual = {.by_rows = true};
    if (!is_worth_compiling(&problem, type, usual)) {
        return;
    }
    const struct flow_outcome expected = outcome_with(problem, type, usual, steps);
    for (int m = 0; m < count; m++) {
        if (!is_worth_compiling(&problem, type, methods[m])) {
            continue;
        }
        const struct flow_outcome actual = outcome_with(problem, type, methods[m], steps);
        if (memcmp((const char *)&actual, (const char *)&expected, sizeof actual) != 0) {
            fail_with("collision %d, periodic %d%d%d, method %d: the results differ; the states %s",
                      problem.collision, problem.periodic[0], problem.periodic[1],
                      problem.periodic[2], m,
                      actual.state == expected.state ? "agree" : "differ too");
        }
    }
}

static void assert_same_bits(stencil_type type, const struct method *methods, int count)
{
    const struct flow_problem problems[] = {flow_cavity(size, 0.1, 0.6),
                                            eventful_flow(size),
                                            wrapped(eventful_flow(size), 3),
                                            wrapped(eventful_flow(size), 7),
                                            fine_flow(size, STENCIL_COLLISION_CUMULANT),
                                            wrapped(fine_flow(size, STENCIL_COLLISION_CUMULANT), 4),
                                            wrapped(fine_flow(size, STENCIL_COLLISION_BGK), 1)};
    for (int p = 0; p < COUNT(problems); p++) {
        compare_methods(problems[p], type, STEPS, methods, count);
    }
}

static void layout_rows_and_mapping(void **state)
{
    (void)state;
    struct method methods[8];
    for (int m = 0; m < COUNT(methods); m++) {
        methods[m] = (struct method){.by_rows = m & 1, .aos = m & 2, .packed = m & 4};
    }
    assert_same_bits(STENCIL_F32, methods, COUNT(methods));
}

static void the_other_storage_types(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.aos = true},
        {.by_rows = true, .packed = true, .block_steps = 3, .slabs = 2, .strides = uneven_steps},
    };
    assert_same_bits(STENCIL_F16, methods, COUNT(methods));
    assert_same_bits(offered(STENCIL_F64), methods, COUNT(methods));
}

static void blocking(void **state)
{
    (void)state;
    assert_same_bits(STENCIL_F32, blockings, BLOCKINGS);
}

static void slabs(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.slabs = 2},
        {.slabs = 3, .aos = true, .packed = true},
        {.slabs = 5, .by_rows = true},
        {.slabs = 2, .by_rows = true, .block_steps = 4, .block_rows = 3},
        {.slabs = 3, .by_rows = true, .block_steps = 8, .block_rows = 1},
    };
    assert_same_bits(STENCIL_F32, methods, COUNT(methods));
}

static void cutting_a_run_into_calls(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.strides = single_steps, .by_rows = true},
        {.strides = uneven_steps},
        {.strides = uneven_steps, .by_rows = true, .block_steps = 4, .block_rows = 5},
        {.strides = uneven_steps, .by_rows = true, .slabs = 3},
    };
    assert_same_bits(STENCIL_F32, methods, COUNT(methods));
}

static void observing_between_calls(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.strides = single_steps, .observe = read_everything, .by_rows = true},
        {.strides = uneven_steps, .observe = read_everything, .slabs = 3},
        {.strides = uneven_steps, .observe = read_state, .by_rows = true, .block_steps = 4},
    };
    assert_same_bits(STENCIL_F32, methods, COUNT(methods));
    assert_same_bits(STENCIL_F16, methods, 1);
}

/* The library does some things only once in a window of 128 steps. */
static void curved_walls_in_a_box_for_more_than_a_window(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.slabs = 2},
        {.by_rows = true, .block_steps = 40, .block_rows = 2, .packed = true},
        {.by_rows = true, .strides = (int64_t[]){60, 7, 60, 1, 1, -1}, .observe = read_everything},
    };
    const struct flow_problem problem =
        fine_flow((int64_t[]){19, 5, 30}, STENCIL_COLLISION_CUMULANT);
    compare_methods(wrapped(boxed_in(problem), 1), STENCIL_F32, 67, methods, COUNT(methods));
}

/* In 16-bit storage above all, one rounding too many would show. */
static void repeating_the_settings_between_steps(void **state)
{
    (void)state;
    const struct flow_problem problem = eventful_flow(size);
    prepare_method((struct method){.by_rows = true}, STENCIL_F16, 0);
    struct run plain = start_flow(&problem, usual_storage(STENCIL_F16));
    struct run repeated = start_flow(&problem, usual_storage(STENCIL_F16));
    for (int round = 0; round < 4; round++) {
        const uint64_t before = checksum(&plain);
        take_steps(&plain, 3);
        take_steps(&repeated, 3);
        assert_ok(flow_problem_update(&problem, repeated.grid, repeated.solver));
        assert_that(checksum(&plain) != before);
    }
    assert_that(checksum(&repeated) == checksum(&plain));
    end_run(&plain);
    end_run(&repeated);
}

int main(int argc, char **argv)
{
    (void)argv;
    tries_every_program = argc > 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_rows_and_mapping),
        cmocka_unit_test(the_other_storage_types),
        cmocka_unit_test(blocking),
        cmocka_unit_test(slabs),
        cmocka_unit_test(cutting_a_run_into_calls),
        cmocka_unit_test(observing_between_calls),
        cmocka_unit_test(curved_walls_in_a_box_for_more_than_a_window),
        cmocka_unit_test(repeating_the_settings_between_steps),
    };
    return run_tap(tests, open_harness, close_harness);
}
