/* One step of a span, and the faster way through runs of plain fluid. */

#include "bodies.cl"
#include "openings.cl"

/* A NaN fails too, as does the infinity that a half overflows to. */
INLINE vmask is_physical(const model *m, const fluid *now)
{
    const vmask is_dense = fabs(now->excess) < REST_DENSITY;
    if (m->numbers.speed_limit_squared == 0) {
        return is_dense;
    }
    const vector u = scaled(now->j, now->per_density);
    return is_dense && dot_of(u, u) < m->numbers.speed_limit_squared;
}

/* Whether the span is a whole vector that needs no mask and no rule. */
INLINE bool is_plain(const model *m, span at, bool local_step)
{
    if (at.x + LANES > at.end) {
        return false;
    }
    const vword flags = flags_at(m->flags, at);
    return all_lanes(flags == FLOW_BULK) ||
           (local_step && all_lanes(is_fluid(flags)) && !touches_rule(m, at) &&
            !meets_body(m, at, EVERY_LANE));
}

INLINE reading read_plain(const model *m, rates own, span at, bool local_step)
{
    const links by = all_open(EVERY_LANE);
    const populations f = take_arrivals(unwrapped(m->slots), at, &by, local_step);
    return take_reading(m, own, &f);
}

/* Updates a run of plain spans, and returns the lanes that stayed physical. Readings are taken a
 * span ahead, so that the processor has a collision to do while it waits for their division. */
INLINE vmask cross_run(const model *m, rates own, span run, bool local_step)
{
    vmask physical = EVERY_LANE;
    reading ahead = read_plain(m, own, run, local_step);
    for (span at = run; at.x < run.end; at.x += LANES) {
        const reading cells = ahead;
        if (at.x + LANES < run.end) {
            ahead = read_plain(m, own, shifted(at, LANES, 0, 0), local_step);
        }
        physical &= is_physical(m, &cells.now);
        collide_in_place(m, at, local_step, &cells);
    }
    return physical;
}

INLINE void assume_plain_fluid(model *m)
{
    m->numbers.smagorinsky = m->numbers.qr = 0;
    FOR_EACH_AXIS (axis) {
        m->numbers.force[axis] = 0;
    }
}

/* The same, with a copy of the loop for fluid that has no force, eddy viscosity or speed limit. */
INLINE vmask cross_bulk(const model *m, rates own, span run, bool local_step)
{
    if (has_force(m) || has_eddies(m) || m->numbers.speed_limit_squared > 0) {
        return cross_run(m, own, run, local_step);
    }
    model simple = *m;
    assume_plain_fluid(&simple);
    simple.numbers.speed_limit_squared = 0;
    return cross_run(&simple, own, run, local_step);
}

INLINE span plain_run(const model *m, span first, bool local_step)
{
    span at = first;
    while (is_plain(m, at, local_step)) {
        at.x += LANES;
    }
    first.end = at.x;
    return first;
}

/* Turns what has arrived into what is to be sent. `has_walls` may be false for bulk cells. */
INLINE vmask collide_and_rule(const model *m, rates own, span at, vmask cells, bool has_walls,
                              populations *f)
{
    const populations arrived = *f;
    const bool is_curved = has_walls && meets_curve(m, at, cells);
    const reading state = take_reading(m, is_curved ? rates_at_curve(m, at, cells, own) : own, f);
    collide(m, &state, f);
    if (is_curved) {
        const site s = site_of(m, at, cells);
        interpolate(m, &s, &arrived, f, f);
    }
    if (has_walls && touches_rule(m, at)) {
        apply_faces(m, at, &state.now, &arrived, f);
    }
    return is_physical(m, &state.now);
}

#if LANES == 1

INLINE routes routes_of(const model *m, span at, bool local_step)
{
    /* On a local step open and closed links use the same slots. */
    const bool has_links = !local_step && flags_at(m->flags, at) != FLOW_BULK;
    const links open = all_open(EVERY_LANE);
    if (AFFORDS_COPIES && !has_links) {
        return routes_at(m->slots, at, &open, local_step);
    }
    const links by = has_links ? links_at(m->flags, at, EVERY_LANE) : open;
    routes through = routes_at(m->slots, at, &by, local_step);
    if (has_links && m->switches.slipping) {
        divert_glances(m, at, &through);
    }
    return through;
}

INLINE populations arrivals_at(const model *m, span at, vmask cells, bool local_step)
{
    const routes through = routes_of(m, at, local_step);
    return take_through(&through);
}

INLINE vmask update(const model *m, rates rate, span at, vmask cells, bool local_step)
{
    const bool is_bulk = flags_at(m->flags, at) == FLOW_BULK;
    const routes through = routes_of(m, at, local_step);
    populations f = take_through(&through);
    const vmask physical = collide_and_rule(m, rate, at, EVERY_LANE, !is_bulk, &f);
    send_through(&through, &f);
    if (!is_bulk) {
        push_by_bodies(m, at, EVERY_LANE);
    }
    return physical;
}

#else

/* Also gives the links that they came by, and whether any may have glanced. */
INLINE populations take_linked(const model *m, span at, vmask cells, bool local_step, links *by,
                               bool *slips)
{
    /* On a local step open and closed links use the same slots. */
    const bool has_links = !local_step && any_lane(cells && flags_at(m->flags, at) != FLOW_BULK);
    *slips = has_links && m->switches.slipping;
    *by = has_links ? links_at(m->flags, at, cells) : all_open(cells);
    if (*slips) {
        exempt_glances(m, at, by);
    }
    populations f = take_arrivals(m->slots, at, by, local_step);
    if (*slips) {
        take_glances(m, at, cells, &f);
    }
    return f;
}

INLINE populations arrivals_at(const model *m, span at, vmask cells, bool local_step)
{
    links by;
    bool slips;
    return take_linked(m, at, cells, local_step, &by, &slips);
}

INLINE vmask update(const model *m, rates rate, span at, vmask cells, bool local_step)
{
    warm_up_slots(m->slots, at, local_step);
    FOR_UNROLLED (dz, -1, 2) {
        warm_up((__global uchar *)m->flags.data + element(m->flags.view, shifted(at, 0, 2, dz), 0));
    }
    links by;
    bool slips;
    populations f = take_linked(m, at, cells, local_step, &by, &slips);
    const vmask physical = collide_and_rule(m, rate, at, cells, true, &f);
    send_departures(m->slots, at, &by, local_step, &f);
    if (slips) {
        send_glances(m, at, cells, &f);
    }
    push_by_bodies(m, at, cells);
    return physical;
}

#endif
