/* Copies, checks and failures that all the writers share. */
#ifndef SIO_WRITE_COMMON_H
#define SIO_WRITE_COMMON_H

#include "../error.h"

#include <stencil/field.h>

#include <stddef.h>

/* Reports that `bytes` bytes could not be allocated, and yields the status. */
#define SIO_NO_MEMORY(bytes)                                                                       \
    SIO_FAIL(STENCIL_ERROR_MEMORY, "%s: the host has no memory for %zu more bytes", sio_call(),    \
             (size_t)(bytes))

/* Reports that `path` could not be written, for the reason that errno value `code` gives. */
void sio_report_write(const char *path, int code);

/* The caller frees each copy. The copy of NULL is NULL. */
stencil_status sio_copy_text(const char *text, char **copy);
stencil_status sio_copy_values(const double *values, int64_t count, double **copy);

/* Refuses a value that is not in its enum's range, from `first` to `last`. */
stencil_status sio_check_choice(const char *call, const char *name, int value, int first, int last);

#endif
