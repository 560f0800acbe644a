#include "target.h"

#include <stencil/io_read.h>

void exercise(const char *path)
{
    for (int kind = STENCIL_POINTS_X_Y; kind <= STENCIL_POINTS_X_Y_DEPTH; kind++) {
        stencil_points *points = NULL;
        if (accepted(stencil_points_read(path, (stencil_points_kind)kind, &points))) {
            const int64_t count = stencil_points_count(points);
            require(stencil_points_name(points, count - 1), "a list has a point");
            require_finite((kind == STENCIL_POINTS_X_Y_DEPTH ? 3 : 2) * count,
                           stencil_points_positions(points));
        }
        stencil_points_destroy(points);
    }
}
