#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 76 };
static const double seconds_between_draws = 0.1;

double wall_clock(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0) {
        return NAN;
    }
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct progress progress_begin(bool wanted, int64_t steps, int64_t cells)
{
    return (struct progress){
        .visible = wanted && isatty(STDERR_FILENO),
        .steps = steps,
        .cells = cells,
        .started = wall_clock(),
    };
}

void progress_update(struct progress *progress, int64_t steps_done)
{
    const double now = wall_clock();
    if (!progress->visible || steps_done < 1 || now - progress->drawn < seconds_between_draws) {
        return;
    }
    progress->drawn = now;

    const double fraction = (double)steps_done / (double)progress->steps;
    const double elapsed = now - progress->started;
    const double rate = (double)steps_done * (double)progress->cells / elapsed;
    const double left = ceil(elapsed * (1 - fraction) / fraction);

    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i + 1 <= fraction * BAR_WIDTH ? '#' : '.';
    }
    (void)fprintf(stderr, "\r[%s] %3.0f%% %7.1f Mcells/s %4.0f:%02.0f left", bar, 100 * fraction,
                  rate / 1e6, floor(left / 60), fmod(left, 60));
}

void progress_end(struct progress *progress)
{
    if (progress->visible) {
        (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    }
    progress->visible = false;
}
