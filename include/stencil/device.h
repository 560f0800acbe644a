/* Descriptions of the OpenCL devices on this machine. */
#ifndef STENCIL_DEVICE_H
#define STENCIL_DEVICE_H

#include <stencil/status.h>

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A description of one device, which can be read without opening it. */
typedef struct stencil_device stencil_device;

/* The kind of a device. */
typedef enum stencil_hardware {
    STENCIL_HARDWARE_OTHER = 0,
    STENCIL_HARDWARE_CPU = 1,
    STENCIL_HARDWARE_GPU = 2,
    STENCIL_HARDWARE_ACCELERATOR = 3
} stencil_hardware;

/* Counts the usable devices of all platforms. Finding none is STENCIL_ERROR_NO_DEVICE. */
STENCIL_API stencil_status stencil_device_get_count(int *count);

/* Describes device `index`, from 0 to the count less one. The caller destroys the description. */
STENCIL_API stencil_status stencil_device_describe(int index, stencil_device **device);

/* Frees the description. */
STENCIL_API void stencil_device_destroy(stencil_device *device);

/* The names of the device and its platform, and the driver's version. The strings live as long as
 * the description. */
STENCIL_API const char *stencil_device_name(const stencil_device *device);
STENCIL_API const char *stencil_device_platform(const stencil_device *device);
STENCIL_API const char *stencil_device_driver(const stencil_device *device);

/* The kind of device, whether it computes in fp64, and its compute units: a CPU's threads, or a
 * GPU's multiprocessors. */
STENCIL_API stencil_hardware stencil_device_hardware(const stencil_device *device);
STENCIL_API bool stencil_device_has_f64(const stencil_device *device);
STENCIL_API int stencil_device_compute_units(const stencil_device *device);

/* Bytes of global memory, and of the largest single allocation. */
STENCIL_API int64_t stencil_device_memory(const stencil_device *device);
STENCIL_API int64_t stencil_device_max_allocation(const stencil_device *device);

#ifdef __cplusplus
}
#endif

#endif
