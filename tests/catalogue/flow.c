#include "parts.h"

static stencil_field *labels_of(struct test_run *run, int rest, int block,
                                const int64_t corners[2][3])
{
    return field_of(run, run->grid, STENCIL_U8, 1, (struct contents){rest, 0, block, corners});
}

static void create(struct test_run *run)
{
    static const int64_t body[2][3] = {{4, 2, 0}, {6, 4, 2}};
    stencil_field *labels = labels_of(run, 0, 1, body);
    TOGETHER(stencil_flow_create(run->grid, run->setting.type, run->setting.layout,
                                 run->setting.rows, medium(run, 0.7), &run->solver));
    stencil_solver *tunnel = keep(run, SOLVER, run->solver);
    TOGETHER(stencil_flow_set_solids(tunnel, labels));
    if (has_face(run, STENCIL_FACE_X_LOW)) {
        ALONE(stencil_flow_set_inlet(tunnel, STENCIL_FACE_X_LOW, (double[]){0.05, 0.01, 0}));
        ALONE(stencil_flow_set_outlet(tunnel, STENCIL_FACE_X_HIGH, 1));
    }
    if (has_face(run, STENCIL_FACE_Z_LOW)) {
        ALONE(stencil_flow_set_free_slip(tunnel, STENCIL_FACE_Z_LOW));
    }
}

static const int64_t first_cell[2][3] = {{0}, {1, 1, 1}};

/* The fluid in one sealed cell only ripples. */
static void calm_a_pore(struct test_run *run, const stencil_field *velocity)
{
    TOGETHER(stencil_flow_set_solids(run->solver, labels_of(run, 1, 0, first_cell)));
    TOGETHER(stencil_flow_set_state(run->solver, NULL, velocity));
    TOGETHER(cut_short(run, stencil_flow_run_to_steady(run->solver, 0.1, 2, 6, NULL)));
}

static void set_faces(struct test_run *run)
{
    if (has_face(run, STENCIL_FACE_X_LOW)) {
        const int64_t count = 3 * run->setting.size[1] * run->setting.size[2];
        TOGETHER(
            stencil_flow_set_inlet_profile(run->solver, STENCIL_FACE_X_LOW, count, face_values));
    }
    if (has_face(run, STENCIL_FACE_Y_LOW)) {
        ALONE(stencil_flow_set_free_slip(run->solver, STENCIL_FACE_Y_LOW));
        ALONE(
            stencil_flow_set_moving_wall(run->solver, STENCIL_FACE_Y_HIGH, (double[]){0.01, 0, 0}));
    }
}

/* A ball that turns in an unbounded stream, and a floor that fluid may be pressed through. */
static void turn_a_ball(struct test_run *run)
{
    stencil_solver *tunnel = run->solver;
    const double stream[] = {0.05, 0, 0};
    double torque[3] = {0};
    stencil_field *distances =
        field_of(run, run->grid, STENCIL_F32, 1, (struct contents){0.3, 0.2, -0.6, first_cell});
    TOGETHER(stencil_flow_set_bodies(tunnel, distances, NULL));
    TOGETHER(stencil_flow_set_body_centre(tunnel, 1, (double[]){0, 0, 0}));
    TOGETHER(stencil_flow_set_body_motion(tunnel, 1, NULL, (double[]){0, 0, 0.01}));
    TOGETHER(stencil_flow_set_averaging(tunnel, stencil_solver_steps(tunnel), 1));
    ALONE(stencil_flow_set_collision(tunnel, STENCIL_COLLISION_CUMULANT));
    ALONE(stencil_flow_set_qr(tunnel, 0.15));
    for (int face = 0; face < STENCIL_FACE_Z_HIGH; face++) {
        if (has_face(run, (stencil_face)face)) {
            ALONE(face == STENCIL_FACE_Z_LOW
                      ? stencil_flow_set_pressure_inlet(tunnel, STENCIL_FACE_Z_LOW, 1.01)
                      : stencil_flow_set_far_field(tunnel, (stencil_face)face, stream));
        }
    }
    TOGETHER(stencil_solver_advance(tunnel, 2));
    TOGETHER(stencil_flow_get_torque_on_body(tunnel, 1, torque));
    note(run, torque, sizeof torque);
    note_result(run, tunnel, "velocity_covariance");
}

static void tour(struct test_run *run)
{
    stencil_solver *tunnel = run->solver;
    stencil_field *velocity = real_field(run, 3, uneven(0.01, 0.005));
    double force[3] = {0};
    if (run->setting.type == STENCIL_F16) {
        calm_a_pore(run, velocity);
    }
    if (run->is_small) {
        TOGETHER(stencil_flow_set_solids(tunnel, labels_of(run, 0, 1, first_cell)));
    }
    set_faces(run);
    TOGETHER(stencil_flow_set_state(tunnel, NULL, velocity));
    ALONE(stencil_flow_set_trt(tunnel, 0.25));
    ALONE(stencil_flow_set_smagorinsky(tunnel, 0.1));
    ALONE(stencil_flow_set_force(tunnel, (double[]){1e-5, 0, 0}));
    TOGETHER(stencil_solver_add_gauge(tunnel, "velocity", 1, place_of(run, 24, 17).at, NULL));
    TOGETHER(stencil_flow_add_force_gauges(tunnel, 1, NULL));
    TOGETHER(stencil_solver_advance(tunnel, 3));
    TOGETHER(stencil_flow_get_force_on_body(tunnel, 1, force));
    note(run, force, sizeof force);
    note_result(run, tunnel, "velocity");
    note_result(run, tunnel, "solids");
    TOGETHER(stencil_flow_set_solids(tunnel, NULL));
    if (!run->is_small) {
        note_state(run, tunnel);
        restore_to_rest(run, 3);
        TOGETHER(cut_short(run, stencil_flow_run_to_steady(
                                    tunnel, 1e-9, 1, 4 - stencil_solver_steps(tunnel), NULL)));
    }
    if (run->setting.type != STENCIL_F16) {
        turn_a_ball(run);
    }
}

static const struct small_run small_runs[] = {
    {"solvers", {STENCIL_F32, .size = {3, 3, 2}}},
    {"solvers", {STENCIL_F64, {3, 2, 2}, PERIODIC_Z, .allocation_limit = 36000}},
    {"solvers", {STENCIL_F16, {2, 2, 2}, PERIODIC_X, INTERLEAVED}},
    {"extremes", {STENCIL_F64, {2, 2, 2}, INTERLEAVED}},
    {0},
};

static void choose_cumulant(struct test_run *run)
{
    ALONE(stencil_flow_set_collision(run->solver, STENCIL_COLLISION_CUMULANT));
}

/* Beside its populations a cell reads its flag, twice at most. */
static const struct budget budgets[] = {
    {"flow", {.size = {32, 7, 5}}, {32, 1, 1}, 32, 2, 765, 2 * 19 * 4 + 2, .launches = 1},
    {"flow with cumulants",
     {.size = {32, 7, 5}},
     {32, 1, 1},
     32,
     2,
     765,
     2 * 19 * 4 + 2,
     .launches = 1,
     .adapt = choose_cumulant},
    {"flow in 16 bits",
     {STENCIL_F16, .size = {32, 7, 5}},
     {32, 1, 1},
     32,
     2,
     385,
     2 * 19 * 2 + 2,
     .launches = 1},
    {0},
};

const struct entry flow_entry = {
    "flow",
    create,
    tour,
    .usual = {.size = {9, 6, 4}, PERIODIC_Y},
    .small_runs = small_runs,
    .budgets = budgets,
    .options = THREE_AXES | HALVES | LAYOUTS,
    .quantity = "density",
    .fixture = "flow",
    .footprint = {.components = 19, .halo = 1, .thinnest = 1},
    .collectives = 1,
};
