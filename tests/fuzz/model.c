/* Earth models: netCDF, SEG-Y and raw. */
#include "target.h"

#include <stencil/io_seismic.h>

/* Reads the far corner, two nodes along each axis that has them. */
static void read_corner(stencil_model *model)
{
    int64_t low[3];
    int64_t high[3];
    int count = 1;
    for (int axis = 0; axis < stencil_model_axes(model); axis++) {
        high[axis] = stencil_model_size(model, axis);
        require(high[axis] > 0, "an axis has a node");
        low[axis] = high[axis] > 1 ? high[axis] - 2 : 0;
        count *= (int)(high[axis] - low[axis]);
        require_finite(
            2, (double[]){stencil_model_origin(model, axis), stencil_model_spacing(model, axis)});
    }
    double values[8];
    if (accepted(stencil_model_set_unit(model, 1000)) &&
        accepted(stencil_model_read(model, low, high, values))) {
        require_finite(count, values);
        for (int i = 0; i < count; i++) {
            require(values[i] > 0, "a velocity is positive");
        }
    }
}

void exercise(const char *path)
{
    static const int64_t size[] = {2, 3, 4};
    for (int sized = 0; sized < 2; sized++) {
        stencil_model *model = NULL;
        const stencil_status status = stencil_model_open(
            path, STENCIL_MODEL_VELOCITY, 3, sized ? size : NULL, STENCIL_MODEL_ZYX, &model);
        /* Without a size, a raw file is the caller's fault. */
        if ((sized || status != STENCIL_ERROR_ARGUMENT) && accepted(status)) {
            read_corner(model);
        }
        stencil_model_destroy(model);
    }
}
