#include "poisson_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int64_t equation_cells(const struct equation *equation)
{
    return equation->size[0] * equation->size[1] * equation->size[2];
}

struct box equation_box(const struct equation *equation)
{
    return (struct box){.high = {equation->size[0], equation->size[1], equation->size[2]}};
}

struct box box_of_unknowns(const struct equation *equation)
{
    struct box box = equation_box(equation);
    for (int face = 0; !equation->cell_centred && face < 2 * equation->axes; face += 2) {
        box.low[face / 2] += equation->walls[face] == DIRICHLET;
        box.high[face / 2] -= equation->walls[face + 1] == DIRICHLET;
    }
    return box;
}

int64_t cell_at(const struct equation *equation, const int64_t index[3])
{
    int64_t cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t size = equation->size[axis];
        cell = cell * size + (index[axis] + size) % size;
    }
    return cell;
}

static bool is_at_wall(const struct equation *equation, const int64_t *index, int face)
{
    return equation->walls[face] != PERIODIC &&
           index[face / 2] == (face % 2 ? equation->size[face / 2] - 1 : 0);
}

/* The width of a cell's volume, in spacings. */
static double width_along(const struct equation *equation, const int64_t *index, int axis)
{
    const bool at_wall =
        is_at_wall(equation, index, 2 * axis) || is_at_wall(equation, index, 2 * axis + 1);
    return at_wall && !equation->cell_centred ? 0.5 : 1;
}

static bool is_labelled(const struct equation *equation, int64_t cell, int label)
{
    return (equation->mask ? (int)equation->mask[cell] : STENCIL_POISSON_UNKNOWN) == label;
}

double weight_of(const struct equation *equation, int64_t cell)
{
    int64_t index[3];
    box_index(equation_box(equation), cell, index);
    double weight = is_labelled(equation, cell, STENCIL_POISSON_UNKNOWN) &&
                    box_holds(box_of_unknowns(equation), index);
    for (int axis = 0; axis < equation->axes; axis++) {
        weight *= width_along(equation, index, axis);
    }
    return weight;
}

double inner_product(const struct equation *equation, const double *a, const double *b)
{
    double sum = 0;
    for (int64_t cell = 0; cell < equation_cells(equation); cell++) {
        sum += weight_of(equation, cell) * (a ? a[cell] : 1) * (b ? b[cell] : 1);
    }
    return sum;
}

static double wall_value(const struct equation *equation, int face, int64_t cell)
{
    return equation->wall_values[face] ? equation->wall_values[face][cell]
                                       : equation->wall_value[face];
}

/* k du/dn on one side of a cell. `data` is 1, or 0 for walls at 0. */
static double inflow(const struct equation *equation, const double *u, double data,
                     const int64_t *index, int face)
{
    const int64_t cell = cell_at(equation, index);
    const double spacing = equation->spacing[face / 2];
    const double k = equation->k ? equation->k[cell] : 1;
    if (is_at_wall(equation, index, face)) {
        const double value = data * wall_value(equation, face, cell);
        return k * (equation->walls[face] == NEUMANN ? value : (value - u[cell]) / (spacing / 2));
    }
    int64_t beyond[3] = {index[0], index[1], index[2]};
    beyond[face / 2] += face % 2 ? 1 : -1;
    const int64_t other = cell_at(equation, beyond);
    if (is_labelled(equation, other, STENCIL_POISSON_SOLID)) {
        return 0;
    }
    return (u[other] - u[cell]) /
           (spacing / 2 / k + spacing / 2 / (equation->k ? equation->k[other] : 1));
}

static void apply(const struct equation *equation, const double *u, double data, double *result)
{
    for (int64_t cell = 0; cell < equation_cells(equation); cell++) {
        result[cell] = 0;
        if (weight_of(equation, cell) == 0) {
            continue;
        }
        int64_t index[3];
        box_index(equation_box(equation), cell, index);
        result[cell] = equation->shift * u[cell];
        for (int face = 0; face < 2 * equation->axes; face++) {
            result[cell] -= inflow(equation, u, data, index, face) /
                            (width_along(equation, index, face / 2) * equation->spacing[face / 2]);
        }
    }
}

/* to += factor `from` + offset, over the unknowns. */
static void add(const struct equation *equation, double *to, double factor, const double *from,
                double offset)
{
    for (int64_t cell = 0; cell < equation_cells(equation); cell++) {
        if (weight_of(equation, cell) > 0) {
            to[cell] += (from ? factor * from[cell] : 0) + offset;
        }
    }
}

bool is_singular(const struct equation *equation)
{
    const int64_t cells = equation_cells(equation);
    double *ones = allocate(2 * cells, sizeof *ones);
    double *image = ones + cells;
    add(equation, ones, 0, NULL, 1);
    apply(equation, ones, 0, image);
    const bool singular =
        inner_product(equation, image, image) == 0 && inner_product(equation, NULL, NULL) > 0;
    free(ones);
    return singular;
}

static double remove_mean(const struct equation *equation, bool singular, double *values)
{
    if (!singular) {
        return 0;
    }
    const double mean = inner_product(equation, values, NULL) / inner_product(equation, NULL, NULL);
    add(equation, values, 0, NULL, -mean);
    return mean;
}

double reference_residual(const struct equation *equation, const double *f, const double *u,
                          double *r)
{
    apply(equation, u, 1, r);
    add(equation, r, -2, r, 0);
    add(equation, r, 1, f, 0);
    return remove_mean(equation, is_singular(equation), r);
}

static void hold_wall_nodes(const struct equation *equation, double *u)
{
    for (int64_t cell = 0; !equation->cell_centred && cell < equation_cells(equation); cell++) {
        int64_t index[3];
        box_index(equation_box(equation), cell, index);
        for (int face = 0; face < 2 * equation->axes; face++) {
            if (equation->walls[face] == DIRICHLET && is_at_wall(equation, index, face)) {
                u[cell] = wall_value(equation, face, cell);
            }
        }
    }
}

int reference_solve(const struct equation *equation, preconditioner_function *precondition,
                    const struct preconditioning *how, const double *f, double *u, double reduction,
                    int limit, double *history)
{
    const int64_t cells = equation_cells(equation);
    const bool singular = is_singular(equation);
    double *r = allocate(4 * cells, sizeof *r);
    double *z = r + cells;
    double *p = z + cells;
    double *q = p + cells;
    hold_wall_nodes(equation, u);
    remove_mean(equation, singular, u);
    reference_residual(equation, f, u, r);
    const double target = reduction * sqrt(inner_product(equation, r, r));
    double former = INFINITY;
    int count = 0;
    for (;; count++) {
        const double residual = sqrt(inner_product(equation, r, r));
        if (history) {
            history[count] = residual;
        }
        if (residual <= target || count == limit) {
            break;
        }
        memcpy(z, r, (size_t)cells * sizeof *z);
        if (precondition) {
            precondition(equation, how, r, z);
        }
        remove_mean(equation, singular, z);
        const double alignment = inner_product(equation, r, z);
        add(equation, p, alignment / former - 1, p, 0);
        add(equation, p, 1, z, 0);
        former = alignment;
        apply(equation, p, 0, q);
        const double alpha = alignment / inner_product(equation, p, q);
        add(equation, u, alpha, p, 0);
        add(equation, r, -alpha, q, 0);
        remove_mean(equation, singular, r);
    }
    free(r);
    return count;
}
