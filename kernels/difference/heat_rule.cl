/* One explicit step of the heat equation. */

#include "operator.cl"

typedef struct {
    int axes;
    struct fd_weights weights;
    real time_step;
    field conductance, source;
} medium;

INLINE vreal heated(const medium *m, const walls *edge, span at, star s)
{
    vreal start = s.centre;
    if (m->source.data) {
        start = fma((vreal)m->time_step, load(cells_of(at), m->source, at, 0), start);
    }
    const vreal next = add_fluxes(edge, m->axes, m->weights, m->conductance, at, s, start);
    return held_by_walls(edge, 3, at) ? s.centre : next;
}
