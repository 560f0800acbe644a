/* The textbook schemes, with ghost values beyond the walls. */
#include "difference_problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct cell {
    int64_t index[3];
};

static struct cell cell_at(const struct fd_problem *p, int64_t n)
{
    return (struct cell){
        {n % p->size[0], n / p->size[0] % p->size[1], n / p->size[0] / p->size[1]}};
}

static int64_t number_of(const struct fd_problem *p, struct cell c)
{
    return c.index[0] + p->size[0] * (c.index[1] + p->size[1] * c.index[2]);
}

static bool is_at_wall(const struct fd_problem *p, struct cell c, int face)
{
    const int axis = face / 2;
    return axis < p->axes && !p->periodic[axis] &&
           c.index[axis] == (face % 2 == 0 ? 0 : p->size[axis] - 1);
}

static struct cell beside(const struct fd_problem *p, struct cell c, int face)
{
    const int64_t size = p->size[face / 2];
    c.index[face / 2] = (c.index[face / 2] + size + (face % 2 == 0 ? -1 : 1)) % size;
    return c;
}

static double face_value(const struct fd_problem *p, struct cell c, int face)
{
    return p->faces[face].varies ? p->value(p, FD_FACE + face, c.index) : p->faces[face].value;
}

/* The last Dirichlet wall that runs through a node, or -1. */
static int holding_wall(const struct fd_problem *p, struct cell c)
{
    int face = 5;
    while (face >= 0 && (p->is_cell_centred || !is_at_wall(p, c, face) || p->faces[face].b > 0)) {
        face--;
    }
    return face;
}

static double diffusivity(const struct fd_problem *p, struct cell c)
{
    return p->equation == FD_HEAT && p->coefficient_varies ? p->value(p, FD_COEFFICIENT, c.index)
                                                           : 1;
}

static double inner_flux(const struct fd_problem *p, const double *u, struct cell c, int face)
{
    const struct cell other = beside(p, c, face);
    const double mean = 2 / (1 / diffusivity(p, c) + 1 / diffusivity(p, other));
    return mean * (u[number_of(p, other)] - u[number_of(p, c)]) / p->spacing[face / 2];
}

static double wall_flux(const struct fd_problem *p, const double *u, struct cell c, int face)
{
    const struct fd_face f = p->faces[face];
    const double h = p->spacing[face / 2];
    const double here = u[number_of(p, c)];
    const double k = diffusivity(p, c);
    if (!p->is_cell_centred) {
        return k * (face_value(p, c, face) - f.a * here) / f.b;
    }
    const double ghost =
        (face_value(p, c, face) + (f.b / h - f.a / 2) * here) / (f.b / h + f.a / 2);
    const double rise = k - diffusivity(p, beside(p, c, face ^ 1));
    return (fabs(rise) < k / 4 ? k + rise / 2 : k) * (ghost - here) / h;
}

static double divergence(const struct fd_problem *p, const double *u, struct cell c)
{
    double sum = 0;
    for (int face = 0; face < 2 * p->axes; face++) {
        const bool is_half_cell =
            !p->is_cell_centred && (is_at_wall(p, c, face) || is_at_wall(p, c, face ^ 1));
        const double flux =
            is_at_wall(p, c, face) ? wall_flux(p, u, c, face) : inner_flux(p, u, c, face);
        sum += flux / (p->spacing[face / 2] * (is_half_cell ? 0.5 : 1));
    }
    return sum;
}

static double source(const struct fd_problem *p, struct cell c)
{
    return p->has_source ? p->value(p, FD_SOURCE, c.index) : 0;
}

static double heated(const struct fd_problem *p, const double *u, struct cell c)
{
    const double scale = p->coefficient_varies ? 1 : p->coefficient;
    return u[number_of(p, c)] + p->time_step * (scale * divergence(p, u, c) + source(p, c));
}

/* `before` is NULL for the first step. */
static double waved(const struct fd_problem *p, const double *u, const double *before,
                    struct cell c)
{
    const double dt = p->time_step;
    const double speed =
        p->coefficient_varies ? p->value(p, FD_COEFFICIENT, c.index) : p->coefficient;
    const double force = speed * speed * divergence(p, u, c);
    const int64_t n = number_of(p, c);
    if (!before) {
        const double velocity = p->has_velocity ? p->value(p, FD_VELOCITY, c.index) : 0;
        return u[n] + dt * velocity + dt * dt / 2 * (force - p->damping * velocity);
    }
    const double g = p->damping * dt / 2;
    return (2 * u[n] - (1 - g) * before[n] + dt * dt * force) / (1 + g);
}

/* The residual is linear in the cell's own value, which gives the diagonal. */
static double relaxed(const struct fd_problem *p, double *u, struct cell c)
{
    double *own = &u[number_of(p, c)];
    const double old = *own;
    const double residual = divergence(p, u, c) + source(p, c);
    *own = old + 1;
    const double diagonal = residual - divergence(p, u, c) - source(p, c);
    *own = old;
    return old + p->omega * residual / diagonal;
}

/* `colour` is that of the cells to update, or -1 for all. */
static void take_pass(const struct fd_problem *p, double *u, const double *before, int colour,
                      double *next)
{
    for (int64_t n = 0; n < fd_cells(p); n++) {
        const struct cell c = cell_at(p, n);
        const bool rests = holding_wall(p, c) >= 0 ||
                           (p->has_mask && p->value(p, FD_MASK, c.index) != 0) ||
                           (colour >= 0 && (c.index[0] + c.index[1] + c.index[2]) % 2 != colour);
        if (rests) {
            next[n] = u[n];
        } else if (fd_relaxes(p)) {
            next[n] = relaxed(p, u, c);
        } else {
            next[n] = p->equation == FD_HEAT ? heated(p, u, c) : waved(p, u, before, c);
        }
    }
}

bool fd_reference_run(const struct fd_problem *p, int64_t steps, double *u)
{
    const size_t cells = (size_t)fd_cells(p);
    double *before = calloc(2 * cells, sizeof *before);
    if (!before) {
        return false;
    }
    double *next = before + cells;
    for (int64_t n = 0; n < fd_cells(p); n++) {
        const struct cell c = cell_at(p, n);
        const int wall = holding_wall(p, c);
        u[n] =
            wall >= 0 ? face_value(p, c, wall) / p->faces[wall].a : p->value(p, FD_START, c.index);
    }
    const bool has_colours = p->equation == FD_GAUSS_SEIDEL || p->equation == FD_SOR;
    for (int64_t pass = 0; pass < (has_colours ? 2 * steps : steps); pass++) {
        take_pass(p, u, pass > 0 ? before : NULL, has_colours ? (int)(pass % 2) : -1, next);
        memcpy(before, u, cells * sizeof *u);
        memcpy(u, next, cells * sizeof *u);
    }
    free(before);
    return true;
}
