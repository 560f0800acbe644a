/* The header of a classic netCDF file (CDF-1, CDF-2 or CDF-5). */
#ifndef SIO_BASE_CLASSIC_H
#define SIO_BASE_CLASSIC_H

#include <stencil/status.h>

/* Refuses a classic file whose header declares more than the file holds. Any other file passes. */
stencil_status sio_check_classic(const char *path);

#endif
