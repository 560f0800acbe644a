/* Which cells are unknowns, and how much each counts in a sum.
 *
 * The medium is one field for both the coefficient and the mask: k in an unknown, -k in a held
 * cell, and 0 in a solid. A null pointer stands for k = 1 everywhere. */

#include "../conditions.cl"
#include "settings.h"

#define DOMAIN_ARGUMENT const long axes, WALLS_ARGUMENT(walls)
/* Every kernel's first operand is the medium. */
#define DOMAIN ((domain){axes, WALLS(walls), SOA(medium)})
#define SOA(name) contiguous(FIELD(name))

typedef struct {
    long axes;
    walls walls;
    field medium;
} domain;

typedef struct {
    vmask is_unknown;
    vreal weight; /* that of the trapezoid rule */
    vreal k;      /* 1 in the cells that are no unknowns */
} site;

INLINE site site_at(const domain *in, span at)
{
    site here = {cells_of(at), 1, 1};
    if (in->walls.places.is_node_centred) {
        FOR_UNROLLED (face, 0, ST_FACES) {
            if (touches_wall(&in->walls, face, at)) {
                const vmask on_wall = next_to_wall(&in->walls, face, at);
                here.weight = on_wall ? here.weight * RATIO(1, 2) : here.weight;
                if (is_held_wall(&in->walls, face)) {
                    here.is_unknown = here.is_unknown && !on_wall;
                }
            }
        }
    }
    if (in->medium.data) {
        const vreal k = load(here.is_unknown, in->medium, at, 0);
        here.is_unknown = k > 0;
        here.k = here.is_unknown ? k : here.k;
    }
    return here;
}
