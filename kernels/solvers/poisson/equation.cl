/* The terms of -div(k grad u) + shift u, in finite volumes. */

#include "sums.cl"

/* As st_poisson_push_equation leaves it. The operands are those of st_poisson_operands. */
#define EQUATION_ARGUMENT                                                                          \
    DOMAIN_ARGUMENT, __global const struct poisson_operator *restrict numbers,                     \
        const struct poisson_operator copy
#define EQUATION_OPERANDS FIELD_ARGUMENT(links), FIELD_ARGUMENT(conductance), FIELD_ARGUMENT(shift)
#define EQUATION                                                                                   \
    ((equation){DOMAIN, numbers, copy, of_medium(FIELD(conductance)), of_medium(FIELD(shift))})

typedef struct {
    domain in;
    __global const struct poisson_operator *numbers;
    struct poisson_operator copy; /* spares the loads where the registers allow it */
    /* k on the low side of each cell along each axis, with the last cell's high side in the halo.
     * Null if it is uniform. */
    field conductance;
    field shift; /* null if it is uniform */
} equation;

#define NUMBER(of, name) (IS_PLAIN ? (of)->copy.name : (of)->numbers->name)

INLINE sides stored_conductances(field conductance, int axis, site here)
{
    look_ahead(conductance, moved(here.at, axis, 1), axis);
    return (sides){load(here.cells, conductance, here.at, axis),
                   load(here.cells, conductance, moved(here.at, axis, 1), axis)};
}

INLINE vreal unless_closed(site here, int face, vreal conductance)
{
    return (here.links & (WORD)(ST_LINK_FIRST_SIDE << face)) == 0 ? conductance : 0;
}

/* What is stored for a wall is k half a cell from it, and a Robin condition needs it to second
 * order. Across a jump in the material, extrapolating would only do harm. */
INLINE vreal on_wall(const equation *of, int face, site here, vreal stored, vreal opposite)
{
    if (!touches_wall(&of->in.walls, face, here.at)) {
        return stored;
    }
    const vreal rise = stored - opposite;
    const vmask is_smooth = fabs(rise) < stored * NUMBER(of, smooth[face]);
    return is_smooth && next_to_wall(&of->in.walls, face, here.at) ? stored + rise : stored;
}

/* What multiplies the rise to each neighbour, apart from the weight of the axis. */
INLINE sides conductances_along(const equation *of, int axis, site here)
{
    sides k = {1, 1};
    if (of->conductance.data) {
        k = stored_conductances(of->conductance, axis, here);
    }
    if (of->in.links.data) {
        k = (sides){unless_closed(here, 2 * axis, k.low),
                    unless_closed(here, 2 * axis + 1, k.high)};
    }
    if (of->conductance.data && !here.is_open) {
        k = (sides){on_wall(of, 2 * axis, here, k.low, k.high),
                    on_wall(of, 2 * axis + 1, here, k.high, k.low)};
    }
    if (of->in.tables) {
        k = (sides){k.low * tabled(&of->in, POISSON_TO_LOW, axis, here.at),
                    k.high * tabled(&of->in, POISSON_TO_HIGH, axis, here.at)};
    }
    return k;
}

INLINE vreal shift_at(const equation *of, site here)
{
    return of->shift.data ? NUMBER(of, shift) + get(of->shift, here) : (vreal)NUMBER(of, shift);
}

INLINE vreal inflow_along(const equation *of, int axis, site here, vreal centre, sides neighbour)
{
    const sides k = conductances_along(of, axis, here);
    if (here.is_open) {
        return k.low * (neighbour.low - centre) + k.high * (neighbour.high - centre);
    }
    return net_flux(&of->in.walls, axis, here.at, centre, neighbour, k);
}

/* A row of the matrix: A u = loss u + the sum over all sides of coupling (u - neighbour). Nothing
 * couples across a wall or a closed face. Held cells and nodes count as neighbours. Times the
 * site's weight the matrix is symmetric. */
typedef struct {
    sides along[3];
    vreal loss; /* to the walls and the shift */
} couplings;

/* The walls must be at 0. It means nothing in the cells that are no unknowns. */
INLINE couplings couplings_at(const equation *of, site here)
{
    couplings row = {.loss = shift_at(of, here)};
    FOR_UNROLLED (axis, 0, 3) {
        if (axis < of->in.axes) {
            const real weight = NUMBER(of, weight[axis]);
            const sides k = conductances_along(of, axis, here);
            row.along[axis] = (sides){weight * k.low, weight * k.high};
            if (!here.is_open) {
                const walls *edge = &of->in.walls;
                const sides open = row.along[axis];
                row.along[axis] = (sides){net_flux(edge, axis, here.at, 0, (sides){1, 0}, open),
                                          net_flux(edge, axis, here.at, 0, (sides){0, 1}, open)};
                row.loss -= net_flux(edge, axis, here.at, 1, (sides){1, 1}, open);
            }
        }
    }
    return row;
}
