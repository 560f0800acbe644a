#include "target.h"

#include <stencil/io_read.h>

void exercise(const char *path)
{
    stencil_fault *fault = NULL;
    if (accepted(stencil_fault_read(path, &fault))) {
        require(stencil_fault_patches(fault) > 0, "a fault has a patch");
    }
    stencil_fault_destroy(fault);
}
