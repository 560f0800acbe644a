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

double ragged_distance(const struct flow_problem *problem, const int64_t index[3])
{
    int (*label)(const struct flow_problem *, const int64_t *) =
        problem->label ? problem->label : scattered_bodies;
    const bool is_solid = label(problem, index)
                              ? noise(9, index) > -0.8
                              : index[0] > 0 &&
                                    label(problem, (int64_t[]){index[0] - 1, index[1], index[2]}) &&
                                    noise(9, index) > 0.6;
    const double depth = 1 + noise(10, index);
    return is_solid ? -0.01 - depth : fmax(depth - 0.1, 0);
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

struct flow_problem fine_flow(const int64_t size[3], stencil_collision collision)
{
    static const enum flow_face_kind kinds[6] = {FLOW_PRESSURE_INLET, FLOW_FAR_FIELD,
                                                 FLOW_FAR_FIELD,      FLOW_FREE_SLIP,
                                                 FLOW_OUTLET,         FLOW_PRESSURE_INLET};
    struct flow_problem problem = eventful_flow(size);
    for (int face = 0; face < 6; face++) {
        problem.faces[face] = typical_face(kinds[face], face);
    }
    problem.distance = ragged_distance;
    /* Slowly, since such walls pump the pockets between them full or empty. */
    problem.motions[0] = (struct flow_motion){
        body_labels[0], {3.3, -1.2, 0.4}, {3e-3, -1e-3, 2e-3}, {2e-4, -5e-5, 1e-4}};
    problem.motions[1] =
        (struct flow_motion){body_labels[2], {60.7, 2.1, 5.8}, .spin = {-2e-4, 1e-4, 3e-5}};
    problem.collision = collision;
    problem.qr = 0.4;
    return problem;
}

struct flow_problem wrapped(struct flow_problem problem, unsigned axes)
{
    for (int axis = 0; axis < 3; axis++) {
        problem.periodic[axis] = axes >> axis & 1;
    }
    return problem;
}

struct flow_problem boxed_in(struct flow_problem problem)
{
    for (int face = 0; face < 6; face++) {
        problem.faces[face].kind = face % 3 ? FLOW_WALL : FLOW_FREE_SLIP;
    }
    memset(problem.motions, 0, sizeof problem.motions);
    return problem;
}

bool tries_every_program;

bool is_worth_compiling(const struct flow_problem *problem, stencil_type type, struct method method)
{
    if (tries_every_program || !problem->distance) {
        return true;
    }
    if (type == STENCIL_F32) {
        return !method.aos && problem->collision == STENCIL_COLLISION_CUMULANT;
    }
    return type == STENCIL_F64 && !method.aos && method.by_rows;
}

void watch_flow(const struct run *run)
{
    double middle[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = 0.49 * (double)(stencil_grid_size(run->grid, axis) - 1);
    }
    int first = 0;
    assert_ok(stencil_solver_add_gauge(run->solver, "density", 0, middle, NULL));
    assert_ok(stencil_flow_add_force_gauges(run->solver, body_labels[BODIES - 1], &first));
    assert_int_equal(first, LOADS_OF_LAST);
    assert_ok(stencil_solver_add_gauge(run->solver, "velocity", 1, (double[3]){0}, NULL));
    assert_ok(stencil_flow_add_force_gauges(run->solver, body_labels[0], &first));
    assert_int_equal(first, LOADS_OF_FIRST);
    assert_ok(stencil_flow_set_averaging(run->solver, 2, 3));
}

struct flow_loads loads_on(const struct run *run, int label)
{
    struct flow_loads loads = {0};
    assert_ok(stencil_flow_get_force_on_body(run->solver, label, loads.force));
    if (label != STENCIL_ALL_BODIES) {
        assert_ok(stencil_flow_get_torque_on_body(run->solver, label, loads.torque));
    }
    return loads;
}

static uint64_t checksum_of_records(stencil_solver *solver)
{
    const int64_t count = stencil_solver_samples(solver);
    double *samples = allocate(count, sizeof *samples);
    uint64_t sum = 0;
    for (int record = 0; record < stencil_solver_records(solver); record++) {
        assert_ok(stencil_solver_read_record(solver, record, 0, count, samples));
        for (size_t n = 0; n < (size_t)count * sizeof *samples; n++) {
            sum = 257 * sum + ((const unsigned char *)samples)[n];
        }
    }
    free(samples);
    return sum;
}

/* The loads come first, while the populations are still in flight. */
struct flow_outcome outcome_now(const struct run *run)
{
    struct flow_outcome outcome = {0};
    for (int n = 0; n <= BODIES; n++) {
        outcome.loads[n] = loads_on(run, n < BODIES ? body_labels[n] : STENCIL_ALL_BODIES);
    }
    outcome.density = checksum_of_result(run->solver, "density");
    outcome.records = checksum_of_records(run->solver);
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
    if (problem.distance) {
        watch_flow(run);
    }
    advance_in_strides(run, method, steps);
    problem.tau += 0.1;
    for (int low = 0; low < 6; low += 2) {
        const struct flow_face face = problem.faces[low];
        problem.faces[low] = problem.faces[low + 1];
        problem.faces[low + 1] = face;
    }
    assert_ok(flow_problem_update(&problem, run->grid, run->solver));
    advance_in_strides(run, method, steps + 1);
    const struct flow_outcome outcome = outcome_now(run);
    assert_ok(stencil_solver_finish(run->solver));
    return outcome;
}
