/* One face for both collisions, of which the host chooses with CUMULANT. A collision has two
 * halves: reading a cell's populations as a whole, and changing them. */

#include "cumulant.cl"

/* Makes good what curved walls leak. */
INLINE void refill(const model *m, populations *f)
{
    f->of[REST] += FINE_RULES ? m->numbers.refill * REST_DENSITY : -(real)0;
}

#if CUMULANT

/* Nothing here waits for the division by the density. */
typedef struct {
    fluid now;
    vector j;
    tensor flux;
    vreal rate;
} reading;

/* `own` are the rates of the fluid's own viscosity. */
INLINE reading take_reading(const model *m, rates own, const populations *f)
{
    const fluid now = measure_fluid(m, f);
    return (reading){now, first_moment(f), flux_in(&now, f), own.even};
}

INLINE void collide(const model *m, const reading *cells, populations *f)
{
    const tensor stress = relaxed_stress(m, cells->rate, cells->now, cells->j, cells->flux);
    *f = departures(m, cells->now, cells->j, &stress);
    refill(m, f);
}

/* For a span whose links are all open. */
INLINE void collide_in_place(const model *m, span at, bool local_step, const reading *cells)
{
    populations f;
    collide(m, cells, &f);
    warm_up_slots(m->slots, at, local_step);
    FOR_EACH_PAIR (i) {
        send_pair(m->slots, at, i, local_step, &f);
    }
}

INLINE populations populations_of(const fluid *now)
{
    const tensor none = {{0}};
    return gaussian(now, &none);
}

#else

typedef struct {
    fluid now;
    rates rate;
} reading;

INLINE reading take_reading(const model *m, rates own, const populations *f)
{
    const fluid now = measure_fluid(m, f);
    return (reading){now, rates_at(m, own, &now, f)};
}

INLINE void collide(const model *m, const reading *cells, populations *f)
{
    const collision c = collision_of(m, cells->rate, &cells->now);
    FOR_EACH_PAIR (i) {
        collide_pair(&c, i, f);
    }
    refill(m, f);
}

/* Loading each pair again costs less than keeping nineteen vectors. */
INLINE void collide_in_place(const model *m, span at, bool local_step, const reading *cells)
{
    const collision c = collision_of(m, cells->rate, &cells->now);
    populations f;
    FOR_EACH_PAIR (i) {
        take_pair(m->slots, at, i, local_step, &f);
        collide_pair(&c, i, &f);
        if (i == REST) {
            refill(m, &f);
        }
        send_pair(m->slots, at, i, local_step, &f);
    }
}

INLINE populations populations_of(const fluid *now)
{
    const expansion e = equilibrium(now, 1, 1);
    populations f;
    FOR_EACH_POPULATION (i) {
        f.of[i] = even_part(&e, i) + odd_part(&e, i);
    }
    return f;
}

#endif

/* The populations in which measure_fluid finds `now`, in equilibrium. */
INLINE populations arrivals_for(const model *m, const fluid *now)
{
    populations f = populations_of(now);
    FOR_EACH_DIRECTION (i) {
        f.of[i] -= RATIO(3, 2) * weight(i) * along(i, body_force(m));
    }
    return f;
}
