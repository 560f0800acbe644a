#include "target.h"

#include <stencil/io_seismic.h>

void exercise(const char *path)
{
    for (int axes = 2; axes <= 3; axes++) {
        stencil_points *points = NULL;
        if (accepted(stencil_points_read(path, axes, &points))) {
            require(stencil_points_count(points) > 0, "a list has a point");
            require_finite(axes * stencil_points_count(points), stencil_points_positions(points));
        }
        stencil_points_destroy(points);
    }
}
