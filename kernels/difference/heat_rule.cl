/* One explicit step of the heat equation. */

#include "operator.cl"

typedef struct {
    struct fd_weights weights;
    real time_step;
    field conductance, source;
} medium;

/* Component a of the conductance belongs to each cell's low side along axis a. */
INLINE vreal add_fluxes(const medium *m, const walls *edge, span at, star s, vreal sum)
{
    FOR_UNROLLED (axis, 0, AXES) {
        const sides conductance = {load(cells_of(at), m->conductance, at, axis),
                                   load(cells_of(at), m->conductance, moved(at, axis, 1), axis)};
        const vreal flux = net_flux(edge, axis, at, s.centre, s.along[axis], conductance);
        sum = fma((vreal)m->weights.along[axis], flux, sum);
    }
    return sum;
}

INLINE vreal heated(const medium *m, const walls *edge, span at, star s)
{
    vreal start = s.centre;
    if (m->source.data) {
        start = fma((vreal)m->time_step, load(cells_of(at), m->source, at, 0), start);
    }
    const vreal next = m->conductance.data ? add_fluxes(m, edge, at, s, start)
                                           : add_laplacian(edge, m->weights, at, s, start);
    return held_by_walls(edge, AXES, at) ? s.centre : next;
}
