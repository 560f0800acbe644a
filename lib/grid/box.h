/* Arithmetic on boxes of cells. */
#ifndef ST_GRID_BOX_H
#define ST_GRID_BOX_H

#include "kernels/shared.h"

#include <stdbool.h>

static inline int64_t st_box_extent(struct st_box box, int axis)
{
    return box.high[axis] - box.low[axis];
}

bool st_box_is_empty(struct st_box box);
int64_t st_box_cells(struct st_box box);
bool st_box_contains(struct st_box outer, struct st_box inner);
struct st_box st_box_intersect(struct st_box a, struct st_box b);

/* `box`, moved so that the cell `from` comes to lie at `to`. */
struct st_box st_box_moved(struct st_box box, const int64_t *from, const int64_t *to);

/* From arrays with `axes` entries, as the public calls take them; and back. */
struct st_box st_box_from(int axes, const int64_t *low, const int64_t *high);
void st_box_export(struct st_box box, int axes, int64_t *low, int64_t *high);

/* The one cell at `index`. */
struct st_box st_box_at(int axes, const int64_t *index);

enum { ST_SHELL_BOXES = 6 };

/* Cuts what `inner` leaves of `outer` into boxes, with rows as long as they can be, and returns
 * their number. */
int st_box_subtract(struct st_box outer, struct st_box inner, struct st_box shell[ST_SHELL_BOXES]);

/* One of `parts` slices along `axis`, as even as they can be. The thicker ones come first. */
struct st_box st_box_share(struct st_box box, int axis, int64_t parts, int64_t part);

/* A box cut into equal tiles, numbered x fastest. The last ones along each axis may overhang. */
struct st_tiling {
    struct st_box box;
    int64_t extent[3];
};

/* Tiles of at most `cells` cells, of whole rows and planes where those fit. */
struct st_tiling st_tiling_by_cells(struct st_box box, int64_t cells);
int64_t st_tiling_count(const struct st_tiling *tiling);
/* Tile `index`, cut to the box. */
struct st_box st_tile(const struct st_tiling *tiling, int64_t index);

/* For messages: "[0, 4) x [0, 3)" and "(2, 1)". */
struct st_box_text {
    char text[160];
};

struct st_box_text st_box_text(struct st_box box, int axes);
struct st_box_text st_cell_text(const int64_t *index, int axes);

#endif
