/* Creating the solver, and the fields that go into it and come out of it. */
#include "solvers/seismic/acoustic.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_RADIUS = 4, DEFAULT_LAYER = 20 };

/* In m/s. No rock reaches 20 km/s, and sound in air is 17 times faster. */
static const double slowest_model = 20;
/* Squares of velocities and of ratios of densities must stay well within fp32. */
static const double fastest_model = 1e9;
static const double widest_contrast = 1e9;

/* Collective. */
static stencil_status check_positive(const stencil_field *field, const char *name, double least)
{
    return least > 0 ? STENCIL_OK
                     : st_field_refuse_value(field, name, least, "every value must be positive");
}

static stencil_status check_velocity(const stencil_field *velocity, struct st_interval *speeds)
{
    const stencil_grid *grid = velocity->grid;
    ST_REQUIRE(grid->axes >= 2, "the grid has 1 axis; the acoustic solver needs 2 or 3");
    for (int axis = 0; axis < grid->axes; axis++) {
        ST_REQUIRE(!grid->periodic[axis],
                   "the grid is periodic along %s, which the acoustic solver does not offer",
                   st_axis_name(axis));
    }
    ST_TRY(st_check_fit(grid, velocity, "velocity", 1));
    ST_REQUIRE(velocity->shape.type == st_real_type(velocity->shape.type),
               "the acoustic solver needs a velocity of the type STENCIL_F32 or STENCIL_F64");
    ST_TRY(st_field_check_finite(velocity, "velocity", speeds));
    ST_TRY(check_positive(velocity, "velocity", speeds->least));
    ST_REQUIRE(speeds->greatest >= slowest_model,
               "the velocities are %g to %g, which looks like km/s; multiply by 1000 to give m/s",
               speeds->least, speeds->greatest);
    ST_REQUIRE(
        speeds->greatest <= fastest_model,
        "the velocities reach %g m/s, above the limit of %g; check their units, and the byte "
        "order of their file",
        speeds->greatest, fastest_model);
    return STENCIL_OK;
}

static void replace_initial(struct acoustic *acoustic, stencil_field *now, stencil_field *before)
{
    stencil_field_destroy(acoustic->initial[0]);
    stencil_field_destroy(acoustic->initial[1]);
    acoustic->initial[0] = now;
    acoustic->initial[1] = before;
}

static void release(stencil_solver *solver)
{
    struct acoustic *acoustic = acoustic_of(solver);
    st_acoustic_release_domain(&acoustic->domain);
    st_acoustic_release_injection(&acoustic->injection);
    st_acoustic_forget_sources(acoustic);
    st_warp_release(&acoustic->trace_warp);
    free(acoustic->sources);
    free(acoustic->receivers);
}

static stencil_status check_density(const stencil_field *density, struct st_interval range)
{
    ST_TRY(check_positive(density, "density", range.least));
    ST_REQUIRE(range.greatest <= widest_contrast && range.least >= 1 / widest_contrast &&
                   range.greatest <= range.least * widest_contrast,
               "the densities are %g to %g; they and their ratio must be within %g to %g",
               range.least, range.greatest, 1 / widest_contrast, widest_contrast);
    return STENCIL_OK;
}

stencil_status stencil_acoustic_set_density(stencil_solver *solver, const stencil_field *density)
{
    ST_ENTER();
    ST_TRY(st_acoustic_check_changeable(solver));
    struct acoustic *acoustic = acoustic_of(solver);
    stencil_field *own = NULL;
    struct st_interval range;
    stencil_status status =
        st_solver_admit_and_measure(solver, density, "density", 1, &own, &range);
    if (status == STENCIL_OK && own) {
        status = check_density(own, range);
    }
    ST_TRY(st_replace_field(status, &acoustic->density.field, own));
    acoustic->density.model = solver->grid->whole;
    st_clock_forget_limit(solver);
    return STENCIL_OK;
}

stencil_status stencil_acoustic_set_state(stencil_solver *solver, const stencil_field *pressure,
                                          const stencil_field *previous)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_acoustic_method));
    stencil_field *now = NULL;
    stencil_field *before = NULL;
    stencil_status status = st_solver_admit(solver, pressure, "pressure", 1, &now);
    if (status == STENCIL_OK) {
        status = st_solver_admit(solver, previous, "previous pressure", 1, &before);
    }
    if (status != STENCIL_OK) {
        stencil_field_destroy(now);
        stencil_field_destroy(before);
        return status;
    }
    replace_initial(acoustic_of(solver), now, before);
    acoustic_of(solver)->starts_at_rest = !now && !before;
    st_rewind(solver);
    return STENCIL_OK;
}

static stencil_status check_state(const stencil_solver *solver)
{
    const struct acoustic *acoustic = (const struct acoustic *)solver;
    ST_TRY(st_acoustic_check_layout(solver));
    ST_TRY(st_acoustic_check_resolution(acoustic));
    st_acoustic_warn_of_echoes(acoustic);
    return STENCIL_OK;
}

static stencil_status start(stencil_solver *solver)
{
    struct acoustic *acoustic = acoustic_of(solver);
    acoustic->numbers = st_acoustic_numbers(acoustic, solver->stepper->time_step);
    ST_TRY(st_acoustic_lay_out(acoustic));
    ST_TRY(st_acoustic_fill_domain(acoustic));
    acoustic->growth = (struct acoustic_growth){.least = INFINITY};
    replace_initial(acoustic, NULL, NULL);
    ST_TRY(st_acoustic_build_profile(acoustic));
    ST_TRY(st_acoustic_plan_injection(acoustic));
    ST_TRY(st_acoustic_plan_emission(acoustic));
    return st_acoustic_plan_receivers(acoustic);
}

static stencil_status resume(stencil_solver *solver)
{
    struct acoustic *acoustic = acoustic_of(solver);
    ST_TRY(st_exchange_run(acoustic->domain.exchanges[solver->stepper->steps % 2], ST_FILL));
    /* The layers may have been set to those that the state was made with. */
    st_acoustic_warn_of_echoes(acoustic);
    return st_acoustic_build_profile(acoustic);
}

static stencil_status copy_pressure(stencil_solver *solver, stencil_field *result)
{
    const struct acoustic *acoustic = acoustic_of(solver);
    if (!solver->stepper->started) {
        const stencil_field *initial = acoustic->initial[0];
        return initial ? st_field_copy(result, initial, st_all_components(result)) : STENCIL_OK;
    }
    const struct acoustic_layout *layout = &acoustic->domain.layout;
    const struct st_box domain = st_box_moved(layout->whole, layout->model.low, layout->whole.low);
    return st_copy_box(
        result, solver->grid->box, st_operand(result, 0),
        acoustic_operand_at(acoustic->domain.levels[solver->stepper->steps % 2], domain));
}

static const struct st_resource resources[] = {
    {"even", ST_AT(struct acoustic, domain.levels[0]), ST_STATE},
    {"odd", ST_AT(struct acoustic, domain.levels[1]), ST_STATE},
    {"memory_x_low", ST_AT(struct acoustic, domain.memory[0]), ST_STATE},
    {"memory_x_high", ST_AT(struct acoustic, domain.memory[1]), ST_STATE},
    {"memory_y_low", ST_AT(struct acoustic, domain.memory[2]), ST_STATE},
    {"memory_y_high", ST_AT(struct acoustic, domain.memory[3]), ST_STATE},
    {"memory_z_low", ST_AT(struct acoustic, domain.memory[4]), ST_STATE},
    {"memory_z_high", ST_AT(struct acoustic, domain.memory[5]), ST_STATE},
    {.at = ST_AT(struct acoustic, velocity.field)}, /* these two grow with the layers */
    {.at = ST_AT(struct acoustic, density.field)},
    {.at = ST_EACH(struct acoustic, initial, )},
    {.at = ST_AT(struct acoustic, receiver_weights)},
    {0}};

const struct st_method st_acoustic_method = {"acoustic",
                                             sizeof(struct acoustic),
                                             st_acoustic_settings,
                                             resources,
                                             release,
                                             .set_boundary = st_acoustic_set_boundary};

static const struct st_scheme scheme = {
    .passes = st_acoustic_passes,
    .results =
        (const struct st_result[]){{"pressure", 1, copy_pressure, .readiness = ST_AT_ANY_STEP},
                                   {0}},
    .quantities = (const struct st_quantity[]){{"pressure", .components = 1}, {0}},
    .stability_rule = "the Courant number that the order allows, at the highest velocity",
    .blow_up_advice = "the pressure is no longer finite; check the size of the wavelets and of the "
                      "initial state, or give the absorbing layers more cells",
    .records_every_step = true,
    .samples_in_pass = true,
    .find_time_steps = st_acoustic_find_time_steps,
    .check_state = check_state,
    .start = start,
    .resume = resume,
    .begin_chunk = st_acoustic_begin_chunk,
    .end_chunk = st_acoustic_watch_growth,
    .describe = st_acoustic_describe,
    .place_gauge = st_acoustic_place_receiver,
    .sample = st_acoustic_inject_and_record,
    .state_shape = st_acoustic_state_shape,
};

stencil_status stencil_acoustic_create(const stencil_field *velocity, stencil_solver **solver)
{
    ST_ENTER();
    st_clear_solver(solver);
    ST_NEED(velocity);
    stencil_grid *grid = velocity->grid;
    ST_TRY(st_agree(grid->comm, ST_PRESENT(solver)));
    struct st_interval speeds;
    ST_TRY(check_velocity(velocity, &speeds));
    stencil_solver *made = NULL;
    ST_TRY(st_stepper_create(&st_acoustic_method, &scheme, grid, velocity->shape.type, &made));
    struct acoustic *acoustic = acoustic_of(made);
    acoustic->radius = DEFAULT_RADIUS;
    acoustic->has_grazing_layers = acoustic->starts_at_rest = true;
    acoustic->speeds = speeds;
    acoustic->velocity.model = grid->whole;
    for (int face = 0; face < 2 * grid->axes; face++) {
        acoustic->faces[face].cells = DEFAULT_LAYER;
    }
    return st_deliver_solver(
        st_field_clone(velocity, 0, acoustic_shape(acoustic, 0), &acoustic->velocity.field), made,
        solver);
}
