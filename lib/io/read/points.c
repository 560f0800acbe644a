#include "points.h"

#include "../base/copy.h"
#include "../base/file.h"

#include <stdlib.h>
#include <string.h>

struct stencil_points {
    int axes;
    int64_t count, capacity;
    double *positions;
    char **names; /* NULL for a point without one */
};

stencil_points *sio_points_create(int axes)
{
    stencil_points *points = malloc(sizeof *points);
    if (points) {
        *points = (stencil_points){.axes = axes};
    }
    return points;
}

static stencil_status grow(stencil_points *points, const char *path)
{
    const size_t capacity = 2 * (size_t)points->capacity + 64;
    double *positions =
        realloc(points->positions, capacity * (size_t)points->axes * sizeof *positions);
    if (!positions) {
        return SIO_OUT_OF_MEMORY(path);
    }
    points->positions = positions;
    char **names = realloc(points->names, capacity * sizeof *names);
    if (!names) {
        return SIO_OUT_OF_MEMORY(path);
    }
    points->names = names;
    points->capacity = (int64_t)capacity;
    return STENCIL_OK;
}

stencil_status sio_points_add(stencil_points *points, const char *path, const char *name,
                              const double *position)
{
    SIO_TRY(points->count == points->capacity ? grow(points, path) : STENCIL_OK);
    SIO_TRY(sio_copy_text(name, &points->names[points->count]));
    memcpy(points->positions + points->axes * points->count++, position,
           (size_t)points->axes * sizeof *position);
    return STENCIL_OK;
}

void stencil_points_destroy(stencil_points *points)
{
    if (points) {
        for (int64_t i = 0; i < points->count; i++) {
            free(points->names[i]);
        }
        free(points->names);
        free(points->positions);
        free(points);
    }
}

int64_t stencil_points_count(const stencil_points *points)
{
    return points ? points->count : 0;
}

stencil_status stencil_points_get_position(const stencil_points *points, int64_t index,
                                           double position[])
{
    SIO_ENTER();
    SIO_NEED(points);
    SIO_NEED(position);
    if (index < 0 || index >= points->count) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: index is %lld; it must be from 0 to %lld",
                        __func__, (long long)index, (long long)points->count - 1);
    }
    memcpy(position, points->positions + points->axes * index,
           (size_t)points->axes * sizeof *position);
    return STENCIL_OK;
}

const char *stencil_points_name(const stencil_points *points, int64_t index)
{
    if (index < 0 || index >= stencil_points_count(points)) {
        return NULL;
    }
    return points->names[index] ? points->names[index] : "";
}
