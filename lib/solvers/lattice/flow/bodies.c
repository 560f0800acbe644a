/* The bodies: their cells, their curved walls and their motion. */
#include "base/hash.h"
#include "field/reduce.h"
#include "solvers/lattice/flow/flow.h"

#include <math.h>
#include <string.h>

/* What the flags and the walls are made of, with halos. */
struct staged {
    stencil_field *labels, *given, *distances;
    stencil_field *leak;
};

struct st_shape st_flow_flag_shape(void)
{
    return st_lattice_shape(STENCIL_U8, 1, STENCIL_SOA, STENCIL_ROWS_ALIGNED);
}

static stencil_status copy_labels(stencil_field *staged, const stencil_field *labels)
{
    ST_TRY(st_field_fill_with_halo(staged, FLOW_OUTSIDE));
    return labels ? st_field_copy(staged, labels, st_all_components(labels))
                  : st_field_fill(staged, st_all_components(staged), 0);
}

/* Collective, as is all that follows. */
static stencil_status stage_walls(struct flow *flow, const stencil_field *distances,
                                  struct staged *staged)
{
    stencil_grid *grid = flow->solver.grid;
    const struct st_shape shape =
        st_lattice_shape(flow->solver.precision, 1, STENCIL_SOA, STENCIL_ROWS_ALIGNED);
    struct st_interval range;
    ST_TRY(st_admit_as(grid, distances, "distance", shape, &staged->given, &range));
    ST_REQUIRE(range.greatest >= 0,
               "the distance is negative in every cell, which leaves no fluid; it must be positive "
               "outside the bodies");
    ST_TRY(st_field_fill_halo(staged->given));
    ST_TRY(st_field_create(grid, shape, &staged->distances));
    ST_TRY(st_flow_create_leak(&flow->solver, &staged->leak));
    ST_TRY(st_agree(grid->comm,
                    st_flow_find_walls(flow, staged->labels, staged->distances, staged->given)));
    return st_field_fill_halo(staged->distances);
}

static stencil_status stage(struct flow *flow, const stencil_field *distances,
                            const stencil_field *labels, struct staged *staged)
{
    ST_TRY(st_field_create(flow->solver.grid, st_flow_flag_shape(), &staged->labels));
    ST_TRY(st_agree(flow->solver.grid->comm, copy_labels(staged->labels, labels)));
    ST_TRY(distances ? stage_walls(flow, distances, staged) : STENCIL_OK);
    return st_field_fill_halo(staged->labels);
}

static stencil_status count_fluid(struct flow *flow, stencil_field *room)
{
    ST_TRY(st_agree(flow->solver.grid->comm, st_flow_measure(flow, FLOW_IS_FLUID, room)));
    return st_field_sum(room, &flow->leak.fluid_cells);
}

/* All that can run out of memory comes before the flags change. */
static stencil_status adopt(struct flow *flow, struct staged *staged)
{
    struct st_exchange *exchange = NULL;
    ST_TRY(st_exchange_create(flow->flags, NULL, false, &exchange));
    const stencil_status flagged = st_flow_flag_cells(flow, staged->labels);
    const stencil_status status = st_first_failure(flagged, st_exchange_run(exchange, ST_FILL));
    st_exchange_destroy(exchange);
    stencil_field_destroy(flow->distances);
    st_release_state(&flow->leak.saved);
    flow->distances = staged->distances;
    flow->leak = (struct flow_leak){.saved = staged->leak};
    staged->distances = staged->leak = NULL;
    ST_TRY(st_agree_sticky(&flow->solver, status));
    return flow->distances ? st_agree_sticky(&flow->solver, count_fluid(flow, staged->given))
                           : STENCIL_OK;
}

/* NULL stands for no curved walls, and for no labels. */
static stencil_status place_bodies(struct flow *flow, const stencil_field *distances,
                                   const stencil_field *labels)
{
    struct staged staged = {0};
    stencil_status status = stage(flow, distances, labels, &staged);
    status = status == STENCIL_OK ? adopt(flow, &staged) : status;
    if (status == STENCIL_OK && (distances || labels)) {
        status = st_agree_sticky(&flow->solver, st_flow_find_surfaces(flow));
    }
    stencil_field_destroy(staged.labels);
    stencil_field_destroy(staged.given);
    stencil_field_destroy(staged.distances);
    stencil_field_destroy(staged.leak);
    return status;
}

static stencil_status set_bodies(stencil_solver *solver, const stencil_field *distances,
                                 const stencil_field *labels)
{
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    ST_TRY(st_agree_on_fit(solver->grid, distances, "distance", 1));
    ST_REQUIRE(!distances || distances->shape.type != STENCIL_U8,
               "the distance is STENCIL_U8, which cannot be negative; pass labels after it");
    ST_TRY(st_agree_on_labels(solver->grid, labels, "field of labels", STENCIL_LAST_BODY,
                              "use 0 for fluid and 1 to 254 for bodies"));
    ST_TRY(st_catch_up(solver));
    struct flow *flow = flow_of(solver);
    flow->knows_loads = false;
    st_flow_end_watch(flow);
    ST_TRY(st_agree_sticky(solver, st_flow_fill_solids(flow)));
    const stencil_status status = place_bodies(flow, distances, labels);
    return st_first_failure(status, st_agree_sticky(solver, st_flow_empty_solids(flow)));
}

stencil_status stencil_flow_set_solids(stencil_solver *solver, const stencil_field *labels)
{
    ST_ENTER();
    return set_bodies(solver, NULL, labels);
}

stencil_status stencil_flow_set_bodies(stencil_solver *solver, const stencil_field *distances,
                                       const stencil_field *labels)
{
    ST_ENTER();
    return set_bodies(solver, distances, labels);
}

static stencil_status upload_bodies(struct flow *flow)
{
    struct st_buffer *table = NULL;
    const stencil_status status = st_agree(
        flow->solver.grid->comm,
        st_solver_upload(&flow->solver, (int64_t)sizeof flow->bodies / st_type_bytes(STENCIL_F64),
                         (const double *)flow->bodies, &table));
    st_buffer_destroy(status == STENCIL_OK ? flow->body_table : table);
    flow->body_table = status == STENCIL_OK ? table : flow->body_table;
    return status;
}

static bool moves(const struct flow_body *body)
{
    return st_flow_speed(body->velocity) > 0 || st_flow_speed(body->spin) > 0;
}

stencil_status st_flow_change_body(struct flow *flow, int label, struct flow_body body)
{
    const struct flow_body former = flow->bodies[label];
    flow->bodies[label] = body;
    const stencil_status status = upload_bodies(flow);
    if (status != STENCIL_OK) {
        flow->bodies[label] = former;
        return status;
    }
    flow->moving_bodies += moves(&body) - moves(&former);
    flow->knows_loads = false;
    st_flow_end_watch(flow);
    return STENCIL_OK;
}

stencil_status st_flow_set_up_bodies(struct flow *flow)
{
    stencil_grid *grid = flow->solver.grid;
    for (int label = 0; label <= STENCIL_LAST_BODY; label++) {
        for (int axis = 0; axis < 3; axis++) {
            flow->bodies[label].centre[axis] = (double)(grid->whole.high[axis] - 1) / 2;
        }
        flow->bodies[label].column = -1;
    }
    ST_TRY(upload_bodies(flow));
    ST_TRY(st_field_create(grid, st_flow_flag_shape(), &flow->flags));
    ST_TRY(st_agree(grid->comm, st_field_fill_with_halo(flow->flags, FLOW_OUTSIDE)));
    return place_bodies(flow, NULL, NULL);
}

stencil_status st_flow_check_label(int label)
{
    ST_REQUIRE(label >= 1 && label <= STENCIL_LAST_BODY, "the label %d is outside 1 to %d", label,
               STENCIL_LAST_BODY);
    return STENCIL_OK;
}

/* `status` is the outcome of filling `body` in. */
static stencil_status agree_and_change(struct flow *flow, stencil_status status, int label,
                                       struct flow_body body)
{
    const int64_t values[] = {label, (int64_t)st_hash(ST_HASH_START, &body, sizeof body)};
    ST_TRY(st_agree_alike(flow->solver.grid->comm, status, "the label, the centre or the motion",
                          ST_COUNT_OF(values), values));
    return st_flow_change_body(flow, label, body);
}

static stencil_status with_centre(const struct flow *flow, int label, const double *centre,
                                  struct flow_body *body)
{
    ST_TRY(st_flow_check_label(label));
    ST_NEED(centre);
    *body = flow->bodies[label];
    for (int axis = 0; axis < 3; axis++) {
        body->centre[axis] = st_grid_index_at(flow->solver.grid, axis, centre[axis]);
        ST_REQUIRE(isfinite(centre[axis]) && fabs(body->centre[axis]) < 1e6,
                   "the centre's %s is %g; it must lie within a million cells of the grid's first",
                   st_axis_name(axis), centre[axis]);
    }
    return STENCIL_OK;
}

stencil_status stencil_flow_set_body_centre(stencil_solver *solver, int label, const double *centre)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    struct flow_body body = {0};
    const stencil_status status = with_centre(flow_of(solver), label, centre, &body);
    return agree_and_change(flow_of(solver), status, label, body);
}

static stencil_status with_motion(const struct flow *flow, int label, const double *velocity,
                                  const double *spin, struct flow_body *body)
{
    ST_TRY(st_flow_check_label(label));
    *body = flow->bodies[label];
    for (int axis = 0; axis < 3; axis++) {
        body->velocity[axis] = velocity ? velocity[axis] : 0;
        body->spin[axis] = spin ? spin[axis] : 0;
    }
    ST_TRY(st_flow_check_speed("body's speed", st_flow_speed(body->velocity)));
    return st_flow_check_speed("spin's speed one cell from its axis", st_flow_speed(body->spin));
}

stencil_status stencil_flow_set_body_motion(stencil_solver *solver, int label,
                                            const double *velocity, const double *spin)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    struct flow_body body = {0};
    const stencil_status status = with_motion(flow_of(solver), label, velocity, spin, &body);
    return agree_and_change(flow_of(solver), status, label, body);
}

/* A centre counts only for a body that turns or has gauges. Every rank has the same table. */
void st_flow_describe_bodies(const struct flow *flow, struct st_description *description)
{
    st_describe_integers(description, "body count in motion", 1, (double[]){flow->moving_bodies});
    for (int label = 1; label <= STENCIL_LAST_BODY; label++) {
        const struct flow_body *body = &flow->bodies[label];
        if (moves(body) || body->column >= 0) {
            st_describe_numbers(description, st_name("body %d centre", label).text, 3, body->centre,
                                1);
        }
        if (flow->moving_bodies > 0) {
            st_describe_numbers(description, st_name("body %d velocity", label).text, 3,
                                body->velocity, 0);
            st_describe_numbers(description, st_name("body %d spin", label).text, 3, body->spin, 0);
        }
    }
}
