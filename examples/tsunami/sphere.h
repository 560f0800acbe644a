/* The Earth as a sphere, and its Mercator map. Angles are in degrees and lengths in metres. */
#ifndef TSUNAMI_SPHERE_H
#define TSUNAMI_SPHERE_H

#include <math.h>

#define EARTH_RADIUS 6371000.0
#define EARTH_ROTATION 7.2921e-5    /* rad/s */
#define DEGREE 0.017453292519943295 /* rad */

/* Here a Mercator cell is an eleventh as wide as at the equator, and so is the time step. */
enum { MAX_LATITUDE = 85 };

/* The same meridian as `longitude`, in [west, west + 360). */
static inline double longitude_from(double west, double longitude)
{
    return longitude - 360 * floor((longitude - west) / 360);
}

/* Where a longitude (`axis` 0) or a latitude (1) lies on the map. */
static inline double mercator(int axis, double angle)
{
    return EARTH_RADIUS * (axis == 0 ? angle * DEGREE : asinh(tan(angle * DEGREE)));
}

static inline double inverse_mercator(int axis, double position)
{
    const double scaled = position / EARTH_RADIUS;
    return (axis == 0 ? scaled : atan(sinh(scaled))) / DEGREE;
}

/* Between two longitude and latitude pairs, by the haversine formula. */
static inline double great_circle(const double *a, const double *b)
{
    const double east = sin(remainder(b[0] - a[0], 360) * DEGREE / 2);
    const double north = sin((b[1] - a[1]) * DEGREE / 2);
    const double haversine = north * north + cos(a[1] * DEGREE) * cos(b[1] * DEGREE) * east * east;
    return 2 * EARTH_RADIUS * asin(sqrt(fmin(haversine, 1)));
}

#endif
