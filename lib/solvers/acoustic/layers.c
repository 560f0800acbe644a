/* Where the absorbing layers lie, and how strongly they damp. See kernels/acoustic/layers.cl. */
#include "base/checked.h"
#include "solvers/acoustic/acoustic.h"

#include <math.h>
#include <stdlib.h>

/* At a share s of the way through a layer, the damping is `peak` s^POWER. The recurrence has the
 * profile's slope in it, and with a square, whose slope has a kink, the echo is 50 times larger. */
enum { POWER = 3 };

struct damping {
    double peak, shift; /* in 1/s */
};

struct st_box st_acoustic_layer(const struct acoustic_layout *layout, int face)
{
    const int axis = face / 2;
    struct st_box layer = layout->whole;
    if (face % 2) {
        layer.low[axis] = layout->model.high[axis];
    } else {
        layer.high[axis] = layout->model.low[axis];
    }
    return layer;
}

struct acoustic_layers st_acoustic_layers(const struct acoustic_layout *layout)
{
    const int64_t *size = layout->whole.high;
    return (struct acoustic_layers){layout->model, st_max(size[0], st_max(size[1], size[2]))};
}

static struct damping damping_at(const struct acoustic *acoustic, int face)
{
    const double cells = (double)acoustic->faces[face].cells;
    const double thickness = cells * acoustic->solver.grid->spacing[face / 2];
    /* By how many powers of ten the continuous layer weakens a wave. Asking more of a thin layer
     * only makes its steps reflect. */
    const double decades = fmin(1 + 0.4 * cells, 7);
    const double peak = (POWER + 1) * acoustic->speeds.greatest * decades * log(10) / 2 / thickness;
    /* Frequencies below the shift are not absorbed, but without it the slowest modes grow. The
     * floor keeps every eigenvalue of a step within the unit circle, for all orders. */
    const double floor = peak * fmax(pow(4, 2 - fmin(cells, 8)), 0.002);
    const double frequency = st_acoustic_frequency(acoustic, acoustic->solver.time_step);
    return (struct damping){peak, fmax(0.1 * ST_PI * frequency, floor)};
}

/* Fills the rows of the layer at `face`. `table` is its axis's, and has columns `column` long. */
static void tabulate(const struct acoustic *acoustic, int face, int64_t column, double *table)
{
    const struct damping damping = damping_at(acoustic, face);
    const struct st_box model = acoustic->domain.layout.model;
    const int64_t cells = acoustic->faces[face].cells;
    const double dt = acoustic->solver.time_step;
    for (int64_t depth = 1; depth <= cells; depth++) {
        const double d = damping.peak * pow((double)depth / (double)cells, POWER);
        const double d_slope = (face % 2 ? POWER : -POWER) * d / (double)depth;
        const double rate = d + damping.shift;
        const double decay = exp(-rate * dt);
        const double decay_slope = -dt * d_slope * decay;
        const double lost = expm1(-rate * dt) / rate;
        double *row = table + (face % 2 ? model.high[face / 2] - 1 + depth : cells - depth);
        row[ACOUSTIC_GAIN * column] = d * lost;
        row[ACOUSTIC_DECAY * column] = decay;
        row[ACOUSTIC_GAIN_SLOPE * column] =
            (d_slope * damping.shift * lost + d * decay_slope) / rate;
        row[ACOUSTIC_DECAY_SLOPE * column] = decay_slope;
    }
}

stencil_status st_acoustic_build_profile(struct acoustic *acoustic)
{
    struct acoustic_domain *domain = &acoustic->domain;
    const int64_t column = st_acoustic_layers(&domain->layout).column;
    const int64_t per_axis = st_times(ACOUSTIC_COLUMNS, column);
    const int64_t count = st_times(3, per_axis);
    double *table = st_allocate(count, sizeof *table);
    if (!table) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int face = 0; face < ST_FACES; face++) {
        if (acoustic->faces[face].cells > 0) {
            tabulate(acoustic, face, column, table + face / 2 * per_axis);
        }
    }
    const stencil_status status =
        st_solver_upload(&acoustic->solver, count, table, &domain->profile);
    free(table);
    return status;
}
