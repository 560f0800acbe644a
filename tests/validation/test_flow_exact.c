/* Flows whose exact solutions are known. */
#include "figure.h"

#include "solvers/flow/harness.h"

#include <math.h>
#include <stdlib.h>

static double viscosity_of(const struct flow_problem *problem)
{
    return (problem->tau - 0.5) / 3;
}

/* The exact value of one component of the velocity, in a problem one cell thick along z. */
typedef double solution(const struct flow_problem *problem, int64_t x, int64_t y, int component);

static double relative_error(const struct flow_problem *problem, stencil_type type, int64_t steps,
                             solution *exact)
{
    double *velocity = velocity_after(problem, type, steps);
    const int64_t cells = flow_cells(problem);
    double error = 0;
    double size = 0;
    for (int64_t at = 0; at < 3 * cells; at++) {
        const double expected =
            exact(problem, at % problem->size[0], at % cells / problem->size[0], (int)(at / cells));
        error += pow(velocity[at] - expected, 2);
        size += pow(expected, 2);
    }
    free(velocity);
    return sqrt(error / size);
}

static void accept_order(const char *name, int n, double coarse, double fine)
{
    const double order = log2(coarse / fine);
    print_message(
        "# %s, %d and %d cells: relative L2 errors %.3g and %.3g, order %.3g (least 1.9)\n", name,
        n / 2, n, coarse, fine, order);
    assert_that(order >= 1.9);
}

/* The series for a square duct of half-width a, with the force along z. */
static double duct_solution(const struct flow_problem *problem, int64_t x, int64_t y, int component)
{
    const double a = (double)problem->size[0] / 2;
    double sum = 0;
    for (int i = 1; i < 400 && component == 2; i += 2) {
        const double k = i * PI / (2 * a);
        const double shape = 1 - cosh(k * ((double)y + 0.5 - a)) / cosh(k * a);
        sum += (i % 4 == 1 ? 1 : -1) * shape * cos(k * ((double)x + 0.5 - a)) / pow(i, 3);
    }
    return 16 * a * a * problem->force[2] / (viscosity_of(problem) * pow(PI, 3)) * sum;
}

/* Runs for 20 times the slowest mode's decay. */
static double duct_error(int64_t n, double top_speed, stencil_type type)
{
    struct flow_problem problem = {{n, n, 1}, .periodic[2] = true, .tau = 0.8};
    const double time_scale = (double)(n * n) / viscosity_of(&problem);
    problem.force[2] = top_speed / (0.0737 * time_scale);
    return relative_error(&problem, type, (int64_t)time_scale, duct_solution);
}

static void a_duct_converges_at_second_order(void **state)
{
    (void)state;
    accept_order("duct", 32, duct_error(16, 0.02, STENCIL_F64), duct_error(32, 0.01, STENCIL_F64));
}

/* A step's change is lost once it is below half the last place of a population, so 16 bits stall
 * short of the steady state, and more so the slower the approach. The limits keep that from
 * growing.
 */
static void what_narrow_storage_adds_to_a_slow_duct(void **state)
{
    (void)state;
    static const struct {
        int n;
        double speed, half_limit;
    } ducts[] = {{16, 1e-2, 0.01}, {32, 1e-2, 0.03}, {32, 1e-4, 0.03}, {64, 1e-2, 0.08}};
    for (int d = 0; d < COUNT(ducts); d++) {
        const int n = ducts[d].n;
        accept_figure(duct_error(n, ducts[d].speed, STENCIL_F32), 1.5 / (n * n),
                      "duct, %d cells, speed %g, f32: relative L2 error", n, ducts[d].speed);
        accept_figure(duct_error(n, ducts[d].speed, STENCIL_F16), ducts[d].half_limit,
                      "duct, %d cells, speed %g, f16: relative L2 error", n, ducts[d].speed);
    }
}

/* Taylor and Green's vortices, with speed and time scaled so that the flow is the same. */
static struct flow_cell vortex_cell(const struct flow_problem *problem, const int64_t index[3])
{
    const double k = 2 * PI / (double)problem->size[0];
    const double speed = 0.64 / (double)problem->size[0];
    const double x = k * ((double)index[0] + 0.5);
    const double y = k * ((double)index[1] + 0.5);
    return (struct flow_cell){1 - 0.75 * speed * speed * (cos(2 * x) + cos(2 * y)),
                              {-speed * cos(x) * sin(y), speed * sin(x) * cos(y), 0}};
}

static int64_t vortex_steps(const struct flow_problem *problem)
{
    return flow_cells(problem) / 8;
}

static double vortex_solution(const struct flow_problem *problem, int64_t x, int64_t y,
                              int component)
{
    const double k = 2 * PI / (double)problem->size[0];
    const double decay = exp(-2 * viscosity_of(problem) * k * k * (double)vortex_steps(problem));
    return decay * vortex_cell(problem, (int64_t[]){x, y, 0}).velocity[component];
}

static void vortices_decay_at_second_order(void **state)
{
    (void)state;
    double coarse = 0;
    for (int n = 32; n <= 128; n *= 2) {
        const struct flow_problem problem = {
            {n, n, 1}, {true, true, true}, vortex_cell, .tau = 0.8};
        const double fine =
            relative_error(&problem, STENCIL_F64, vortex_steps(&problem), vortex_solution);
        if (n > 32) {
            accept_order("Taylor-Green", n, coarse, fine);
        }
        coarse = fine;
    }
}

/* Half of a channel: a wall below, and the plane of symmetry above. */
static double film_solution(const struct flow_problem *problem, int64_t x, int64_t y, int component)
{
    (void)x;
    const double height = (double)y + 0.5;
    return problem->force[component] / viscosity_of(problem) * height *
           ((double)problem->size[1] - height / 2);
}

static void two_rates_put_walls_exactly_halfway(void **state)
{
    (void)state;
    static const double taus[] = {0.6, 1, 2.5};
    for (int t = 0; t < COUNT(taus); t++) {
        struct flow_problem problem = {{3, 5, 1},
                                       {true, false, true},
                                       .tau = taus[t],
                                       .magic = 3.0 / 16,
                                       .force = {1e-6, 0, 2e-6}};
        problem.faces[STENCIL_FACE_Y_HIGH].kind = FLOW_FREE_SLIP;
        accept_figure(relative_error(&problem, STENCIL_F64, 8000, film_solution), 1e-8,
                      "film under free slip, TRT, tau %g: relative L2 error", taus[t]);
    }
}

static double shear_solution(const struct flow_problem *problem, int64_t x, int64_t y,
                             int component)
{
    (void)x;
    return problem->faces[STENCIL_FACE_Y_HIGH].velocity[component] * ((double)y + 0.5) /
           (double)problem->size[1];
}

static void a_moving_wall_shears_linearly(void **state)
{
    (void)state;
    struct flow_problem problem = flow_cavity((int64_t[]){3, 9, 1}, 0.05, 0.9);
    problem.periodic[0] = problem.periodic[2] = true;
    accept_figure(relative_error(&problem, STENCIL_F64, 2000, shear_solution), 1e-10,
                  "Couette flow: relative L2 error");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_duct_converges_at_second_order),
        cmocka_unit_test(what_narrow_storage_adds_to_a_slow_duct),
        cmocka_unit_test(vortices_decay_at_second_order),
        cmocka_unit_test(two_rates_put_walls_exactly_halfway),
        cmocka_unit_test(a_moving_wall_shears_linearly),
    };
    return run_tap(tests, open_harness, close_harness);
}
