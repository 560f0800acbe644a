#include "solvers/solver.h"

#include "base/checked.h"
#include "base/hash.h"
#include "grid/reduce.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

stencil_status st_deliver_solver(stencil_status status, stencil_solver *made,
                                 stencil_solver **solver)
{
    if (status != STENCIL_OK) {
        stencil_solver_destroy(made);
        return status;
    }
    *solver = made;
    return STENCIL_OK;
}

stencil_status st_solver_create(const struct st_method *method, int64_t size, stencil_grid *grid,
                                stencil_type type, stencil_solver **solver)
{
    stencil_solver *made = st_allocate(1, size);
    stencil_status status = STENCIL_ERROR_MEMORY;
    if (made) {
        made->method = method;
        made->grid = stencil_grid_retain(grid);
        made->precision = st_real_type(type);
        made->mapping = st_context_traits(grid->context)->mapping;
        made->recorder = (struct st_recorder){.grid = grid, .type = made->precision};
        made->iteration.relative = 1e-6;
        for (int face = 0; face < ST_FACES; face++) {
            made->conditions.on[face].a = 1;
        }
        status = st_buffer_create(grid->context, sizeof(int32_t), &made->alarm);
    }
    if (status == STENCIL_OK) {
        status = st_courier_create(grid->context, sizeof(int32_t), &made->alarm_courier);
    }
    return st_deliver_solver(st_agree(grid->comm, status), made, solver);
}

void stencil_solver_destroy(stencil_solver *solver)
{
    if (!solver) {
        return;
    }
    solver->method->release(solver);
    st_solver_drop_state(solver);
    st_recorder_release(&solver->recorder);
    st_buffer_destroy(solver->alarm);
    st_courier_destroy(solver->alarm_courier);
    st_buffer_destroy(solver->conditions.table);
    free(solver->iteration.history);
    stencil_grid_destroy(solver->grid);
    free(solver);
}

void st_solver_add_state(stencil_solver *solver, const char *name, stencil_field *field)
{
    if (field) {
        field->is_state = true;
    }
    solver->state[solver->state_count].name = name;
    solver->state[solver->state_count++].field = field;
}

void st_solver_drop_state(stencil_solver *solver)
{
    while (solver->state_count > 0) {
        stencil_field *field = solver->state[--solver->state_count].field;
        if (field) {
            field->is_state = false;
        }
        stencil_field_destroy(field);
    }
}

uint64_t st_solver_hash_settings(const stencil_solver *solver)
{
    return st_conditions_hash(&solver->conditions, solver->method->hash_settings(solver));
}

stencil_status st_solver_check_method(const stencil_solver *solver, const struct st_method *method)
{
    ST_NEED(solver);
    if (solver->method != method) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED, "this is a %s solver, and the call is for %s",
                       solver->method->name, method->name);
    }
    return STENCIL_OK;
}

stencil_status st_solver_check_steps_in_time(const stencil_solver *solver)
{
    ST_NEED(solver);
    if (solver->method->solve) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the %s solver takes no time steps and keeps no state; use "
                       "stencil_solver_solve",
                       solver->method->name);
    }
    return STENCIL_OK;
}

stencil_status st_solver_check_unstarted(const stencil_solver *solver)
{
    if (solver->started) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "the %s run has started and is at step %" PRId64 "; make this call before "
                       "the first step, or set the state again first",
                       solver->method->name, solver->steps);
    }
    return STENCIL_OK;
}

stencil_status st_solver_check_face(const stencil_solver *solver, stencil_face face)
{
    const int faces = 2 * solver->grid->axes;
    ST_REQUIRE((unsigned)face < (unsigned)faces, "face %d is outside 0 to %d on a %d-D grid",
               (int)face, faces - 1, solver->grid->axes);
    ST_REQUIRE(!solver->grid->periodic[face / 2],
               "the grid is periodic along %s, so that face takes no boundary condition",
               st_axis_name((int)face / 2));
    return STENCIL_OK;
}

stencil_status st_check_fit(const stencil_grid *grid, const stencil_field *field, const char *name,
                            int components)
{
    ST_REQUIRE(field->grid == grid, "the %s is on another grid than the solver", name);
    ST_REQUIRE(field->shape.components == components, "the %s has %d components; it needs %d", name,
               field->shape.components, components);
    return STENCIL_OK;
}

/* Collective. */
static stencil_status agree_on_fit(const stencil_grid *grid, const stencil_field *field,
                                   const char *name, int components)
{
    const int64_t is_given = field != NULL;
    return st_agree_alike(grid->comm,
                          field ? st_check_fit(grid, field, name, components) : STENCIL_OK,
                          "which fields are given", 1, &is_given);
}

stencil_status st_solver_admit_into(const stencil_solver *solver, const stencil_field *field,
                                    const char *name, stencil_field *copy)
{
    ST_TRY(agree_on_fit(solver->grid, field, name, copy->shape.components));
    if (!field) {
        return STENCIL_OK;
    }
    ST_TRY(st_agree(solver->grid->comm, st_field_copy(copy, field, st_all_components(field))));
    struct st_interval range;
    return st_field_check_finite(copy, name, &range);
}

stencil_status st_solver_admit_and_measure(const stencil_solver *solver, const stencil_field *field,
                                           const char *name, int components, stencil_field **copy,
                                           struct st_interval *range)
{
    ST_TRY(agree_on_fit(solver->grid, field, name, components));
    if (!field) {
        return STENCIL_OK;
    }
    const struct st_shape shape = {.type = solver->precision,
                                   .components = components,
                                   .layout = STENCIL_SOA,
                                   .rows = field->shape.rows};
    ST_TRY(st_field_clone(field, 0, shape, copy));
    return st_field_check_finite(*copy, name, range);
}

stencil_status st_solver_admit(const stencil_solver *solver, const stencil_field *field,
                               const char *name, int components, stencil_field **copy)
{
    struct st_interval range;
    return st_solver_admit_and_measure(solver, field, name, components, copy, &range);
}

static stencil_status set_boundary(stencil_solver *solver, stencil_face face,
                                   enum st_boundary_kind kind, int64_t absorbing_cells)
{
    ST_NEED(solver);
    ST_TRY(st_solver_check_face(solver, face));
    if (!solver->method->takes_conditions) {
        return solver->method->set_boundary(solver, face, kind, absorbing_cells);
    }
    if (kind == ST_OPEN) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the %s solver has no open boundary; see stencil/conditions.h for its own",
                       solver->method->name);
    }
    return st_set_condition(solver, face, (struct st_condition){.b = 1});
}

stencil_status stencil_solver_set_wall(stencil_solver *solver, stencil_face face)
{
    ST_ENTER();
    return set_boundary(solver, face, ST_WALL, 0);
}

stencil_status stencil_solver_set_open(stencil_solver *solver, stencil_face face,
                                       int64_t absorbing_cells)
{
    ST_ENTER();
    return set_boundary(solver, face, ST_OPEN, absorbing_cells);
}

static int state_index(const stencil_solver *solver, const char *name)
{
    for (int i = 0; i < solver->state_count; i++) {
        if (strcmp(solver->state[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static stencil_status refuse_name(const stencil_solver *solver, const char *name)
{
    char known[ST_MESSAGE_SIZE / 2];
    st_format(known, sizeof known, "%s", solver->method->results ? solver->method->results : "");
    for (int i = 0; i < solver->state_count; i++) {
        st_append(known, sizeof known, "%s%s", *known ? ", " : "", solver->state[i].name);
    }
    return ST_FAIL(STENCIL_ERROR_ARGUMENT, "the %s solver has no field \"%.80s\"; it has %s",
                   solver->method->name, name, known);
}

stencil_status stencil_solver_get_field(stencil_solver *solver, const char *name,
                                        stencil_field **field)
{
    ST_ENTER();
    if (field) {
        *field = NULL;
    }
    ST_TRY(st_solver_check_steps_in_time(solver));
    const int64_t hash = name ? (int64_t)st_hash_text(ST_HASH_START, name) : 0;
    ST_TRY(st_agree_alike(solver->grid->comm, field ? ST_PRESENT(name) : ST_PRESENT(field),
                          "the name", 1, &hash));
    const int state = state_index(solver, name);
    if (state >= 0) {
        ST_TRY(solver->is_restoring ? STENCIL_OK : st_solver_catch_up(solver));
        *field = st_field_retain(solver->state[state].field);
        return STENCIL_OK;
    }
    if (!solver->method->result) {
        return refuse_name(solver, name);
    }
    stencil_field *result = NULL;
    const stencil_status status =
        st_agree(solver->grid->comm, solver->method->result(solver, name, &result));
    if (status != STENCIL_OK) {
        stencil_field_destroy(result);
        return status;
    }
    *field = result;
    return result ? STENCIL_OK : refuse_name(solver, name);
}

stencil_status stencil_solver_checksum(stencil_solver *solver, uint64_t *checksum)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    ST_TRY(st_agree(solver->grid->comm, ST_PRESENT(checksum)));
    ST_TRY(st_solver_catch_up(solver));
    uint64_t hash = ST_HASH_START;
    for (int i = 0; i < solver->state_count; i++) {
        uint64_t of_field = 0;
        ST_TRY(st_field_checksum(solver->state[i].field, &of_field));
        hash = st_hash(hash, &of_field, sizeof of_field);
    }
    *checksum = hash;
    return STENCIL_OK;
}

const char *stencil_solver_state_name(const stencil_solver *solver, int index)
{
    return solver && index >= 0 && index < solver->state_count ? solver->state[index].name : NULL;
}

const char *stencil_solver_name(const stencil_solver *solver)
{
    return solver ? solver->method->name : "";
}

stencil_grid *stencil_solver_grid(const stencil_solver *solver)
{
    return solver ? solver->grid : NULL;
}
