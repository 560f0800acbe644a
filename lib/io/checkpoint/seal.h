/* The last line of a checkpoint, which holds a checksum of every byte before it.
 *
 * HDF5's own checksums leave parts of a file out, and damage there can crash it. This one is tested
 * before HDF5 sees the file. HDF5 ignores what follows its own end. */
#ifndef SIO_CHECKPOINT_SEAL_H
#define SIO_CHECKPOINT_SEAL_H

#include <stencil/status.h>

#include <stdint.h>

/* Appends the line, and waits until the file is on the disk. */
stencil_status sio_seal(const char *path);

/* Also gives the `length` of the file, in bytes. */
stencil_status sio_check_seal(const char *path, int64_t *length);

#endif
