/* Lattice Boltzmann streaming in one array, by the AA pattern (Bailey and others, 2009).
 *
 * A cell takes the population that arrives along direction i from one slot, and puts the one that
 * leaves in the opposite direction back in the same slot. That slot is the cell's own slot i on a
 * `local` step, and the upstream neighbour's opposite slot on the next. A closed link always uses
 * the cell's own slot, which is halfway bounce-back. No slot has two users in one step.
 *
 * A link across a periodic face may go straight to the far side of a slab that holds the whole
 * axis. It then *wraps*, and needs no exchange. streaming.c says where.
 *
 * The file that includes this one defines POPULATIONS and the tables CX, CY, CZ and OPPOSITE, with
 * the population at rest first. The host defines INTERLEAVED (1 for AoS) and HALF_SLOTS. */

#include "kernels/launch/sweep.cl"

#if HALF_SLOTS
typedef ushort slot;
#define load_slots load_halves_where
#define store_slots store_halves_where
#else
typedef real slot;
#define load_slots load_where
#define store_slots store_where
#endif

enum { REST = 0, SLOT_STRIDE = INTERLEAVED ? POPULATIONS : 1 };

#define FOR_EACH_POPULATION(i) FOR_UNROLLED (i, 0, POPULATIONS)
#define FOR_EACH_DIRECTION(i) FOR_UNROLLED (i, 1, POPULATIONS)
/* The population at rest, which is its own opposite, and the forward directions. */
#define FOR_EACH_PAIR(i)                                                                           \
    FOR_EACH_POPULATION (i)                                                                        \
        if (i <= OPPOSITE[i])

/* True for one of each two opposite directions. */
INLINE bool is_forward(int i)
{
    return i < OPPOSITE[i];
}

INLINE span upstream_of(span at, int i)
{
    return shifted(at, -CX[i], -CY[i], -CZ[i]);
}

typedef struct {
    vreal of[POPULATIONS];
} populations;

/* Which cells of a span hold fluid, and which of their links do not carry it. Bit i of a lane is
 * the link along which population i arrives. */
typedef struct {
    vmask fluid;
    vword blocked;
    vword bounces; /* the blocked links that are closed; the others are left to the solver */
} links;

/* With a constant `fluid` of EVERY_LANE the compiler drops all masks. */
INLINE links all_open(vmask fluid)
{
    return (links){fluid, 0, 0};
}

INLINE void close_link(links *by, int i, vmask cells)
{
    by->blocked = cells ? by->blocked | (1 << i) : by->blocked;
    by->bounces = by->fluid ? by->blocked : 0;
}

INLINE vmask is_open(const links *by, int i)
{
    return by->fluid && (by->blocked & (1 << i)) == 0;
}

INLINE vmask is_closed(const links *by, int i)
{
    return (by->bounces & (1 << i)) != 0;
}

INLINE struct st_view view_of(field slots)
{
    struct st_view view = slots.view;
    view.stride[0] = SLOT_STRIDE;
    view.component = INTERLEAVED ? 1 : view.component;
    return view;
}

/* `period` is the length of each axis along which links wrap, and 0 for the others. */
INLINE field wrapped(field slots, const st_index period[3])
{
#if LANES > 1 && !INTERLEAVED
    FOR_UNROLLED (axis, 0, 3) {
        slots.period[axis] = period[axis];
    }
#endif
    return slots;
}

/* For spans that have no link that wraps: saying so drops the tests. */
INLINE field unwrapped(field slots)
{
    return (field){slots.data, slots.view};
}

/* Whether a step from some cell of the span, back or ahead along `axis`, wraps. */
INLINE bool wraps_along(field slots, span at, int axis, int step)
{
    const OFFSET index = index_along(at, axis), period = slots.period[axis];
    return step != 0 && period != 0 &&
           (step < 0 ? index == 0 : index + (axis == 0 ? LANES : 1) >= period);
}

INLINE bool uses_wrap(field slots, span at, bool local_step)
{
    if (local_step || (slots.period[0] | slots.period[1] | slots.period[2]) == 0) {
        return false;
    }
    bool wraps = false;
    FOR_UNROLLED (axis, 0, 3) {
        wraps |= wraps_along(slots, at, axis, -1) || wraps_along(slots, at, axis, 1);
    }
    return wraps;
}

/* The span, cut short so that none of its whole vectors uses a link that wraps. */
INLINE span before_wrap(field slots, span at, bool local_step)
{
    const bool ends_in_wrap = !local_step && at.end == slots.period[0];
    at.end = uses_wrap(slots, at, local_step) ? at.x : at.end - ends_in_wrap;
    return at;
}

/* From a cell's first slot to slot `i` of the one that is (dx, dy, dz) from it. This is summed
 * apart from the position, so that it stays out of the loop along a row, and is one for a whole
 * warp. */
INLINE OFFSET slot_offset(field slots, int dx, int dy, int dz, int i)
{
    struct st_view view = view_of(slots);
    view.origin = 0;
    return element(view, (span){dx, dy, dz}, i);
}

/* Short offsets are summed while they are short, which halves a GPU's work. */
INLINE __global slot *slot_at(field slots, span at, OFFSET distance)
{
    __global slot *all = (__global slot *)slots.data;
    const OFFSET first = element(view_of(slots), at, 0);
    return sizeof(OFFSET) == 8 ? all + first + distance
                               : all + (OFFSET)((unsigned OFFSET)first + distance);
}

INLINE __global slot *own_slot(field slots, span at, int i)
{
    return slot_at(slots, at, slot_offset(slots, 0, 0, 0, i));
}

/* A slot for each cell of a span. They follow each other from `first` on, but that of a cell whose
 * link wraps along x lies `lap` further. */
typedef struct {
    __global slot *first;
    vmask lapping;
    OFFSET lap;
} far_end;

/* What wrapping adds to the offset of a step. */
INLINE OFFSET lap_along(field slots, span at, int axis, int step)
{
    const OFFSET round = slots.period[axis] * view_of(slots).stride[axis];
    return wraps_along(slots, at, axis, step) ? -step * round : 0;
}

/* On a local step a link uses the cell's own slot `i`. On the next it uses slot `far` of the cell
 * that is (dx, dy, dz) from it. */
INLINE far_end end_of_link(field slots, span at, int i, int dx, int dy, int dz, int far,
                           bool local_step)
{
    const OFFSET own = slot_offset(slots, 0, 0, 0, i);
    const OFFSET other = slot_offset(slots, dx, dy, dz, far) + lap_along(slots, at, 1, dy) +
                         lap_along(slots, at, 2, dz);
    far_end end = {slot_at(slots, at, local_step ? own : other)};
    if (!local_step && wraps_along(slots, at, 0, dx)) {
        end.lapping = LANE_NUMBERS == (vword)(WORD)(dx < 0 ? 0 : slots.period[0] - 1 - at.x);
        end.lap = lap_along(slots, at, 0, dx);
    }
    return end;
}

INLINE far_end open_end(field slots, span at, int i, bool local_step)
{
    return end_of_link(slots, at, i, -CX[i], -CY[i], -CZ[i], OPPOSITE[i], local_step);
}

/* The slot of an open link that does not wrap. */
INLINE __global slot *link_slot(field slots, span at, int i, bool local_step)
{
    return open_end(unwrapped(slots), at, i, local_step).first;
}

INLINE vreal load_end(vmask mask, far_end end, vreal otherwise)
{
    if (end.lap != 0) {
        otherwise = load_slots(mask && end.lapping, end.first + end.lap, SLOT_STRIDE, otherwise);
        mask = mask && !end.lapping;
    }
    return load_slots(mask, end.first, SLOT_STRIDE, otherwise);
}

INLINE void store_end(vmask mask, far_end end, vreal value)
{
    if (end.lap != 0) {
        store_slots(mask && end.lapping, end.first + end.lap, SLOT_STRIDE, value);
        mask = mask && !end.lapping;
    }
    store_slots(mask, end.first, SLOT_STRIDE, value);
}

#if LANES == 1

/* The slot that each link of a fluid cell uses. Choosing addresses rather than values spares a GPU
 * two masks and a branch for each link, and lets it have all loads under way at once. */
typedef struct {
    __global slot *of[POPULATIONS];
} routes;

INLINE routes routes_at(field slots, span at, const links *by, bool local_step)
{
    routes through;
    if (local_step && AFFORDS_COPIES) {
        FOR_EACH_POPULATION (i) {
            through.of[i] = own_slot(slots, at, i);
        }
        return through;
    }
    FOR_EACH_POPULATION (i) {
        through.of[i] = link_slot(slots, at, i, local_step || is_closed(by, i));
    }
    return through;
}

INLINE populations take_through(const routes *through)
{
    populations arrived;
    FOR_EACH_POPULATION (i) {
        arrived.of[i] = load_slots(EVERY_LANE, through->of[i], SLOT_STRIDE, 0);
    }
    return arrived;
}

INLINE void send_through(const routes *through, const populations *leaving)
{
    FOR_EACH_POPULATION (i) {
        store_slots(EVERY_LANE, through->of[i], SLOT_STRIDE, leaving->of[OPPOSITE[i]]);
    }
}

INLINE populations take_arrivals(field slots, span at, const links *by, bool local_step)
{
    const routes through = routes_at(slots, at, by, local_step);
    return by->fluid ? take_through(&through) : (populations){{0}};
}

INLINE void send_departures(field slots, span at, const links *by, bool local_step,
                            const populations *leaving)
{
    const routes through = routes_at(slots, at, by, local_step);
    if (by->fluid) {
        send_through(&through, leaving);
    }
}

#else

INLINE populations take_from_ends(field slots, span at, const links *by, bool local_step)
{
    populations arrived;
    arrived.of[REST] = load_slots(by->fluid, own_slot(slots, at, REST), SLOT_STRIDE, 0);
    FOR_EACH_DIRECTION (i) {
        arrived.of[i] = load_end(is_open(by, i), open_end(slots, at, i, local_step), 0);
        /* An access under an empty mask would still wait for its cache line. That line lies off the
         * streams, and along a wall the next row will want the one beside it. */
        if (any_lane(is_closed(by, i))) {
            warm_up(slot_at(slots, at, slot_offset(slots, 0, 1, 0, i)));
            arrived.of[i] =
                load_slots(is_closed(by, i), own_slot(slots, at, i), SLOT_STRIDE, arrived.of[i]);
        }
    }
    return arrived;
}

INLINE void send_to_ends(field slots, span at, const links *by, bool local_step,
                         const populations *leaving)
{
    store_slots(by->fluid, own_slot(slots, at, REST), SLOT_STRIDE, leaving->of[REST]);
    FOR_EACH_DIRECTION (i) {
        const vreal value = leaving->of[OPPOSITE[i]];
        if (any_lane(is_closed(by, i))) {
            store_slots(is_closed(by, i), own_slot(slots, at, i), SLOT_STRIDE, value);
        }
        store_end(is_open(by, i), open_end(slots, at, i, local_step), value);
    }
}

/* These two have a copy without the tests for wrapping, which would slow the spans at walls. */
INLINE populations take_arrivals(field slots, span at, const links *by, bool local_step)
{
    if (uses_wrap(slots, at, local_step)) {
        return take_from_ends(slots, at, by, false);
    }
    return take_from_ends(unwrapped(slots), at, by, local_step);
}

INLINE void send_departures(field slots, span at, const links *by, bool local_step,
                            const populations *leaving)
{
    if (uses_wrap(slots, at, local_step)) {
        send_to_ends(slots, at, by, false, leaving);
    } else {
        send_to_ends(unwrapped(slots), at, by, local_step, leaving);
    }
}

#endif

/* A processor's own prefetcher loses track of this many streams. */
INLINE void warm_up_slot(field slots, span at, int i, bool local_step)
{
    const int ahead = 384 / sizeof(slot);
    if (!INTERLEAVED) {
        warm_up(link_slot(slots, at, i, local_step) + ahead);
    }
}

INLINE void warm_up_slots(field slots, span at, bool local_step)
{
    FOR_EACH_POPULATION (i) {
        warm_up_slot(slots, at, i, local_step);
    }
}

/* Taking and sending population `i` and its opposite alone, where all links are open and none
 * wraps. They trade slots, so no other pair is disturbed. */
INLINE void take_pair(field slots, span at, int i, bool local_step, populations *f)
{
    FOR_UNROLLED (side, 0, 2) {
        const int k = side ? OPPOSITE[i] : i;
        warm_up_slot(slots, at, k, local_step);
        f->of[k] = load_slots(EVERY_LANE, link_slot(slots, at, k, local_step), SLOT_STRIDE, 0);
    }
}

INLINE void send_pair(field slots, span at, int i, bool local_step, const populations *f)
{
    FOR_UNROLLED (side, 0, 2) {
        const int k = side ? OPPOSITE[i] : i;
        store_slots(EVERY_LANE, link_slot(slots, at, k, local_step), SLOT_STRIDE,
                    f->of[OPPOSITE[k]]);
    }
}

INLINE void swap_slots(vmask mask, __global slot *own, far_end end)
{
    const vreal near = load_slots(mask, own, SLOT_STRIDE, 0);
    store_slots(mask, own, SLOT_STRIDE, load_end(mask, end, 0));
    store_end(mask, end, near);
}

/* After a local step, moves each population into slot i of the cell that it has reached. That is
 * the settled state, which does not depend on the step's parity. The next step is a local one
 * again. */
INLINE void settle_links(field slots, span at, const links *by)
{
    FOR_EACH_DIRECTION (i) {
        if (is_forward(i)) {
            swap_slots(is_open(by, i), own_slot(slots, at, i), open_end(slots, at, i, false));
        }
    }
}

INLINE populations load_settled(vmask cells, field slots, span at)
{
    const links by = all_open(cells);
    return take_arrivals(slots, at, &by, true);
}

/* Writes 0 to the span's cells that are not `fluid`. */
INLINE void store_settled(vmask fluid, field slots, span at, const populations *f)
{
    FOR_EACH_POPULATION (i) {
        store_slots(cells_of(at), own_slot(slots, at, i), SLOT_STRIDE, fluid ? f->of[i] : 0);
    }
}
