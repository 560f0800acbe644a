#include "scene.h"

#include "lineup.h"

#include "reference/flow_reference.h"

#include <float.h>
#include <math.h>

static const struct scene *scene_of(const struct flow_problem *problem)
{
    return (const struct scene *)problem;
}

static double position(const struct scene *scene, const int64_t index[3], int axis)
{
    return (double)((scene->low[axis] + index[axis] + scene->whole[axis]) % scene->whole[axis]);
}

/* Vortices fill the box from the start, so that no value is zero or denormal. */
static struct flow_cell swirl(const struct scene *scene, const int64_t index[3], int vortices)
{
    double angle[3];
    for (int axis = 0; axis < 3; axis++) {
        const double centre = position(scene, index, axis) + 0.5;
        angle[axis] = vortices * acos(-1) * centre / (double)scene->whole[axis];
    }
    const double speed = SCENE_SPEED / 2 * sin(angle[2]);
    return (struct flow_cell){
        1, {-speed * sin(angle[0]) * cos(angle[1]), speed * cos(angle[0]) * sin(angle[1]), 0}};
}

static struct flow_cell one_vortex(const struct flow_problem *problem, const int64_t index[3])
{
    return swirl(scene_of(problem), index, 1);
}

static struct flow_cell taylor_green(const struct flow_problem *problem, const int64_t index[3])
{
    return swirl(scene_of(problem), index, 2);
}

/* Returns the length of `arm`. */
static double from_centre(const struct scene *scene, const int64_t index[3], double arm[3])
{
    for (int axis = 0; axis < 3; axis++) {
        arm[axis] = position(scene, index, axis) - scene->centre[axis];
    }
    return sqrt(arm[0] * arm[0] + arm[1] * arm[1] + arm[2] * arm[2]);
}

static double sphere_distance(const struct flow_problem *problem, const int64_t index[3])
{
    double arm[3];
    return from_centre(scene_of(problem), index, arm) - scene_of(problem)->radius;
}

static struct flow_cell potential_flow(const struct flow_problem *problem, const int64_t index[3])
{
    const struct scene *scene = scene_of(problem);
    double arm[3];
    const double r = from_centre(scene, index, arm);
    struct flow_cell cell = {.density = 1};
    for (int axis = 0; axis < 3 && r >= scene->radius; axis++) {
        const double dipole = pow(scene->radius / r, 3) / 2;
        cell.velocity[axis] =
            SCENE_SPEED * ((axis == 0) * (1 + dipole) - 3 * dipole * arm[0] * arm[axis] / (r * r));
    }
    return cell;
}

/* Its top is a fifth of a cell below the middle cell, so that a staircase would show there. */
static void add_sphere(struct scene *scene)
{
    const int64_t *size = scene->whole;
    scene->radius = fmin((double)size[0], fmin((double)size[1], (double)size[2])) / 8;
    for (int axis = 0; axis < 3; axis++) {
        scene->centre[axis] = floor((double)size[axis] / 2);
    }
    scene->centre[1] -= scene->radius + 0.2;
    scene->problem.start = potential_flow;
    scene->problem.distance = sphere_distance;
}

struct scene scene_create(enum scene_kind kind, const int64_t size[3])
{
    struct scene scene = {{.size = {size[0], size[1], size[2]}, .tau = SCENE_TAU},
                          .whole = {size[0], size[1], size[2]}};
    struct flow_problem *problem = &scene.problem;
    const struct flow_face stream = {.kind = FLOW_INLET, .velocity = {SCENE_SPEED}};
    switch (kind) {
    case CAVITY:
        *problem = flow_cavity(size, SCENE_SPEED, SCENE_TAU);
        problem->start = one_vortex;
        break;
    case SPHERE:
        add_sphere(&scene);
        problem->collision = STENCIL_COLLISION_CUMULANT;
        for (int face = 0; face < 6; face++) {
            problem->faces[face] = stream;
        }
        break;
    case DUCT:
        add_sphere(&scene);
        problem->faces[STENCIL_FACE_X_LOW] = stream;
        problem->faces[STENCIL_FACE_X_HIGH] = (struct flow_face){.kind = FLOW_OUTLET, .density = 1};
        break;
    case PERIODIC:
        problem->periodic[0] = problem->periodic[1] = problem->periodic[2] = true;
        problem->start = taylor_green;
        break;
    }
    return scene;
}

struct scene scene_cut(const struct scene *whole, const int64_t *low, const int64_t *high)
{
    struct scene part = *whole;
    for (int axis = 0; axis < 3; axis++) {
        part.low[axis] = low[axis];
        part.problem.size[axis] = high[axis] - low[axis];
    }
    return part;
}

/* Rounding errors of populations up to 0.05 from rest add up as in a random walk. Those of the
 * reference, whose populations are not shifted, set the limit for fp64. */
double scene_rounding(const stencil_solver *solver, stencil_type type)
{
    static const double errors[] = {
        [STENCIL_F32] = FLT_EPSILON, [STENCIL_F64] = 20 * DBL_EPSILON, [STENCIL_F16] = 0.1 / 1024};
    return errors[type] * sqrt((double)stencil_solver_steps(solver));
}

/* What can reach [low, high) in `steps`. */
static struct scene surroundings(const struct scene *scene, const int64_t *low, const int64_t *high,
                                 int64_t steps)
{
    int64_t outer_low[3];
    int64_t outer_high[3];
    widen_box(3, scene->whole, low, high, steps, outer_low, outer_high);
    for (int axis = 0; axis < 3; axis++) {
        if (scene->problem.periodic[axis]) {
            const bool is_all = high[axis] - low[axis] + 2 * steps >= scene->whole[axis];
            outer_low[axis] = is_all ? 0 : low[axis] - steps;
            outer_high[axis] = is_all ? scene->whole[axis] : high[axis] + steps;
        }
    }
    return scene_cut(scene, outer_low, outer_high);
}

static stencil_status compare(const struct scene *scene, int64_t steps, const int64_t *low,
                              const int64_t *high, const double *x_velocity, double *difference)
{
    const struct scene box = surroundings(scene, low, high, steps);
    struct flow_reference *reference = flow_reference_create(&box.problem);
    if (!reference) {
        return FAIL(STENCIL_ERROR_MEMORY, "no host memory for the reference; give fewer --steps");
    }
    flow_reference_advance(reference, steps);
    for (int64_t z = low[2]; z < high[2]; z++) {
        for (int64_t y = low[1]; y < high[1]; y++) {
            for (int64_t x = low[0]; x < high[0]; x++) {
                const int64_t index[3] = {x - box.low[0], y - box.low[1], z - box.low[2]};
                const double error =
                    fabs(*x_velocity++ - flow_reference_sample(reference, index).velocity[0]);
                *difference = isnan(error) ? INFINITY : fmax(*difference, error);
            }
        }
    }
    flow_reference_destroy(reference);
    return STENCIL_OK;
}

static stencil_status compare_windows(const struct program *program, const struct scene *scene,
                                      int64_t steps, const stencil_field *velocity,
                                      double *difference)
{
    enum { WINDOW = 20 };
    for (int halves = 0; halves <= 2; halves++) {
        int64_t low[3];
        int64_t high[3];
        const int64_t count = diagonal_window(scene->whole, WINDOW, halves, low, high);
        double values[WINDOW * WINDOW * WINDOW];
        TRY(stencil_field_gather(velocity, 0, low, high, 0, STENCIL_F64, count, values));
        TRY(program_agree(program, program->rank == 0
                                       ? compare(scene, steps, low, high, values, difference)
                                       : STENCIL_OK));
    }
    return STENCIL_OK;
}

stencil_status scene_check(const struct program *program, const struct scene *scene,
                           stencil_solver *solver, stencil_type type, double *difference)
{
    stencil_field *velocity = NULL;
    TRY(stencil_solver_get_field(solver, "velocity", &velocity));
    stencil_status status =
        compare_windows(program, scene, stencil_solver_steps(solver), velocity, difference);
    stencil_field_destroy(velocity);
    if (status == STENCIL_OK && *difference > scene_rounding(solver, type)) {
        status = FAIL(STENCIL_ERROR_STATE,
                      "wrong result: the velocity is %g from the reference's; the limit is %g",
                      *difference, scene_rounding(solver, type));
    }
    return program_agree(program, status);
}
