/* planted SOURCE OPTIONS: runs the kernel in planted.cl, given as text. */
#include <stencil/opencl.h>

#include <stdlib.h>

enum { ITEMS = 8 };

/* Oclgrind logs any call that fails. */
int main(int argc, const char **argv)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (argc != 3 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        return EXIT_FAILURE;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &argv[1], NULL, NULL);
    (void)clBuildProgram(program, 1, &device, argv[2], NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "planted", NULL);
    float values[ITEMS] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    (void)clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer);
    const size_t items = ITEMS;
    (void)clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
    return clFinish(queue) == CL_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
