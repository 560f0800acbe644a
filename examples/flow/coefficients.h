/* The tunnel's loads over half the density, the wind squared and the frontal area, and for moments
 * also over L. No call is collective. */
#ifndef FLOW_COEFFICIENTS_H
#define FLOW_COEFFICIENTS_H

#include "forces.h"
#include "statistics.h"

struct coefficients {
    const struct simulation *simulation;
    const struct forces *forces;
    double area;         /* frontal, in real units */
    double units[LOADS]; /* the loads whose coefficients are 1 */
    double first_step;   /* after which the means are taken */

    /* From coefficients_update. */
    struct statistics of[LOADS];
    double period;   /* of a clear oscillation, in rows, or NaN */
    double strouhal; /* of L, if that is the shedding of eddies; or NaN */
};

/* For a frontal area over L^2. */
struct coefficients coefficients_of(const struct simulation *simulation,
                                    const struct forces *forces, double area);

void coefficients_update(struct coefficients *self);

/* These are shares of the whole mean force. The first is for its least certain component. */
double coefficients_uncertainty(const struct coefficients *self);
double coefficients_deviation(const struct coefficients *self);

/* Whether the drag still moves one way by a good part of `tolerance`, or the shedding swells. */
bool coefficients_are_settling(const struct coefficients *self, double tolerance);

void coefficients_report(const struct coefficients *self, struct json *json);

/* For write_picture, with the coefficients as the scene. */
painter coefficients_draw;

#endif
