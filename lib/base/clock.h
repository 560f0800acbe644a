#ifndef ST_BASE_CLOCK_H
#define ST_BASE_CLOCK_H

#include <time.h>

/* Seconds since an arbitrary moment; 0 on a system without a monotonic clock. */
static inline double st_now(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0) {
        return 0;
    }
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
