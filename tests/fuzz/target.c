#define _GNU_SOURCE /* for memfd_create and feenableexcept */
#include "target.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char path[32];

void require(bool holds, const char *promise)
{
    if (!holds) {
        (void)fprintf(stderr, "broken: %s\nlast error: %s\n", promise, stencil_last_error());
        abort();
    }
}

bool accepted(stencil_status status)
{
    if (status != STENCIL_OK) {
        require(status == STENCIL_ERROR_FORMAT || status == STENCIL_ERROR_FILE,
                "a refusal blames the file");
        require(strstr(stencil_last_error(), path), "a refusal names the file");
    }
    return status == STENCIL_OK;
}

void require_finite(int64_t count, const double *values)
{
    for (int64_t i = 0; i < count; i++) {
        require(isfinite(values[i]), "what is read is finite");
    }
}

/* The readers take a path, so the input becomes a file in memory. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("input", 0);
    require(file >= 0 && write(file, data, size) == (ssize_t)size, "the input can be stored");
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    (void)feclearexcept(FE_ALL_EXCEPT);
    (void)feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    exercise(path);
    (void)fedisableexcept(FE_ALL_EXCEPT);
    require(close(file) == 0, "a reader closes only its own files");
    return 0;
}
