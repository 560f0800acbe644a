/* Shores that let the water slip.
 *
 * A diagonal link runs through a corner where four cells meet. If two of them make a straight
 * shore, the link glances off it as off a mirror, and joins the two wet ones. If only one is land,
 * the link that brushes past that cape is open. All other links to land bounce back. Each rule only
 * moves populations between slots, so it keeps both volume and energy. */

#include "lattice.cl"

/* A glancing link runs along x, off a shore to the north or the south, or else along y. */
#define FOR_EACH_GLANCE(i, axis)                                                                   \
    FOR_UNROLLED (i, NORTH_EAST, POPULATIONS)                                                      \
        FOR_UNROLLED (axis, 0, 2)

enum { DIAGONALS = POPULATIONS - NORTH_EAST };

INLINE int glance_bit(int i, int axis)
{
    return 1 << (i + axis * DIAGONALS);
}

INLINE vmask glances(const site *here, int i, int axis)
{
    return (here->glancing & glance_bit(i, axis)) != 0;
}

/* The face through which direction `i` could arrive across `axis`. */
INLINE int face_behind(int i, int axis)
{
    return 2 * axis + ((axis == 0 ? CX[i] : CY[i]) < 0);
}

/* The bits of the diagonals that have a part along direction `i`, in the lanes of `cells`. */
INLINE vword diagonals_along(int i, vmask cells)
{
    int bits = 0;
    FOR_UNROLLED (k, NORTH_EAST, POPULATIONS) {
        bits |= (is_diagonal(i) ? k == i : CX[k] * CX[i] + CY[k] * CY[i] > 0) << k;
    }
    return cells ? (vword)bits : (vword)0;
}

/* Reopens the links that find_links closed and a slipping shore does not. `walls` has a bit for
 * each face of the grid that is such a shore. The words here have a bit for each diagonal, which
 * spares a GPU a condition for each. */
INLINE void let_slip(site *here, int walls)
{
    vword dry_end = 0;
    vword dry_side[2] = {0, 0};
    vword mirror[2] = {0, 0};
    FOR_EACH_DIRECTION (i) {
        const vword dry = diagonals_along(i, here->upstream[i] <= 0) & here->links.bounces;
        if (is_diagonal(i)) {
            dry_end |= dry;
        } else {
            const int axis = CX[i] == 0;
            const real least = walls >> face_behind(i, axis) & 1 ? SWE_OUTSIDE : 0;
            dry_side[axis] |= dry;
            mirror[axis] |= here->upstream[i] >= least ? dry : (vword)0;
        }
    }
    const vword brushing = ~dry_end & (dry_side[0] ^ dry_side[1]);
    const vword along_x = dry_end & ~dry_side[0] & mirror[1];
    const vword along_y = dry_end & ~dry_side[1] & mirror[0];
    here->glancing = along_x | along_y << DIAGONALS;
    here->capes = brushing | (dry_end & ~dry_side[0] & ~dry_side[1]);
    here->links.blocked &= ~brushing;
    here->links.bounces &= ~(brushing | along_x | along_y);
    FOR_UNROLLED (i, NORTH_EAST, POPULATIONS) {
        const vreal in_x = upstream_in_x(here, i);
        const vreal in_y = upstream_in_y(here, i);
        const vreal straight = here->upstream[i];
        /* Only one of the two is wet. */
        here->upstream[i] = ((along_x | along_y) & (1 << i)) != 0 ? greater(in_x, in_y) : straight;
    }
}

/* As open_end. The far end is the neighbour's slot for the mirror image of the way back. */
INLINE far_end glance_end(field slots, span at, int i, int axis, bool local_step)
{
    /* The diagonals come in the order NE, NW, SW, SE. */
    const int image = NORTH_EAST + ((i - NORTH_EAST) ^ (1 + 2 * axis));
    return end_of_link(slots, at, i, (axis - 1) * CX[i], -axis * CY[i], 0, image, local_step);
}

#if LANES == 1

/* The axis is a number here and not a condition, of which a GPU can keep few. */
INLINE routes routes_by_shore(field slots, const site *here, bool local_step)
{
    routes through = routes_at(slots, here->at, &here->links, local_step);
    if (here->glancing != 0 && !local_step) {
        FOR_UNROLLED (i, NORTH_EAST, POPULATIONS) {
            if (here->glancing & (glance_bit(i, 0) | glance_bit(i, 1))) {
                through.of[i] = glance_end(slots, here->at, i, glances(here, i, 1), false).first;
            }
        }
    }
    return through;
}

INLINE populations take_at(field slots, const site *here, bool local_step)
{
    const routes through = routes_by_shore(slots, here, local_step);
    return here->links.fluid ? take_through(&through) : (populations){{0}};
}

INLINE void send_from(field slots, const site *here, bool local_step, const populations *leaving)
{
    const routes through = routes_by_shore(slots, here, local_step);
    if (here->links.fluid) {
        send_through(&through, leaving);
    }
}

#else

INLINE populations take_at(field slots, const site *here, bool local_step)
{
    populations f = take_arrivals(slots, here->at, &here->links, local_step);
    if (any_lane(here->glancing != 0)) {
        FOR_EACH_GLANCE (i, axis) {
            if (any_lane(glances(here, i, axis))) {
                f.of[i] = load_end(glances(here, i, axis),
                                   glance_end(slots, here->at, i, axis, local_step), f.of[i]);
            }
        }
    }
    return f;
}

INLINE void send_from(field slots, const site *here, bool local_step, const populations *leaving)
{
    send_departures(slots, here->at, &here->links, local_step, leaving);
    if (any_lane(here->glancing != 0)) {
        FOR_EACH_GLANCE (i, axis) {
            if (any_lane(glances(here, i, axis))) {
                store_end(glances(here, i, axis), glance_end(slots, here->at, i, axis, local_step),
                          leaving->of[OPPOSITE[i]]);
            }
        }
    }
}

#endif

/* As settle_links, in which one end of each link does the work. */
INLINE void settle_site(field slots, const site *here)
{
    settle_links(slots, here->at, &here->links);
    FOR_EACH_GLANCE (i, axis) {
        if ((axis == 0 ? CX[i] : CY[i]) > 0) {
            swap_slots(glances(here, i, axis), own_slot(slots, here->at, i),
                       glance_end(slots, here->at, i, axis, false));
        }
    }
}
