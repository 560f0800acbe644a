/* Creating the solver, and the fields that go into it and come out of it. */
#include "field/reduce.h"
#include "solvers/lattice/shallow_water/swe.h"

#include <math.h>

/* The scheme diverges from about 0.61. */
static const double largest_courant_squared = 0.6;
static const double automatic_courant_squared = 0.5;

static struct st_shape shape_for(const struct swe *swe, int components)
{
    return st_result_shape(&swe->streaming, components);
}

static stencil_status lay_bed(struct swe *swe, const stencil_field *depth)
{
    ST_TRY(st_field_fill_with_halo(swe->bed, SWE_OUTSIDE));
    return st_swe_copy_wet(swe, st_operand(swe->bed, 0), depth, depth);
}

static stencil_status set_up(struct swe *swe, const stencil_field *depth)
{
    stencil_grid *grid = depth->grid;
    static const int along_x[] = SWE_CX;
    static const int along_y[] = SWE_CY;
    struct st_shape shape = st_lattice_shape(depth->shape.type, SWE_POPULATIONS,
                                             depth->shape.layout, depth->shape.rows);
    ST_TRY(st_streaming_create(&swe->water.solver, shape, (const int *[]){along_x, along_y},
                               &swe->streaming));

    shape.components = 1;
    ST_TRY(st_field_create(grid, shape, &swe->bed));
    ST_TRY(st_agree(grid->comm, lay_bed(swe, depth)));
    return st_field_fill_halo(swe->bed);
}

/* Collective. Leaves the surveyed quantity in `scratch`. */
static stencil_status survey(struct swe *swe, enum swe_survey what, const stencil_field *initial,
                             stencil_field *scratch, struct st_interval *range)
{
    ST_TRY(st_agree(swe->water.solver.grid->comm, st_swe_survey(swe, what, initial, scratch)));
    return st_field_range(scratch, range);
}

static stencil_status refuse_dry_cell(struct swe *swe, const stencil_field *surface,
                                      stencil_field *scratch)
{
    struct st_interval column;
    ST_TRY(survey(swe, SWE_WATER_COLUMN, surface, scratch, &column));
    if (column.least > 0) {
        return STENCIL_OK;
    }
    int64_t cell[3];
    ST_TRY(st_field_find(scratch, column.least, cell));
    return ST_FAIL(STENCIL_ERROR_ARGUMENT,
                   "the surface leaves %g m of water at cell %s; the shoreline is fixed, so every "
                   "wet cell needs more than 0: deepen the cell or make it land",
                   column.least, st_cell_text(cell, 2).text);
}

static stencil_status check_covers_bed(struct swe *swe, const stencil_field *surface)
{
    stencil_field *scratch = NULL;
    ST_TRY(st_field_create(swe->water.solver.grid, shape_for(swe, 1), &scratch));
    const stencil_status status = refuse_dry_cell(swe, surface, scratch);
    stencil_field_destroy(scratch);
    return status;
}

static stencil_status store_initial(struct swe *swe, const stencil_field *input, stencil_field *to,
                                    struct st_components place)
{
    return input ? st_swe_copy_wet(swe, st_operand(to, place.first), input, swe->bed)
                 : st_field_fill(to, place, 0);
}

static stencil_status restart(stencil_solver *solver, const stencil_field *surface,
                              const stencil_field *velocity)
{
    struct swe *swe = swe_of(solver);
    if (surface) {
        ST_TRY(check_covers_bed(swe, surface));
    }
    st_rewind(&swe->water.solver);
    stencil_field *slots = swe->streaming.populations;
    stencil_status status =
        store_initial(swe, surface, slots, (struct st_components){SWE_SURFACE, 1});
    if (status == STENCIL_OK) {
        status = store_initial(swe, velocity, slots, (struct st_components){SWE_VELOCITY, 2});
    }
    if (status == STENCIL_OK && swe->first_surface) {
        status = store_initial(swe, surface, swe->first_surface, (struct st_components){0, 1});
    }
    return st_agree_sticky(&swe->water.solver, status);
}

stencil_status stencil_swe_set_force(stencil_solver *solver, const stencil_field *force)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_swe_method));
    struct swe *swe = swe_of(solver);
    stencil_field *own = NULL;
    const stencil_status status = st_solver_admit(solver, force, "force", 2, &own);
    return st_replace_field(status, &swe->force, own);
}

static stencil_status track_maxima(stencil_solver *solver)
{
    struct swe *swe = swe_of(solver);
    if (swe->max_surface) {
        return STENCIL_OK;
    }
    stencil_field *highest = NULL;
    ST_TRY(st_field_create(swe->water.solver.grid, shape_for(swe, 1), &highest));
    stencil_field *first = NULL;
    stencil_status status =
        st_field_clone(swe->streaming.populations, SWE_SURFACE, shape_for(swe, 1), &first);
    if (status == STENCIL_OK) {
        status = st_field_create(swe->water.solver.grid, shape_for(swe, 1), &swe->arrival_time);
    }
    if (status != STENCIL_OK) {
        stencil_field_destroy(highest);
        stencil_field_destroy(first);
        return status;
    }
    swe->first_surface = first;
    swe->max_surface = highest;
    return STENCIL_OK;
}

static stencil_status derive_time_steps(struct swe *swe, stencil_field *scratch,
                                        struct st_time_steps *steps)
{
    struct st_interval column;
    struct st_interval signal;
    ST_TRY(survey(swe, SWE_COLUMN_OVER_AREA, swe->streaming.populations, scratch, &column));
    ST_TRY(survey(swe, SWE_SIGNAL_SPEED, swe->streaming.populations, scratch, &signal));
    ST_REQUIRE(isfinite(signal.greatest) && signal.greatest > 0 && column.greatest > 0,
               "the wave speed overflows or vanishes with a gravity of %g m/s^2; check the units "
               "of depth, velocity and gravity",
               swe->water.gravity);
    const double dx = swe->water.solver.grid->spacing[0];
    const double celerity = sqrt(swe->water.gravity * column.greatest);
    steps->automatic = dx * sqrt(automatic_courant_squared) / signal.greatest;
    steps->limit = dx * fmin(sqrt(largest_courant_squared) / celerity, 1 / signal.greatest);
    return STENCIL_OK;
}

static stencil_status find_time_steps(stencil_solver *solver, struct st_time_steps *steps)
{
    stencil_field *scratch = NULL;
    ST_TRY(st_field_create(solver->grid, shape_for(swe_of(solver), 1), &scratch));
    const stencil_status status = derive_time_steps(swe_of(solver), scratch, steps);
    stencil_field_destroy(scratch);
    return status;
}

/* Of the surface or of the velocity, by its components. */
static stencil_status measure(stencil_solver *solver, stencil_field *result)
{
    struct swe *swe = swe_of(solver);
    const int count = result->shape.components;
    const struct st_components initial = {count == 1 ? SWE_SURFACE : SWE_VELOCITY, count};
    return solver->stepper->started ? st_swe_measure(swe, result)
                                    : st_field_copy(result, swe->streaming.populations, initial);
}

static stencil_status copy_depth(stencil_solver *solver, stencil_field *result)
{
    return st_field_copy(result, swe_of(solver)->bed, st_all_components(result));
}

static stencil_status refuse_untracked(stencil_solver *solver, const char *name)
{
    (void)solver;
    return st_water_refuse_untracked(name, "stencil_swe_track_maxima");
}

static stencil_status resume(stencil_solver *solver)
{
    swe_of(solver)->streaming.settled_at = solver->stepper->steps;
    return STENCIL_OK;
}

static const struct st_resource resources[] = {
    {"populations", ST_AT(struct swe, streaming.populations), ST_STATE},
    {"max_surface", ST_AT(struct swe, max_surface), ST_STATE},
    {"arrival_time", ST_AT(struct swe, arrival_time), ST_STATE},
    {"depth", ST_AT(struct swe, bed), ST_INPUT},
    {"force", ST_AT(struct swe, force), ST_INPUT},
    {"first surface", ST_AT(struct swe, first_surface), ST_INPUT},
    {.at = ST_AT(struct swe, streaming.exchange)},
    {.at = ST_AT(struct water, rows)},
    {.at = ST_AT(struct swe, own_depths)},
    {0}};

const struct st_method st_swe_method = {"shallow water", sizeof(struct swe), st_swe_settings,
                                        resources, .set_boundary = st_water_set_boundary};

static const struct st_result results[] = {{"surface", 1, measure, .readiness = ST_AT_ANY_STEP},
                                           {"velocity", 2, measure, .readiness = ST_AT_ANY_STEP},
                                           {"depth", 1, copy_depth, .readiness = ST_OF_PROBLEM},
                                           {0}};

static const struct st_scheme scheme = {
    .passes = st_swe_passes,
    .results = results,
    .quantities = (const struct st_quantity[]){{"surface", .components = 1},
                                               {"velocity", .components = 2},
                                               {0}},
    .stability_rule = "g h (dt/dx)^2 at most 0.6, and no wave faster than a cell per step",
    .blow_up_advice = "a cell ran dry or a value is not finite. The flow may be supercritical, or "
                      "the wave too high for the depth; deepen the shallowest cells, or use BGK "
                      "with a tau of 0.6 or more and a shorter time step",
    .find_time_steps = find_time_steps,
    .start = st_swe_start,
    .resume = resume,
    .begin_chunk = st_swe_begin_chunk,
    .observe = st_swe_observe,
    .provide_state = refuse_untracked,
    .place_gauge = st_swe_place_gauge,
    .sample = st_swe_sample,
};

stencil_status stencil_swe_create(const stencil_field *depth, stencil_solver **solver)
{
    ST_ENTER();
    static const struct water_operations operations = {restart, track_maxima};
    struct st_interval range;
    ST_TRY(st_water_admit(depth, solver, &range));
    ST_REQUIRE(range.greatest > 0,
               "the greatest depth is %g m, so all is land; depth is positive below still water",
               range.greatest);
    stencil_solver *made = NULL;
    ST_TRY(st_stepper_create(&st_swe_method, &scheme, depth->grid, depth->shape.type, &made));
    const stencil_status status = st_water_set_up(water_of(made), &operations);
    return st_deliver_solver(status == STENCIL_OK ? set_up(swe_of(made), depth) : status, made,
                             solver);
}
