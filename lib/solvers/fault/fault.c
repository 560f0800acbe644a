/* Places Okada's rectangles on the globe. Each has its own stereographic map, centred on its
 * anchor: that keeps angles, needs no trigonometry per pair of point and patch, and has no seam at
 * the date line or the poles. */
#include <stencil/fault.h>

#include "base/checked.h"
#include "base/error.h"
#include "base/pi.h"
#include "solvers/fault/okada.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static const double earth_radius = 6371e3;
static const double degree = ST_PI / 180;

/* Published depths are rounded, so a patch that ends at the sea floor may seem to stand above it by
 * this share of its width. */
static const double rounding_of_depth = 1e-3;

struct vector {
    double x, y, z;
};

struct patch {
    struct vector up, along, left; /* unit vectors at the anchor */
    double y_top;                  /* how far the upper edge is to the left of the anchor */
    struct st_rectangle rectangle;
};

struct stencil_fault {
    struct patch *patches;
    int64_t count, capacity;
};

static double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct vector combine(double s, struct vector a, double t, struct vector b)
{
    return (struct vector){s * a.x + t * b.x, s * a.y + t * b.y, s * a.z + t * b.z};
}

/* The remainder is exact, so both conventions of longitude give the same bits. */
static double radians(double degrees)
{
    const double reduced = remainder(degrees, 360);
    return (reduced == -180 ? 180 : reduced) * degree;
}

static struct vector direction(double longitude, double latitude)
{
    const double lambda = radians(longitude);
    const double phi = radians(latitude);
    return (struct vector){cos(phi) * cos(lambda), cos(phi) * sin(lambda), sin(phi)};
}

static void orient(struct patch *patch, double longitude, double latitude, double strike)
{
    const struct vector east = {-sin(radians(longitude)), cos(radians(longitude)), 0};
    const struct vector north = direction(longitude, latitude + 90);
    const double azimuth = radians(strike);
    patch->up = direction(longitude, latitude);
    patch->along = combine(cos(azimuth), north, sin(azimuth), east);
    patch->left = combine(sin(azimuth), north, -cos(azimuth), east);
}

static void add_uplift(const struct patch *patch, const struct vector *points, double *uplift)
{
    double x[ST_OKADA_BATCH];
    double y[ST_OKADA_BATCH];
    for (int i = 0; i < ST_OKADA_BATCH; i++) {
        const double nearness = 1 + dot(points[i], patch->up);
        if (nearness > 1e-9) {
            const double scale = 2 * earth_radius / nearness;
            x[i] = scale * dot(points[i], patch->along);
            y[i] = scale * dot(points[i], patch->left) - patch->y_top;
        } else {
            x[i] = y[i] = 1e5 * earth_radius; /* the antipode is at infinity on the map */
        }
    }
    st_okada_add_uplift(&patch->rectangle, x, y, uplift);
}

/* At up to a batch of points. The last one fills the rest of the batch. */
static void sum_patches(const stencil_fault *fault, int64_t count, const double *longitudes,
                        const double *latitudes, double *uplift)
{
    struct vector points[ST_OKADA_BATCH];
    double sums[ST_OKADA_BATCH] = {0};
    for (int i = 0; i < ST_OKADA_BATCH; i++) {
        const int64_t point = i < count ? i : count - 1;
        points[i] = direction(longitudes[point], latitudes[point]);
    }
    for (int64_t k = 0; k < fault->count; k++) {
        add_uplift(&fault->patches[k], points, sums);
    }
    for (int i = 0; i < ST_OKADA_BATCH && i < count; i++) {
        uplift[i] = sums[i];
    }
}

/* Corners 0 and 1 are the ends of the upper edge, and 2 and 3 those of the lower one. */
static void locate_corner(const struct patch *patch, int corner, double *longitude,
                          double *latitude)
{
    const struct st_rectangle *rectangle = &patch->rectangle;
    const double x = (corner % 2 ? 0.5 : -0.5) * rectangle->length;
    const double y = patch->y_top - (corner < 2 ? 0 : rectangle->width * rectangle->cos_dip);
    const double u = x / (2 * earth_radius);
    const double v = y / (2 * earth_radius);
    const struct vector point =
        combine(1 - u * u - v * v, patch->up, 2, combine(u, patch->along, v, patch->left));
    *longitude = atan2(point.y, point.x) / degree;
    *latitude = atan2(point.z, hypot(point.x, point.y)) / degree;
}

static bool within(double value, double low, double high)
{
    return value >= low && value <= high;
}

static stencil_status check(const char *name, double value, double low, double high,
                            const char *unit)
{
    ST_REQUIRE(within(value, low, high), "the %s is %g %s; it must be from %g to %g", name, value,
               unit, low, high);
    return STENCIL_OK;
}

static stencil_status append(stencil_fault *fault, const struct patch *patch)
{
    struct patch *grown =
        st_reserve(fault->patches, &fault->capacity, fault->count + 1, sizeof *grown);
    if (!grown) {
        return STENCIL_ERROR_MEMORY;
    }
    fault->patches = grown;
    fault->patches[fault->count++] = *patch;
    return STENCIL_OK;
}

stencil_status stencil_fault_create(stencil_fault **fault)
{
    ST_ENTER();
    ST_NEED(fault);
    *fault = st_allocate(1, sizeof **fault);
    return *fault ? STENCIL_OK : STENCIL_ERROR_MEMORY;
}

void stencil_fault_destroy(stencil_fault *fault)
{
    if (fault) {
        free(fault->patches);
        free(fault);
    }
}

stencil_status stencil_fault_add_patch(stencil_fault *fault, stencil_fault_anchor anchor,
                                       double longitude, double latitude, double depth,
                                       double length, double width, double strike, double dip,
                                       double rake, double slip)
{
    ST_ENTER();
    ST_NEED(fault);
    ST_REQUIRE(anchor == STENCIL_FAULT_TOP_CENTRE || anchor == STENCIL_FAULT_CENTROID,
               "the anchor is %d; it must be STENCIL_FAULT_TOP_CENTRE or STENCIL_FAULT_CENTROID",
               (int)anchor);
    ST_TRY(check("longitude", longitude, -720, 720, "degrees"));
    ST_TRY(check("latitude", latitude, -90, 90, "degrees"));
    ST_TRY(check("depth", depth, 0, earth_radius, "m"));
    ST_TRY(check("length", length, 1e-3, earth_radius, "m"));
    ST_TRY(check("width", width, 1e-3, earth_radius, "m"));
    ST_TRY(check("strike", strike, -360, 360, "degrees"));
    ST_TRY(check("dip", dip, 0, 90, "degrees"));
    ST_TRY(check("rake", rake, -360, 360, "degrees"));
    ST_TRY(check("slip", slip, -1e3, 1e3, "m"));
    ST_REQUIRE(depth > 0 || dip > 0, "a patch with a depth and a dip of 0 lies on the sea floor; "
                                     "make one of them positive");

    const double sin_dip = sin(radians(dip));
    const double cos_dip = cos(radians(dip));
    const double below_top = anchor == STENCIL_FAULT_CENTROID ? width / 2 : 0;
    const double top = depth - below_top * sin_dip;
    ST_REQUIRE(top >= -rounding_of_depth * width,
               "a centroid %g m deep puts the upper edge %g m above the sea floor; this width and "
               "dip need a depth of at least %g m",
               depth, -top, depth - top);

    struct patch patch = {
        .y_top = below_top * cos_dip,
        .rectangle = {.top = fmax(top, 0),
                      .length = length,
                      .width = width,
                      .sin_dip = sin_dip,
                      .cos_dip = cos_dip,
                      .strike_slip = slip * cos(radians(rake)),
                      .dip_slip = slip * sin(radians(rake))},
    };
    orient(&patch, longitude, latitude, strike);
    return append(fault, &patch);
}

int64_t stencil_fault_patches(const stencil_fault *fault)
{
    return fault ? fault->count : 0;
}

stencil_status stencil_fault_get_extent(const stencil_fault *fault, double *extent)
{
    ST_ENTER();
    ST_NEED(fault);
    ST_NEED(extent);
    if (fault->count == 0) {
        return ST_FAIL(STENCIL_ERROR_STATE, "the fault has no patches; add one first");
    }
    /* Longitudes count from the first corner, which keeps the date line out of the way. */
    double origin = 0;
    double south = 0;
    locate_corner(&fault->patches[0], 0, &origin, &south);
    double north = south;
    double west = 0;
    double east = 0;
    for (int64_t k = 0; k < fault->count; k++) {
        for (int corner = 0; corner < 4; corner++) {
            double longitude = 0;
            double latitude = 0;
            locate_corner(&fault->patches[k], corner, &longitude, &latitude);
            west = fmin(west, remainder(longitude - origin, 360));
            east = fmax(east, remainder(longitude - origin, 360));
            south = fmin(south, latitude);
            north = fmax(north, latitude);
        }
    }
    origin -= 360 * floor((origin + west + 180) / 360);
    extent[0] = origin + west;
    extent[1] = origin + east;
    extent[2] = south;
    extent[3] = north;
    return STENCIL_OK;
}

stencil_status stencil_fault_get_uplift(const stencil_fault *fault, int64_t count,
                                        const double *longitudes, const double *latitudes,
                                        double *uplift)
{
    ST_ENTER();
    ST_NEED(fault);
    ST_REQUIRE(count >= 0, "the count is %" PRId64 "; it must not be negative", count);
    if (count == 0) {
        return STENCIL_OK;
    }
    ST_NEED(longitudes);
    ST_NEED(latitudes);
    ST_NEED(uplift);
    for (int64_t i = 0; i < count; i++) {
        ST_REQUIRE(isfinite(longitudes[i]) && within(latitudes[i], -90, 90),
                   "point %" PRId64
                   " is at longitude %g, latitude %g; both must be finite, and the "
                   "latitude from -90 to 90",
                   i, longitudes[i], latitudes[i]);
    }
    for (int64_t i = 0; i < count; i += ST_OKADA_BATCH) {
        sum_patches(fault, count - i, longitudes + i, latitudes + i, uplift + i);
    }
    return STENCIL_OK;
}
