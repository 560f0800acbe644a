/* libstencil inside a code that has its own OpenCL queue, buffer and kernel. Our kernel heats a rod
 * in pulses, and between them the library lets the heat spread, in the same buffer and on the same
 * queue. No temperature passes through the host until we read the result.
 *
 *     cc own_queue.c $(pkg-config --cflags --libs stencil OpenCL) -lm && ./a.out
 */
#include <stencil/opencl.h>
#include <stencil/stencil.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NODES = 33, PULSES = 4, STEPS_PER_PULSE = 75 };
static const double diffusivity = 0.25; /* with nodes 1 m apart and steps of 1 s */

static const char *const pulse_source = //
    "kernel void pulse(global float *temperature)\n"
    "{\n"
    "    const size_t i = get_global_id(0);\n"
    "    temperature[i] += sinpi((float)i / (get_global_size(0) - 1));\n"
    "}\n";

struct own_objects {
    cl_command_queue queue;
    cl_mem buffer;
    cl_kernel pulse;
};

static void check(stencil_status status)
{
    if (status != STENCIL_OK) {
        (void)fprintf(stderr, "%s\n", stencil_last_error());
        exit(EXIT_FAILURE);
    }
}

static void check_cl(cl_int error)
{
    if (error != CL_SUCCESS) {
        (void)fprintf(stderr, "OpenCL error %d\n", error);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id first_device(void)
{
    enum { MOST_PLATFORMS = 8 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    check_cl(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));

    cl_device_id device = NULL;
    cl_int error = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && error != CL_SUCCESS; i++) {
        error = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    }
    check_cl(error);
    return device;
}

/* Plain OpenCL: what the code had before it met the library. */
static struct own_objects create_own_objects(void)
{
    struct own_objects own;
    cl_int error = CL_SUCCESS;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check_cl(error);
    own.queue = clCreateCommandQueue(context, device, 0, &error);
    check_cl(error);
    float cold[NODES] = {0};
    own.buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cold, cold, &error);
    check_cl(error);

    const char *source = pulse_source;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check_cl(error);
    check_cl(clBuildProgram(program, 1, &device, "", NULL, NULL));
    own.pulse = clCreateKernel(program, "pulse", &error);
    check_cl(error);
    check_cl(clSetKernelArg(own.pulse, 0, sizeof(cl_mem), &own.buffer));

    check_cl(clReleaseProgram(program));
    check_cl(clReleaseContext(context));
    return own;
}

/* A heat solver on our queue, whose temperatures are the contents of our buffer. */
static stencil_solver *create_solver(const struct own_objects *own)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *temperature;
    stencil_solver *heat;
    check(stencil_context_create_from_queue(own->queue, &context));
    check(stencil_grid_create(context, 1, (int64_t[]){NODES}, NULL, &grid));
    check(stencil_field_wrap(grid, STENCIL_F32, 1, STENCIL_SOA, 0, own->buffer, &temperature));
    check(stencil_heat_create(temperature, diffusivity, &heat));
    check(stencil_solver_set_dirichlet(heat, STENCIL_FACE_X_LOW, 0));
    check(stencil_solver_set_dirichlet(heat, STENCIL_FACE_X_HIGH, 0));
    check(stencil_solver_set_time_step(heat, 1));

    /* The solver keeps these alive. */
    stencil_field_destroy(temperature);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return heat;
}

/* A pulse is the rod's lowest mode, so each step multiplies it by one factor. The sum comes out
 * otherwise if a pulse runs out of turn. */
static double exact_middle(void)
{
    const double per_step = 1 - 2 * diffusivity * (1 - cos(acos(-1) / (NODES - 1)));
    double middle = 0;
    for (int pulse = 0; pulse < PULSES; pulse++) {
        middle = (middle + 1) * pow(per_step, STEPS_PER_PULSE);
    }
    return middle;
}

int main(void)
{
    const struct own_objects own = create_own_objects();
    stencil_solver *heat = create_solver(&own);

    /* The queue is in order, so neither side needs an event or a wait. */
    const size_t nodes = NODES;
    for (int pulse = 0; pulse < PULSES; pulse++) {
        check_cl(
            clEnqueueNDRangeKernel(own.queue, own.pulse, 1, NULL, &nodes, NULL, 0, NULL, NULL));
        check(stencil_solver_advance(heat, STEPS_PER_PULSE));
    }
    float rod[NODES];
    check_cl(
        clEnqueueReadBuffer(own.queue, own.buffer, CL_TRUE, 0, sizeof rod, rod, 0, NULL, NULL));
    printf("in our buffer: %.5f\n", (double)rod[NODES / 2]);
    printf("exact: %.5f\n", exact_middle());

    stencil_solver_destroy(heat);
    check_cl(clReleaseKernel(own.pulse));
    check_cl(clReleaseMemObject(own.buffer));
    check_cl(clReleaseCommandQueue(own.queue));
    return EXIT_SUCCESS;
}
