/* Boundary conditions for the caller's kernels, as ghost cells beyond the two faces of an axis. The
 * host turns the views so that this axis is z.
 *
 * A ghost and its mirror image lie equally far from the wall, and their difference gives du/dn
 * there. The value on the wall is their mean, unless the wall has a node that is free to move. */

#include "../any_type.cl"
#include "settings.h"

typedef struct {
    real a, b_over_spacing;
    long wall, outward, depth;
    bool is_node_centred;
} face;

INLINE span in_layer(span at, face of, long distance)
{
    at.z = of.wall + distance * of.outward;
    return at;
}

INLINE void fill_beyond(face wall, field u, span at, int component, vreal value)
{
    const vmask cells = cells_of(at);
    const bool is_held = wall.is_node_centred && wall.b_over_spacing == 0;
    if (is_held) {
        store_any(cells, u, in_layer(at, wall, 0), component, value);
    }
    for (long ghost = 1; ghost <= wall.depth; ghost++) {
        const long image = wall.is_node_centred ? -ghost : 1 - ghost;
        const real slope = wall.b_over_spacing / (real)(ghost - image);
        const vreal mirrored = load_any(cells, u, in_layer(at, wall, image), component);
        const bool has_free_node = wall.is_node_centred && !is_held;
        const vreal anchor =
            has_free_node ? load_any(cells, u, in_layer(at, wall, 0), component) : mirrored;
        const real gain = 1 / (has_free_node ? slope : slope + wall.a / 2);
        store_any(cells, u, in_layer(at, wall, ghost), component,
                  mirrored + gain * (value - wall.a * anchor));
    }
}

/* A table, if there is one, has the values of a condition that varies along its face. */
__kernel void fill_ghosts(const struct st_ghost_numbers numbers,
                          const struct st_ghost_places places, const struct st_box box,
                          FIELD_ARGUMENT(u), FIELD_ARGUMENT(low_table), FIELD_ARGUMENT(high_table))
{
#define OF_SIDE(pair) (is_high ? (pair)[1] : (pair)[0])
    FOR_EACH_SPAN (at, box) {
#pragma unroll 1
        for (int is_high = 0; is_high < 2; is_high++) {
            const face wall = {OF_SIDE(numbers.a),    OF_SIDE(numbers.b_over_spacing),
                               OF_SIDE(places.wall),  is_high ? 1 : -1,
                               OF_SIDE(places.depth), places.is_node_centred};
            if (wall.depth < 0) {
                continue;
            }
            const field table = contiguous(is_high ? FIELD(high_table) : FIELD(low_table));
            const vreal value = table.data
                                    ? OF_SIDE(numbers.scale) * load(cells_of(at), table, at, 0)
                                    : (vreal)OF_SIDE(numbers.value);
            for (int component = 0; component < places.components; component++) {
                fill_beyond(wall, FIELD(u), at, component, value);
            }
        }
    }
}
