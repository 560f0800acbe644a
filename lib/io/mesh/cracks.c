/* Tells the caps on a crack from those on a hole. A crack's two sides have fans from one apex,
 * which cancel, so they are no part of the surface. */
#include "mesh.h"

#include <math.h>
#include <stdlib.h>

enum { FEW = 8, DEEPEST = 96 };

/* The edge of a rim that a cap stands on. */
struct side {
    struct sio_vector middle;
    struct sio_vector half; /* from the middle to an end */
    double gap;             /* within which another side may lie */
    int32_t cap;
    int32_t apex;
};

struct region {
    double low[3], high[3];
    int32_t count; /* the sides that reach into it are among this many first ones */
};

/* Whether the middle of `a` lies beside `b`, with the two less than 30 degrees apart. */
static bool runs_along(const struct side *a, const struct side *b)
{
    const struct sio_vector offset = sio_minus(a->middle, b->middle);
    const struct sio_vector off_line = sio_cross(offset, b->half);
    const struct sio_vector turn = sio_cross(a->half, b->half);
    const double square = sio_dot(b->half, b->half);
    return a != b && a->apex == b->apex &&
           fabs(sio_dot(offset, b->half)) <= square + sqrt(square) * fmin(a->gap, b->gap) &&
           sio_dot(off_line, off_line) <= b->gap * b->gap * square &&
           4 * sio_dot(turn, turn) < sio_dot(a->half, a->half) * square;
}

static bool holds_middle(const struct region *region, const struct side *side)
{
    bool holds = true;
    for (int axis = 0; axis < 3; axis++) {
        holds &= region->low[axis] <= side->middle.at[axis] &&
                 side->middle.at[axis] <= region->high[axis];
    }
    return holds;
}

static bool reaches(const struct region *region, const struct side *side)
{
    bool does = true;
    for (int axis = 0; axis < 3; axis++) {
        const double extent = fabs(side->half.at[axis]) + 2 * side->gap;
        does &= region->low[axis] - extent <= side->middle.at[axis] &&
                side->middle.at[axis] <= region->high[axis] + extent;
    }
    return does;
}

/* Moves the sides that reach `region` to the front, shrinks it round the middles that it holds, and
 * gives their number. */
static int32_t gather(struct side *sides, struct region *region)
{
    struct region tight = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, 0};
    int32_t middles = 0;
    for (int32_t i = 0; i < region->count; i++) {
        const struct side side = sides[i];
        if (!reaches(region, &side)) {
            continue;
        }
        sides[i] = sides[tight.count];
        sides[tight.count++] = side;
        if (holds_middle(region, &side)) {
            middles++;
            for (int axis = 0; axis < 3; axis++) {
                const double at = side.middle.at[axis];
                tight.low[axis] = at < tight.low[axis] ? at : tight.low[axis];
                tight.high[axis] = at > tight.high[axis] ? at : tight.high[axis];
            }
        }
    }
    *region = tight;
    return middles;
}

static void match(const struct side *sides, const struct region *region, bool *is_cancelled)
{
    for (int32_t i = 0; i < region->count; i++) {
        bool *found = &is_cancelled[sides[i].cap];
        const int32_t others = holds_middle(region, &sides[i]) ? region->count : 0;
        for (int32_t k = 0; k < others && !*found; k++) {
            *found = runs_along(&sides[i], &sides[k]);
        }
    }
}

/* Halves space until a region holds few middles. */
static void match_all(struct side *sides, int32_t count, bool *is_cancelled)
{
    struct region waiting[DEEPEST] = {
        {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}, count}};
    for (int depth = 1; depth > 0;) {
        struct region region = waiting[--depth];
        const int32_t middles = gather(sides, &region);
        int axis = 0;
        for (int other = 1; other < 3; other++) {
            if (region.high[other] - region.low[other] > region.high[axis] - region.low[axis]) {
                axis = other;
            }
        }
        const double cut = middles > FEW ? (region.low[axis] + region.high[axis]) / 2 : HUGE_VAL;
        if (cut <= region.low[axis] || cut >= region.high[axis] || depth + 2 > DEEPEST) {
            match(sides, &region, is_cancelled);
            continue;
        }
        waiting[depth] = waiting[depth + 1] = region;
        waiting[depth].high[axis] = waiting[depth + 1].low[axis] = cut;
        depth += 2;
    }
}

static struct side side_of(const stencil_mesh *mesh, int32_t cap, double widest)
{
    const int32_t *corners = mesh->triangles[cap].corners;
    struct side side = {.cap = cap, .apex = corners[2]};
    for (int axis = 0; axis < 3; axis++) {
        const double start = mesh->vertices[corners[0]].at[axis];
        side.half.at[axis] = (mesh->vertices[corners[1]].at[axis] - start) / 2;
        side.middle.at[axis] = start + side.half.at[axis];
    }
    side.gap = fmin(widest, sio_length(side.half) / 2);
    return side;
}

stencil_status sio_find_cancelled_caps(const stencil_mesh *mesh, double widest, bool **is_cancelled)
{
    const size_t bytes = ((size_t)mesh->cap_count + 1) * sizeof(struct side);
    struct side *sides = calloc(1, bytes);
    *is_cancelled = sides ? calloc((size_t)mesh->triangle_count, sizeof **is_cancelled) : NULL;
    if (!*is_cancelled) {
        free(sides);
        return SIO_NO_MEMORY(bytes + (size_t)mesh->triangle_count);
    }
    int32_t count = 0;
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        if (mesh->triangles[i].is_cap) {
            sides[count++] = side_of(mesh, i, widest);
        }
    }
    match_all(sides, count, *is_cancelled);
    free(sides);
    return STENCIL_OK;
}
