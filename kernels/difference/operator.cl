/* The second-order Laplacian, which heat, wave and relaxation share.
 *
 * A rule takes `walls` as a pointer that is null for spans known to touch none. The tests for walls
 * then vanish at compile time, and the arithmetic that remains is the same. */

#include "../conditions.cl"
#include "settings.h"

#define OPERATOR_ARGUMENTS const long axes, const struct fd_weights weights, WALLS_ARGUMENT(edge)

#define NO_WALLS ((const walls *)0)

/* A cell and its neighbours. */
typedef struct {
    vreal centre;
    sides along[3];
} star;

INLINE span stepped(span at, int axis, int by)
{
    return shifted(at, axis == 0 ? by : 0, axis == 1 ? by : 0, axis == 2 ? by : 0);
}

/* There may be no memory beyond a wall. */
INLINE vreal load_neighbour(const walls *edge, field u, span at, int face)
{
    const vmask cells =
        touches_wall(edge, face, at) ? cells_of(at) && !next_to_wall(edge, face, at) : cells_of(at);
    return load(cells, u, stepped(at, face / 2, face % 2 * 2 - 1), 0);
}

INLINE star load_star(const walls *edge, int axes, field u, span at)
{
    star s = {load(cells_of(at), u, at, 0)};
    FOR_UNROLLED (axis, 0, 3) {
        if (axis < axes) {
            s.along[axis] = (sides){load_neighbour(edge, u, at, 2 * axis),
                                    load_neighbour(edge, u, at, 2 * axis + 1)};
        }
    }
    return s;
}

/* Component a of `conductance` belongs to each cell's low side along axis a. Without that field,
 * every side has 1. */
INLINE sides conductance_of(field conductance, span at, int axis)
{
    if (!conductance.data) {
        return (sides){1, 1};
    }
    return (sides){load(cells_of(at), conductance, at, axis),
                   load(cells_of(at), conductance, stepped(at, axis, 1), axis)};
}

/* `sum` plus the weighted net flux along every axis. */
INLINE vreal add_fluxes(const walls *edge, int axes, struct fd_weights weights, field conductance,
                        span at, star s, vreal sum)
{
    FOR_UNROLLED (axis, 0, 3) {
        if (axis < axes) {
            const vreal flux = net_flux(edge, axis, at, s.centre, s.along[axis],
                                        conductance_of(conductance, at, axis));
            sum = fma((vreal)weights.along[axis], flux, sum);
        }
    }
    return sum;
}

INLINE field no_field(void)
{
    return (field){0};
}

/* Where the whole vectors end that follow from `at` on without touching a wall. In the cell mapping
 * there are none, as a second copy of a rule would only cost a GPU registers. */
INLINE long end_of_open_run(const walls *edge, span at)
{
    bool is_blocked = LANES == 1 || at.x == edge->places.index[0];
    FOR_UNROLLED (face, 2, ST_FACES) {
        is_blocked = is_blocked || touches_wall(edge, face, at);
    }
    const long end = at.end - (at.end - 1 == edge->places.index[1]);
    return is_blocked ? at.x : end - (end - at.x) % LANES;
}

/* Said this way, the compiler knows that every lane is in use. */
INLINE span whole_vector(span at)
{
    return (span){at.x, at.y, at.z, at.x + LANES};
}

/* Lowers the alarm to `step` if a value is not finite. */
INLINE void watch(vreal value, volatile __global int *alarm, long step)
{
    if (!all_lanes(fabs(value) <= REAL_MAX)) {
        atomic_min(alarm, (int)step);
    }
}
