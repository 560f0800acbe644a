/* Tutorial 15: a plain OpenCL kernel works on a field's own buffer, between the library's calls.
 *
 *     cc 15-raw-kernel.c $(pkg-config --cflags --libs stencil OpenCL) && ./a.out
 */
#include "check.h"

#include <stencil/opencl.h>
#include <stencil/stencil.h>

enum { NX = 100, NY = 50 };

static void check_cl(cl_int error)
{
    if (error != CL_SUCCESS) {
        (void)fprintf(stderr, "OpenCL error %d\n", error);
        exit(EXIT_FAILURE);
    }
}

static cl_kernel compile_twice(cl_command_queue queue)
{
    const char *source = "__kernel void twice(__global float *u, long offset, long row) {\n"
                         "    u[offset + get_global_id(0) + row * get_global_id(1)] *= 2;\n"
                         "}";
    cl_context native;
    cl_int error;
    check_cl(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &native, NULL));
    cl_program program = clCreateProgramWithSource(native, 1, &source, NULL, &error);
    check_cl(error);
    check_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel twice = clCreateKernel(program, "twice", &error);
    check_cl(error);
    check_cl(clReleaseProgram(program));
    return twice;
}

/* Only a field that is too large for one allocation has several slabs. */
static void double_values(cl_command_queue queue, cl_kernel twice, stencil_field *u)
{
    for (int slab = 0; slab < stencil_field_slabs(u); slab++) {
        cl_mem buffer;
        int64_t low[2];
        int64_t high[2];
        int64_t strides[2];
        int64_t offset;
        int64_t component;
        check(stencil_field_get_slab(u, slab, &buffer, low, high, &offset, strides, &component));
        const size_t size[] = {(size_t)(high[0] - low[0]), (size_t)(high[1] - low[1])};
        check_cl(clSetKernelArg(twice, 0, sizeof(cl_mem), &buffer));
        check_cl(clSetKernelArg(twice, 1, sizeof offset, &offset));
        check_cl(clSetKernelArg(twice, 2, sizeof strides[1], &strides[1]));
        check_cl(clEnqueueNDRangeKernel(queue, twice, 2, NULL, size, NULL, 0, NULL, NULL));
    }
}

int main(void)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *u;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, NY}, NULL, &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &u));
    cl_command_queue queue = stencil_context_queue(context);
    cl_kernel twice = compile_twice(queue);

    /* The queue keeps these three in order, so none needs an event or a wait. */
    double sum;
    check(stencil_field_fill(u, 0, 3));
    double_values(queue, twice, u);
    check(stencil_field_reduce(u, 0, STENCIL_REDUCE_SUM, &sum));
    printf("mean: %g\n", sum / (NX * NY));

    check_cl(clReleaseKernel(twice));
    stencil_field_destroy(u);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
