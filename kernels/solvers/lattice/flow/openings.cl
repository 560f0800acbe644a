/* The faces that hold a pressure: outlets, far faces and pressure inlets. */

#include "faces.cl"

/* The velocity of the fluid beyond the face. It moves as the fluid inside does, but where that is
 * inwards it would feed a passing vortex until the run blew up. */
INLINE vector velocity_beyond(const model *m, int face, const fluid *inside)
{
    const enum flow_face kind = FINE_RULES ? kind_of(m, face) : FLOW_OUTLET;
    const vector own = scaled(inside->j, inside->per_density);
    const vmask leaves = face % 2 ? own.of[face / 2] >= 0 : own.of[face / 2] <= 0;
    const bool is_upstream = kind == FLOW_FAR && m->details->lag[face] == 0;
    vector u;
    FOR_EACH_AXIS (axis) {
        const vreal given = FINE_RULES ? m->details->velocity[face][axis] : 0;
        const vreal followed = leaves ? own.of[axis] : given;
        u.of[axis] = kind == FLOW_OUTLET     ? followed
                     : is_upstream           ? given
                     : axis == face / 2      ? own.of[axis]
                     : kind == FLOW_PRESSURE ? given
                                             : followed;
    }
    return u;
}

/* A pressure inlet is a mirror that changes the sign of all but the fluid `beyond`, which is exact
 * for a developed flow. A diagonal that would glance into a body just bounces. */
INLINE vmask is_inverted(const model *m, span at, int face, int i)
{
    if (i < FIRST_DIAGONAL) {
        return EVERY_LANE;
    }
    const int rival = face_behind(i, other_axis(i, face / 2));
    return is_fluid(partner_flags(m, at, face, i)) || cells_along(m, at, rival);
}

/* Turns the fluid `beyond` a far face into what arrives from it. The diagonals get there slowly,
 * from what has arrived before, so sound finds them unchanging while a steady flow finds an outlet.
 * They are thus the face's memory. The link along the axis follows them, and takes out the mass
 * that gives the face the fluid's own impedance: 1/(2 sqrt 3) - 1/6 of the excess. Other faces have
 * no lag, and are left as they are. */
INLINE void hold_back(const model *m, int face, const fluid *now, const populations *arrived,
                      populations *beyond)
{
    const real lag = m->details->lag[face];
    vreal lagging = 0;
    FOR_UNROLLED (i, FIRST_DIAGONAL, POPULATIONS) {
        if (arrives_through(i, face)) {
            const vreal short_by = lag * (arrived->of[i] - beyond->of[i]);
            beyond->of[i] += short_by;
            lagging += short_by;
        }
    }
    const real outflow = kind_of(m, face) == FLOW_FAR ? RATIO(122, 1000) : 0;
    beyond->of[1 + face] += fma(now->excess, (vreal)-outflow, lagging / 2);
}

/* What arrives from an outlet is in equilibrium, which damps whatever is not. */
INLINE void impose_density(const model *m, span at, int face, const fluid *now,
                           const populations *arrived, populations *f)
{
    const fluid outside =
        fluid_of(m->details->density[face] * REST_DENSITY, velocity_beyond(m, face, now));
    populations beyond = populations_of(&outside);
    if (FINE_RULES) {
        hold_back(m, face, now, arrived, &beyond);
    }
    FOR_EACH_DIRECTION (i) {
        if (arrives_through(i, face)) {
            const vreal out = f->of[OPPOSITE[i]];
            vreal arrival = beyond.of[i];
            if (FINE_RULES && kind_of(m, face) == FLOW_PRESSURE) {
                const vreal inverted = (arrival + beyond.of[OPPOSITE[i]]) - out;
                arrival = is_inverted(m, at, face, i) ? inverted : out;
            }
            f->of[OPPOSITE[i]] = ruled_by(m, at, face, i) ? arrival : out;
        }
    }
}

INLINE void apply_face(const model *m, span at, int face, const fluid *now,
                       const populations *arrived, populations *f)
{
    const enum flow_face kind = kind_of(m, face);
    if (kind == FLOW_VELOCITY && touches(m, at, face)) {
        impose_velocity(m, at, face, f);
    } else if (kind >= FLOW_FAR && kind <= FLOW_PRESSURE && touches(m, at, face)) {
        impose_density(m, at, face, now, arrived, f);
    }
}

/* AMD's compiler would not unroll a loop this long. */
INLINE void apply_faces(const model *m, span at, const fluid *now, const populations *arrived,
                        populations *f)
{
    apply_face(m, at, 0, now, arrived, f);
    apply_face(m, at, 1, now, arrived, f);
    apply_face(m, at, 2, now, arrived, f);
    apply_face(m, at, 3, now, arrived, f);
    apply_face(m, at, 4, now, arrived, f);
    apply_face(m, at, 5, now, arrived, f);
}
