/* What the wrappers of OpenCL share. */
#ifndef TESTS_FAULTS_WRAP_OPENCL_H
#define TESTS_FAULTS_WRAP_OPENCL_H

#include "interposer.h"

#include <stencil/opencl.h>

/* The specification lets every function fail with this. */
#define INJECTED CL_OUT_OF_HOST_MEMORY

/* The real call's result, unless this call is the victim. */
#define ATTEMPT(name, ...) (strikes(#name) ? INJECTED : REAL(name)(__VA_ARGS__))

static inline void *answer(void *object, cl_int result, cl_int *out)
{
    if (out) {
        *out = result;
    }
    interposer.device_objects += object != NULL;
    return object;
}

/* For a wait or a release, which does its work and only then claims to have failed. */
static inline cl_int afterwards(const char *function, cl_int result)
{
    return strikes(function) ? INJECTED : result;
}

static inline cl_int released(const char *function, cl_int result)
{
    interposer.device_objects--;
    return afterwards(function, result);
}

#endif
