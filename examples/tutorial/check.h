/* The library never prints or exits: a call returns a status, and stencil_last_error explains it.
 * These small programs simply stop at the first failure. */
#ifndef TUTORIAL_CHECK_H
#define TUTORIAL_CHECK_H

#include <stencil/status.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(stencil_status status)
{
    if (status != STENCIL_OK) {
        (void)fprintf(stderr, "%s\n", stencil_last_error());
        exit(EXIT_FAILURE);
    }
}

#endif
