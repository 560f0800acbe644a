#include "flow_problem.h"

#include <stencil/state.h>

#include <stdlib.h>

stencil_status flow_problem_grid(const struct flow_problem *problem, stencil_context *context,
                                 stencil_grid **grid)
{
    stencil_status status = stencil_grid_create(context, 3, problem->size, NULL, grid);
    for (int axis = 0; axis < 3 && !status; axis++) {
        status = stencil_grid_set_periodic(*grid, axis, problem->periodic[axis]);
    }
    if (status) {
        stencil_grid_destroy(*grid);
        *grid = NULL;
    }
    return status;
}

static double label_value(const void *data, const int64_t index[3], int component)
{
    (void)component;
    const struct flow_problem *problem = data;
    return problem->label(problem, index);
}

static double distance_value(const void *data, const int64_t index[3], int component)
{
    (void)component;
    const struct flow_problem *problem = data;
    return problem->distance(problem, index);
}

static double density_value(const void *data, const int64_t index[3], int component)
{
    (void)component;
    const struct flow_problem *problem = data;
    return problem->start(problem, index).density;
}

static double velocity_value(const void *data, const int64_t index[3], int component)
{
    const struct flow_problem *problem = data;
    return problem->start(problem, index).velocity[component];
}

static stencil_status set_profile(const struct flow_problem *problem, stencil_solver *solver,
                                  stencil_face face)
{
    const int normal = (int)face / 2;
    const int fast = normal == 0 ? 1 : 0;
    const int slow = normal == 2 ? 1 : 2;
    const int64_t cells = problem->size[fast] * problem->size[slow];
    double *velocities = calloc((size_t)cells, 3 * sizeof *velocities);
    if (!velocities) {
        return stencil_set_last_error(STENCIL_ERROR_MEMORY, "no host memory for a profile");
    }
    for (int64_t at = 0; at < cells; at++) {
        int64_t index[3];
        index[normal] = face % 2 ? problem->size[normal] - 1 : 0;
        index[fast] = at % problem->size[fast];
        index[slow] = at / problem->size[fast];
        problem->faces[face].profile(problem, index, &velocities[3 * at]);
    }
    const stencil_status status =
        stencil_flow_set_inlet_profile(solver, face, 3 * cells, velocities);
    free(velocities);
    return status;
}

static stencil_status set_face(const struct flow_problem *problem, stencil_solver *solver,
                               stencil_face face)
{
    const struct flow_face *rule = &problem->faces[face];
    switch (rule->kind) {
    case FLOW_MOVING_WALL:
        return stencil_flow_set_moving_wall(solver, face, rule->velocity);
    case FLOW_INLET:
        return rule->profile ? set_profile(problem, solver, face)
                             : stencil_flow_set_inlet(solver, face, rule->velocity);
    case FLOW_OUTLET:
        return stencil_flow_set_outlet(solver, face, rule->density);
    case FLOW_FREE_SLIP:
        return stencil_flow_set_free_slip(solver, face);
    case FLOW_FAR_FIELD:
        return stencil_flow_set_far_field(solver, face, rule->velocity);
    case FLOW_PRESSURE_INLET:
        return stencil_flow_set_pressure_inlet(solver, face, rule->density);
    default:
        return stencil_solver_set_wall(solver, face);
    }
}

/* For the inputs of a solver with this storage. */
static struct solver_storage reals_for(stencil_type type)
{
    return (struct solver_storage){type == STENCIL_F64 ? type : STENCIL_F32, STENCIL_SOA,
                                   STENCIL_ROWS_ALIGNED};
}

static stencil_status set_bodies(const struct flow_problem *problem, stencil_grid *grid,
                                 stencil_solver *solver)
{
    const struct solver_storage bytes = {STENCIL_U8, STENCIL_SOA, STENCIL_ROWS_ALIGNED};
    stencil_field *labels = NULL;
    stencil_field *distances = NULL;
    stencil_type type = STENCIL_F32;
    stencil_status status =
        stencil_solver_get_state_shape(solver, 0, &type, &(int){0}, (int64_t[3]){0});
    if (!status && problem->label) {
        status = field_from_function(grid, bytes, 1, label_value, problem, &labels);
    }
    if (!status && problem->distance) {
        status = field_from_function(grid, reals_for(type), 1, distance_value, problem, &distances);
    }
    if (!status) {
        status = distances ? stencil_flow_set_bodies(solver, distances, labels)
                           : stencil_flow_set_solids(solver, labels);
    }
    stencil_field_destroy(labels);
    stencil_field_destroy(distances);
    return status;
}

static stencil_status set_motion(const struct flow_motion *motion, stencil_solver *solver)
{
    const stencil_status status =
        stencil_flow_set_body_centre(solver, motion->label, motion->centre);
    return status ? status
                  : stencil_flow_set_body_motion(solver, motion->label, motion->velocity,
                                                 motion->spin);
}

stencil_status flow_problem_update(const struct flow_problem *problem, stencil_grid *grid,
                                   stencil_solver *solver)
{
    stencil_status status = stencil_flow_set_tau(solver, problem->tau);
    if (!status) {
        status = stencil_flow_set_collision(solver, problem->collision ? problem->collision
                                                                       : STENCIL_COLLISION_BGK);
    }
    if (!status) {
        status = stencil_flow_set_trt(solver, problem->magic);
    }
    if (!status) {
        status = stencil_flow_set_smagorinsky(solver, problem->smagorinsky);
    }
    if (!status) {
        status = stencil_flow_set_qr(solver, problem->qr);
    }
    if (!status) {
        status = stencil_flow_set_force(solver, problem->force);
    }
    for (int face = 0; face < 6 && !status; face++) {
        if (!problem->periodic[face / 2]) {
            status = set_face(problem, solver, (stencil_face)face);
        }
    }
    for (int n = 0; n < FLOW_MOTIONS && !status; n++) {
        if (problem->motions[n].label) {
            status = set_motion(&problem->motions[n], solver);
        }
    }
    return status ? status : set_bodies(problem, grid, solver);
}

stencil_status flow_problem_restart(const struct flow_problem *problem, stencil_grid *grid,
                                    stencil_type type, stencil_solver *solver)
{
    const struct solver_storage reals = reals_for(type);
    stencil_field *density = NULL;
    stencil_field *velocity = NULL;
    stencil_status status = STENCIL_OK;
    if (problem->start) {
        status = field_from_function(grid, reals, 1, density_value, problem, &density);
    }
    if (density) {
        status = field_from_function(grid, reals, 3, velocity_value, problem, &velocity);
    }
    if (!status) {
        status = stencil_flow_set_state(solver, density, velocity);
    }
    stencil_field_destroy(density);
    stencil_field_destroy(velocity);
    return status;
}

stencil_status flow_problem_solver(const struct flow_problem *problem, stencil_grid *grid,
                                   struct solver_storage storage, stencil_solver **solver)
{
    stencil_status status =
        stencil_flow_create(grid, storage.type, storage.layout, storage.rows, problem->tau, solver);
    if (!status) {
        status = flow_problem_update(problem, grid, *solver);
    }
    if (!status) {
        status = flow_problem_restart(problem, grid, storage.type, *solver);
    }
    if (status) {
        stencil_solver_destroy(*solver);
        *solver = NULL;
    }
    return status;
}
