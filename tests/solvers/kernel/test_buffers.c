/* Where a kernel leaves its results, what may change between runs, and raw kernels beside it. */
#include "harness.h"

enum { NX = 21, NY = 6, CELLS = NX * NY };

/* Each step moves u one cell along a periodic x, and adds `rise`. */
static stencil_kernel *make_shift(stencil_field *u, stencil_field *next)
{
    stencil_kernel *kernel = NULL;
    assert_ok(stencil_kernel_create(stencil_field_grid(u), 1, "next = u(-1, 0) + rise;", &kernel));
    assert_ok(stencil_kernel_bind_input(kernel, "u", u));
    assert_ok(stencil_kernel_bind_output(kernel, "next", next));
    assert_ok(stencil_kernel_set_scalar(kernel, "rise", 1));
    assert_ok(stencil_kernel_rotate(kernel, "u", "next"));
    return kernel;
}

static float shifted(int x, int y, int steps)
{
    return (float)(100 * y + (x + NX - steps) % NX + steps);
}

static stencil_field *plain_field(stencil_grid *grid, stencil_type type)
{
    return make_field(grid, plain_storage(type, 1));
}

static void write_start(stencil_field *u)
{
    float values[CELLS];
    for (int n = 0; n < CELLS; n++) {
        values[n] = shifted(n % NX, n / NX, 0);
    }
    assert_ok(stencil_field_write(u, 0, STENCIL_F32, CELLS, values));
}

static void assert_shifted(const stencil_field *u, int steps, float factor, float more)
{
    float values[CELLS];
    assert_ok(stencil_field_read(u, 0, STENCIL_F32, CELLS, values));
    for (int n = 0; n < CELLS; n++) {
        assert_exactly(values[n], factor * shifted(n % NX, n / NX, steps) + more);
    }
}

static cl_context native_of(stencil_context *context)
{
    cl_context native = NULL;
    assert_int_equal(clGetCommandQueueInfo(stencil_context_queue(context), CL_QUEUE_CONTEXT,
                                           sizeof(cl_context), &native, NULL),
                     CL_SUCCESS);
    return native;
}

static void check_wrapped(stencil_context *context, int halo)
{
    float values[(NX + 2) * (NY + 2)];
    const int width = NX + 2 * halo;
    const size_t bytes = sizeof(float) * (size_t)(width * (NY + 2 * halo));
    cl_mem buffer = clCreateBuffer(native_of(context), CL_MEM_READ_WRITE, bytes, NULL, NULL);
    stencil_grid *grid = make_grid(context, (int64_t[3]){NX, NY}, 1);
    stencil_field *u = NULL;
    assert_ok(stencil_field_wrap(grid, STENCIL_F32, 1, STENCIL_SOA, halo, buffer, &u));
    stencil_field *next = plain_field(grid, STENCIL_F32);
    write_start(u);
    stencil_kernel *kernel = make_shift(u, next);
    for (int steps = 1; steps <= 3; steps++) {
        assert_ok(stencil_kernel_run(kernel, steps));
        const int taken = (int)stencil_kernel_steps(kernel);
        assert_int_equal(clEnqueueReadBuffer(stencil_context_queue(context), buffer, CL_TRUE, 0,
                                             bytes, values, 0, NULL, NULL),
                         CL_SUCCESS);
        for (int n = 0; n < CELLS; n++) {
            assert_exactly(values[n % NX + halo + (n / NX + halo) * width],
                           shifted(n % NX, n / NX, taken));
        }
        assert_shifted(next, taken - 1, 1, 0);
    }
    stencil_field *again = NULL;
    assert_ok(stencil_field_wrap(grid, STENCIL_F32, 1, STENCIL_SOA, halo, buffer, &again));
    assert_ok(stencil_kernel_bind_output(kernel, "next", again));
    assert_refused(stencil_kernel_run(kernel, 1), STENCIL_ERROR_ARGUMENT, "the same field");

    stencil_field_destroy(again);
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(next);
    stencil_field_destroy(u);
    stencil_grid_destroy(grid);
    assert_int_equal(clReleaseMemObject(buffer), CL_SUCCESS);
}

static void results_are_in_a_wrapped_buffer_after_any_number_of_steps(void **state)
{
    check_wrapped(*state, 0);
    check_wrapped(*state, 1);
}

static cl_kernel make_raw_kernel(stencil_context *context)
{
    const char *source = "__kernel void twice(__global float *u, long offset, long row) {\n"
                         "    u[offset + get_global_id(0) + row * get_global_id(1)] *= 2;\n"
                         "}";
    cl_program program = clCreateProgramWithSource(native_of(context), 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    cl_kernel twice = clCreateKernel(program, "twice", NULL);
    assert_int_equal(clReleaseProgram(program), CL_SUCCESS);
    return twice;
}

static void a_raw_kernel_takes_turns_with_ours_on_one_buffer(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){NX, NY}, 1);
    stencil_field *u = plain_field(grid, STENCIL_F32);
    stencil_field *next = plain_field(grid, STENCIL_F32);
    write_start(u);
    cl_mem buffer = NULL;
    int64_t low[2];
    int64_t high[2];
    int64_t strides[2];
    int64_t offset = 0;
    int64_t component = 0;
    assert_ok(stencil_field_get_slab(u, 0, &buffer, low, high, &offset, strides, &component));
    cl_kernel twice = make_raw_kernel(*state);
    assert_int_equal(clSetKernelArg(twice, 0, sizeof(cl_mem), &buffer), CL_SUCCESS);
    assert_int_equal(clSetKernelArg(twice, 1, sizeof offset, &offset), CL_SUCCESS);
    assert_int_equal(clSetKernelArg(twice, 2, sizeof strides[1], &strides[1]), CL_SUCCESS);

    stencil_kernel *kernel = make_shift(u, next);
    assert_ok(stencil_kernel_run(kernel, 3));
    assert_int_equal(clEnqueueNDRangeKernel(stencil_context_queue(*state), twice, 2, NULL,
                                            (size_t[]){NX, NY}, NULL, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_ok(stencil_kernel_run(kernel, 1));
    assert_shifted(u, 4, 2, -1);

    assert_int_equal(clReleaseKernel(twice), CL_SUCCESS);
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(next);
    stencil_field_destroy(u);
    stencil_grid_destroy(grid);
}

static double compile_seconds(stencil_context *context)
{
    double seconds = 0;
    assert_ok(stencil_context_get_seconds(context, STENCIL_TIMER_COMPILE, &seconds));
    return seconds;
}

static void scalars_and_fields_change_without_compiling(void **state)
{
    const int64_t held = stencil_context_memory_held(*state);
    stencil_grid *grid = make_grid(*state, (int64_t[3]){NX, NY}, 1);
    stencil_field *u = plain_field(grid, STENCIL_F32);
    stencil_field *next = plain_field(grid, STENCIL_F32);
    stencil_field *other = plain_field(grid, STENCIL_F32);
    write_start(u);
    write_start(other);
    stencil_kernel *kernel = make_shift(u, next);
    stencil_field_destroy(next);
    stencil_grid_destroy(grid);
    assert_ok(stencil_kernel_run(kernel, 1));
    assert_int_equal(stencil_field_halo(u), 1);

    const double compiled = compile_seconds(*state);
    assert_ok(stencil_kernel_set_scalar(kernel, "rise", 3));
    assert_ok(stencil_kernel_bind_input(kernel, "u", other));
    assert_ok(stencil_kernel_run(kernel, 5));
    assert_exactly(compile_seconds(*state), compiled);
    assert_shifted(u, 1, 1, 0);
    assert_shifted(other, 5, 1, 10);

    stencil_field_destroy(u);
    stencil_field_destroy(other);
    stencil_kernel_destroy(kernel);
    assert_int_equal(stencil_context_memory_held(*state), held);
}

/* The names are also those of built-ins. New text is likely to get the address of the old. */
static void a_new_preamble_or_layout_compiles_anew(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){NX, NY}, 0);
    stencil_field *pair = make_field(grid, plain_storage(STENCIL_F16, 2));
    stencil_kernel *kernel = NULL;
    assert_ok(stencil_kernel_create(grid, 0, "length[WHICH] += step;", &kernel));
    assert_ok(stencil_kernel_bind_output(kernel, "length", pair));
    assert_ok(stencil_kernel_set_scalar(kernel, "step", 0.5));
    assert_ok(stencil_kernel_set_preamble(kernel, "#define WHICH 0"));
    assert_ok(stencil_kernel_run(kernel, 2));
    assert_ok(stencil_kernel_set_preamble(kernel, "#define WHICH 1"));
    assert_ok(stencil_kernel_run(kernel, 3));
    assert_ok(stencil_field_set_layout(pair, STENCIL_AOS));
    assert_ok(stencil_kernel_run(kernel, 4));
    for (int c = 0; c < 2; c++) {
        assert_exactly(reduced(pair, c, STENCIL_REDUCE_MIN), c ? 3.5 : 1);
        assert_exactly(reduced(pair, c, STENCIL_REDUCE_MAX), c ? 3.5 : 1);
    }
    assert_int_equal(stencil_field_halo(pair), 0);
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(pair);
    stencil_grid_destroy(grid);
}

/* Each is also a function, a type or a macro in the library's own OpenCL C. */
static void the_preamble_may_use_any_name_without_our_prefix(void **state)
{
    static const char preamble[] =
        "typedef struct { real low, high; } span;\n"
        "typedef real field, vreal;\n"
        "#define outputs 1\n"
        "enum { LANES = 2, REAL, RATIO, INLINE };\n"
        "real greater(span of) { return of.high; }\n"
        "field load(int n) { return n; }\n"
        "vreal gather_float(void) { return load(LANES * REAL * RATIO * INLINE); }";
    stencil_grid *grid = make_grid(*state, (int64_t[3]){NX, NY}, 0);
    stencil_field *u = plain_field(grid, STENCIL_F32);
    stencil_kernel *kernel = NULL;
    assert_ok(
        stencil_kernel_create(grid, 0, "u = greater((span){1, 7}) + gather_float();", &kernel));
    assert_ok(stencil_kernel_bind_output(kernel, "u", u));
    assert_ok(stencil_kernel_set_preamble(kernel, preamble));
    assert_ok(stencil_kernel_run(kernel, 1));
    assert_exactly(reduced(u, 0, STENCIL_REDUCE_MIN), 127);
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(u);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_in_a_wrapped_buffer_after_any_number_of_steps),
        cmocka_unit_test(a_raw_kernel_takes_turns_with_ours_on_one_buffer),
        cmocka_unit_test(scalars_and_fields_change_without_compiling),
        cmocka_unit_test(a_new_preamble_or_layout_compiles_anew),
        cmocka_unit_test(the_preamble_may_use_any_name_without_our_prefix),
    };
    return run_tap(tests, open_context, close_context);
}
