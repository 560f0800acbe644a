#include "target.h"

#include <stencil/io_read.h>

void exercise(const char *path)
{
    for (int kind = STENCIL_POINTS_X_Y; kind <= STENCIL_POINTS_X_Y_DEPTH; kind++) {
        stencil_points *points = NULL;
        if (accepted(stencil_points_read(path, (stencil_points_kind)kind, &points))) {
            const int64_t count = stencil_points_count(points);
            require(stencil_points_name(points, count - 1), "a list has a point");
            for (int64_t i = 0; i < count; i++) {
                double position[3] = {0};
                require(stencil_points_get_position(points, i, position) == STENCIL_OK,
                        "each point has a position");
                require_finite(3, position);
            }
        }
        stencil_points_destroy(points);
    }
}
