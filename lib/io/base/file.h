/* What the readers and writers need from the system, with failures reported. */
#ifndef SIO_BASE_FILE_H
#define SIO_BASE_FILE_H

#include "error.h"

#include <stdint.h>
#include <stdio.h>

/* Opens a regular file for reading, and gives its length in bytes. */
stencil_status sio_open_input(const char *path, FILE **file, int64_t *length);

/* Fills `bytes` with the start of the file, and with zeros beyond its end. */
stencil_status sio_read_start(const char *path, size_t count, unsigned char *bytes,
                              int64_t *length);

/* Reports errno as the reason why `path` cannot be read. */
void sio_report_errno(const char *path);
#define SIO_READ_FAILED(path) (sio_report_errno(path), STENCIL_ERROR_FILE)

/* Reports that `path` could not be written, for the reason that errno value `code` gives. */
void sio_report_write(const char *path, int code);

#define SIO_OUT_OF_MEMORY(path)                                                                    \
    SIO_FAIL((stencil_status)STENCIL_ERROR_MEMORY, "%s: there is not enough memory to read it",    \
             path)

#endif
