/* Copies of what callers pass, since no host pointer is kept beyond a call. */
#ifndef SIO_BASE_COPY_H
#define SIO_BASE_COPY_H

#include "error.h"

#include <stdint.h>

/* The caller frees each copy. The copy of NULL is NULL. */
stencil_status sio_copy_text(const char *text, char **copy);
stencil_status sio_copy_values(const double *values, int64_t count, double **copy);

#endif
