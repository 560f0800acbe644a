/* Giving the nodes of Dirichlet walls their values. */

#include "../conditions.cl"

/* `box` is the nodes of a Dirichlet wall. */
__kernel void hold_wall(WALLS_ARGUMENT(edge), const struct st_box box, FIELD_ARGUMENT(u))
{
    const walls edge = WALLS(edge);
    FOR_EACH_SPAN (at, box) {
        store(cells_of(at), contiguous(FIELD(u)), at, 0, with_held_walls(&edge, 3, at, 0));
    }
}
