/* Each mistake that shared memory hides shows under the layer. */
#include "support/mirror.h"

#include <math.h>

static stencil_context *context;
static cl_command_queue queue, other_queue;
static cl_context native;
static cl_device_id device;
static cl_mem buffer; /* of one float, and new to each test */

static int open_queues(void **state)
{
    (void)open_context(state);
    context = *state;
    queue = stencil_context_queue(context);
    assert_false(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &native, NULL));
    assert_false(
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
    other_queue = clCreateCommandQueue(native, device, 0, NULL);
    return !other_queue;
}

static int close_queues(void **state)
{
    return clReleaseCommandQueue(other_queue) || close_context(state);
}

static int create_buffer(void **state)
{
    (void)state;
    buffer = clCreateBuffer(native, CL_MEM_READ_WRITE, sizeof(float), NULL, NULL);
    return !buffer;
}

static int release_buffer(void **state)
{
    (void)state;
    return clFinish(queue) || clFinish(other_queue) || clReleaseMemObject(buffer);
}

static float content(void)
{
    float value = 0;
    assert_false(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return value;
}

static void start_writing(cl_command_queue on, const float *value, cl_event *done)
{
    assert_false(
        clEnqueueWriteBuffer(on, buffer, CL_FALSE, 0, sizeof *value, value, 0, NULL, done));
    assert_false(clFlush(on));
}

static void the_library_takes_the_device_for_a_gpu(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){8}, 0);
    assert_int_equal(stencil_device_hardware(stencil_context_device(context)),
                     STENCIL_HARDWARE_GPU);
    assert_int_equal(stencil_context_mapping(context), STENCIL_MAPPING_CELL);
    assert_int_equal(stencil_grid_transport(grid), STENCIL_TRANSPORT_STAGED);
    stencil_grid_destroy(grid);
}

static void limits_are_enforced(void **state)
{
    (void)state;
    cl_int result = CL_SUCCESS;
    assert_null(clCreateBuffer(native, CL_MEM_READ_WRITE, (256 << 20) + 1, NULL, &result));
    assert_int_equal(result, CL_INVALID_BUFFER_SIZE);

    const char *source = "__kernel void idle(void) {}";
    const size_t items[] = {32, 16};
    cl_program program = clCreateProgramWithSource(native, 1, &source, NULL, NULL);
    assert_false(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "idle", NULL);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, items, items, 0, NULL, NULL),
                     CL_INVALID_WORK_GROUP_SIZE);
    assert_false(clReleaseKernel(kernel) || clReleaseProgram(program));
}

static void fresh_memory_is_not_zero(void **state)
{
    (void)state;
    assert_true(isnan(content()));
}

static void a_write_takes_its_data_late(void **state)
{
    (void)state;
    float value = 1;
    start_writing(queue, &value, NULL);
    value = 2;
    assert_exactly(content(), 2);
}

static void a_map_is_a_copy_from_its_completion_to_its_unmap(void **state)
{
    (void)state;
    start_writing(queue, &(float){1}, NULL);
    float *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_WRITE, 0, sizeof(float), 0,
                                       NULL, NULL, NULL);
    assert_that(mapped && isnan(*mapped));
    assert_false(clFinish(queue));
    assert_exactly(*mapped, 1);
    *mapped = 2;
    assert_exactly(content(), 1);
    assert_false(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    assert_exactly(content(), 2);
}

static void only_events_order_two_queues(void **state)
{
    (void)state;
    cl_event done = NULL;
    start_writing(other_queue, &(float){1}, &done);
    assert_true(isnan(content()));
    start_writing(queue, &(float){2}, NULL);
    assert_false(clEnqueueBarrierWithWaitList(queue, 1, &done, NULL) || clReleaseEvent(done));
    assert_exactly(content(), 2);
}

static void newer_work_of_another_queue_overtakes(void **state)
{
    (void)state;
    start_writing(other_queue, &(float){1}, NULL);
    start_writing(queue, &(float){2}, NULL);
    assert_false(clFinish(other_queue));
    assert_exactly(content(), 1);
}

#define test_with_buffer(test) cmocka_unit_test_setup_teardown(test, create_buffer, release_buffer)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_takes_the_device_for_a_gpu),
        cmocka_unit_test(limits_are_enforced),
        test_with_buffer(fresh_memory_is_not_zero),
        test_with_buffer(a_write_takes_its_data_late),
        test_with_buffer(a_map_is_a_copy_from_its_completion_to_its_unmap),
        test_with_buffer(only_events_order_two_queues),
        test_with_buffer(newer_work_of_another_queue_overtakes),
    };
    return run_tap(tests, open_queues, close_queues);
}
