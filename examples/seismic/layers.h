/* The built-in model: sea over sediments, an anticline and a faulted basement. */
#ifndef SEISMIC_LAYERS_H
#define SEISMIC_LAYERS_H

#include <stencil/field.h>

/* Fills this rank's box. The layers stretch to fit a 2-D or 3-D grid of any size. */
stencil_status fill_with_layers(stencil_field *velocity);

#endif
