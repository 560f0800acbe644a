/* How a run is carried out never changes a bit of its state, snapshots or traces. */
#include "harness.h"

#include <stdlib.h>

enum { STEPS = 14 };

static const int64_t plane[3] = {75, 41, 1};
static const int64_t block[3] = {35, 21, 30};

static uint64_t simulate(const struct acoustic_problem *problem, struct method method,
                         int64_t steps)
{
    stencil_grid *grid = NULL;
    assert_ok(acoustic_problem_grid(problem, context, &grid));
    return run_by_method(problem, grid, method, steps);
}

static void compare(const int64_t *size, cell_value *density, const struct method *methods,
                    int count, int64_t steps)
{
    struct acoustic_point points[BUSY_POINTS];
    struct acoustic_problem problem = busy_problem(size, 8, points);
    problem.density = density;
    const uint64_t expected = simulate(&problem, (struct method){.by_rows = true}, steps);
    assert_that(expected != simulate(&problem, (struct method){.by_rows = true}, steps - 1));
    for (int i = 0; i < count; i++) {
        if (simulate(&problem, methods[i], steps) != expected) {
            fail_with("method %d changes the result in %d-D", i, problem.axes);
        }
    }
}

static void mappings_and_blockings_agree(void **state)
{
    (void)state;
    compare(plane, NULL, blockings, BLOCKINGS, STEPS);
    compare(block, NULL, (struct method[]){{.by_rows = false}, blockings[1]}, 2, STEPS);
}

/* The thinnest are thinner than the stencil, so mirrors and layers span several. */
static void slabs_agree(void **state)
{
    (void)state;
    const struct method methods[] = {{.by_rows = true, .slabs = 3},
                                     {.by_rows = true, .slabs = 7, .block_steps = 3}};
    compare((int64_t[]){75, 61, 1}, NULL, methods, 2, STEPS);
    compare((int64_t[]){75, 61, 1}, rough_density, methods, 2, STEPS);
    compare((int64_t[]){35, 21, 41}, NULL, (struct method[]){{.by_rows = true, .slabs = 2}}, 1, 5);
}

static void look_at_everything(const struct run *run)
{
    free(read_field(run, "pressure"));
    free(read_trace(run, 2));
    (void)checksum(run);
}

/* Past two visits of the host, at which the tables of wavelets and samples are renewed. */
static void cutting_the_run_and_looking_at_it_change_nothing(void **state)
{
    (void)state;
    const struct method methods[] = {
        {.by_rows = true, .strides = single_steps},
        {.by_rows = true, .strides = (const int64_t[]){255, 0, 1, 2, 97, -1}},
        {.by_rows = true,
         .strides = (const int64_t[]){3, 0, 253, 200, -1},
         .observe = look_at_everything}};
    struct acoustic_point points[BUSY_POINTS];
    struct acoustic_problem problem = busy_problem((int64_t[]){21, 17, 1}, 8, points);
    problem.frequency = 5; /* so that the sources never fall silent */
    const uint64_t expected = simulate(&problem, (struct method){.by_rows = true}, 530);
    for (int i = 0; i < COUNT(methods); i++) {
        assert_that(simulate(&problem, methods[i], 530) == expected);
    }
}

/* Rows this long are cut into tiles along x too. */
static void long_rows_agree(void **state)
{
    (void)state;
    compare((int64_t[]){2200, 9, 7}, NULL, (struct method[]){{.by_rows = false}}, 1, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mappings_and_blockings_agree),
        cmocka_unit_test(slabs_agree),
        cmocka_unit_test(cutting_the_run_and_looking_at_it_change_nothing),
        cmocka_unit_test(long_rows_agree),
    };
    return run_tap(tests, open_harness, close_harness);
}
