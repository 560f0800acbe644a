/* The convolutional perfectly matched layer.
 *
 * Pasalic and McGarry (2010) stretch a second derivative with two running convolutions:
 *
 *     psi  <- decay psi + gain p'          u = p'' + psi'
 *     zeta <- decay zeta + gain u          and p'' becomes p'' + psi' + zeta
 *
 * Taking psi' by finite differences needs a pass of its own and a halo. Here psi' is a third
 * variable, advanced by the derivative of psi's recurrence, so a cell needs only its own memory.
 * The two new terms are added after the plain update, which so knows nothing of layers. */

#include "derivatives.cl"

/* The two layers across one axis. */
typedef struct {
    long model_low, model_high;
    __global const real *profile;
    long column;
    field low, high;
} layers;

INLINE vreal profile_at(const layers *across, span at, int axis, int column)
{
    __global const real *entry = across->profile + column * across->column + index_along(at, axis);
    return axis == 0 ? load_where(cells_of(at), entry, 1, (vreal)0) : (vreal)*entry;
}

/* Advances the memory, and returns psi' + zeta. */
INLINE vreal stretch(const layers *across, field memory, span at, int axis, vreal slope,
                     vreal curvature)
{
    const vmask cells = cells_of(at);
    const vreal gain = profile_at(across, at, axis, ACOUSTIC_GAIN);
    const vreal decay = profile_at(across, at, axis, ACOUSTIC_DECAY);
    const vreal gain_slope = profile_at(across, at, axis, ACOUSTIC_GAIN_SLOPE);
    const vreal decay_slope = profile_at(across, at, axis, ACOUSTIC_DECAY_SLOPE);

    const vreal psi = load(cells, memory, at, ACOUSTIC_PSI);
    const vreal kept = fma(decay, load(cells, memory, at, ACOUSTIC_PSI_SLOPE), decay_slope * psi);
    const vreal psi_slope = fma(gain, curvature, fma(gain_slope, slope, kept));
    const vreal zeta =
        fma(gain, curvature + psi_slope, decay * load(cells, memory, at, ACOUSTIC_ZETA));

    store(cells, memory, at, ACOUSTIC_PSI, fma(gain, slope, decay * psi));
    store(cells, memory, at, ACOUSTIC_PSI_SLOPE, psi_slope);
    store(cells, memory, at, ACOUSTIC_ZETA, zeta);
    return psi_slope + zeta;
}

INLINE vmask absorb_span(const problem *m, const layers *across, field memory, span at, int axis)
{
    const span soon = axis == 0 ? moved(at, MARCH, PLANES) : moved(at, 0, 2 * AHEAD);
    FOR_UNROLLED (component, 0, ACOUSTIC_MEMORIES) {
        warm_up(address(memory, soon, component));
    }
    const line p = line_along(m->now, at, axis, load_whole(m->now, at));
    const vreal terms = stretch(across, memory, at, axis, first_derivative(&m->numbers, &p),
                                curvature_along(m, at, axis, &p));
    const vreal speed = load_whole(m->velocity, at);
    const vreal factor = speed * speed * m->numbers.scale[axis];
    return store_next(m, at, fma(factor, terms, load(cells_of(at), m->next, at, 0)));
}

/* Adds the layers across `axis` to the cells of `box`. Returns the lanes that stayed finite. */
INLINE vmask absorb(const problem *m, const layers *across, int axis, struct st_box box)
{
    vmask finite = EVERY_LANE;
    FOR_ROLLED (side, 0, 2) {
        const field memory = contiguous(side ? across->high : across->low);
        struct st_box part = box;
        part.low[axis] = side ? max(box.low[axis], across->model_high) : box.low[axis];
        part.high[axis] = side ? box.high[axis] : min(box.high[axis], across->model_low);
        if (part.low[axis] >= part.high[axis]) {
            continue;
        }
        for (long z = part.low[2]; z < part.high[2]; z++) {
            for (long y = part.low[1]; y < part.high[1]; y++) {
                for (span at = {part.low[0], y, z, part.high[0]}; at.x < at.end; at.x += LANES) {
                    finite &= absorb_span(m, across, memory, at, axis);
                }
            }
        }
    }
    return finite;
}
