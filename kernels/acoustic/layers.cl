/* The convolutional perfectly matched layer.
 *
 * Pasalic and McGarry (2010) stretch a second derivative with two running convolutions:
 *
 *     psi  <- decay psi + gain p'          u = p'' + psi'
 *     zeta <- decay zeta + gain u          the result is u + zeta
 *
 * Taking psi' by finite differences needs a pass of its own and a halo. Here psi' is a third
 * variable, advanced by the derivative of psi's recurrence, so a cell needs only its own memory. */

#include "derivatives.cl"

typedef struct {
    struct acoustic_layers shape;
    __global const real *profile;
    field memory[6]; /* for each face */
} layers;

INLINE vreal profile_at(const layers *all, vmask cells, span at, int axis, int column)
{
    __global const real *entry = all->profile +
                                 (axis * ACOUSTIC_COLUMNS + column) * all->shape.column +
                                 index_along(at, axis);
    return axis == 0 ? load_where(cells, entry, 1, (vreal)0) : (vreal)*entry;
}

/* Advances the memory of `cells`, which are in the layer at `face`. */
INLINE vreal stretch(const layers *all, int face, vmask cells, span at, vreal slope,
                     vreal curvature)
{
    const field memory = contiguous(all->memory[face]);
    const vreal gain = profile_at(all, cells, at, face / 2, ACOUSTIC_GAIN);
    const vreal decay = profile_at(all, cells, at, face / 2, ACOUSTIC_DECAY);
    const vreal gain_slope = profile_at(all, cells, at, face / 2, ACOUSTIC_GAIN_SLOPE);
    const vreal decay_slope = profile_at(all, cells, at, face / 2, ACOUSTIC_DECAY_SLOPE);

    const vreal psi = load(cells, memory, at, ACOUSTIC_PSI);
    const vreal remembered =
        fma(decay, load(cells, memory, at, ACOUSTIC_PSI_SLOPE), decay_slope * psi);
    const vreal psi_slope = fma(gain, curvature, fma(gain_slope, slope, remembered));
    const vreal u = curvature + psi_slope;
    const vreal zeta = fma(gain, u, decay * load(cells, memory, at, ACOUSTIC_ZETA));

    store(cells, memory, at, ACOUSTIC_PSI, fma(gain, slope, decay * psi));
    store(cells, memory, at, ACOUSTIC_PSI_SLOPE, psi_slope);
    store(cells, memory, at, ACOUSTIC_ZETA, zeta);
    return cells ? u + zeta : curvature;
}

/* The second derivative along `axis`, stretched where the span lies in one of that axis's layers.
 */
INLINE vreal absorb(const layers *all, const struct acoustic_numbers *numbers, span at, int axis,
                    const line *p, vreal curvature)
{
    const long first = index_along(at, axis);
    const long count = axis == 0 ? length_of(at) : 1;
    const long below = all->shape.model.low[axis] - first;
    const long within = all->shape.model.high[axis] - first;
    if (below > 0) {
        const vmask cells = axis == 0 ? first_lanes(min(below, count)) : cells_of(at);
        curvature = stretch(all, 2 * axis, cells, at, first_derivative(numbers, p), curvature);
    }
    if (within < count) {
        const vmask cells = axis == 0 ? cells_of(at) && !first_lanes(within) : cells_of(at);
        curvature = stretch(all, 2 * axis + 1, cells, at, first_derivative(numbers, p), curvature);
    }
    return curvature;
}
