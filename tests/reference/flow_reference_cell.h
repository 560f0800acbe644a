/* The lattice, and the collision of one cell. The loops over directions are unrolled so that the
 * compiler can vectorise the loop over cells around them. */
#ifndef FLOW_REFERENCE_CELL_H
#define FLOW_REFERENCE_CELL_H

#include "flow_reference.h"

#include <math.h>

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

/* Smagorinsky's model, with the strain taken from the stress (Hou and others, 1996). */
static inline double turbulent_tau(const struct flow_problem *problem, const double excess[Q],
                                   double density)
{
    double squares = 0;
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            double stress = 0;
            for (int i = 0; i < Q; i++) {
                stress += directions[i][a] * directions[i][b] * excess[i];
            }
            squares += stress * stress;
        }
    }
    const double tau = problem->tau;
    const double constant = problem->smagorinsky;
    return (tau + sqrt(tau * tau + 18 * sqrt(2 * squares) * constant * constant / density)) / 2;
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
    const double tau = turbulent ? turbulent_tau(problem, excess, cell.density) : problem->tau;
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

#endif
