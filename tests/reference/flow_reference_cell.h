/* The lattice, and the collision of one cell. The loops over directions are unrolled so that the
 * compiler can vectorise the loop over cells around them. */
#ifndef FLOW_REFERENCE_CELL_H
#define FLOW_REFERENCE_CELL_H

#include "flow_reference.h"

#include <math.h>
#include <string.h>

enum { Q = FLOW_DIRECTIONS };

static const int directions[Q][3] = {{0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},   {0, -1, 0},
                                     {0, 0, 1},  {0, 0, -1},  {1, 1, 0},   {-1, -1, 0}, {1, -1, 0},
                                     {-1, 1, 0}, {1, 0, 1},   {-1, 0, -1}, {1, 0, -1},  {-1, 0, 1},
                                     {0, 1, 1},  {0, -1, -1}, {0, 1, -1},  {0, -1, 1}};

static inline int opposite(int i)
{
    return i == 0 ? 0 : ((i - 1) ^ 1) + 1;
}

static inline double weight(int i)
{
    if (i == 0) {
        return 1.0 / 3;
    }
    return i <= 6 ? 1.0 / 18 : 1.0 / 36;
}

static inline double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross(const double a[3], const double b[3], double product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static inline double along(int i, const double v[3])
{
    return directions[i][0] * v[0] + directions[i][1] * v[1] + directions[i][2] * v[2];
}

static inline double equilibrium(int i, double density, const double u[3])
{
    const double cu = along(i, u);
    return weight(i) * density * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * dot(u, u));
}

/* The velocity counts `share` of the force: 1/2 before the collision, and -1/2 after it. */
static inline struct flow_cell moments(const double f[Q], const double force[3], double share)
{
    double density = 0;
    double j[3] = {share * force[0], share * force[1], share * force[2]};
#pragma GCC unroll 19
    for (int i = 0; i < Q; i++) {
        density += f[i];
        j[0] += directions[i][0] * f[i];
        j[1] += directions[i][1] * f[i];
        j[2] += directions[i][2] * f[i];
    }
    return (struct flow_cell){density, {j[0] / density, j[1] / density, j[2] / density}};
}

/* A symmetric tensor. */
struct tensor {
    double of[3][3];
};

/* The second moments of `f` about `mean`, for each unit of `density`. */
static inline struct tensor spread(const double f[Q], double density, const double mean[3])
{
    struct tensor t = {0};
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            for (int i = 0; i < Q; i++) {
                t.of[a][b] += (directions[i][a] - mean[a]) * (directions[i][b] - mean[b]) * f[i];
            }
            t.of[a][b] /= density;
        }
    }
    return t;
}

static inline struct tensor deviator(struct tensor t)
{
    const double trace = t.of[0][0] + t.of[1][1] + t.of[2][2];
    for (int a = 0; a < 3; a++) {
        t.of[a][a] -= trace / 3;
    }
    return t;
}

static inline double squared(struct tensor t)
{
    return dot(t.of[0], t.of[0]) + dot(t.of[1], t.of[1]) + dot(t.of[2], t.of[2]);
}

static inline double determinant(struct tensor t)
{
    double normal[3];
    cross(t.of[1], t.of[2], normal);
    return dot(t.of[0], normal);
}

/* The strain rate is -3/(2 tau) of `stress` (Hou and others, 1996). An eddy viscosity in proportion
 * to it is thus some number over tau, and tau is the fluid's own plus three times that viscosity.
 */
static inline double turbulent_tau(const struct flow_problem *problem, struct tensor stress)
{
    for (int n = 0; n < 9; n++) {
        stress.of[n / 3][n % 3] *= -1.5;
    }
    const double q = squared(deviator(stress)) / 2;
    const double r = -determinant(deviator(stress));
    const double number = problem->smagorinsky * problem->smagorinsky * sqrt(2 * squared(stress)) +
                          (r > 0 ? problem->qr * r / q : 0);
    return (problem->tau + sqrt(problem->tau * problem->tau + 12 * number)) / 2;
}

/* Two-rate collision with Guo's source. The parts that are even and odd in the direction each have
 * a rate, and the same rate for both is single-rate collision. */
static inline void collide(const struct flow_problem *problem, bool turbulent, double f[Q])
{
    const double *force = problem->force;
    const struct flow_cell cell = moments(f, force, 0.5);
    double excess[Q];
#pragma GCC unroll 19
    for (int i = 0; i < Q; i++) {
        excess[i] = f[i] - equilibrium(i, cell.density, cell.velocity);
    }
    const double tau = turbulent
                           ? turbulent_tau(problem, spread(excess, cell.density, (double[3]){0}))
                           : problem->tau;
    const double even_rate = 1 / tau;
    const double odd_rate = 1 / (problem->magic > 0 ? 0.5 + problem->magic / (tau - 0.5) : tau);
#pragma GCC unroll 19
    for (int i = 0; i < Q; i++) {
        const double even = (excess[i] + excess[opposite(i)]) / 2;
        const double odd = (excess[i] - excess[opposite(i)]) / 2;
        const double even_source = weight(i) * (9 * along(i, cell.velocity) * along(i, force) -
                                                3 * dot(cell.velocity, force));
        const double odd_source = weight(i) * 3 * along(i, force);
        f[i] += (1 - even_rate / 2) * even_source - even_rate * even +
                (1 - odd_rate / 2) * odd_source - odd_rate * odd;
    }
}

/* The mean of x^p y^q, about the origin, for a Gaussian in the plane of the axes a and b. Its
 * central moments are products of its covariances (Isserlis, 1918). */
static inline double gaussian_moment(const double mean[3], const struct tensor *covariance, int a,
                                     int b, int p, int q)
{
    const double aa = covariance->of[a][a];
    const double ab = covariance->of[a][b];
    const double bb = covariance->of[b][b];
    const double central[3][3] = {{1, 0, bb}, {0, ab, 0}, {aa, 0, aa * bb + 2 * ab * ab}};
    const double u = mean[a];
    const double v = mean[b];
    const double powers_of_x[3][3] = {{1}, {u, 1}, {u * u, 2 * u, 1}};
    const double powers_of_y[3][3] = {{1}, {v, 1}, {v * v, 2 * v, 1}};
    double moment = 0;
    for (int m = 0; m <= p; m++) {
        for (int n = 0; n <= q; n++) {
            moment += powers_of_x[p][m] * powers_of_y[q][n] * central[m][n];
        }
    }
    return moment;
}

/* The populations that have no cumulants beyond the covariance. Each is the mean of the polynomial
 * that is 1 at its velocity and 0 at the others. No velocity has parts along all three axes, so
 * such products have the mean 0. */
static inline void gaussian(struct flow_cell cell, const struct tensor *covariance, double f[Q])
{
    static const double lagrange[3][3] = {{0, -0.5, 0.5}, {1, 0, -1}, {0, 0.5, 0.5}};
    memset(f, 0, Q * sizeof *f);
    for (int n = 0; n < 27; n++) {
        const int power[3] = {n % 3, n / 3 % 3, n / 9};
        const int absent = power[0] == 0 ? 0 : power[1] == 0 ? 1 : 2;
        const int a = (absent + 1) % 3;
        const int b = (absent + 2) % 3;
        if (power[absent] > 0) {
            continue;
        }
        const double moment = gaussian_moment(cell.velocity, covariance, a, b, power[a], power[b]);
        for (int i = 0; i < Q; i++) {
            const int *c = directions[i];
            f[i] += cell.density * moment * lagrange[c[0] + 1][power[0]] *
                    lagrange[c[1] + 1][power[1]] * lagrange[c[2] + 1][power[2]];
        }
    }
}

static inline void collide_cumulants(const struct flow_problem *problem, bool is_at_curve,
                                     double f[Q])
{
    const struct flow_cell before = moments(f, problem->force, 0);
    struct tensor covariance = deviator(spread(f, before.density, before.velocity));
    const double kept = 1 - 1 / fmax(turbulent_tau(problem, covariance), is_at_curve ? 0.507 : 0);
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            covariance.of[a][b] = kept * covariance.of[a][b] + (a == b) / 3.0;
        }
    }
    gaussian(moments(f, problem->force, 1), &covariance, f);
}

/* The equilibrium of the problem's collision. */
static inline void equilibrate(const struct flow_problem *problem, struct flow_cell cell,
                               double f[Q])
{
    if (problem->collision == STENCIL_COLLISION_CUMULANT) {
        gaussian(cell, &(struct tensor){{{1.0 / 3}, {0, 1.0 / 3}, {0, 0, 1.0 / 3}}}, f);
        return;
    }
    for (int i = 0; i < Q; i++) {
        f[i] = equilibrium(i, cell.density, cell.velocity);
    }
}

/* Either collision, for where speed does not matter. */
static inline void collide_slowly(const struct flow_problem *problem, bool is_at_curve, double f[Q])
{
    if (problem->collision == STENCIL_COLLISION_CUMULANT) {
        collide_cumulants(problem, is_at_curve, f);
    } else {
        collide(problem, true, f);
    }
}

#endif
