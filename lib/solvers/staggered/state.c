/* Creating the solver, its tables, and the fields that come out of it. */
#include "solvers/staggered/staggered.h"

#include <math.h>
#include <string.h>

static stencil_status clear_spares(struct staggered *of)
{
    ST_TRY(st_field_fill_with_halo(of->planes[PLANE_SPARE_U], 0));
    return st_field_fill_with_halo(of->planes[PLANE_SPARE_V], 0);
}

static stencil_status start(stencil_solver *solver)
{
    struct staggered *of = staggered_of(solver);
    struct staggered_launch launch;
    st_staggered_forget_motion(of);
    ST_TRY(st_nests_join(solver));
    ST_TRY(clear_spares(of));
    ST_TRY(st_field_fill_with_halo(of->planes[PLANE_FLUX_X], 0));
    ST_TRY(st_field_fill_with_halo(of->planes[PLANE_FLUX_Y], 0));
    ST_TRY(st_staggered_begin(of, "start_records", false, &launch));
    st_staggered_add_records(of, &launch);
    return st_staggered_run(of, &launch);
}

static stencil_status resume(stencil_solver *solver)
{
    static const enum staggered_plane state[] = {PLANE_RISE, PLANE_U, PLANE_V, PLANE_FLUX_X,
                                                 PLANE_FLUX_Y};
    struct staggered *of = staggered_of(solver);
    of->stirred = (struct st_box){0};
    of->first_signal = 0;
    of->has_state = true;
    const stencil_status status =
        of->moved_depth ? st_field_fill_halo(of->moved_depth) : STENCIL_OK;
    return st_staggered_share(of, status, ST_COUNT_OF(state), state);
}

static const char *call_that_tracks(enum staggered_record record)
{
    return record < RECORD_LOWEST ? "stencil_swe_track_maxima" : "stencil_swe_track_hazards";
}

static stencil_status measure_record(stencil_solver *solver, const char *name,
                                     enum staggered_past which, stencil_field *result)
{
    struct staggered *of = staggered_of(solver);
    const enum staggered_record record = which == PAST_TROUGH ? RECORD_LOWEST : RECORD_HIGHEST;
    if (!of->records[record]) {
        return st_water_refuse_untracked(name, call_that_tracks(record));
    }
    ST_TRY(st_staggered_measure(of,
                                which == PAST_COLUMN ? STAGGERED_WATER_DEPTH : STAGGERED_SURFACE,
                                of->records[record], result));
    if (!of->past[which]) {
        return STENCIL_OK;
    }
    struct staggered_launch launch;
    ST_TRY(st_staggered_begin(of, "include_past", false, &launch));
    st_push(launch.rule.kernel, &(int){which == PAST_TROUGH}, sizeof(int));
    st_staggered_add(&launch, of->past[which]);
    st_staggered_add(&launch, result);
    return st_staggered_run(of, &launch);
}

static stencil_status measure_now(stencil_solver *solver, enum staggered_quantity quantity,
                                  stencil_field *result)
{
    ST_TRY(st_nests_join(solver));
    return st_staggered_measure(staggered_of(solver), quantity, NULL, result);
}

static stencil_status find_surface(stencil_solver *solver, stencil_field *result)
{
    return measure_now(solver, STAGGERED_SURFACE, result);
}

static stencil_status find_velocity(stencil_solver *solver, stencil_field *result)
{
    return measure_now(solver, STAGGERED_VELOCITY, result);
}

static stencil_status find_water_depth(stencil_solver *solver, stencil_field *result)
{
    return measure_now(solver, STAGGERED_WATER_DEPTH, result);
}

static stencil_status find_depth(stencil_solver *solver, stencil_field *result)
{
    ST_TRY(st_nests_join(solver));
    return st_field_copy(result, st_staggered_bed(staggered_of(solver)), st_all_components(result));
}

static stencil_status find_max_surface(stencil_solver *solver, stencil_field *result)
{
    return measure_record(solver, "max_surface", PAST_SURFACE, result);
}

static stencil_status find_max_water_depth(stencil_solver *solver, stencil_field *result)
{
    return measure_record(solver, "max_water_depth", PAST_COLUMN, result);
}

static stencil_status find_min_surface(stencil_solver *solver, stencil_field *result)
{
    return measure_record(solver, "min_surface", PAST_TROUGH, result);
}

static const struct st_result results[] = {
    {"surface", 1, find_surface, .readiness = ST_AT_ANY_STEP},
    {"velocity", 2, find_velocity, .readiness = ST_AT_ANY_STEP},
    {"water_depth", 1, find_water_depth, .readiness = ST_AT_ANY_STEP},
    {"depth", 1, find_depth, .readiness = ST_AT_ANY_STEP},
    {"max_surface", 1, find_max_surface, .readiness = ST_STARTS_RUN},
    {"max_water_depth", 1, find_max_water_depth, .readiness = ST_STARTS_RUN},
    {"min_surface", 1, find_min_surface, .readiness = ST_STARTS_RUN},
    {0}};

static const struct st_resource resources[] = {
    {"rise", ST_AT(struct staggered, planes[PLANE_RISE]), ST_STATE},
    {"x_velocity", ST_AT(struct staggered, planes[PLANE_U]), ST_STATE},
    {"y_velocity", ST_AT(struct staggered, planes[PLANE_V]), ST_STATE},
    {"x_flux", ST_AT(struct staggered, planes[PLANE_FLUX_X]), ST_STATE},
    {"y_flux", ST_AT(struct staggered, planes[PLANE_FLUX_Y]), ST_STATE},
    {"highest_rise", ST_AT(struct staggered, records[RECORD_HIGHEST]), ST_STATE},
    {"first_rise", ST_AT(struct staggered, records[RECORD_FIRST]), ST_STATE},
    {"arrival_time", ST_AT(struct staggered, records[RECORD_ARRIVAL]), ST_STATE},
    {"lowest_rise", ST_AT(struct staggered, records[RECORD_LOWEST]), ST_STATE},
    {"max_speed", ST_AT(struct staggered, records[RECORD_FASTEST]), ST_STATE},
    {"max_momentum_flux", ST_AT(struct staggered, records[RECORD_STRONGEST]), ST_STATE},
    {"moved_depth", ST_AT(struct staggered, moved_depth), ST_STATE},
    {"past_max_surface", ST_AT(struct staggered, past[PAST_SURFACE]), ST_STATE},
    {"past_max_water_depth", ST_AT(struct staggered, past[PAST_COLUMN]), ST_STATE},
    {"past_min_surface", ST_AT(struct staggered, past[PAST_TROUGH]), ST_STATE},
    {"depth", ST_AT(struct staggered, depth), ST_INPUT},
    {"roughness", ST_AT(struct staggered, roughness), ST_INPUT},
    {"source", ST_AT(struct staggered, source), ST_INPUT},
    {.at = ST_AT(struct staggered, planes[PLANE_SPARE_U])},
    {.at = ST_AT(struct staggered, planes[PLANE_SPARE_V])},
    {.at = ST_EACH(struct staggered, halos, )},
    {.at = ST_EACH(struct staggered, series, )},
    {.at = ST_AT(struct water, rows)},
    {.at = ST_AT(struct staggered, link.shared)},
    {.at = ST_AT(struct staggered, link.under)},
    {.at = ST_AT(struct staggered, link.down)},
    {.at = ST_AT(struct staggered, link.up)},
    {0}};

static stencil_status provide_state(stencil_solver *solver, const char *name)
{
    enum { FIRST_RECORD = 5 };
    for (enum staggered_record record = 0; record < RECORDS; record++) {
        if (strcmp(name, resources[FIRST_RECORD + record].name) == 0) {
            return st_water_refuse_untracked(name, call_that_tracks(record));
        }
    }
    return solver->stepper->is_restoring ? st_staggered_need_moved_bed(staggered_of(solver))
                                         : STENCIL_OK;
}

static const struct st_setting settings[] = {
    ST_WATER_SETTINGS,
    {"boundary rows", .at = ST_EACH(struct water, faces, .rows), .is_per_face = true},
    {"dry depth", ST_AT(struct staggered, dry_depth), ST_POSITIVE, .unit = " m"},
    {0}};

const struct st_method st_staggered_method = {"staggered shallow water", sizeof(struct staggered),
                                              settings, resources,
                                              .set_boundary = st_water_set_boundary};

static const struct st_scheme scheme = {
    .passes = st_staggered_passes,
    .results = results,
    .quantities = (const struct st_quantity[]){{"surface", .components = 1},
                                               {"velocity", .components = 2},
                                               {"water_depth", .components = 1},
                                               {0}},
    .stability_rule =
        "sqrt(2 g h), the current and what a slope adds to it, at most a cell per step",
    .blow_up_advice =
        "a value is not finite; check the units of the depth, the sources and gravity",
    .has_free_step = true,
    .is_paced = true,
    .samples_in_pass = true,
    .find_time_steps = st_staggered_find_time_steps,
    .prepare = st_nests_prepare,
    .start = start,
    .resume = resume,
    .begin_chunk = st_staggered_begin_chunk,
    .end_chunk = st_staggered_end_chunk,
    .observe = st_nests_join,
    .provide_state = provide_state,
    .describe = st_nests_describe,
    .sample = st_staggered_sample,
};

static stencil_status set_up(struct staggered *of, const stencil_field *depth)
{
    static const struct water_operations operations = {st_staggered_restart,
                                                       st_staggered_track_maxima};
    stencil_grid *grid = depth->grid;
    /* A millimetre suits the field, and would hold up a front in a laboratory's flume. */
    of->dry_depth = fmin(fmax(grid->spacing[0] * 2e-4, 1e-12), 1e-3);
    ST_TRY(st_water_set_up(&of->water, &operations));
    ST_TRY(st_staggered_copy_bed(of, depth, &of->depth));
    for (int i = 0; i < PLANES; i++) {
        ST_TRY(st_field_create(grid, st_staggered_shape(of), &of->planes[i]));
        ST_TRY(st_exchange_create(of->planes[i], NULL, false, &of->halos[i]));
    }
    return STENCIL_OK;
}

stencil_status stencil_swe_create_staggered(const stencil_field *depth, stencil_solver **solver)
{
    ST_ENTER();
    struct st_interval range;
    ST_TRY(st_water_admit(depth, solver, &range));
    const double greatest = fmax(-range.least, range.greatest);
    if (greatest > 1e8) {
        return st_field_refuse_value(
            depth, "depth", greatest == range.greatest ? greatest : -greatest,
            "it must be within 1e8 m of still water, and is perhaps the marker of a missing value");
    }
    const int64_t *size = depth->grid->whole.high;
    ST_REQUIRE(st_max(size[0], size[1]) < 1 << 30, "a side of the grid must have under 2^30 cells");
    stencil_solver *made = NULL;
    ST_TRY(st_stepper_create(&st_staggered_method, &scheme, depth->grid, depth->shape.type, &made));
    return st_deliver_solver(set_up(staggered_of(made), depth), made, solver);
}
