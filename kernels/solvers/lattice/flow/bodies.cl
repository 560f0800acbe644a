/* Bodies whose surfaces are curved or move. Like a face, such a wall changes a population on its
 * way out into the one that should come back. */

#include "faces.cl"

/* Above every label. */
enum { NO_BODY = FLOW_NEXT_TO_SOLID };

/* Few cells lie next to a body, and unrolled loops over their links take all of a GPU's registers.
 */
#if LANES == 1
#define FOR_EACH_LINK(i) _Pragma("unroll 1") for (int i = 1; i < POPULATIONS; i++)
#else
#define FOR_EACH_LINK FOR_EACH_DIRECTION
#endif

/* A span, and the faces at its cells. Behind a mirror lies the image of what is before it. */
typedef struct {
    span at;
    vmask cells;
    vword faces;
    int mirrors; /* a bit for each that the span touches */
} site;

INLINE site site_of(const model *m, span at, vmask cells)
{
    int touched = 0;
    FOR_EACH_FACE (face) {
        touched |= touches(m, at, face) << face;
    }
    return (site){at, cells, faces_at(m, at), touched & m->switches.slipping};
}

INLINE int step_upstream(const site *s, int i, int axis)
{
    const bool is_mirrored = s->mirrors >> face_behind(i, axis) & 1;
    return is_mirrored && axis >= (LANES > 1) ? 0 : -velocity_of(i, axis);
}

INLINE span source_of(const site *s, int i)
{
    return shifted(s->at, step_upstream(s, i, 0), step_upstream(s, i, 1), step_upstream(s, i, 2));
}

/* Only one cell of a vector lies along a face of x. Its source is CX[i] from that of the others. */
INLINE vmask strays(const site *s, int i)
{
    return LANES > 1 && CX[i] != 0 ? has_face(s->faces & s->mirrors, face_behind(i, 0)) : (vmask)0;
}

/* A bit for each link that comes from body `label`. */
INLINE vword links_from(const model *m, const site *s, int label)
{
    vword hits = 0;
    FOR_EACH_LINK (i) {
        const span from = source_of(s, i);
        const vword flag = strays(s, i) ? flags_at(m->flags, shifted(from, CX[i], 0, 0))
                                        : flags_at(m->flags, from);
        const vmask is_inside = (s->faces & faces_behind(i) & ~s->mirrors) == 0;
        hits = is_inside && flag == label ? hits | (1 << i) : hits;
    }
    return s->cells ? hits : 0;
}

INLINE vmask has_link(vword links, int i)
{
    return (links & (1 << i)) != 0;
}

INLINE int least_lane(vword values)
{
    WORD lanes[LANES];
    store_lanes(values, lanes);
    FOR_UNROLLED (lane, 1, LANES) {
        lanes[0] = lanes[lane] < lanes[0] ? lanes[lane] : lanes[0];
    }
    return (int)lanes[0];
}

/* A mirror shows no body that a cell does not touch anyway. */
INLINE int next_body(const model *m, const site *s, int label)
{
    vword next = NO_BODY;
    FOR_EACH_LINK (i) {
        const vword flag = flags_at(m->flags, upstream_of(s->at, i));
        next = flag > label && flag < next && (s->faces & faces_behind(i)) == 0 ? flag : next;
    }
    return least_lane(s->cells ? next : (vword)NO_BODY);
}

/* Goes through the bodies that the span touches, so the cost does not grow with their number. */
#define FOR_EACH_BODY(label, m, s)                                                                 \
    _Pragma("unroll 1") for (int label = 0; (label = next_body(m, s, label)) != NO_BODY;)

/* From the body's centre, or the nearest of its periodic images, to each cell. */
INLINE vector lever(const model *m, span at, int label)
{
    vector arm;
    FOR_EACH_AXIS (axis) {
        const vword index = (WORD)index_along(at, axis) + (axis == 0 ? LANE_NUMBERS : (vword)0);
        const vreal straight = convert_vreal(index) - m->bodies[label].centre[axis];
        const real period = m->details->period[axis];
        arm.of[axis] = straight > period / 2    ? straight - period
                       : straight < -period / 2 ? straight + period
                                                : straight;
    }
    return arm;
}

/* For a wall at the share q of link `i`: 1 - 2 q before its middle, and 1/(2 q) - 1 beyond. A link
 * without a wall gets 0, as does one with a wall halfway. */
INLINE vreal wall_weight(const model *m, const site *s, int i)
{
    const span from = source_of(s, i);
    const vmask stray = s->cells && strays(s, i);
    const vreal near = load(s->cells, m->distances, s->at, 0);
    const vreal far = load_where(stray, address(m->distances, shifted(from, CX[i], 0, 0), 0), 1,
                                 load(s->cells && !stray, m->distances, from, 0));
    /* No lane may divide by zero, since the host may have traps on. */
    const vreal solid = lesser(far, -REAL_MIN);
    const vreal exact = (solid + near) / lesser(solid - near, -2 * near);
    return far < 0 ? lesser(exact, m->details->greatest_wall_weight) : 0;
}

INLINE bool meets_curve(const model *m, span at, vmask cells)
{
    if (!FINE_RULES || !m->distances.data) {
        return false;
    }
    /* The ends of every row ask, and are too far apart for a processor's own prefetcher. */
    warm_up(address(m->distances, shifted(at, 0, 2, 0), 0));
    return any_lane(load(cells, m->distances, at, 0) > 0);
}

/* Interpolation feeds noise that the least viscosities cannot damp, so its cells have a little. */
INLINE rates rates_at_curve(const model *m, span at, vmask cells, rates own)
{
    if (CUMULANT) {
        const vreal bounded = lesser(own.even, m->details->greatest_wall_rate);
        own.even = load(cells, m->distances, at, 0) > 0 ? bounded : own.even;
    }
    return own;
}

/* Adds what curved walls do to `sum`, which may be what is `leaving`. This is the linear rule of
 * Bouzidi and others (2001), from the cell's own populations. Their odd part is taken halfway
 * through the collision, which makes a steady flow with two rates independent of the viscosity
 * (Ginzburg and others, 2008). */
INLINE void interpolate(const model *m, const site *s, const populations *arrived,
                        const populations *leaving, populations *sum)
{
    const vword blocked = links_at(m->flags, s->at, s->cells).blocked;
    FOR_EACH_DIRECTION (i) {
        const int back = OPPOSITE[i];
        if (is_forward(i) && any_lane(has_link(blocked, i) || has_link(blocked, back))) {
            const vreal even = (pair_sum(arrived, i) - pair_sum(leaving, i)) / 2;
            const vreal odd =
                ((arrived->of[i] - arrived->of[back]) + (leaving->of[i] - leaving->of[back])) / 2;
            const vreal ahead = wall_weight(m, s, back), behind = wall_weight(m, s, i);
            sum->of[i] = fma(ahead, ahead > 0 ? even : odd, sum->of[i]);
            sum->of[back] = fma(behind, behind > 0 ? even : -odd, sum->of[back]);
        }
    }
}

/* Along a link a rigid motion has one speed, so that at the cell will do for that at the wall. */
INLINE vector motion_at(const model *m, span at, int label)
{
    __global const struct flow_body *body = m->bodies + label;
    const real velocity[] = {body->velocity[0], body->velocity[1], body->velocity[2]};
    const real spin[] = {body->spin[0], body->spin[1], body->spin[2]};
    return plus_scaled(uniform(velocity, REST_DENSITY),
                       cross_of(uniform(spin, 1), lever(m, at, label)), REST_DENSITY);
}

/* What a wall that moves at `u` adds to the arrival by link `i` (Ladd, 1994). */
INLINE vreal push_along(const model *m, const site *s, vector u, int i)
{
    const vreal share = m->distances.data ? 1 + lesser(wall_weight(m, s, i), 0) : (vreal)1;
    const real link[] = {CX[i], CY[i], CZ[i]};
    return 6 * weight(i) * share * dot_of(uniform(link, 1), u);
}

/* Whether cells that lie next to a solid may need more than to bounce back. */
INLINE bool meets_body(const model *m, span at, vmask cells)
{
    return m->distances.data ? meets_curve(m, at, cells) : FINE_RULES && m->switches.has_motion;
}

/* For after the populations have been sent. */
INLINE void push_by_bodies(const model *m, span at, vmask cells)
{
    if (!m->switches.has_motion || !meets_body(m, at, cells)) {
        return;
    }
    const site s = site_of(m, at, cells);
    FOR_EACH_BODY (label, m, &s) {
        const vword hits = links_from(m, &s, label);
        const vector u = motion_at(m, at, label);
#pragma unroll 1
        for (int i = 1; i < POPULATIONS; i++) {
            const vmask hit = has_link(hits, i);
            if (any_lane(hit)) {
                __global slot *own = own_slot(m->slots, at, i);
                store_slots(hit, own, SLOT_STRIDE,
                            load_slots(hit, own, SLOT_STRIDE, 0) + push_along(m, &s, u, i));
            }
        }
    }
}
