/* One step of a span, and the faster way across open sea. */

#include "edges.cl"
#include "kernels/stepper/alarm.cl"

/* Which step this is, for the records. */
typedef struct {
    real time;
    int in_window;
    volatile __global int *alarm;
} moment;

INLINE void track_maxima(const model *m, const site *here, vreal surface, real time)
{
    const vmask higher =
        here->links.fluid && surface > load(here->links.fluid, m->max_surface, here->at, 0);
    if (any_lane(higher)) {
        store(higher, m->max_surface, here->at, 0, surface);
    }
    const vreal change = surface - load(here->links.fluid, m->first_surface, here->at, 0);
    const vmask disturbed = here->links.fluid && fabs(change) > m->numbers.arrival_threshold;
    if (any_lane(disturbed)) {
        const vmask first = disturbed && load(here->links.fluid, m->arrival, here->at, 0) < 0;
        if (any_lane(first)) {
            store(first, m->arrival, here->at, 0, (vreal)time);
        }
    }
}

/* Doing this twice for one step changes nothing. */
INLINE void keep_records(const model *m, const site *here, vreal surface, moment now)
{
    /* Far above any sea, and far below where squares overflow. A NaN fails the test too. */
    const real absurd = 1000000000;
    raise_alarm_unless(column_under(m, here, surface) > 0 && fabs(surface) < absurd, now.alarm,
                       now.in_window);
    if (m->switches.tracks_maxima) {
        track_maxima(m, here, surface, now.time);
    }
}

/* The half of a step that follows `receive`. */
INLINE void depart(const model *m, const site *here, const water *w, const relaxation *r,
                   populations *f, bool at_edge, bool local_step)
{
    collide(m, here, w, r, f);
    if (m->switches.has_sponge) {
        apply_sponge(m, here->at, f);
    }
    if (at_edge) {
        apply_edges(m, here, w, f);
    }
    send_from(m->slots, here, local_step, f);
}

INLINE void update(const model *m, const site *here, bool at_edge, bool local_step, moment now)
{
    populations f = take_at(m->slots, here, local_step);
    const water w = receive(m, here, &f);
    keep_records(m, here, w.surface, now);
    const relaxation r = relaxation_at(m, here, &w);
    depart(m, here, &w, &r, &f, at_edge, local_step);
}

INLINE site open_sea_at(const model *m, struct swe_row row, span first, long spans_on)
{
    site here = {.row = row};
    load_depths(&here, EVERY_LANE, m->bed, shifted(first, (int)spans_on * LANES, 0, 0));
    assume_open_sea(&here);
    return here;
}

enum { BATCH = 8 };

/* The same update for up to BATCH whole vectors of open sea, where it needs no masks. Returns how
 * many there were. One span's update is a chain of operations too long for a processor to see past,
 * so it is cut into three loops, whose turns overlap. */
INLINE int cross_open_sea(const model *m, span at, bool local_step, moment now)
{
    const struct swe_row row = row_at(m, at);
    water waters[BATCH];
    relaxation relaxations[BATCH];
    int count = 0;
    for (; count < BATCH && at.x + (count + 1) * LANES <= at.end; count++) {
        const site here = open_sea_at(m, row, at, count);
        if (!all_lanes(shallowest(&here) > 0)) {
            break;
        }
        populations f = take_arrivals(m->slots, here.at, &here.links, local_step);
        waters[count] = receive(m, &here, &f);
    }
    FOR_ROLLED (i, 0, count) {
        const site here = open_sea_at(m, row, at, i);
        warm_up_slots(m->slots, shifted(here.at, BATCH * LANES, 0, 0), local_step);
        warm_up(address(m->bed, shifted(here.at, 2 * BATCH * LANES, 1, 0), 0));
        keep_records(m, &here, waters[i].surface, now);
        relaxations[i] = relaxation_at(m, &here, &waters[i]);
    }
    FOR_ROLLED (i, 0, count) {
        const site here = open_sea_at(m, row, at, i);
        populations f = take_arrivals(m->slots, here.at, &here.links, local_step);
        finish_arrival(m, &here, waters[i].surface, &f);
        depart(m, &here, &waters[i], &relaxations[i], &f, false, local_step);
    }
    return count;
}
