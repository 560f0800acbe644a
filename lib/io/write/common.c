#include "common.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void sio_report_write(const char *path, int code)
{
    char reason[256];
    const bool known = strerror_r(code ? code : EIO, reason, sizeof reason) == 0;
    sio_report("cannot write \"%s\": %s; check that its directory exists, is writable and has room",
               path, known ? reason : "unknown error");
}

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

stencil_status sio_check_choice(const char *call, const char *name, int value, int first, int last)
{
    if (value < first || value > last) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: %s is %d; choose from %d to %d", call, name,
                        value, first, last);
    }
    return STENCIL_OK;
}
