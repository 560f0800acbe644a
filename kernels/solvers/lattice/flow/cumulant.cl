/* The cumulant collision of Geier and others (2015), on D3Q19's moments. Only the shear stress
 * outlives it: the trace and all higher cumulants go straight to equilibrium, which damps sound and
 * the ripples that a low viscosity would leave. */

#include "collision.cl"

/* The moments of a Gaussian about `now`, with `stress` beside the pressure, as populations. Each
 * diagonal plane has its own, and the axes and the rest take what the planes leave over. */
INLINE populations gaussian(const fluid *now, const tensor *stress)
{
    const vector j = now->j;
    const vector u = scaled(j, now->per_density);
    const vreal pressure = now->excess * RATIO(1, 3);
    vreal flux[3], even[3], odd[3];
    FOR_EACH_AXIS (a) {
        flux[a] = fma(j.of[a], u.of[a], stress->normal[a]);
        even[a] = pressure + flux[a];
        odd[a] = j.of[a];
    }
    populations f;
    f.of[REST] = -(flux[0] + flux[1] + flux[2]);
    FOR_EACH_PLANE (plane, a, b) {
        const vreal shear = stress->shear[plane];
        const vreal ab = fma(j.of[a], u.of[b], shear);
        const vreal aab = fma(u.of[b], flux[a], fma(u.of[a], 2 * shear, j.of[b] * RATIO(1, 3)));
        const vreal abb = fma(u.of[a], flux[b], fma(u.of[b], 2 * shear, j.of[a] * RATIO(1, 3)));
        const vreal products = fma(flux[a], flux[b], 2 * shear * fma(j.of[a], u.of[b], ab));
        const vreal aabb =
            fma(products, now->per_density, (pressure + flux[a] + flux[b]) * RATIO(1, 3));
        FOR_UNROLLED (side, 0, 2) {
            const int i = FIRST_DIAGONAL + 4 * plane + 2 * side;
            const vreal pair = (side ? aabb - ab : aabb + ab) * RATIO(1, 4);
            const vreal excess = side ? abb - aab : abb + aab;
            f.of[i] = fma(excess, (vreal)RATIO(1, 4), pair);
            f.of[OPPOSITE[i]] = fma(excess, (vreal)RATIO(-1, 4), pair);
        }
        even[a] -= aabb;
        even[b] -= aabb;
        odd[a] -= abb;
        odd[b] -= aab;
        f.of[REST] += aabb;
    }
    FOR_EACH_AXIS (a) {
        const vreal pair = even[a] * RATIO(1, 2);
        f.of[1 + 2 * a] = fma(odd[a], (vreal)RATIO(1, 2), pair);
        f.of[2 + 2 * a] = fma(odd[a], (vreal)RATIO(-1, 2), pair);
    }
    return f;
}

/* What is left of the stress after the collision. A force moves only the mean, so the stress is
 * taken about `j`, the first moment of the populations themselves. */
INLINE tensor relaxed_stress(const model *m, vreal rate, fluid now, vector j, tensor flux)
{
    now.j = j;
    tensor stress = deviator(stress_of(&now, flux));
    if (has_eddies(m)) {
        rate = lesser(1 / eddy_tau(m, &now, &stress), rate);
    }
    FOR_EACH_AXIS (k) {
        stress.normal[k] *= 1 - rate;
        stress.shear[k] *= 1 - rate;
    }
    return stress;
}

INLINE populations departures(const model *m, fluid now, vector j, const tensor *stress)
{
    if (has_force(m)) {
        j = plus_scaled(now.j, body_force(m), RATIO(1, 2));
    }
    now.j = j;
    return gaussian(&now, stress);
}
