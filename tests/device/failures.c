/* What the caller sees when the driver fails. */
#include "support/driver.h"
#include "support/mirror.h"
#include "support/tour.h"

/* The leak checker cannot tell an OpenCL object that we forgot from one of the driver's own. */
static int close_and_count(void **state)
{
    (void)close_context(state);
    assert_int_equal(driver.live_objects, 0);
    return 0;
}

static stencil_status tour_a_channel(stencil_context *context)
{
    stencil_grid *grid = make_grid(context, (int64_t[3]){19, 23}, 1);
    const stencil_status status = take_tour(grid);
    stencil_grid_destroy(grid);
    return status;
}

static void any_allocation_may_fail_without_harm_to_the_context(void **state)
{
    assert_ok(stencil_context_set_allocation_limit(*state, 20000));
    for (int nth = 1;; nth++) {
        driver.buffers_until_failure = nth;
        const stencil_status status = tour_a_channel(*state);
        if (driver.buffers_until_failure > 0) {
            assert_ok(status);
            assert_true(nth > 3);
            break;
        }
        assert_refused(status, STENCIL_ERROR_MEMORY, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    }
    driver.buffers_until_failure = 0;
    assert_int_equal(stencil_context_memory_held(*state), 0);
}

static void a_conversion_without_memory_keeps_the_old_storage(void **state)
{
    assert_ok(stencil_context_set_allocation_limit(*state, 4096));
    stencil_grid *grid = make_grid(*state, (int64_t[3]){19, 53}, 0);
    struct mirror mirror = mirror_create(grid, nth_storage(0, 2, 1));
    const int64_t held = stencil_context_memory_held(*state);
    driver.buffers_until_failure = 2;
    assert_refused(stencil_field_set_layout(mirror.field, STENCIL_AOS), STENCIL_ERROR_MEMORY,
                   "stencil_field_set_layout");
    assert_int_equal(stencil_field_layout(mirror.field), STENCIL_SOA);
    assert_int_equal(stencil_context_memory_held(*state), held);
    assert_mirrored(&mirror);
    mirror_destroy(&mirror);
    stencil_grid_destroy(grid);
}

/* The field is large enough for large pages. */
static void memory_that_lacks_at_first_use_does_no_harm_either(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){1024, 1025}, 0);
    stencil_field *field = NULL;
    driver.lacks_memory = true;
    const stencil_status status = stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field);
    driver.lacks_memory = false;
    assert_refused(status, STENCIL_ERROR_MEMORY, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    assert_ok(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

/* NVIDIA's limit is 2 GiB; a lower one keeps the test small. */
static void a_field_too_large_for_one_fill_starts_as_zeros(void **state)
{
    driver.longest_fill = 1 << 26;
    stencil_grid *grid = make_grid(*state, (int64_t[3]){4096, 4099}, 0);
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    driver.longest_fill = 0;
    assert_exactly(reduced(field, 0, STENCIL_REDUCE_MAX), 0);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

static void a_failed_launch_is_reported_by_all_later_work(void **state)
{
    const stencil_status failed = STENCIL_ERROR_DEVICE;
    const char *cause = "CL_OUT_OF_RESOURCES";
    stencil_grid *grid = make_grid(*state, (int64_t[3]){19}, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 1, 0));
    stencil_field *second = NULL;
    double value = 0;
    driver.launches_until_failure = 1;
    assert_refused(stencil_field_fill(field, 0, 1), failed, cause);
    assert_refused(stencil_field_fill(field, 0, 1), failed, cause);
    assert_refused(stencil_field_probe(field, 0, (int64_t[]){0}, &value), failed, cause);
    assert_refused(stencil_field_reduce(field, 0, STENCIL_REDUCE_SUM, &value), failed, cause);
    assert_refused(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &second), failed, cause);
    assert_refused(stencil_context_finish(*state), failed, cause);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

static void a_rejected_kernel_shows_the_compilers_log(void **state)
{
    assert_ok(stencil_context_set_cache(*state, NULL));
    driver.prologue = "#error the compiler is out of sorts\n";
    const stencil_status status = tour_a_channel(*state);
    driver.prologue = NULL;
    assert_refused(status, STENCIL_ERROR_COMPILE, "out of sorts");
    assert_ok(stencil_context_finish(*state));
}

#define test_in_context(test) cmocka_unit_test_setup_teardown(test, open_context, close_and_count)

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_context(any_allocation_may_fail_without_harm_to_the_context),
        test_in_context(a_conversion_without_memory_keeps_the_old_storage),
        test_in_context(memory_that_lacks_at_first_use_does_no_harm_either),
        test_in_context(a_field_too_large_for_one_fill_starts_as_zeros),
        test_in_context(a_failed_launch_is_reported_by_all_later_work),
        test_in_context(a_rejected_kernel_shows_the_compilers_log),
    };
    return run_tap(tests, NULL, NULL);
}
