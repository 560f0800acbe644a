/* Forces on bodies, and wakes that leave by an outlet. With the argument "long", the costly cases.
 */
#include "figure.h"

#include "solvers/flow/harness.h"

#include <math.h>
#include <stdlib.h>

static double force_along(const struct run *run, int axis)
{
    double force[3];
    assert_ok(stencil_flow_get_force_on_body(run->solver, 1, force));
    return force[axis];
}

static double mean(const double *values, int64_t count)
{
    double sum = 0;
    for (int64_t at = 0; at < count; at++) {
        sum += values[at];
    }
    return sum / (double)count;
}

/* Half as wide as the cube. */
static int sphere(const struct flow_problem *problem, const int64_t index[3])
{
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        squares += pow(((double)index[axis] + 0.5) / (double)problem->size[axis] - 0.5, 2);
    }
    return squares < 1.0 / 16;
}

/* The relative error of the drag on a simple cubic array of spheres. K is the force on a whole
 * cube over Stokes's drag at the cube's mean velocity. For this diameter it is 2.842, between the
 * rows of Zick and Homsy, J. Fluid Mech. 115 (1982) 13. */
static double sphere_array_error(int64_t n, double tau, double magic)
{
    const struct flow_problem problem = {{n, n, n},  {true, true, true}, .label = sphere,
                                         .tau = tau, .magic = magic,     .force[0] = 1e-7};
    struct run run = start_flow(&problem, usual_storage(STENCIL_F64));
    assert_ok(stencil_flow_run_to_steady(run.solver, 1e-5, 200, 50000, NULL));
    double *velocity = read_field(&run, "velocity");
    double *solids = read_field(&run, "solids");
    const double push = problem.force[0] * (double)run.cells;
    const double stokes = 6 * PI * (tau - 0.5) / 3 * (double)n / 4 * mean(velocity, run.cells);
    accept_figure(force_along(&run, 0) / (push * (1 - mean(solids, run.cells))) - 1, 1e-3,
                  "spheres, %d cells, tau %g: drag against the force on the fluid", (int)n, tau);
    free(velocity);
    free(solids);
    end_run(&run);
    return push / stokes / 2.842 - 1;
}

static void a_coarse_array_of_spheres(void **state)
{
    (void)state;
    accept_figure(sphere_array_error(32, 1, 0), 0.04, "spheres, 32 cells: error of K");
}

static void with_two_rates_the_drag_does_not_depend_on_tau(void **state)
{
    (void)state;
    const double thin = sphere_array_error(32, 0.8, 3.0 / 16);
    const double thick = sphere_array_error(32, 1.5, 3.0 / 16);
    accept_figure(thin, 0.04, "spheres, 32 cells, TRT, tau 0.8: error of K");
    accept_figure(thick, 0.04, "spheres, 32 cells, TRT, tau 1.5: error of K");
    accept_figure(thin - thick, 1e-3, "the difference between them");
}

static void a_fine_array_of_spheres(void **state)
{
    (void)state;
    accept_figure(sphere_array_error(48, 1, 0), 0.02, "spheres, 48 cells: error of K");
}

/* The inlet's stream, with a vortex that is faster, so that fluid turns back. */
static struct flow_cell stream_cell(const struct flow_problem *problem, const int64_t index[3])
{
    const double stream = problem->faces[STENCIL_FACE_X_LOW].velocity[0];
    const double x = ((double)index[0] - (double)problem->size[0] / 2) / 6;
    const double y = ((double)index[1] - (double)problem->size[1] / 2) / 6;
    const double swirl = 0.1 * exp((1 - x * x - y * y) / 2);
    return (struct flow_cell){1, {stream - swirl * y, swirl * x, 0}};
}

/* An outlet that lets the fluid beyond it flow inwards blows up within 1000 steps here. */
static void a_vortex_leaves_by_the_outlet_at_low_viscosity(void **state)
{
    (void)state;
    static const double taus[] = {0.52, 0.51, 0.505};
    for (int t = 0; t < COUNT(taus); t++) {
        struct flow_problem problem = {
            {48, 48, 1}, .periodic = {false, true, true}, .start = stream_cell, .tau = taus[t]};
        problem.faces[STENCIL_FACE_X_LOW] = (struct flow_face){FLOW_INLET, .velocity[0] = 0.03};
        problem.faces[STENCIL_FACE_X_HIGH] = (struct flow_face){FLOW_OUTLET, .density = 1};
        double *velocity = velocity_after(&problem, STENCIL_F32, 10000);
        for (int64_t at = 0; at < flow_cells(&problem); at++) {
            velocity[at] -= 0.03;
        }
        accept_figure(largest(velocity, 3 * flow_cells(&problem)) / 0.1, 0.01,
                      "outlet, tau %g: what remains of a vortex", taus[t]);
        free(velocity);
    }
}

/* Half of a square post, against the floor. */
static int half_post(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    return index[0] >= 10 && index[0] < 14 && index[1] < 2;
}

static void a_body_on_a_plane_of_symmetry_bears_the_whole_force(void **state)
{
    (void)state;
    struct flow_problem problem = {
        {24, 8, 1}, {true, false, true}, .label = half_post, .tau = 0.8, .force[0] = 1e-5};
    problem.faces[STENCIL_FACE_Y_LOW].kind = FLOW_FREE_SLIP;
    problem.faces[STENCIL_FACE_Y_HIGH].kind = FLOW_FREE_SLIP;
    struct run run = start_flow(&problem, usual_storage(STENCIL_F64));
    take_steps(&run, 10000);
    accept_figure(force_along(&run, 0) / (problem.force[0] * (24 * 8 - 4 * 2)) - 1, 1e-6,
                  "half a post: drag against the force on the fluid");
    end_run(&run);
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(a_coarse_array_of_spheres),
        cmocka_unit_test(with_two_rates_the_drag_does_not_depend_on_tau),
        cmocka_unit_test(a_body_on_a_plane_of_symmetry_bears_the_whole_force),
        cmocka_unit_test(a_vortex_leaves_by_the_outlet_at_low_viscosity),
    };
    const struct CMUnitTest costly[] = {
        cmocka_unit_test(a_fine_array_of_spheres),
    };
    return argc > 1 ? run_tap(costly, open_harness, close_harness)
                    : run_tap(quick, open_harness, close_harness);
}
