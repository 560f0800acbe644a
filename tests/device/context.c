/* A context on a real device: description, settings, log, timers, and the caller's queue. */
#include "support/mirror.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const stencil_status ARGUMENT = STENCIL_ERROR_ARGUMENT;

enum { CELLS = 1 << 16 };

static stencil_field *make_line(stencil_context *context)
{
    stencil_grid *grid = make_grid(context, (int64_t[3]){CELLS}, 0);
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    stencil_grid_destroy(grid);
    return field;
}

static cl_device_id native_device(stencil_context *context)
{
    cl_device_id device = NULL;
    assert_int_equal(clGetCommandQueueInfo(stencil_context_queue(context), CL_QUEUE_DEVICE,
                                           sizeof(cl_device_id), &device, NULL),
                     0);
    return device;
}

static void the_description_is_the_drivers(void **state)
{
    const stencil_device *device = stencil_context_device(*state);
    cl_device_id id = native_device(*state);
    char text[1024];
    cl_ulong bytes = 0;
    cl_uint units = 0;
    assert_int_equal(clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof text, text, NULL), 0);
    assert_string_equal(stencil_device_name(device), text);
    assert_int_equal(clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof text, text, NULL), 0);
    assert_string_equal(stencil_device_driver(device), text);
    assert_int_equal(clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, 8, &bytes, NULL), 0);
    assert_int_equal(stencil_device_memory(device), bytes);
    assert_int_equal(clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8, &bytes, NULL), 0);
    assert_int_equal(stencil_device_max_allocation(device), bytes);
    assert_int_equal(clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &units, NULL), 0);
    assert_int_equal(stencil_device_compute_units(device), units);
}

static void bad_settings_are_refused(void **state)
{
    double seconds = 0;
    assert_ok(stencil_context_set_mapping(*state, STENCIL_MAPPING_CELL));
    assert_refused(stencil_context_set_mapping(*state, 3), ARGUMENT, "set_mapping", "3");
    assert_int_equal(stencil_context_mapping(*state), STENCIL_MAPPING_CELL);
    assert_ok(stencil_context_set_mapping(*state, STENCIL_MAPPING_AUTO));
    assert_int_not_equal(stencil_context_mapping(*state), STENCIL_MAPPING_AUTO);
    assert_refused(stencil_context_set_blocking(*state, -2, 0), ARGUMENT, "-2");
    assert_refused(stencil_context_set_blocking(*state, 0, -3), ARGUMENT, "-3");
    assert_refused(stencil_context_set_allocation_limit(*state, -4), ARGUMENT, "-4");
    assert_refused(stencil_context_get_seconds(*state, 3, &seconds), ARGUMENT, "3");
    assert_refused(stencil_context_get_seconds(*state, STENCIL_TIMER_KERNEL, NULL), ARGUMENT,
                   "NULL");
}

static void null_handles_give_zeros_and_refusals(void **state)
{
    (void)state;
    stencil_context_destroy(NULL);
    stencil_device_destroy(NULL);
    assert_null(stencil_context_device(NULL));
    assert_null(stencil_context_queue(NULL));
    assert_int_equal(stencil_context_memory_held(NULL), 0);
    assert_int_equal(stencil_context_mapping(NULL), 0);
    assert_string_equal(stencil_device_name(NULL), "");
    assert_string_equal(stencil_device_platform(NULL), "");
    assert_string_equal(stencil_device_driver(NULL), "");
    assert_int_equal(stencil_device_hardware(NULL), 0);
    assert_false(stencil_device_has_f64(NULL));
    assert_int_equal(stencil_device_compute_units(NULL), 0);
    assert_int_equal(stencil_device_memory(NULL), 0);
    assert_int_equal(stencil_device_max_allocation(NULL), 0);

    stencil_context *context = NULL;
    double seconds = 0;
    const stencil_status statuses[] = {
        stencil_device_get_count(NULL),
        stencil_device_describe(0, NULL),
        stencil_context_create(NULL, NULL),
        stencil_context_create_from_queue(NULL, &context),
        stencil_context_finish(NULL),
        stencil_context_set_log(NULL, NULL, NULL),
        stencil_context_set_cache(NULL, NULL),
        stencil_context_set_profiling(NULL, true),
        stencil_context_get_seconds(NULL, STENCIL_TIMER_KERNEL, &seconds),
        stencil_context_set_mapping(NULL, STENCIL_MAPPING_ROW),
        stencil_context_set_blocking(NULL, 1, 1),
        stencil_context_set_allocation_limit(NULL, 0),
    };
    for (int n = 0; n < COUNT(statuses); n++) {
        assert_refused(statuses[n], ARGUMENT, "NULL");
    }
}

static void count_programs(stencil_log_level level, const char *message, void *count)
{
    *(int *)count += level == STENCIL_LOG_INFO && strstr(message, "program") != NULL;
}

static void the_log_hears_of_each_program_once_until_it_is_removed(void **state)
{
    (void)state;
    stencil_context *context = NULL;
    int programs = 0;
    assert_ok(stencil_context_create(NULL, &context));
    assert_ok(stencil_context_set_log(context, count_programs, &programs));
    stencil_field *field = make_line(context);
    assert_ok(stencil_field_fill(field, 0, 1));
    const int heard = programs;
    assert_true(heard > 0);
    assert_ok(stencil_field_fill(field, 0, 2));
    assert_int_equal(programs, heard);

    assert_ok(stencil_context_set_log(context, NULL, NULL));
    assert_exactly(reduced(field, 0, STENCIL_REDUCE_MAX), 2);
    assert_int_equal(programs, heard);
    stencil_field_destroy(field);
    stencil_context_destroy(context);
}

static double seconds_of(stencil_context *context, stencil_timer timer)
{
    double seconds = NAN;
    assert_ok(stencil_context_get_seconds(context, timer, &seconds));
    return seconds;
}

static void each_timer_counts_its_own_work(void **state)
{
    (void)state;
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    assert_exactly(seconds_of(context, STENCIL_TIMER_COMPILE), 0);
    stencil_field *field = make_line(context);
    float *values = allocate(CELLS, sizeof *values);
    assert_ok(stencil_field_fill(field, 0, 1));
    assert_ok(stencil_field_read(field, 0, STENCIL_F32, CELLS, values));
    const double compile = seconds_of(context, STENCIL_TIMER_COMPILE);
    assert_true(compile > 0);
    assert_exactly(seconds_of(context, STENCIL_TIMER_KERNEL), 0);
    assert_exactly(seconds_of(context, STENCIL_TIMER_TRANSFER), 0);

    /* Enough launches to overflow any list of pending events. */
    assert_ok(stencil_context_set_profiling(context, true));
    for (int n = 0; n < 3000; n++) {
        assert_ok(stencil_field_fill(field, 0, n));
    }
    assert_true(seconds_of(context, STENCIL_TIMER_KERNEL) > 0);
    assert_exactly(seconds_of(context, STENCIL_TIMER_TRANSFER), 0);
    assert_ok(stencil_field_read(field, 0, STENCIL_F32, CELLS, values));
    assert_true(seconds_of(context, STENCIL_TIMER_TRANSFER) > 0);

    assert_ok(stencil_context_set_profiling(context, false));
    const double kernel = seconds_of(context, STENCIL_TIMER_KERNEL);
    assert_ok(stencil_field_fill(field, 0, 1));
    assert_exactly(seconds_of(context, STENCIL_TIMER_KERNEL), kernel);
    assert_exactly(seconds_of(context, STENCIL_TIMER_COMPILE), compile);
    free(values);
    stencil_field_destroy(field);
    stencil_context_destroy(context);
}

static bool profiles(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    assert_int_equal(
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL), 0);
    return properties & CL_QUEUE_PROFILING_ENABLE;
}

static void the_queue_profiles_only_on_request_and_is_never_taken_from_the_caller(void **state)
{
    (void)state;
    for (int asks_first = 0; asks_first < 2; asks_first++) {
        stencil_context *context = NULL;
        assert_ok(stencil_context_create(NULL, &context));
        assert_ok(stencil_context_set_profiling(context, asks_first));
        assert_ok(stencil_context_set_profiling(context, false));
        cl_command_queue queue = stencil_context_queue(context);
        assert_int_equal(profiles(queue), asks_first);
        assert_int_equal(stencil_context_set_profiling(context, true),
                         asks_first ? STENCIL_OK : STENCIL_ERROR_UNSUPPORTED);
        assert_ptr_equal(stencil_context_queue(context), queue);
        stencil_context_destroy(context);
    }
}

/* A queue in an OpenCL context of its own, or NULL if the device refuses. */
static cl_command_queue make_queue(cl_device_id device, cl_command_queue_properties properties)
{
    cl_context native = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    assert_non_null(native);
    cl_command_queue queue = clCreateCommandQueue(native, device, properties, NULL);
    assert_that(queue || clReleaseContext(native) == CL_SUCCESS);
    return queue;
}

/* Intel's runtime forgets a context at its last release, even while a queue uses it. */
static void release_with_context(cl_command_queue queue)
{
    cl_context native = NULL;
    assert_int_equal(
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &native, NULL), 0);
    assert_int_equal(clReleaseCommandQueue(queue), 0);
    assert_int_equal(clReleaseContext(native), 0);
}

static void an_adopted_queue_is_retained_and_orders_both_parties_work(void **state)
{
    cl_command_queue queue = make_queue(native_device(*state), 0);
    stencil_context *context = NULL;
    assert_ok(stencil_context_create_from_queue(queue, &context));
    release_with_context(queue);
    assert_ptr_equal(stencil_context_queue(context), queue);
    assert_string_equal(stencil_device_name(stencil_context_device(context)),
                        stencil_device_name(stencil_context_device(*state)));
    assert_refused(stencil_context_set_profiling(context, true), STENCIL_ERROR_UNSUPPORTED,
                   "CL_QUEUE_PROFILING_ENABLE");

    stencil_field *field = make_line(context);
    cl_mem buffer = NULL;
    int64_t offset = 0;
    int64_t unused[4];
    assert_ok(stencil_field_get_slab(field, 0, &buffer, &unused[0], &unused[1], &offset, &unused[2],
                                     &unused[3]));
    const float five = 5;
    assert_ok(stencil_field_fill(field, 0, 1));
    assert_int_equal(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, (size_t)offset * sizeof five,
                                          sizeof five, &five, 0, NULL, NULL),
                     0);
    assert_exactly(reduced(field, 0, STENCIL_REDUCE_SUM), CELLS + 4);
    stencil_field_destroy(field);
    stencil_context_destroy(context);
}

static void an_adopted_queue_is_given_back(void **state)
{
    cl_command_queue queue = make_queue(native_device(*state), CL_QUEUE_PROFILING_ENABLE);
    stencil_context *context = NULL;
    assert_ok(stencil_context_create_from_queue(queue, &context));
    assert_ok(stencil_context_set_profiling(context, true));
    stencil_context_destroy(context);
    cl_uint references = 0;
    assert_int_equal(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references,
                                           &references, NULL),
                     0);
    assert_int_equal(references, 1);
    release_with_context(queue);
}

static void an_out_of_order_queue_is_refused(void **state)
{
    cl_command_queue queue =
        make_queue(native_device(*state), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (!queue) {
        skip_because("the device has no out-of-order queues");
        return;
    }
    stencil_context *context = *state;
    assert_refused(stencil_context_create_from_queue(queue, &context), ARGUMENT, "in-order");
    assert_null(context);
    release_with_context(queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_description_is_the_drivers),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(null_handles_give_zeros_and_refusals),
        cmocka_unit_test(the_log_hears_of_each_program_once_until_it_is_removed),
        cmocka_unit_test(each_timer_counts_its_own_work),
        cmocka_unit_test(the_queue_profiles_only_on_request_and_is_never_taken_from_the_caller),
        cmocka_unit_test(an_adopted_queue_is_retained_and_orders_both_parties_work),
        cmocka_unit_test(an_adopted_queue_is_given_back),
        cmocka_unit_test(an_out_of_order_queue_is_refused),
    };
    return run_tap(tests, open_context, close_context);
}
