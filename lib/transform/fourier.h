/* A Fourier transform of any period, in terms of the lengths that a mapping transforms well.
 *
 * Other periods go through Bluestein's convolution with a chirp: two transforms of at least twice
 * the period, with a filter between them. */
#ifndef ST_TRANSFORM_FOURIER_H
#define ST_TRANSFORM_FOURIER_H

#include "kernels/transform/settings.h"
#include "transform/modes.h"

struct st_fourier {
    int64_t period;
    struct st_stages stages;
    bool convolves;
    bool scrambles; /* a transform leaves its results in digit-reversed order */
};

struct st_fourier st_fourier_choose(int64_t period, stencil_mapping mapping);

/* In arbitrary units. */
double st_fourier_cost(const struct st_fourier *fourier);

/* Makes a recipe for the plain transform of the period one for `fourier`. */
void st_fourier_adapt(const struct st_fourier *fourier, struct st_recipe *recipe);

/* Each fills in `fourier->stages.length` numbers. */
void st_fourier_roots(const struct st_fourier *fourier, double complex *roots);
void st_fourier_filter(const struct st_fourier *fourier, const double complex *roots,
                       double complex *spare, double complex *filter);

#endif
