/* A progress bar with the rate and the time left, on standard error. */
#ifndef EXAMPLES_PROGRESS_H
#define EXAMPLES_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool visible;
    int64_t steps;
    int64_t cells;
    double started;
    double drawn;
};

/* Seconds since some fixed moment. */
double wall_clock(void);

/* For a run of `steps` steps on `cells` cells. The bar shows only if it is `wanted` and standard
 * error is a terminal. */
struct progress progress_begin(bool wanted, int64_t steps, int64_t cells);
void progress_update(struct progress *progress, int64_t steps_done);
/* Wipes the bar. */
void progress_end(struct progress *progress);

#endif
