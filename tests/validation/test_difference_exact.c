/* The rod, the plate and the string against their exact solutions, and the limits of stability. */
#include "figure.h"

#include "solvers/difference/harness.h"
#include "support/mirror.h"

#include <math.h>
#include <stdlib.h>

static const struct fd_face zero = {.a = 1};
static const struct fd_face insulated = {.b = 1};

static double position(const struct fd_problem *p, const int64_t index[3])
{
    return (double)index[0] * p->spacing[0];
}

/* The slowest mode that the ends allow. */
static double arch(const struct fd_problem *p, int quantity, const int64_t index[3])
{
    (void)quantity;
    return p->faces[0].a > 0 ? sin(PI * position(p, index)) : cos(PI * position(p, index));
}

static double tent(const struct fd_problem *p, int quantity, const int64_t index[3])
{
    (void)quantity;
    return 1 - fabs(2 * position(p, index) - 1);
}

static double nothing(const struct fd_problem *p, int quantity, const int64_t index[3])
{
    (void)p, (void)quantity, (void)index;
    return 0;
}

static struct fd_problem unit_line(enum fd_equation equation, int64_t intervals,
                                   struct fd_face ends)
{
    return (struct fd_problem){equation,
                               1,
                               {intervals + 1, 1, 1},
                               {1 / (double)intervals},
                               .faces = {ends, ends},
                               .coefficient = 1,
                               .value = arch};
}

static struct fd_run start(const struct fd_problem *p)
{
    return fd_start(p, fd_grid(p), usual_storage(STENCIL_F64));
}

/* The largest difference from `amplitude` times the first state. */
static double error_after(const struct fd_problem *p, double seconds, double amplitude)
{
    struct fd_run run = start(p);
    take_steps(&run.run, llround(seconds / p->time_step));
    double *values = fd_read(&run);
    for (int64_t i = 0; i < run.run.cells; i++) {
        values[i] -= amplitude * arch(p, FD_START, (int64_t[]){i, 0, 0});
    }
    const double error = largest(values, run.run.cells);
    free(values);
    fd_end(&run);
    return error;
}

static void the_rod_decays(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        struct fd_problem p = unit_line(FD_HEAT, i < 2 ? 50 : 100, i % 2 ? insulated : zero);
        p.time_step = 0.4 * p.spacing[0] * p.spacing[0];
        accept_figure(error_after(&p, 0.1, exp(-PI * PI * 0.1)), i < 2 ? 2e-4 : 5e-5,
                      "rod of %d nodes with %s ends: error", (int)p.size[0],
                      i % 2 ? "insulated" : "zero");
    }
}

/* By the trapezoid rule on nodes. */
static double heat_in(const struct fd_run *run)
{
    const struct fd_problem *p = &run->problem;
    double *values = fd_read(run);
    double sum = 0;
    for (int64_t n = 0; n < run->run.cells; n++) {
        int64_t index[3];
        box_index(whole_box(run->run.grid), n, index);
        for (int axis = 0; axis < p->axes; axis++) {
            const bool is_end = index[axis] == 0 || index[axis] == p->size[axis] - 1;
            const bool is_half = is_end && !p->is_cell_centred && !p->periodic[axis];
            values[n] *= p->spacing[axis] * (is_half ? 0.5 : 1);
        }
        sum += values[n];
    }
    free(values);
    return sum;
}

static void a_tent_keeps_its_heat_unless_the_ends_take_it(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        struct fd_problem p = unit_line(FD_HEAT, 100, i ? zero : insulated);
        p.time_step = 0.4e-4;
        p.value = tent;
        struct fd_run run = start(&p);
        take_steps(&run.run, 2500);
        accept_figure(heat_in(&run) - (i ? 0.1923 : 0.5), i ? 1e-4 : 1e-12,
                      "tent with %s ends: error in the heat", i ? "zero" : "insulated");
        fd_end(&run);
    }
}

static void insulated_bodies_keep_their_heat(void **state)
{
    (void)state;
    const int64_t sizes[][3] = {{41}, {23, 17}, {11, 9, 7}};
    double worst = 0;
    for (int i = 0; i < 4 * COUNT(sizes); i++) {
        struct fd_problem p = fd_random_problem(FD_HEAT, sizes[i / 4], (uint64_t)i);
        p.is_cell_centred = i & 1;
        p.coefficient_varies = i & 2;
        p.has_source = false;
        for (int face = 0; face < 6; face++) {
            p.faces[face] = insulated;
        }
        struct fd_run run = start(&p);
        const double before = heat_in(&run);
        take_steps(&run.run, 500);
        worst = fmax(worst, fabs(heat_in(&run) - before) / (double)run.run.cells);
        fd_end(&run);
    }
    accept_figure(worst, 1e-14, "insulated bodies: change of heat per cell");
}

static double two_layers(const struct fd_problem *p, int quantity, const int64_t index[3])
{
    return quantity != FD_COEFFICIENT ? 0 : index[0] < p->size[0] / 2 ? 1 : 0.1;
}

static void layers_conduct_in_series(void **state)
{
    (void)state;
    const struct fd_problem p = {FD_HEAT,
                                 1,
                                 {10, 1, 1},
                                 {0.1},
                                 .is_cell_centred = true,
                                 .faces = {{1, 0, 11, false}, zero},
                                 .coefficient = 1,
                                 .coefficient_varies = true,
                                 .value = two_layers};
    struct fd_run run = start(&p);
    take_steps(&run.run, 4000);
    double *values = fd_read(&run);
    for (int i = 0; i < 10; i++) {
        const double x = (i + 0.5) / 10;
        values[i] -= x < 0.5 ? 11 - 2 * x : 20 * (1 - x);
    }
    accept_figure(largest(values, 10), 1e-10, "two layers: error of the steady state");
    free(values);
    fd_end(&run);
}

static struct fd_problem plate(int method, int64_t side)
{
    return (struct fd_problem){
        (enum fd_equation)method,
        2,
        {side, side, 1},
        {1, 1},
        .faces = {zero, {1, 0, 50, false}, {1, 0, 75, false}, {1, 0, 100, false}},
        .value = nothing};
}

static void sor_reaches_the_default_tolerance_in_fp32(void **state)
{
    (void)state;
    for (int64_t side = 65; side <= 257; side += 192) {
        const struct fd_problem p = plate(FD_SOR, side);
        struct fd_run run = fd_start(&p, fd_grid(&p), usual_storage(STENCIL_F32));
        assert_ok(fd_solve(&run));
        double centre = 0;
        assert_ok(stencil_field_probe(run.u, 0, (int64_t[]){side / 2, side / 2}, &centre));
        accept_figure(centre - 56.25, 0.01, "fp32 plate of side %d, %d sweeps: error at the centre",
                      (int)side, (int)stencil_solver_iterations(run.run.solver));
        fd_end(&run);
    }
}

static void the_plate_settles(void **state)
{
    (void)state;
    const double sweeps[] = {[FD_JACOBI] = 7861, [FD_GAUSS_SEIDEL] = 4075, [FD_SOR] = 163};
    for (int method = FD_JACOBI; method <= FD_SOR; method++) {
        const struct fd_problem p = plate(method, 65);
        struct fd_run run = start(&p);
        assert_ok(fd_solve(&run));
        double centre = 0;
        assert_ok(stencil_field_probe(run.u, 0, (int64_t[]){32, 32}, &centre));
        accept_figure(centre - 56.25, 0.01, "plate, method %d: error at the centre", method);
        accept_figure((double)stencil_solver_iterations(run.run.solver), 1.1 * sweeps[method],
                      "plate, method %d: %d sweeps", method,
                      (int)stencil_solver_iterations(run.run.solver));
        assert_that((double)stencil_solver_iterations(run.run.solver) > 0.9 * sweeps[method]);
        double omega = 0;
        assert_ok(stencil_relaxation_get_omega(run.run.solver, &omega));
        assert_near(omega, method == FD_SOR ? 2 / (1 + sin(PI / 64)) : 1, 1e-12);
        fd_end(&run);
    }
}

static int64_t sweeps_with(struct fd_problem p, double omega)
{
    p.omega = omega;
    struct fd_run run = start(&p);
    assert_ok(fd_solve(&run));
    const int64_t sweeps = stencil_solver_iterations(run.run.solver);
    fd_end(&run);
    return sweeps;
}

static void the_automatic_omega_is_near_the_best(void **state)
{
    (void)state;
    for (int i = 0; i < 6; i++) {
        struct fd_problem p = fd_random_problem(FD_SOR, (int64_t[]){30, 22, 0}, (uint64_t)i);
        p.periodic[0] = p.has_mask = false;
        p.faces[0].a = 1;
        double best = INFINITY;
        for (int step = 0; step < 10; step++) {
            best = fmin(best, (double)sweeps_with(p, 2 - 0.35 * pow(0.8, step)));
        }
        accept_figure((double)sweeps_with(p, 0) / best, 1.2, "sweeps over the best of a search");
    }
}

static void the_string_comes_back(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        struct fd_problem p = unit_line(FD_WAVE, 100, zero);
        p.time_step = i ? 0.005 : 0.01;
        accept_figure(error_after(&p, 2, 1), i ? 1e-7 : 1e-12, "string at C = %g: error",
                      100 * p.time_step);
    }
}

static void the_velocity_is_that_of_the_exact_string(void **state)
{
    (void)state;
    struct fd_problem p = unit_line(FD_WAVE, 100, zero);
    p.time_step = 0.005;
    p.has_velocity = true;
    struct fd_run run = start(&p);
    for (int i = 0; i < 2; i++) {
        const double angle = PI * stencil_solver_time(run.run.solver);
        double *velocity = read_field(&run.run, "velocity");
        assert_near(velocity[50], cos(angle) - PI * sin(angle), i ? 3e-4 : 1e-12);
        free(velocity);
        take_steps(&run.run, 61);
    }
    fd_end(&run);
}

/* The growth of noise in plain C, which takes any time step. */
static double growth(struct fd_problem p, double time_step)
{
    p.time_step = time_step;
    double *values = allocate(fd_cells(&p), sizeof *values);
    assert_that(fd_reference_run(&p, p.equation == FD_HEAT ? 4000 : 400, values));
    const double size = largest(values, fd_cells(&p));
    free(values);
    return size;
}

static void the_limit_is_where_noise_starts_to_grow(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        const int64_t size[3] = {i & 4 ? 5 : 40, i & 2 ? 4 : 0};
        struct fd_problem p = fd_random_problem(i & 1 ? FD_WAVE : FD_HEAT, size, (uint64_t)i);
        p.is_cell_centred = p.coefficient_varies = p.has_source = p.periodic[0] = false;
        p.periodic[1] = p.axes == 2;
        p.time_step = p.damping = 0;
        p.faces[0] = (struct fd_face){.a = 3, .b = 2};
        p.faces[1] = i % 3 == 0 ? zero : p.faces[0];
        struct fd_run run = start(&p);
        double limit = 0;
        assert_ok(stencil_solver_get_time_step_limit(run.run.solver, &limit));
        assert_that(growth(p, 0.998 * limit) < 100);
        assert_that(growth(p, 1.002 * limit) > 1e4);
        fd_end(&run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rod_decays),
        cmocka_unit_test(a_tent_keeps_its_heat_unless_the_ends_take_it),
        cmocka_unit_test(insulated_bodies_keep_their_heat),
        cmocka_unit_test(layers_conduct_in_series),
        cmocka_unit_test(the_plate_settles),
        cmocka_unit_test(sor_reaches_the_default_tolerance_in_fp32),
        cmocka_unit_test(the_automatic_omega_is_near_the_best),
        cmocka_unit_test(the_string_comes_back),
        cmocka_unit_test(the_velocity_is_that_of_the_exact_string),
        cmocka_unit_test(the_limit_is_where_noise_starts_to_grow),
    };
    return run_tap(tests, open_harness, close_harness);
}
