#include "failure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void set_error(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)stencil_set_last_error(STENCIL_ERROR_ARGUMENT, length < 0 ? format : message);
}

const char *error_text(void)
{
    static const char prefix[] = "stencil_";
    const char *text = stencil_last_error();
    const char *after_name = text + strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (strncmp(text, prefix, strlen(prefix)) == 0 && strncmp(after_name, ": ", 2) == 0) {
        return after_name + 2;
    }
    return text;
}

stencil_status allocate_reals(int64_t count, double **values)
{
    const bool countable = count >= 0 && (uint64_t)count < PTRDIFF_MAX / sizeof **values;
    *values = countable ? calloc((size_t)count + 1, sizeof **values) : NULL;
    if (!*values) {
        return FAIL(STENCIL_ERROR_MEMORY, "the host has no memory for %" PRId64 " numbers", count);
    }
    return STENCIL_OK;
}
