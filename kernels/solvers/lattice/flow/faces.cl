/* The faces of the grid.
 *
 * A population that leaves through a face comes straight back, as at a no-slip wall. A rule
 * replaces it on its way out by the population that should arrive, and so needs no storage of its
 * own. Free slip sends it to another slot instead, and a pressure inlet does both. */

#include "reading.cl"

#define FOR_EACH_FACE(face) FOR_UNROLLED (face, 0, FLOW_FACES)

INLINE enum flow_face kind_of(const model *m, int face)
{
    return (m->switches.faces >> FLOW_FACE_BITS * face) & ((1 << FLOW_FACE_BITS) - 1);
}

/* The face through which a link with a part along `axis` could arrive. */
INLINE int face_behind(int i, int axis)
{
    return 2 * axis + (velocity_of(i, axis) == -1);
}

/* A bit for each such face. */
INLINE int faces_behind(int i)
{
    int faces = 0;
    FOR_EACH_AXIS (axis) {
        faces |= (velocity_of(i, axis) != 0) << face_behind(i, axis);
    }
    return faces;
}

INLINE bool arrives_through(int i, int face)
{
    return velocity_of(i, face / 2) != 0 && face_behind(i, face / 2) == face;
}

/* The axis, other than `axis`, along which diagonal `i` has a part. */
INLINE int other_axis(int i, int axis)
{
    return velocity_of(i, (axis + 1) % 3) != 0 ? (axis + 1) % 3 : (axis + 2) % 3;
}

/* How far the layer of cells along `face` lies beyond the span's first cell. */
INLINE long distance_to(const model *m, span at, int face)
{
    return m->details->layer[face] - index_along(at, face / 2);
}

INLINE bool touches(const model *m, span at, int face)
{
    const ulong reach = face < 2 ? LANES : 1;
    return (ulong)distance_to(m, at, face) < reach;
}

INLINE vmask cells_along(const model *m, span at, int face)
{
    if (!touches(m, at, face)) {
        return 0;
    }
    return face < 2 ? LANE_NUMBERS == (vword)((WORD)distance_to(m, at, face)) : EVERY_LANE;
}

/* For each cell, a bit for each face that it lies along. */
INLINE vword faces_at(const model *m, span at)
{
    vword faces = 0;
    FOR_EACH_FACE (face) {
        faces |= cells_along(m, at, face) ? (vword)(1 << face) : (vword)0;
    }
    return faces;
}

INLINE vmask has_face(vword faces, int face)
{
    return (faces & (1 << face)) != 0;
}

INLINE bool touches_rule(const model *m, span at)
{
    const struct st_box box = m->switches.unruled;
    bool touches = at.x + length_of(at) > (OFFSET)box.high[0];
    FOR_EACH_AXIS (axis) {
        touches |= index_along(at, axis) < (OFFSET)box.low[axis];
        touches |= axis > 0 && index_along(at, axis) >= (OFFSET)box.high[axis];
    }
    return touches;
}

/* The cells whose link `i` arrives through `face` and obeys it, rather than a second face. */
INLINE vmask ruled_by(const model *m, span at, int face, int i)
{
    const vmask cells = cells_along(m, at, face);
    if (i < FIRST_DIAGONAL) {
        return cells;
    }
    const int rival = face_behind(i, other_axis(i, face / 2));
    const bool yields = kind_of(m, rival) + (rival < face) > kind_of(m, face);
    return yields ? cells && !cells_along(m, at, rival) : cells;
}

INLINE vector velocity_at_face(const model *m, span at, int face)
{
    if (m->details->profile[face] < 0) {
        __global const real *given = m->details->velocity[face];
        const real u[] = {given[0], given[1], given[2]};
        return uniform(u, REST_DENSITY);
    }
    const struct st_box own = m->details->own;
    const int fast = face < 2 ? 1 : 0;
    const int slow = face < 4 ? 2 : 1;
    const long row = own.high[fast] - own.low[fast];
    const long cells = row * (own.high[slow] - own.low[slow]);
    __global const real *first = m->profiles + m->details->profile[face] +
                                 (index_along(at, fast) - own.low[fast]) +
                                 (index_along(at, slow) - own.low[slow]) * row;
    vector u;
    FOR_EACH_AXIS (axis) {
        __global const real *values = first + axis * cells;
        u.of[axis] = face < 2 ? (vreal)(*values) : load_where(cells_of(at), values, 1, 0);
    }
    return scaled(u, REST_DENSITY);
}

/* Bounce-back from a moving wall (Ladd, 1994). */
INLINE void impose_velocity(const model *m, span at, int face, populations *f)
{
    const vector u = velocity_at_face(m, at, face);
    FOR_EACH_DIRECTION (i) {
        if (arrives_through(i, face)) {
            const vreal out = f->of[OPPOSITE[i]];
            f->of[OPPOSITE[i]] = ruled_by(m, at, face, i) ? out + 6 * weight(i) * along(i, u) : out;
        }
    }
}

/* A diagonal that glances off a free-slip face joins two neighbours along that face. It is an open
 * link like any other, except that its far end is another slot of another cell. */
typedef struct {
    vmask cells;
    far_end end;
} glance;

/* From a cell to the neighbour whose population glances off `face` and arrives as `i`. */
INLINE span step_to_partner(int face, int i)
{
    const int tangent = other_axis(i, face / 2);
    return (span){tangent == 0 ? -CX[i] : 0, tangent == 1 ? -CY[i] : 0, tangent == 2 ? -CZ[i] : 0};
}

INLINE vword partner_flags(const model *m, span at, int face, int i)
{
    const span step = step_to_partner(face, i);
    return flags_at(m->flags, shifted(at, (int)step.x, (int)step.y, (int)step.z));
}

/* Diagonal `i` with its part along the face reversed. The diagonals of a plane come in the order
 * (+a +b), (-a -b), (+a -b), (-a +b). */
INLINE int turned_back(int face, int i)
{
    return FIRST_DIAGONAL + ((i - FIRST_DIAGONAL) ^ (other_axis(i, face / 2) > face / 2 ? 2 : 3));
}

INLINE far_end partner_slot(const model *m, span at, int face, int i)
{
    const span step = step_to_partner(face, i);
    return end_of_link(m->slots, at, i, (int)step.x, (int)step.y, (int)step.z, turned_back(face, i),
                       false);
}

INLINE glance glance_at(const model *m, span at, vmask fluid, int face, int i)
{
    return (glance){fluid && is_fluid(partner_flags(m, at, face, i)) && cells_along(m, at, face),
                    partner_slot(m, at, face, i)};
}

/* The two faces through which diagonal `i` could arrive, as `which` is 0 or 1. */
INLINE int face_of_diagonal(int i, int which)
{
    const int first_axis = CX[i] != 0 ? 0 : 1;
    return face_behind(i, which == 0 ? first_axis : other_axis(i, first_axis));
}

/* Runs the statement that follows for each diagonal `i` off each free-slip `face` at the span. */
#define FOR_EACH_GLANCE(face, i, m, at)                                                            \
    FOR_UNROLLED (n_, 0, 2 * (POPULATIONS - FIRST_DIAGONAL))                                       \
        for (int i = FIRST_DIAGONAL + n_ / 2, face = face_of_diagonal(i, n_ % 2), once_ = 1;       \
             once_; once_ = 0)                                                                     \
            if (m->switches.slipping >> face & 1 && touches(m, at, face))

#if LANES == 1

/* Where both faces of a diagonal meet, either partner lies outside. So each diagonal need try only
 * one, which halves the offsets that a GPU has to keep. */
INLINE void divert_glances(const model *m, span at, routes *through)
{
    const int slipping = faces_at(m, at) & m->switches.slipping;
    FOR_UNROLLED (i, FIRST_DIAGONAL, POPULATIONS) {
        const int first = face_of_diagonal(i, 0), second = face_of_diagonal(i, 1);
        const int face = has_face(slipping, first) ? first : second;
        if (has_face(slipping, face) && is_fluid(partner_flags(m, at, face, i))) {
            through->of[i] = partner_slot(m, at, face, i).first;
        }
    }
}

#else

INLINE void exempt_glances(const model *m, span at, links *by)
{
    FOR_EACH_GLANCE (face, i, m, at) {
        by->bounces &= glance_at(m, at, by->fluid, face, i).cells ? (vword) ~(1 << i) : (vword)~0;
    }
}

INLINE void take_glances(const model *m, span at, vmask fluid, populations *f)
{
    FOR_EACH_GLANCE (face, i, m, at) {
        const glance link = glance_at(m, at, fluid, face, i);
        f->of[i] = load_end(link.cells, link.end, f->of[i]);
    }
}

INLINE void send_glances(const model *m, span at, vmask fluid, const populations *f)
{
    FOR_EACH_GLANCE (face, i, m, at) {
        const glance link = glance_at(m, at, fluid, face, i);
        store_end(link.cells, link.end, f->of[OPPOSITE[i]]);
    }
}

#endif

INLINE void settle_glances(const model *m, span at, vmask fluid)
{
    FOR_EACH_GLANCE (face, i, m, at) {
        if (velocity_of(i, other_axis(i, face / 2)) < 0) { /* one end of each link does it */
            const glance link = glance_at(m, at, fluid, face, i);
            swap_slots(link.cells, own_slot(m->slots, at, i), link.end);
        }
    }
}
