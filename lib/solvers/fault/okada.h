/* Vertical displacement of the surface of an elastic half-space by slip on a buried rectangle
 * (Okada 1985, Bull. Seismol. Soc. Am. 75, 1135-1154). Lengths are in metres. */
#ifndef ST_SOLVERS_FAULT_OKADA_H
#define ST_SOLVERS_FAULT_OKADA_H

struct st_rectangle {
    double top; /* depth of the upper edge, 0 or more */
    double length, width;
    double sin_dip, cos_dip;
    double strike_slip, dip_slip;
};

/* At the point `x` along the strike and `y` to the left of it, from above the middle of the upper
 * edge. The rectangle dips towards negative y. */
double st_okada_uplift(const struct st_rectangle *rectangle, double x, double y);

#endif
