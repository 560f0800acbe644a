/* What a series of evenly spaced samples tells of a flow's mean and its rhythm. */
#ifndef FLOW_STATISTICS_H
#define FLOW_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

struct series {
    const double *values;
    int64_t count;
};

/* All are NaN where there are too few samples. */
struct statistics {
    double mean;
    double uncertainty; /* of the mean, at about 95% */
    double deviation;   /* in time */
    double trend;       /* from the first quarter to the last, or 0 unless all four are in order */
    double swelling;    /* of the deviation about a line, from the first half to the second */
};

/* `period` is that of a known oscillation, in samples, or NaN. */
struct statistics summarise(struct series series, double period);

/* The period of the two series' common peak, in samples. It is NaN unless the peak holds half their
 * variance, has an amplitude above `noise`, and is seen five times. */
double find_period(const struct series pair[2], double noise);

/* Whether an oscillation of `period` keeps its strength through the series, and ends with an
 * amplitude above `least`. */
bool is_sustained(const struct series pair[2], double period, double least);

#endif
