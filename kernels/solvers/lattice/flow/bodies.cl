/* Bodies whose surfaces are curved or move. Like a face, such a wall changes a population on its
 * way out into the one that should come back. */

#include "faces.cl"

/* Above every label. */
enum { NO_BODY = FLOW_NEXT_TO_SOLID };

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
    return is_mirrored && (axis > 0 || LANES == 1) ? 0 : -velocity_of(i, axis);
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

/* The label of the body that link `i` comes from, or no body's. */
INLINE vword label_behind(const model *m, const site *s, int i)
{
    const span from = source_of(s, i);
    const vword flag =
        strays(s, i) ? flags_at(m->flags, shifted(from, CX[i], 0, 0)) : flags_at(m->flags, from);
    return s->cells && (s->faces & faces_behind(i) & ~s->mirrors) == 0 ? flag : 0;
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
    FOR_EACH_DIRECTION (i) {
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
INLINE vreal wall_weight(const model *m, const site *s, vreal near, int i)
{
    const span from = source_of(s, i);
    const vmask stray = s->cells && strays(s, i);
    const vreal far = load_where(stray, address(m->distances, shifted(from, CX[i], 0, 0), 0), 1,
                                 load(s->cells && !stray, m->distances, from, 0));
    return far < 0 ? (far + near) / lesser(far - near, -2 * near) : 0;
}

/* The linear interpolation of Bouzidi and others (2001), from the cell's own populations. Their odd
 * part is taken halfway through the collision, which makes a steady flow with two rates independent
 * of the viscosity (Ginzburg and others, 2008). */
INLINE void interpolate(const model *m, const site *s, vreal near, const populations *arrived,
                        populations *f)
{
    FOR_EACH_DIRECTION (i) {
        if (is_forward(i)) {
            const int back = OPPOSITE[i];
            const vreal even = (pair_sum(arrived, i) - pair_sum(f, i)) / 2;
            const vreal odd = ((arrived->of[i] - arrived->of[back]) + (f->of[i] - f->of[back])) / 2;
            const vreal ahead = wall_weight(m, s, near, back), behind = wall_weight(m, s, near, i);
            f->of[i] = fma(ahead, ahead > 0 ? even : odd, f->of[i]);
            f->of[back] = fma(behind, behind > 0 ? even : -odd, f->of[back]);
        }
    }
}

/* Along a link a rigid motion has one speed, so that at the cell will do for that at the wall. */
INLINE void drag_along(const model *m, const site *s, vreal near, int label, populations *f)
{
    __global const struct flow_body *body = m->bodies + label;
    const real velocity[] = {body->velocity[0], body->velocity[1], body->velocity[2]};
    const real spin[] = {body->spin[0], body->spin[1], body->spin[2]};
    const vector u = plus_scaled(uniform(velocity, REST_DENSITY),
                                 cross_of(uniform(spin, 1), lever(m, s->at, label)), REST_DENSITY);
    FOR_EACH_DIRECTION (i) {
        const vreal share =
            m->distances.data ? 1 + lesser(wall_weight(m, s, near, i), 0) : (vreal)1;
        const vreal out = f->of[OPPOSITE[i]];
        f->of[OPPOSITE[i]] =
            label_behind(m, s, i) == label ? fma(6 * weight(i) * share, along(i, u), out) : out;
    }
}

/* Whether cells next to a solid may need a rule for it. */
INLINE bool meets_body(const model *m, span at, vmask cells)
{
    if (!FINE_RULES || !m->distances.data) {
        return FINE_RULES && m->switches.has_motion != 0;
    }
    /* The ends of every row ask, and are too far apart for a processor's own prefetcher. */
    warm_up(address(m->distances, shifted(at, 0, 2, 0), 0));
    return any_lane(load(cells, m->distances, at, 0) > 0);
}

INLINE void apply_bodies(const model *m, span at, vmask cells, const populations *arrived,
                         populations *f)
{
    const site s = site_of(m, at, cells);
    vreal near = 0;
    if (m->distances.data) {
        near = load(cells, m->distances, at, 0);
        interpolate(m, &s, near, arrived, f);
    }
    if (m->switches.has_motion) {
        FOR_EACH_BODY (label, m, &s) {
            drag_along(m, &s, near, label, f);
        }
    }
}
