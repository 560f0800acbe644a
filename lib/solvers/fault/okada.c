/* The symbols are the paper's: xi and eta run along the strike and up the dip, q is the distance
 * from the plane of the fault, and I4 and I5 are the terms that depend on the elastic constants. */
#include "solvers/fault/okada.h"

#include <math.h>

static const double two_pi = 6.283185307179586;

/* mu / (lambda + mu), for equal Lame constants. */
static const double rigidity_ratio = 0.5;

/* A point this close to a singular line is on it. Positions on the globe are rounded to about
 * 1e-9 m, and rounding must not choose the side. */
static const double negligible = 1e-6;

/* Below this cosine of the dip, I4 is its limit for a vertical fault and not 0/0. */
static const double vertical = 1e-6;

/* From these distances on, in diagonals of the rectangle, four point sources and then one replace
 * the closed form, which costs ten to thirty times as much. */
static const double four_sources_from = 3;
static const double one_source_from = 20;

static double snap(double length)
{
    return fabs(length) < negligible ? 0 : length;
}

/* r + a, where r^2 = a^2 + rest: positive, and free of cancellation. */
static double radius_plus(double r, double a, double rest)
{
    return a >= 0 ? r + a : (rest + negligible * negligible) / (r - a);
}

/* atan(a / b), and the mean of its two limits where b is 0. */
static double angle(double a, double b)
{
    return b != 0 ? atan(a / b) : 0;
}

/* The brackets of equations 25 and 26, times the slips, at a corner whose depth is d. */
static double corner(const struct st_rectangle *rectangle, double xi, double y, double d)
{
    const double s = rectangle->sin_dip;
    const double c = rectangle->cos_dip;
    const double eta = snap(y * c + d * s);
    const double q = snap(y * s - d * c);
    const double x = sqrt(xi * xi + q * q);
    /* The displacement has a logarithmic singularity at a corner that reaches the surface. */
    const double r = fmax(sqrt(x * x + eta * eta), negligible);
    const double r_eta = radius_plus(r, eta, x * x);
    const double r_xi = radius_plus(r, xi, eta * eta + q * q);

    const double i4 = c > vertical ? (log(r + d) - s * log(r_eta)) / c : -q / (r + d);
    const double i5_cos = 2 * angle(eta * (x + q * c) + x * (r + x) * s, xi * (r + x) * c);
    /* On the trace eta / q is 0/0, but it is cot(dip) on either side. */
    const double theta = eta == 0 && q == 0 ? angle(xi * c, r * s) : angle(xi * eta, q * r);

    const double by_strike = (d / r + s) * q / r_eta + rigidity_ratio * i4 * s;
    const double by_dip = d * q / (r * r_xi) + s * (theta - rigidity_ratio * i5_cos);
    return rectangle->strike_slip * by_strike + rectangle->dip_slip * by_dip;
}

static double closed_form(const struct st_rectangle *rectangle, double x, double y)
{
    const double from_start = snap(x + rectangle->length / 2);
    const double from_end = snap(x - rectangle->length / 2);
    const double top = rectangle->top;
    const double bottom = top + rectangle->width * rectangle->sin_dip;
    const double y_bottom = y + rectangle->width * rectangle->cos_dip;
    return corner(rectangle, from_start, y_bottom, bottom) - corner(rectangle, from_start, y, top) -
           corner(rectangle, from_end, y_bottom, bottom) + corner(rectangle, from_end, y, top);
}

/* The brackets of equations 8 and 9, times the slips: a point source of unit area, `down` the dip
 * from the upper edge. */
static inline double point_source(const struct st_rectangle *rectangle, double x, double y_top,
                                  double down)
{
    const double s = rectangle->sin_dip;
    const double c = rectangle->cos_dip;
    const double y = y_top + down * c;
    const double d = rectangle->top + down * s;
    const double r = sqrt(x * x + y * y + d * d);
    const double over_both = 1 / (r * (r + d));
    const double over_r = over_both * (r + d);
    const double over_r2 = over_r * over_r;

    const double direct = 3 * d * (y * s - d * c) * over_r2 * over_r2 * over_r;
    const double decay = (2 * r + d) * over_r * over_both * over_both;
    const double i4 = -rigidity_ratio * x * y * decay;
    const double i5 = rigidity_ratio * (over_both - x * x * decay);
    return rectangle->strike_slip * (direct * x + i4 * s) +
           rectangle->dip_slip * (direct * (y * c + d * s) - i5 * s * c);
}

/* The mean of the point source over the rectangle, by the 2 x 2 Gauss rule. */
static double four_sources(const struct st_rectangle *rectangle, double x, double y)
{
    static const double offsets[] = {-0.28867513459481287, 0.28867513459481287};
    double sum = 0;
    for (int k = 0; k < 4; k++) {
        sum += point_source(rectangle, x + offsets[k % 2] * rectangle->length, y,
                            (0.5 + offsets[k / 2]) * rectangle->width);
    }
    return sum / 4;
}

double st_okada_uplift(const struct st_rectangle *rectangle, double x, double y)
{
    const double length = rectangle->length;
    const double width = rectangle->width;
    const double y_centre = y + width / 2 * rectangle->cos_dip;
    const double distance2 = x * x + y_centre * y_centre;
    const double diagonal2 = length * length + width * width;

    double sum = 0;
    if (distance2 > one_source_from * one_source_from * diagonal2) {
        sum = length * width * point_source(rectangle, x, y, width / 2);
    } else if (distance2 > four_sources_from * four_sources_from * diagonal2) {
        sum = length * width * four_sources(rectangle, x, y);
    } else {
        sum = closed_form(rectangle, x, y);
    }
    return sum * (-1 / two_pi);
}
