/* Which cells are unknowns, and how much each counts in a sum. */

#include "kernels/method/march.cl"
#include "tables.cl"

#define DOMAIN_ARGUMENT                                                                            \
    const long axes, WALLS_ARGUMENT(walls), __global const real *restrict tables,                  \
        __global const struct poisson_tables *restrict in_tables
/* The first operand of a kernel with a domain is the links. */
#define DOMAIN                                                                                     \
    ((domain){LANES == 1 ? COLUMN_AXIS + 1 : axes, of_domain(WALLS(walls)),                        \
              of_medium(FIELD(links)), IS_PLAIN ? 0 : tables, in_tables})
#define SOA(name) contiguous(FIELD(name))

/* With a medium, AMD's GPUs lack the scalar registers for all arguments. They give vector registers
 * to what might differ between work-items. */
INLINE long per_item(long value)
{
    return AFFORDS_COPIES || IS_PLAIN ? value : value ^ (long)(get_global_id(0) >> 48);
}

INLINE field of_medium(field of)
{
    of.view.origin = per_item(of.view.origin);
    of.view.stride[1] = per_item(of.view.stride[1]);
    of.view.stride[2] = per_item(of.view.stride[2]);
    of.view.component = per_item(of.view.component);
    return optional(of);
}

INLINE walls of_domain(walls of)
{
    FOR_UNROLLED (face, 0, ST_FACES) {
        of.places.index[face] = per_item(of.places.index[face]);
    }
    of.details += per_item(0);
    return of;
}

typedef struct {
    long axes;
    walls walls;
    field links;                 /* null without a mask or a closed face */
    __global const real *tables; /* null on an even grid */
    __global const struct poisson_tables *in_tables;
} domain;

INLINE vreal tabled(const domain *in, int table, int axis, span at)
{
    return table_entry(in->tables, in->in_tables, table, axis, at);
}

/* A row of links ends with room for a vector, since it is aligned. */
INLINE vword links_at(field links, span at)
{
    return convert_vword(load_lanes((__global uchar *)links.data + element(links.view, at, 0)));
}

/* A span, and what is known about its cells. */
typedef struct {
    span at;
    bool is_open; /* whole, and away from every wall */
    vmask cells, is_unknown;
    vreal weight; /* the volume, over that of a mean cell */
    vword links;
} site;

INLINE site site_at(const domain *in, span at, bool is_open)
{
    const vmask cells = is_open ? EVERY_LANE : cells_of(at);
    site here = {at, is_open, cells, cells, 1, 0};
    if (!is_open && in->walls.places.is_node_centred) {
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
    if (in->tables) {
        FOR_UNROLLED (axis, 0, 3) {
            here.weight *= axis < in->axes ? tabled(in, POISSON_WIDTH, axis, at) : 1;
        }
    }
    if (in->links.data) {
        here.links = links_at(in->links, at);
        here.is_unknown = here.is_unknown && (here.links & ST_LINK_LABEL) == 0;
    }
    return here;
}

/* Evaluates `call` for each of this work-item's sites, named `here`. */
#define VISIT_SITES(here, in, box, call)                                                           \
    MARCH(&(in)->walls, 3, box, site, site_at(in, at, near->are_far), {                            \
        const site here = got;                                                                     \
        call;                                                                                      \
    })

INLINE vreal get(field from, site here)
{
    look_ahead(from, here.at, 0);
    return load(here.cells, from, here.at, 0);
}

INLINE void put(field to, site here, vreal value)
{
    store(here.cells, to, here.at, 0, value);
}
