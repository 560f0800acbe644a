#include "copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

stencil_status sio_copy_text(const char *text, char **copy)
{
    *copy = text ? strdup(text) : NULL;
    return text && !*copy ? SIO_NO_MEMORY(strlen(text) + 1) : STENCIL_OK;
}

stencil_status sio_copy_values(const double *values, int64_t count, double **copy)
{
    *copy = NULL;
    if (!values || count == 0) {
        return STENCIL_OK;
    }
    if ((uint64_t)count > PTRDIFF_MAX / sizeof *values) {
        return SIO_FAIL(STENCIL_ERROR_MEMORY, "%" PRId64 " values do not fit the address space",
                        count);
    }
    const size_t bytes = (size_t)count * sizeof *values;
    *copy = malloc(bytes);
    if (!*copy) {
        return SIO_NO_MEMORY(bytes);
    }
    memcpy(*copy, values, bytes);
    return STENCIL_OK;
}
