/* The physics at one cell; docs/flow.md has the equations.
 *
 * Populations are stored less their values at rest, so that the precision goes to the flow (Lehmann
 * and others, 2022). */

#include "lattice.cl"

/* The host may define these. Each adds much code, which other runs should not wait for. */
#ifndef CUMULANT
#define CUMULANT 0
#endif
#ifndef FINE_RULES
#define FINE_RULES 0 /* curved and moving bodies, far faces and pressure inlets */
#endif

typedef struct {
    struct flow_numbers numbers;
    struct flow_switches switches;
    __global const struct flow_details *details;
    __global const real *profiles;
    field slots, flags;
    __global const struct flow_body *bodies; /* by label */
    field distances; /* from curved walls, in the cells at both ends of their links; else 0 */
} model;

INLINE vector uniform(const real *components, real factor)
{
    return (vector){{(vreal)(components[0] * factor), (vreal)(components[1] * factor),
                     (vreal)(components[2] * factor)}};
}

INLINE vector body_force(const model *m)
{
    return uniform(m->numbers.force, REST_DENSITY);
}

typedef struct {
    vreal excess; /* the density less that at rest */
    vreal per_density;
    vector j; /* momentum in the middle of the step */
} fluid;

INLINE fluid measure_fluid(const model *m, const populations *f)
{
    const vreal excess = zeroth_moment(f);
    return (fluid){excess, 1 / (REST_DENSITY + excess),
                   plus_scaled(first_moment(f), body_force(m), RATIO(1, 2))};
}

INLINE fluid fluid_of(vreal excess, vector velocity)
{
    return (fluid){excess, 1 / (REST_DENSITY + excess), scaled(velocity, REST_DENSITY + excess)};
}

/* The equilibrium and the force's source term, and so any blend of them, have the form
 *     w_i (isotropic + (c_i . j)(c_i . quadratic) + c_i . linear). */
typedef struct {
    vreal isotropic;
    vector j, quadratic, linear;
} expansion;

/* The equilibrium, with its even and its odd part weighted. */
INLINE expansion equilibrium(const fluid *now, vreal even, vreal odd)
{
    const vreal kinetic = RATIO(-3, 2) * dot_of(now->j, now->j);
    return (expansion){even * fma(kinetic, now->per_density, now->excess), now->j,
                       scaled(now->j, RATIO(9, 2) * even * now->per_density),
                       scaled(now->j, 3 * odd)};
}

/* Adds the source term of Guo, Zheng and Shi (2002), weighted likewise. */
INLINE void add_force(expansion *e, const fluid *now, vector force, vreal even, vreal odd)
{
    const vreal share = even * now->per_density;
    e->isotropic = fma(-3 * share, dot_of(now->j, force), e->isotropic);
    e->quadratic = plus_scaled(e->quadratic, force, 9 * share);
    e->linear = plus_scaled(e->linear, force, 3 * odd);
}

INLINE vreal even_part(const expansion *e, int i)
{
    const vreal isotropic = weight(i) * e->isotropic;
    return i == REST ? isotropic
                     : fma(along(i, e->j), along(i, scaled(e->quadratic, weight(i))), isotropic);
}

INLINE vreal odd_part(const expansion *e, int i)
{
    return along(i, scaled(e->linear, weight(i)));
}

typedef struct {
    vreal normal[3], shear[3];
} tensor;

/* The flux of momentum, less the pressure. */
INLINE tensor flux_in(const fluid *now, const populations *f)
{
    tensor t;
    FOR_EACH_PLANE (k, a, b) {
        t.normal[k] = second_moment(f, k, k) - now->excess * RATIO(1, 3);
        t.shear[k] = second_moment(f, a, b);
    }
    return t;
}

/* The part of that flux that is out of equilibrium. */
INLINE tensor stress_of(const fluid *now, tensor flux)
{
    const vector u = scaled(now->j, now->per_density);
    FOR_EACH_PLANE (k, a, b) {
        flux.normal[k] = fma(-u.of[k], now->j.of[k], flux.normal[k]);
        flux.shear[k] = fma(-u.of[a], now->j.of[b], flux.shear[k]);
    }
    return flux;
}

INLINE tensor deviator(tensor t)
{
    const vreal mean = (t.normal[0] + t.normal[1] + t.normal[2]) * RATIO(1, 3);
    FOR_EACH_AXIS (axis) {
        t.normal[axis] -= mean;
    }
    return t;
}

INLINE vreal square_of(const tensor *t)
{
    vreal sum = 0;
    FOR_EACH_AXIS (k) {
        sum = fma(t->normal[k], t->normal[k], fma(2 * t->shear[k], t->shear[k], sum));
    }
    return sum;
}

INLINE vreal determinant_of(const tensor *t)
{
    const vreal *n = t->normal, *s = t->shear;
    vreal sum = fma(n[0] * n[1], n[2], 2 * s[0] * s[1] * s[2]);
    FOR_EACH_AXIS (k) {
        sum = fma(-n[2 - k] * s[k], s[k], sum);
    }
    return sum;
}

INLINE bool has_eddies(const model *m)
{
    return m->numbers.smagorinsky > 0 || m->numbers.qr > 0;
}

/* The strain rate is read off the stress (Hou and others, 1996). Both eddy viscosities are in
 * proportion to it, so tau solves a quadratic. */
INLINE vreal eddy_tau(const model *m, const fluid *now, const tensor *stress)
{
    vreal growth = 0;
    if (m->numbers.smagorinsky > 0) {
        growth = m->numbers.smagorinsky * sqrt(square_of(stress));
    }
    if (m->numbers.qr > 0) {
        const tensor shear = CUMULANT ? *stress : deviator(*stress);
        growth += m->numbers.qr * greater(determinant_of(&shear), 0) /
                  greater(square_of(&shear), REAL_MIN);
    }
    const real tau = m->numbers.tau;
    return (tau + sqrt(fma(growth, now->per_density, (vreal)(tau * tau)))) / 2;
}

typedef struct {
    vreal even, odd;
} rates;

INLINE rates rates_for(const model *m, vreal tau, vreal even)
{
    const vreal above_half = tau - RATIO(1, 2);
    if (m->numbers.magic > 0) {
        return (rates){even, above_half / (m->numbers.magic + above_half / 2)};
    }
    return (rates){even, even};
}

/* Of the fluid's own viscosity. */
INLINE rates own_rates(const model *m)
{
    return rates_for(m, m->numbers.tau, m->numbers.per_tau);
}

INLINE bool has_force(const model *m)
{
    return m->numbers.force[0] != 0 || m->numbers.force[1] != 0 || m->numbers.force[2] != 0;
}

/* `own` are the rates of the fluid's own viscosity. */
INLINE rates rates_at(const model *m, rates own, const fluid *now, const populations *f)
{
    if (has_eddies(m)) {
        const tensor stress = stress_of(now, flux_in(now, f));
        const vreal tau = eddy_tau(m, now, &stress);
        return rates_for(m, tau, 1 / tau);
    }
    return own;
}

/* Two-rate collision, of which a single rate is the case in which `crossed` is 0. */
typedef struct {
    expansion gain;
    vreal kept_at_rest, kept, crossed;
} collision;

INLINE collision collision_of(const model *m, rates rate, const fluid *now)
{
    expansion gain = equilibrium(now, rate.even, rate.odd);
    if (has_force(m)) {
        add_force(&gain, now, body_force(m), 1 - rate.even / 2, 1 - rate.odd / 2);
    }
    return (collision){gain, 1 - rate.even, 1 - (rate.even + rate.odd) / 2,
                       (rate.odd - rate.even) / 2};
}

/* Changes population `i` and its opposite. */
INLINE void collide_pair(const collision *c, int i, populations *f)
{
    const vreal forward = f->of[i];
    const vreal back = f->of[OPPOSITE[i]];
    const vreal even = even_part(&c->gain, i);
    if (i == REST) {
        f->of[i] = fma(c->kept_at_rest, forward, even);
        return;
    }
    const vreal odd = odd_part(&c->gain, i);
    f->of[i] = fma(c->kept, forward, fma(c->crossed, back, even + odd));
    f->of[OPPOSITE[i]] = fma(c->kept, back, fma(c->crossed, forward, even - odd));
}
