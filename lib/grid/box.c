#include "grid/box.h"

#include "base/checked.h"
#include "base/text.h"

#include <inttypes.h>

bool st_box_is_empty(struct st_box box)
{
    return box.high[0] <= box.low[0] || box.high[1] <= box.low[1] || box.high[2] <= box.low[2];
}

int64_t st_box_cells(struct st_box box)
{
    if (st_box_is_empty(box)) {
        return 0;
    }
    return st_times(st_times(st_box_extent(box, 0), st_box_extent(box, 1)), st_box_extent(box, 2));
}

bool st_box_contains(struct st_box outer, struct st_box inner)
{
    for (int axis = 0; axis < 3; axis++) {
        if (inner.low[axis] < outer.low[axis] || inner.high[axis] > outer.high[axis] ||
            inner.high[axis] < inner.low[axis]) {
            return false;
        }
    }
    return true;
}

struct st_box st_box_intersect(struct st_box a, struct st_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = st_max(a.low[axis], b.low[axis]);
        a.high[axis] = st_min(a.high[axis], b.high[axis]);
    }
    return a;
}

struct st_box st_box_moved(struct st_box box, const int64_t *from, const int64_t *to)
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] += to[axis] - from[axis];
        box.high[axis] += to[axis] - from[axis];
    }
    return box;
}

struct st_box st_box_from(int axes, const int64_t *low, const int64_t *high)
{
    struct st_box box = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < axes; axis++) {
        box.low[axis] = low[axis];
        box.high[axis] = high[axis];
    }
    return box;
}

void st_box_export(struct st_box box, int axes, int64_t *low, int64_t *high)
{
    for (int axis = 0; axis < axes; axis++) {
        low[axis] = box.low[axis];
        high[axis] = box.high[axis];
    }
}

struct st_box st_box_at(int axes, const int64_t *index)
{
    struct st_box box = st_box_from(axes, index, index);
    for (int axis = 0; axis < axes; axis++) {
        box.high[axis] = st_min(index[axis], ST_TOO_LARGE) + 1;
    }
    return box;
}

int st_box_subtract(struct st_box outer, struct st_box inner, struct st_box shell[ST_SHELL_BOXES])
{
    inner = st_box_intersect(outer, inner);
    if (st_box_is_empty(inner)) {
        shell[0] = outer;
        return !st_box_is_empty(outer);
    }
    int count = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (outer.low[axis] < inner.low[axis]) {
            shell[count] = outer;
            shell[count++].high[axis] = outer.low[axis] = inner.low[axis];
        }
        if (outer.high[axis] > inner.high[axis]) {
            shell[count] = outer;
            shell[count++].low[axis] = outer.high[axis] = inner.high[axis];
        }
    }
    return count;
}

struct st_box st_box_share(struct st_box box, int axis, int64_t parts, int64_t part)
{
    const int64_t layers = st_box_extent(box, axis) / parts;
    const int64_t thicker_parts = st_box_extent(box, axis) % parts;
    box.low[axis] += part * layers + st_min(part, thicker_parts);
    box.high[axis] = box.low[axis] + layers + (part < thicker_parts);
    return box;
}

struct st_tiling st_tiling_by_cells(struct st_box box, int64_t cells)
{
    struct st_tiling tiling = {.box = box};
    for (int axis = 0; axis < 3; axis++) {
        tiling.extent[axis] = st_clamp(st_box_extent(box, axis), 1, cells);
        cells /= tiling.extent[axis];
    }
    return tiling;
}

static int64_t tiles_along(const struct st_tiling *tiling, int axis)
{
    return st_divide_up(st_box_extent(tiling->box, axis), tiling->extent[axis]);
}

int64_t st_tiling_count(const struct st_tiling *tiling)
{
    if (st_box_is_empty(tiling->box)) {
        return 0;
    }
    return tiles_along(tiling, 0) * tiles_along(tiling, 1) * tiles_along(tiling, 2);
}

struct st_box st_tile(const struct st_tiling *tiling, int64_t index)
{
    struct st_box tile;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t tiles = tiles_along(tiling, axis);
        tile.low[axis] = tiling->box.low[axis] + index % tiles * tiling->extent[axis];
        tile.high[axis] = tile.low[axis] + tiling->extent[axis];
        index /= tiles;
    }
    return st_box_intersect(tile, tiling->box);
}

struct st_box_text st_box_text(struct st_box box, int axes)
{
    struct st_box_text out = {""};
    for (int axis = 0; axis < axes; axis++) {
        st_append(out.text, sizeof out.text, "%s[%" PRId64 ", %" PRId64 ")", axis ? " x " : "",
                  box.low[axis], box.high[axis]);
    }
    return out;
}

struct st_box_text st_cell_text(const int64_t *index, int axes)
{
    struct st_box_text out = {""};
    for (int axis = 0; axis < axes; axis++) {
        st_append(out.text, sizeof out.text, "%s%" PRId64 "%s", axis ? ", " : "(", index[axis],
                  axis == axes - 1 ? ")" : "");
    }
    return out;
}
