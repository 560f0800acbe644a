/* Upkeep of the fields that the finite-difference solvers advance. */

#include "../conditions.cl"

/* `box` is the nodes of a Dirichlet wall. */
__kernel void hold_wall(WALLS_ARGUMENT(edge), const struct st_box box, FIELD_ARGUMENT(u))
{
    const walls edge = WALLS(edge);
    FOR_EACH_SPAN (at, box) {
        store(cells_of(at), contiguous(FIELD(u)), at, 0, with_held_walls(&edge, 3, at, 0));
    }
}

__kernel void trade(const struct st_box box, FIELD_ARGUMENT(a), FIELD_ARGUMENT(b))
{
    const field a = contiguous(FIELD(a)), b = contiguous(FIELD(b));
    FOR_EACH_SPAN (at, box) {
        const vreal of_a = load(cells_of(at), a, at, 0);
        store(cells_of(at), a, at, 0, load(cells_of(at), b, at, 0));
        store(cells_of(at), b, at, 0, of_a);
    }
}
