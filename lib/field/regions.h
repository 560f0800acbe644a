/* The regions into which labelled cells and closed sides divide the other cells. */
#ifndef ST_FIELD_REGIONS_H
#define ST_FIELD_REGIONS_H

#include "field/exchange.h"
#include "kernels/field/regions.h"

/* Two shared regions that meet at a cut: `below` at the axis's high face, `above` at its low one.
 */
struct st_crossing {
    int below, above;
};

/* The first `shared` regions touch a seam somewhere. Every rank numbers those alike, whether it has
 * cells in them or not. The others are its own. */
struct st_regions {
    struct st_region_run *runs; /* of this rank, in the order of their cells */
    int64_t run_count;
    int count, shared;
    int64_t total;                 /* over all ranks */
    struct st_crossing *crossings; /* of all ranks */
    int64_t crossing_count;
};

/* A real field with a halo, whose values may be lost. */
struct st_messenger {
    stencil_field *field;
    struct st_exchange *exchange;
};

enum { ST_NO_CUT = -1 };

/* Collective. `links` has a byte for each cell of this rank's box, x fastest. Regions do not join
 * across the periodic faces of the axis `cut`, and are listed as crossings there. They must be
 * released even after a failure. */
stencil_status st_find_regions(const uint8_t *links, struct st_messenger messenger, int cut,
                               struct st_regions *regions);
void st_regions_release(struct st_regions *regions);

#endif
