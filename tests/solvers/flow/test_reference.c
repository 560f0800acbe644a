/* Every feature and every variant of the kernels against plain C, cell by cell. */
#include "harness.h"

#include "solvers/padding.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first of these need none of the fine rules, which have programs of their own. */
enum { COARSE_KINDS = FLOW_FREE_SLIP + 1, KINDS = FLOW_PRESSURE_INLET + 1 };

static const stencil_collision bgk = STENCIL_COLLISION_BGK, cumulant = STENCIL_COLLISION_CUMULANT;

/* Around the widths of a vector, and 1 or 2 along each axis. */
static const int64_t sizes[][3] = {{53, 9, 7}, {1, 1, 1},  {1, 5, 4},  {19, 1, 3}, {17, 6, 1},
                                   {2, 2, 2},  {16, 3, 5}, {33, 5, 2}, {7, 2, 9}};

struct trial {
    struct flow_problem problem;
    stencil_type type;
    struct run run;
    struct flow_reference *reference;
};

/* The populations lie within 0.03 of rest, and the shortest features move them by over 1e-4. */
static double tolerance(stencil_type type)
{
    static const double limits[] = {
        [STENCIL_F64] = 1e-14, [STENCIL_F32] = 3e-7, [STENCIL_F16] = 1.5e-4};
    return limits[type];
}

static void start_trial(struct trial *trial, struct method method)
{
    const int64_t populations = FLOW_DIRECTIONS * flow_cells(&trial->problem);
    trial->run = start_flow(&trial->problem, prepare_method(method, trial->type, populations));
    trial->problem.is_in_16_bits = trial->type == STENCIL_F16;
    trial->reference = start_reference(&trial->problem);
}

static void end_trial(struct trial *trial)
{
    flow_reference_destroy(trial->reference);
    end_run(&trial->run);
}

static void compare_cells(const struct trial *trial)
{
    const struct differences worst = differences_from(trial->reference, &trial->run);
    if (fmax(worst.populations, fmax(worst.density, worst.velocity)) <= tolerance(trial->type)) {
        return;
    }
    const struct flow_problem *p = &trial->problem;
    fail_with("%dx%dx%d, periodic %d%d%d, faces %d%d %d%d %d%d, type %d, step %d: populations "
              "differ by %g, density by %g and velocity by %g",
              (int)p->size[0], (int)p->size[1], (int)p->size[2], p->periodic[0], p->periodic[1],
              p->periodic[2], p->faces[0].kind, p->faces[1].kind, p->faces[2].kind,
              p->faces[3].kind, p->faces[4].kind, p->faces[5].kind, trial->type,
              (int)stencil_solver_steps(trial->run.solver), worst.populations, worst.density,
              worst.velocity);
}

static void compare_loads(const struct trial *trial, int label, struct flow_loads actual)
{
    const struct flow_loads expected = flow_reference_loads(trial->reference, label);
    /* The sums are in fixed point, and each cell's share is cut off at 2^-44 or 2^-36. */
    const double cells = (double)trial->run.cells;
    const double rounding = tolerance(trial->type) * sqrt(cells);
    const double longest_lever = 64;
    for (int axis = 0; axis < 3; axis++) {
        assert_near(actual.force[axis], expected.force[axis], rounding + 0x1p-44 * cells);
        if (label != STENCIL_ALL_BODIES) {
            assert_near(actual.torque[axis], expected.torque[axis],
                        rounding * longest_lever + 0x1p-36 * cells);
        }
    }
}

static void advance_and_compare(const struct trial *trial, int64_t steps)
{
    poison_padding(trial->run.solver, "populations");
    assert_ok(stencil_solver_advance(trial->run.solver, steps));
    flow_reference_advance(trial->reference, steps);
    compare_loads(trial, STENCIL_ALL_BODIES, loads_on(&trial->run, STENCIL_ALL_BODIES));
    for (int body = 0; body < BODIES && trial->problem.label; body++) {
        compare_loads(trial, body_labels[body], loads_on(&trial->run, body_labels[body]));
    }
    assert_ok(stencil_solver_finish(trial->run.solver));
    assert_padding_untouched(trial->run.solver, "populations");
    compare_cells(trial);
}

static void try_with(struct flow_problem problem, stencil_type type, struct method method)
{
    struct trial trial = {problem, .type = type};
    start_trial(&trial, method);
    compare_cells(&trial);
    advance_and_compare(&trial, 1);
    advance_and_compare(&trial, 4);
    advance_and_compare(&trial, 3);
    end_trial(&trial);
}

static void try_problem(struct flow_problem problem)
{
    try_with(problem, offered(STENCIL_F64), (struct method){.by_rows = true});
}

static void walls_and_periodic_axes(void **state)
{
    (void)state;
    for (int s = 0; s < COUNT(sizes); s++) {
        for (unsigned axes = 0; axes < 8; axes++) {
            struct flow_problem problem = wrapped(rough_flow(sizes[s]), axes);
            try_problem(problem);
            problem.label = scattered_bodies;
            try_problem(problem);
        }
    }
}

/* Curved walls alone, motion alone, and both; with labels, and with all solids as body 1. */
static void curved_and_moving_walls(void **state)
{
    (void)state;
    for (int n = 0; n < 4 * COUNT(sizes); n++) {
        const struct flow_problem fine = fine_flow(sizes[n / 4], bgk);
        struct flow_problem problem = wrapped(rough_flow(fine.size), (unsigned)n % 7 + n % 2);
        problem.label = n % 4 == 3 ? NULL : fine.label;
        problem.distance = n % 4 == 1 ? NULL : fine.distance;
        if (n % 4 > 0) {
            memcpy(problem.motions, fine.motions, sizeof fine.motions);
        }
        try_problem(problem);
    }
}

static void each_kind_of_collision(void **state)
{
    (void)state;
    for (int features = 1; features < 32; features += is_brief() ? 5 : 1) {
        struct flow_problem problem = rough_flow(sizes[features < 8 ? 0 : 7]);
        problem.magic = features & 1 ? 3.0 / 16 : 0;
        problem.smagorinsky = features & 2 ? 0.17 : 0;
        problem.force[features % 3] = features & 4 ? -1e-3 : 0;
        problem.qr = features & 8 ? 0.3 : 0;
        problem.collision = features & 16 ? cumulant : bgk;
        try_problem(problem);
    }
}

static void curved_walls_with_little_viscosity(void **state)
{
    (void)state;
    for (int n = 0; n < 4; n++) {
        struct flow_problem problem = fine_flow(sizes[7], n % 2 ? cumulant : bgk);
        problem.tau = 0.501;
        problem.smagorinsky = 0;
        problem.qr = n / 2 ? 0.15 : 0;
        try_problem(problem);
    }
}

static void each_kind_on_each_face(void **state)
{
    (void)state;
    for (int face = 0; face < 6; face++) {
        struct flow_problem problem = rough_flow((int64_t[]){53, 4, 3});
        for (int kind = FLOW_WALL + 1; kind < KINDS; kind++) {
            problem.faces[face] = typical_face((enum flow_face_kind)kind, face);
            try_problem(problem);
            try_problem(wrapped(problem, 7U ^ (1U << face / 2)));
        }
        problem.faces[face] = (struct flow_face){FLOW_INLET, .profile = ragged_profile};
        try_problem(problem);
        /* A stream at right angles to a far face, either way, and none. */
        problem.faces[face] = (struct flow_face){.kind = FLOW_FAR_FIELD};
        for (int way = -1; way <= 1; way++) {
            problem.faces[face].velocity[face / 2] = 0.03 * way;
            problem.collision = way ? cumulant : bgk;
            try_problem(problem);
        }
    }
}

static void each_pair_of_kinds_at_each_edge(void **state)
{
    (void)state;
    for (int axis = 0; axis < 3; axis++) {
        for (int pair = 0; pair < KINDS * KINDS; pair++) {
            struct flow_problem problem = rough_flow((int64_t[]){5, 4, 3});
            for (int side = 0; side < 2; side++) {
                const int first = 2 * axis + side;
                const int second = (first + 2) % 6;
                problem.faces[first] = typical_face((enum flow_face_kind)(pair % KINDS), first);
                problem.faces[second] = typical_face((enum flow_face_kind)(pair / KINDS), second);
            }
            try_problem(problem);
        }
    }
}

static void shuffle_faces(struct flow_problem *problem, int kinds, uint64_t *seed)
{
    for (int face = 0; face < 6; face++) {
        const int kind = (int)random_integer(seed, 0, kinds);
        problem->faces[face] = typical_face((enum flow_face_kind)kind, face);
        if (kind == FLOW_INLET && random_bits(seed) % 2) {
            problem->faces[face].profile = ragged_profile;
        }
        if (kind == FLOW_FAR_FIELD) {
            problem->faces[face].velocity[face / 2] = random_uniform(seed, -0.04, 0.04);
        }
    }
}

/* One for each of the three programs. */
static struct flow_problem nth_flow(int n, const int64_t size[3])
{
    return n % 3 == 0 ? eventful_flow(size) : fine_flow(size, n % 3 == 1 ? bgk : cumulant);
}

static void random_faces_among_bodies(void **state)
{
    (void)state;
    uint64_t seed = 19;
    for (int n = 0; n < 12 * COUNT(sizes); n += is_brief() ? 5 : 1) {
        struct flow_problem problem = nth_flow(n, sizes[n / 12]);
        shuffle_faces(&problem, problem.distance ? KINDS : COARSE_KINDS, &seed);
        try_problem(wrapped(problem, (unsigned)n % 8 % 7));
    }
}

static void mirrors_among_bodies(void **state)
{
    (void)state;
    for (int n = 0; n < 3 * COUNT(sizes); n += is_brief() ? 4 : 1) {
        struct flow_problem problem = nth_flow(n, sizes[n / 3]);
        for (int face = 0; face < 6; face++) {
            const bool has_pressure = problem.distance && (n + n / 3) % 2;
            problem.faces[face].kind = has_pressure ? FLOW_PRESSURE_INLET : FLOW_FREE_SLIP;
        }
        try_problem(problem);
        try_problem(wrapped(problem, 1U << n / 3 % 3));
    }
}

/* test_same_bits ties the remaining variants to these. */
static void each_storage(void **state)
{
    (void)state;
    const struct {
        stencil_type type;
        struct method method;
    } variants[] = {
        {offered(STENCIL_F64), {.by_rows = true, .packed = true}},
        {STENCIL_F32, {.by_rows = true}},
        {STENCIL_F32, {.by_rows = false}},
        {STENCIL_F32, {.aos = true, .packed = true}},
        {STENCIL_F16, {.by_rows = true}},
        {STENCIL_F16, {.aos = true}},
    };
    for (int v = 0; v < COUNT(variants); v++) {
        const stencil_type type = variants[v].type;
        const struct method method = variants[v].method;
        for (int n = 0; n < 3 * COUNT(sizes); n++) {
            struct flow_problem problem = nth_flow(n, sizes[n / 3]);
            if (type == STENCIL_F16 && problem.distance) {
                /* These faces switch rules with the sign of a velocity, which halves may flip. */
                problem.faces[STENCIL_FACE_X_HIGH].velocity[0] = -0.03;
                problem.faces[STENCIL_FACE_Z_LOW].kind = FLOW_WALL;
            }
            if (is_worth_compiling(&problem, type, method) && (!is_brief() || n / 3 % 3 == v % 3)) {
                try_with(problem, type, method);
                try_with(wrapped(problem, 1 + (unsigned)n / 3 % 7), type, method);
            }
        }
        try_with(rough_flow(sizes[0]), type, method);
    }
}

static int shifted_bodies(const struct flow_problem *problem, const int64_t index[3])
{
    return scattered_bodies(problem, (int64_t[]){index[0] + 1, index[1], index[2] + 2});
}

static void change_fine_settings(struct flow_problem *problem, int change)
{
    memcpy(problem->motions, fine_flow(problem->size, bgk).motions, sizeof problem->motions);
    for (int n = 0; n < FLOW_MOTIONS; n++) {
        for (int axis = 0; axis < 3; axis++) {
            problem->motions[n].centre[axis] += change;
            problem->motions[n].velocity[axis] *= change % 3 - 1;
            problem->motions[n].spin[axis] *= change % 3 - 1;
        }
    }
    problem->distance = change % 5 == 3 ? NULL : ragged_distance;
    problem->collision = change % 3 == 1 ? cumulant : bgk;
    problem->qr = change % 4 == 1 ? 0.3 : 0;
}

/* Each change comes after an odd and after an even number of steps. */
static void settings_change_between_steps(void **state)
{
    (void)state;
    static int (*const solids[])(const struct flow_problem *, const int64_t *) = {
        shifted_bodies, scattered_bodies, NULL, scattered_bodies, scattered_bodies};
    uint64_t seed = 3;
    for (unsigned round = 0; round < (is_brief() ? 2U : 6U); round++) {
        const bool is_fine = round % 2;
        const unsigned axes = round / 2 * 3;
        struct trial trial = {wrapped(rough_flow((int64_t[]){37, 6, 5}), axes),
                              .type = offered(STENCIL_F64)};
        struct flow_problem *problem = &trial.problem;
        start_trial(&trial, (struct method){.by_rows = true, .block_steps = 2});
        for (int change = 0; change < 2 * COUNT(solids); change++) {
            advance_and_compare(&trial, 3);
            shuffle_faces(problem, is_fine ? KINDS : COARSE_KINDS, &seed);
            if (is_fine) {
                change_fine_settings(problem, change);
            }
            problem->label = solids[change % COUNT(solids)];
            problem->tau = random_uniform(&seed, 0.6, 1.4);
            problem->magic = change % 2 ? 0.25 : 0;
            problem->smagorinsky = change % 3 ? 0 : 0.2;
            problem->force[1] = change % 4 < 2 ? random_uniform(&seed, -1e-3, 1e-3) : 0;
            assert_ok(flow_problem_update(problem, trial.run.grid, trial.run.solver));
            flow_reference_update(trial.reference);
            if (change % 3 == 0) {
                compare_cells(&trial);
            }
        }
        advance_and_compare(&trial, 2);
        end_trial(&trial);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    tries_every_program = argc > 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_and_periodic_axes),
        cmocka_unit_test(curved_and_moving_walls),
        cmocka_unit_test(each_kind_of_collision),
        cmocka_unit_test(curved_walls_with_little_viscosity),
        cmocka_unit_test(each_kind_on_each_face),
        cmocka_unit_test(each_pair_of_kinds_at_each_edge),
        cmocka_unit_test(random_faces_among_bodies),
        cmocka_unit_test(mirrors_among_bodies),
        cmocka_unit_test(each_storage),
        cmocka_unit_test(settings_change_between_steps),
    };
    return run_tap(tests, open_harness, close_harness);
}
