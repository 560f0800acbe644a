#include "harness.h"

#include "support/mirror.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const int body_labels[BODIES] = {1, 130, STENCIL_LAST_BODY};

struct run start_flow(const struct flow_problem *problem, struct solver_storage storage)
{
    skip_unless_offered(storage.type);
    struct run run = {.cells = flow_cells(problem)};
    assert_ok(flow_problem_grid(problem, context, &run.grid));
    assert_ok(flow_problem_solver(problem, run.grid, storage, &run.solver));
    return run;
}

double *velocity_after(const struct flow_problem *problem, stencil_type type, int64_t steps)
{
    struct run run = start_flow(problem, usual_storage(type));
    take_steps(&run, steps);
    double *velocity = read_field(&run, "velocity");
    end_run(&run);
    return velocity;
}

int64_t step_of_blow_up(const struct run *run, int64_t steps)
{
    const char lead[] = "blew up at step ";
    const stencil_status status = stencil_solver_advance(run->solver, steps);
    assert_refused(status ? status : stencil_solver_finish(run->solver), STENCIL_ERROR_BLOW_UP,
                   lead, "resolution");
    const char *found = strstr(stencil_last_error(), lead);
    assert_that(found != NULL);
    return strtoll(found + strlen(lead), NULL, 10);
}

struct flow_reference *start_reference(const struct flow_problem *problem)
{
    struct flow_reference *reference = flow_reference_create(problem);
    assert_that(reference != NULL);
    return reference;
}

static void note_difference(double *worst, double actual, double expected)
{
    *worst = isnan(actual - expected) ? INFINITY : fmax(*worst, fabs(actual - expected));
}

static double population_scale(const struct run *run)
{
    stencil_field *populations = NULL;
    assert_ok(stencil_solver_get_field(run->solver, "populations", &populations));
    const double scale = stencil_field_type(populations) == STENCIL_F16 ? 1024 : 1;
    stencil_field_destroy(populations);
    return scale;
}

struct differences differences_from(const struct flow_reference *reference, const struct run *run)
{
    double *density = read_field(run, "density");
    double *velocity = read_field(run, "velocity");
    double *populations = read_field(run, "populations");
    const double scale = population_scale(run);
    const struct box whole = whole_box(run->grid);
    struct differences worst = {0};
    for (int64_t at = 0; at < run->cells; at++) {
        int64_t index[3];
        box_index(whole, at, index);
        const struct flow_sample expected = flow_reference_sample(reference, index);
        note_difference(&worst.density, density[at], expected.density);
        for (int axis = 0; axis < 3; axis++) {
            note_difference(&worst.velocity, velocity[axis * run->cells + at],
                            expected.velocity[axis]);
        }
        for (int i = 0; i < FLOW_DIRECTIONS; i++) {
            note_difference(&worst.populations, populations[i * run->cells + at] / scale,
                            expected.populations[i]);
        }
    }
    free(density);
    free(velocity);
    free(populations);
    return worst;
}

/* In [-1, 1). */
static double noise(int stream, const int64_t index[3])
{
    return pattern(stream, index) / 2048;
}

int scattered_bodies(const struct flow_problem *problem, const int64_t index[3])
{
    const bool is_in_patch = (index[0] / 17 + index[1] / 4 + index[2] / 4) % 3 == 0;
    if (!is_in_patch || flow_cells(problem) == 1 || noise(7, index) < 0.5) {
        return 0;
    }
    return body_labels[(int)((noise(8, index) + 1) / 2 * BODIES)];
}

void ragged_profile(const struct flow_problem *problem, const int64_t index[3], double *velocity)
{
    (void)problem;
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = 0.03 * noise(4 + axis, index);
    }
}

struct flow_face typical_face(enum flow_face_kind kind, int face)
{
    struct flow_face rule = {kind, .density = 0.985 + 0.007 * face};
    for (int axis = 0; axis < 3; axis++) {
        const bool is_barred = kind == FLOW_MOVING_WALL && axis == face / 2;
        rule.velocity[axis] = is_barred ? 0 : 0.02 * sin(1 + 3 * face + axis);
    }
    return rule;
}

static struct flow_cell rough_cell(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    return (struct flow_cell){
        1 + 0.03 * noise(3, index),
        {0.05 * noise(0, index), 0.05 * noise(1, index), 0.05 * noise(2, index)}};
}

struct flow_problem rough_flow(const int64_t size[3])
{
    return (struct flow_problem){{size[0], size[1], size[2]}, .start = rough_cell, .tau = 0.62};
}

struct flow_problem eventful_flow(const int64_t size[3])
{
    static const enum flow_face_kind kinds[6] = {FLOW_INLET,       FLOW_OUTLET,    FLOW_WALL,
                                                 FLOW_MOVING_WALL, FLOW_FREE_SLIP, FLOW_FREE_SLIP};
    struct flow_problem problem = rough_flow(size);
    for (int face = 0; face < 6; face++) {
        problem.faces[face] = typical_face(kinds[face], face);
    }
    problem.faces[STENCIL_FACE_X_LOW].profile = ragged_profile;
    problem.label = scattered_bodies;
    problem.magic = 0.1;
    problem.smagorinsky = 0.3;
    problem.force[0] = 8e-4;
    problem.force[1] = -5e-4;
    problem.force[2] = 3e-4;
    return problem;
}

struct flow_outcome outcome_now(const struct run *run)
{
    struct flow_outcome outcome = {.density = checksum_of_result(run->solver, "density")};
    for (int n = 0; n <= BODIES; n++) {
        const int label = n < BODIES ? body_labels[n] : STENCIL_ALL_BODIES;
        assert_ok(stencil_flow_get_force_on_body(run->solver, label, outcome.forces[n]));
    }
    outcome.state = checksum(run);
    outcome.velocity = checksum_of_result(run->solver, "velocity");
    outcome.solids = checksum_of_result(run->solver, "solids");
    return outcome;
}

void read_everything(const struct run *run)
{
    (void)outcome_now(run);
}

struct flow_outcome eventful_run(const struct run *run, struct flow_problem problem,
                                 struct method method, int64_t steps)
{
    advance_in_strides(run, method, steps);
    problem.tau += 0.1;
    for (int low = 0; low < 6; low += 2) {
        const struct flow_face face = problem.faces[low];
        problem.faces[low] = problem.faces[low + 1];
        problem.faces[low + 1] = face;
    }
    assert_ok(flow_problem_update(&problem, run->grid, run->solver));
    advance_in_strides(run, method, steps + 1);
    assert_ok(stencil_solver_finish(run->solver));
    return outcome_now(run);
}
