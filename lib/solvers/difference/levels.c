#include "solvers/difference/levels.h"

#include "base/checked.h"
#include "grid/reduce.h"

static stencil_status check_field(const stencil_field *field, const char *name)
{
    ST_TRY(st_operator_check(field->grid, field->shape.type));
    ST_TRY(st_check_fit(field->grid, field, name, 1));
    if (field->is_state) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "the %s belongs to another solver; destroy that first, or copy the field",
                       name);
    }
    return STENCIL_OK;
}

/* Collective. The width of halo that suits `field`, or 0 if it has no seams. */
static stencil_status choose_halo(const stencil_field *field, int widest, int *width)
{
    /* The cells in a halo are worked on twice, so it stays small beside the box. */
    enum { BOX_PER_HALO = 8 };
    const stencil_grid *grid = field->grid;
    int64_t least = ST_TOO_LARGE;
    for (int axis = 0; axis < grid->axes; axis++) {
        const int64_t extent = st_box_extent(field->storage.slabs[0].box, axis);
        if (grid->periodic[axis] || extent < grid->whole.high[axis]) {
            least = st_min(least, st_clamp(extent / BOX_PER_HALO, 1, widest));
        }
    }
    ST_TRY(st_comm_combine(grid->comm, ST_LEAST, 1, &least));
    *width = least == ST_TOO_LARGE ? 0 : (int)least;
    return STENCIL_OK;
}

/* Collective. */
static stencil_status widen_halo(stencil_field *field, const char *name, int width)
{
    if (field->shape.halo >= width) {
        return STENCIL_OK;
    }
    int64_t is_lent = st_field_is_lent(field);
    ST_TRY(st_comm_combine(field->grid->comm, ST_GREATEST, 1, &is_lent));
    ST_REQUIRE(
        !is_lent || field->shape.halo > 0,
        "the %s must stay in a buffer that you hold, which lacks the halo that a periodic or "
        "distributed grid, or several slabs, need; give it one before you wrap or ask for the "
        "buffer",
        name);
    return is_lent ? STENCIL_OK : st_field_set_halo(field, width);
}

static stencil_status check_slabs(const struct st_levels *levels)
{
    if (levels->fields[0]->storage.count != levels->fields[1]->storage.count) {
        return ST_FAIL(STENCIL_ERROR_MEMORY,
                       "the field lies in %d allocations, and the allocation limit now in force "
                       "would put the solver's copy in %d; create both under one limit",
                       levels->fields[0]->storage.count, levels->fields[1]->storage.count);
    }
    return STENCIL_OK;
}

stencil_status st_levels_create(const struct st_method *method, int64_t size, stencil_field *field,
                                const char *name, int widest_halo, stencil_status status,
                                stencil_solver **solver)
{
    stencil_grid *grid = field->grid;
    ST_TRY(st_agree(grid->comm, status == STENCIL_OK ? check_field(field, name) : status));
    struct st_interval range;
    ST_TRY(st_field_check_finite(field, name, &range));
    int width = 0;
    ST_TRY(choose_halo(field, widest_halo, &width));
    ST_TRY(widen_halo(field, name, width));
    ST_TRY(st_solver_create(method, size, grid, field->shape.type, solver));
    struct st_levels *levels = (struct st_levels *)*solver;
    levels->fields[0] = st_field_retain(field);
    st_solver_add_state(*solver, name, field);
    ST_TRY(st_field_create(grid, field->shape, &levels->fields[1]));
    ST_TRY(st_agree(grid->comm, check_slabs(levels)));
    for (int level = 0; width > 0 && level < 2; level++) {
        ST_TRY(st_exchange_create(levels->fields[level], NULL, false, &levels->exchanges[level]));
    }
    return STENCIL_OK;
}

void st_levels_release(struct st_levels *levels)
{
    st_exchange_destroy(levels->exchanges[0]);
    st_exchange_destroy(levels->exchanges[1]);
    stencil_field_destroy(levels->fields[1]);
}

int64_t st_levels_reach(const struct st_levels *levels)
{
    return levels->exchanges[0] ? levels->fields[0]->shape.halo : ST_TOO_LARGE;
}

stencil_status st_levels_check_finite(const stencil_solver *solver)
{
    struct st_interval range;
    return st_field_check_finite(solver->state[0].field, solver->state[0].name, &range);
}

stencil_status st_levels_hold_walls(stencil_solver *solver)
{
    return st_operator_hold_walls(solver, solver->state[0].field);
}

static stencil_status refresh(struct st_levels *levels, bool holds_walls)
{
    const stencil_status status = holds_walls ? st_levels_hold_walls(&levels->solver) : STENCIL_OK;
    return levels->exchanges[0]
               ? st_first_failure(status, st_exchange_run(levels->exchanges[0], ST_FILL))
               : status;
}

stencil_status st_levels_refresh(struct st_levels *levels)
{
    return refresh(levels, true);
}

/* The last pass needs none, as the next run starts with one. */
static int handovers(void *solver, int64_t pass, struct st_handover list[ST_MOST_HANDOVERS])
{
    const struct st_levels *levels = solver;
    list[0] = (struct st_handover){levels->exchanges[(pass + 1) % 2], ST_FILL};
    return list[0].exchange && pass + 1 < levels->passes;
}

stencil_status st_levels_run(struct st_levels *levels, struct st_sweep sweep, bool is_fused,
                             int64_t passes)
{
    sweep.stays_unblocked = is_fused;
    sweep.name = levels->solver.method->name;
    sweep.state = levels->fields[0];
    sweep.radius = levels->exchanges[0] ? sweep.state->shape.halo : 1;
    sweep.solver = levels;
    sweep.handovers = handovers;
    levels->passes = passes;
    const stencil_status refreshed = refresh(levels, !is_fused);
    ST_TRY(st_first_failure(refreshed, st_sweep_run(&sweep, 0, passes)));
    return passes % 2 == 1 ? st_field_trade(levels->fields[0], levels->fields[1]) : STENCIL_OK;
}
