/* The D3Q19 lattice among solids. */

#include "kernels/launch/sweep.cl"
#include "settings.h"

enum { POPULATIONS = FLOW_POPULATIONS, FIRST_DIAGONAL = 7 };

__constant int CX[POPULATIONS] = FLOW_CX;
__constant int CY[POPULATIONS] = FLOW_CY;
__constant int CZ[POPULATIONS] = FLOW_CZ;
__constant int OPPOSITE[POPULATIONS] = {0, 2,  1,  4,  3,  6,  5,  8,  7, 10,
                                        9, 12, 11, 14, 13, 16, 15, 18, 17};

#include "kernels/solvers/lattice/in_place.cl"

/* The density at rest, as stored. It keeps slow flows above the subnormal halves. The collision is
 * homogeneous in the density, so the factor costs nothing. */
#define REST_DENSITY ((real)(HALF_SLOTS ? 1024 : 1))

#define FOR_EACH_AXIS(axis) FOR_UNROLLED (axis, 0, 3)

/* xy, xz and yz, which is the order of the diagonals. */
#define FOR_EACH_PLANE(plane, a, b)                                                                \
    FOR_UNROLLED (plane, 0, 3)                                                                     \
        for (int a = plane / 2, b = plane > 0 ? 2 : 1, once_ = 1; once_; once_ = 0)

INLINE int velocity_of(int i, int axis)
{
    return axis == 0 ? CX[i] : axis == 1 ? CY[i] : CZ[i];
}

INLINE real weight(int i)
{
    return i == REST ? RATIO(1, 3) : i < FIRST_DIAGONAL ? RATIO(1, 18) : RATIO(1, 36);
}

typedef struct {
    vreal of[3];
} vector;

INLINE vector scaled(vector v, vreal factor)
{
    return (vector){{v.of[0] * factor, v.of[1] * factor, v.of[2] * factor}};
}

/* u + factor v */
INLINE vector plus_scaled(vector u, vector v, vreal factor)
{
    FOR_EACH_AXIS (axis) {
        u.of[axis] = fma(factor, v.of[axis], u.of[axis]);
    }
    return u;
}

INLINE vreal dot_of(vector u, vector v)
{
    return fma(u.of[0], v.of[0], fma(u.of[1], v.of[1], u.of[2] * v.of[2]));
}

INLINE vector cross_of(vector u, vector v)
{
    vector w;
    FOR_EACH_AXIS (axis) {
        const int a = (axis + 1) % 3, b = (axis + 2) % 3;
        w.of[axis] = fma(u.of[a], v.of[b], -u.of[b] * v.of[a]);
    }
    return w;
}

/* Adding to -0 changes no number, so a compiler drops it. It may not drop a 0, or a product by 0.
 */
#define EMPTY_SUM ((vreal)(-(real)0))

INLINE vreal add_signed(vreal sum, int sign, vreal term)
{
    return sign > 0 ? sum + term : sign < 0 ? sum - term : sum;
}

/* c_i . v */
INLINE vreal along(int i, vector v)
{
    vreal sum = EMPTY_SUM;
    FOR_EACH_AXIS (axis) {
        sum = add_signed(sum, velocity_of(i, axis), v.of[axis]);
    }
    return sum;
}

INLINE vreal pair_sum(const populations *f, int i)
{
    return f->of[i] + f->of[OPPOSITE[i]];
}

/* In three parts, for a shorter chain of additions. */
INLINE vreal zeroth_moment(const populations *f)
{
    vreal part[3];
    FOR_UNROLLED (k, 0, 3) {
        part[k] = pair_sum(f, 1 + 2 * k) +
                  (pair_sum(f, FIRST_DIAGONAL + 4 * k) + pair_sum(f, FIRST_DIAGONAL + 4 * k + 2));
    }
    return (f->of[REST] + part[0]) + (part[1] + part[2]);
}

INLINE vector first_moment(const populations *f)
{
    vector sum = {{EMPTY_SUM, EMPTY_SUM, EMPTY_SUM}};
    FOR_EACH_DIRECTION (i) {
        FOR_EACH_AXIS (axis) {
            const int sign = is_forward(i) ? velocity_of(i, axis) : 0;
            sum.of[axis] = add_signed(sum.of[axis], sign, f->of[i] - f->of[OPPOSITE[i]]);
        }
    }
    return sum;
}

INLINE vreal second_moment(const populations *f, int a, int b)
{
    vreal sum = EMPTY_SUM;
    FOR_EACH_DIRECTION (i) {
        const int sign = is_forward(i) ? velocity_of(i, a) * velocity_of(i, b) : 0;
        sum = add_signed(sum, sign, pair_sum(f, i));
    }
    return sum;
}

/* Whole vectors are read, even at the end of a row. That is safe for aligned rows, which the flags
 * always have, and nothing writes flags while they are read. */
INLINE vword flags_at(field flags, span at)
{
    return convert_vword(
        load_lanes((__global const uchar *)flags.data + element(flags.view, at, 0)));
}

INLINE vmask is_fluid(vword flag)
{
    return flag == FLOW_BULK || flag == FLOW_NEXT_TO_SOLID;
}

INLINE vmask fluid_cells(field flags, span at)
{
    return cells_of(at) && is_fluid(flags_at(flags, at));
}

INLINE links links_at(field flags, span at, vmask fluid)
{
    links by = all_open(fluid);
    FOR_EACH_DIRECTION (i) {
        close_link(&by, i, !is_fluid(flags_at(flags, upstream_of(at, i))));
    }
    return by;
}
