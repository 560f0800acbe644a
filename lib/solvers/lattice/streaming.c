#include "solvers/lattice/streaming.h"

/* Collective. Links wrap along a periodic axis if every slab of every rank holds the whole of it.
 * The cell mapping keeps the exchange, since a GPU has no registers to spare for the tests. So does
 * AoS, whose program would take half as long again to compile. */
static stencil_status choose_periods(const stencil_solver *solver, struct st_streaming *streaming)
{
    const stencil_grid *grid = solver->grid;
    const stencil_field *slots = streaming->populations;
    const bool can_wrap =
        solver->mapping == STENCIL_MAPPING_ROW && slots->shape.layout == STENCIL_SOA;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t size = grid->whole.high[axis];
        const bool wraps = can_wrap && grid->periodic[axis] &&
                           !st_is_flat(grid, slots->shape, axis) &&
                           st_box_extent(slots->storage.slabs[0].box, axis) == size;
        streaming->period[axis] = wraps ? size : 0;
    }
    return st_agree_and_combine(grid->comm, STENCIL_OK, ST_LEAST, 3, streaming->period);
}

/* The populations that a cell takes from a part of the halo are kept there in the slots of the
 * opposite directions, so the slots to exchange are those that point away from the box. */
static void select_outward_slots(int axes, int populations, const int *const *velocities,
                                 const int64_t *period, struct st_halo_filter *filter)
{
    for (int part = 0; part < ST_HALO_PARTS; part++) {
        filter->components[part] = 0;
        for (int i = 0; i < populations; i++) {
            bool outward = true;
            for (int axis = 0; axis < axes; axis++) {
                const int side = st_halo_side_of(part, axis);
                outward =
                    outward && (side == 0 || (side == velocities[axis][i] && period[axis] == 0));
            }
            filter->components[part] |= (uint64_t)outward << i;
        }
    }
}

stencil_status st_streaming_create(stencil_solver *solver, struct st_shape shape,
                                   const int *const *velocities, struct st_streaming *streaming)
{
    ST_TRY(st_field_create(solver->grid, shape, &streaming->populations));
    ST_TRY(choose_periods(solver, streaming));
    struct st_halo_filter filter;
    select_outward_slots(solver->grid->axes, shape.components, velocities, streaming->period,
                         &filter);
    return st_exchange_create(streaming->populations, &filter, true, &streaming->exchange);
}

struct st_shape st_result_shape(const struct st_streaming *streaming, int components)
{
    const struct st_shape shape = streaming->populations->shape;
    return (struct st_shape){.type = st_real_type(shape.type),
                             .components = components,
                             .layout = shape.layout,
                             .rows = shape.rows};
}

stencil_status st_streaming_rule(const stencil_solver *solver, const struct st_streaming *streaming,
                                 struct st_source source, const char *name, struct st_rule *rule)
{
    const struct st_shape shape = streaming->populations->shape;
    char defines[112];
    st_format(defines, sizeof defines, "-DINTERLEAVED=%d -DHALF_SLOTS=%d %s",
              shape.layout == STENCIL_AOS, shape.type == STENCIL_F16,
              source.defines ? source.defines : "");
    source.flushes_subnormals = true;
    source.defines = defines;
    return st_rule_get(solver->grid->context, source, shape.type, solver->mapping, name, rule);
}

bool st_is_local_step(const struct st_streaming *streaming, int64_t step)
{
    return (step - streaming->settled_at) % 2 == 0;
}

/* The step after a local one reads slots in the halo, and leaves populations in them. */
int st_streaming_list_halos(const struct st_streaming *streaming, int64_t step,
                            struct st_halo_update *list)
{
    *list = (struct st_halo_update){streaming->exchange,
                                    st_is_local_step(streaming, step) ? ST_FILL : ST_RETURN};
    return 1;
}

stencil_status st_streaming_settled(struct st_streaming *streaming, int64_t step,
                                    stencil_status status)
{
    streaming->settled_at = step;
    return st_first_failure(status, st_exchange_run(streaming->exchange, ST_RETURN));
}
