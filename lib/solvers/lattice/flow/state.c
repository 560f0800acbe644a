/* Creating the solver, and the fields that go into it and come out of it. */
#include "field/reduce.h"
#include "solvers/lattice/flow/flow.h"

#include <math.h>
#include <string.h>

static stencil_status check_creation(const stencil_grid *grid, struct st_shape shape, double tau)
{
    ST_REQUIRE(grid->axes == 3,
               "the grid has %d axes; flow needs 3, so for a 2-D flow add a periodic z of one cell",
               grid->axes);
    ST_REQUIRE(shape.type != STENCIL_U8,
               "the storage is STENCIL_U8; use STENCIL_F16, _F32 or _F64");
    ST_TRY(st_check_shape(grid, shape));
    ST_TRY(st_flow_check_tau(tau));
    /* The flags, and the labels that they are made from. */
    const int64_t flag_bytes = st_times(2, st_storage_bytes(grid, st_flow_flag_shape()));
    return st_check_room(grid->context, st_plus(st_storage_bytes(grid, shape), flag_bytes));
}

stencil_status st_flow_create_streaming(stencil_solver *solver, struct st_shape shape,
                                        struct st_streaming *streaming)
{
    static const int along_x[] = FLOW_CX;
    static const int along_y[] = FLOW_CY;
    static const int along_z[] = FLOW_CZ;
    return st_streaming_create(solver, shape, (const int *[]){along_x, along_y, along_z},
                               streaming);
}

static stencil_status set_up(struct flow *flow, struct st_shape shape)
{
    stencil_grid *grid = flow->solver.grid;
    for (int face = 0; face < FLOW_FACES; face++) {
        flow->faces[face].kind = grid->periodic[face / 2] ? FLOW_PERIODIC : FLOW_NO_SLIP;
        flow->stepped_faces[face] = flow->faces[face].kind;
    }
    ST_TRY(st_flow_create_streaming(&flow->solver, shape, &flow->streaming));
    return st_flow_set_up_bodies(flow);
}

/* Collective. */
static stencil_status admit_density(const stencil_solver *solver, const stencil_field *density,
                                    stencil_field **copy)
{
    struct st_interval range;
    ST_TRY(st_solver_admit_and_measure(solver, density, "density", 1, copy, &range));
    ST_REQUIRE(!density || (range.least > 0 && range.greatest < 2),
               "the density runs from %g to %g; in lattice units it must be between 0 and 2, and "
               "should be near 1",
               range.least, range.greatest);
    return STENCIL_OK;
}

/* Collective. */
static stencil_status find_top_speed(const struct flow *flow, const stencil_field *velocity,
                                     double *top_speed)
{
    stencil_field *speeds = NULL;
    ST_TRY(st_field_create(flow->solver.grid, st_result_shape(&flow->streaming, 1), &speeds));
    struct st_interval range = {0};
    stencil_status status =
        st_agree(flow->solver.grid->comm, st_flow_find_speeds(flow, speeds, velocity));
    if (status == STENCIL_OK) {
        status = st_field_range(speeds, &range);
    }
    stencil_field_destroy(speeds);
    *top_speed = range.greatest;
    return status;
}

static stencil_status restart(struct flow *flow, const stencil_field *density,
                              const stencil_field *velocity)
{
    double top_speed = 0;
    if (velocity) {
        ST_TRY(find_top_speed(flow, velocity, &top_speed));
        ST_TRY(st_flow_check_speed("initial top speed", top_speed));
    }
    st_rewind(&flow->solver);
    flow->top_initial_speed = top_speed;
    memcpy(flow->state_force, flow->force, sizeof flow->force);
    return st_agree_sticky(&flow->solver, st_flow_equilibrate(flow, density, velocity));
}

stencil_status stencil_flow_set_state(stencil_solver *solver, const stencil_field *density,
                                      const stencil_field *velocity)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    stencil_field *own_density = NULL;
    stencil_field *own_velocity = NULL;
    stencil_status status = admit_density(solver, density, &own_density);
    if (status == STENCIL_OK) {
        status = st_solver_admit(solver, velocity, "velocity", 3, &own_velocity);
    }
    if (status == STENCIL_OK) {
        status = restart(flow_of(solver), own_density, own_velocity);
    }
    stencil_field_destroy(own_density);
    stencil_field_destroy(own_velocity);
    return status;
}

/* Of the density or of the velocity, by its components. */
static stencil_status measure(stencil_solver *solver, stencil_field *result)
{
    return st_flow_measure(
        flow_of(solver), result->shape.components == 1 ? FLOW_DENSITY : FLOW_VELOCITY_NOW, result);
}

static const struct st_resource resources[] = {
    {"populations", ST_AT(struct flow, streaming.populations), ST_STATE},
    {"leak", ST_AT(struct flow, leak.saved), ST_STATE},
    {"averages", ST_AT(struct flow, averages), ST_STATE},
    {"solids", ST_AT(struct flow, flags), ST_INPUT},
    {"solids' distances", ST_AT(struct flow, distances), ST_INPUT},
    {.at = ST_AT(struct flow, body_table)},
    {.at = ST_AT(struct flow, streaming.exchange)},
    {.at = ST_AT(struct flow, watch.velocity)},
    {.at = ST_AT(struct flow, profiles)},
    {.at = ST_EACH(struct flow, faces, .profile)},
    {0}};

const struct st_method st_flow_method = {"flow", sizeof(struct flow), st_flow_settings, resources,
                                         .set_boundary = st_flow_set_boundary};

static const struct st_result results[] = {
    {"density", 1, .find = measure},
    {"velocity", 3, .find = measure},
    {"mean_density", 1, .find = st_flow_find_mean},
    {"mean_velocity", 3, .find = st_flow_find_mean},
    {"density_variance", 1, .find = st_flow_find_variance},
    {"velocity_covariance", 6, .find = st_flow_find_variance},
    {"solids", 1, st_flow_label_cells, ST_OF_PROBLEM, STENCIL_U8},
    {0}};

/* A load has three components for each label. */
static const struct st_quantity quantities[] = {
    [FLOW_DENSITY] = {"density", .components = 1},
    [FLOW_VELOCITY_NOW] = {"velocity", .components = 3},
    [FLOW_FORCE] = {"force", 3 * (STENCIL_LAST_BODY + 1), FLOW_FORCE_BITS},
    [FLOW_TORQUE] = {"torque", 3 * (STENCIL_LAST_BODY + 1), FLOW_TORQUE_BITS},
    {0}};

static const struct st_scheme scheme = {
    .passes = st_flow_passes,
    .results = results,
    .quantities = quantities,
    .blow_up_advice =
        "the speed passed its limit, which is Mach 0.5 (0.289) or three times the fastest given up "
        "to Mach 1, or the density left the range from 0 to 2. Lower the force or the speed. If "
        "the cells are too coarse for the viscosity, raise the resolution and tau together, or use "
        "the cumulant collision or Smagorinsky's model. A tau far above 2 also does this",
    .start = st_flow_start,
    .resume = st_flow_resume,
    .begin_chunk = st_flow_begin_chunk,
    .end_chunk = st_flow_measure_leak,
    .observe = st_flow_observe,
    .describe = st_flow_describe,
    .sample = st_flow_sample,
};

stencil_status stencil_flow_create(stencil_grid *grid, stencil_type storage, stencil_layout layout,
                                   stencil_row_layout rows, double tau, stencil_solver **solver)
{
    ST_ENTER();
    st_clear_solver(solver);
    ST_NEED(grid);
    const struct st_shape shape = st_lattice_shape(storage, FLOW_POPULATIONS, layout, rows);
    const int64_t tau_bits = st_bits_of(tau);
    ST_TRY(st_agree_alike(grid->comm,
                          solver ? check_creation(grid, shape, tau) : ST_PRESENT(solver), "tau", 1,
                          &tau_bits));
    stencil_solver *made = NULL;
    ST_TRY(st_stepper_create(&st_flow_method, &scheme, grid, storage, &made));
    flow_of(made)->tau = tau;
    flow_of(made)->collision = STENCIL_COLLISION_BGK;
    return st_deliver_solver(set_up(flow_of(made), shape), made, solver);
}
