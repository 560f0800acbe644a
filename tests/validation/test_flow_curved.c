/* Curved and moving walls. With the argument "long", the costly cases. */
#include "figure.h"

#include "solvers/flow/harness.h"

#include <math.h>
#include <stdlib.h>

static const double two_rates = 3.0 / 16;

static double mean_of(const struct run *run, const char *name)
{
    double *values = read_field(run, name);
    double sum = 0;
    for (int64_t at = 0; at < run->cells; at++) {
        sum += values[at];
    }
    free(values);
    return sum / (double)run->cells;
}

static double force_along(const struct run *run, int axis)
{
    double force[3];
    assert_ok(stencil_flow_get_force_on_body(run->solver, 1, force));
    return force[axis];
}

/* Couette's flow between a cylinder that turns and a fixed one, off the grid's symmetries. */
static const double inner_share = 0.2, outer_share = 0.45;

static double radius_at(const struct flow_problem *problem, const int64_t index[3])
{
    const double *centre = problem->motions[0].centre;
    return hypot((double)index[0] - centre[0], (double)index[1] - centre[1]) /
           (double)problem->size[0];
}

static double annulus(const struct flow_problem *problem, const int64_t index[3])
{
    return fmin(radius_at(problem, index) - inner_share, outer_share - radius_at(problem, index));
}

static int rotor_and_stator(const struct flow_problem *problem, const int64_t index[3])
{
    return radius_at(problem, index) < (inner_share + outer_share) / 2 ? 1 : 2;
}

struct couette_errors {
    double velocity, torque;
};

/* The Reynolds number is the same for each `n`. */
static struct couette_errors couette_errors(int64_t n)
{
    const double side = (double)n;
    const double spin = 2.4 / (side * side);
    const double viscosity = 0.1;
    const struct flow_problem problem = {
        {n, n, 1},
        .periodic[2] = true,
        .label = rotor_and_stator,
        .distance = annulus,
        .motions = {{1, {side / 2 - 0.3, side / 2 - 0.6}, .spin[2] = spin}},
        .tau = 0.5 + 3 * viscosity,
        .magic = two_rates};
    struct run run = start_flow(&problem, usual_storage(STENCIL_F64));
    /* Walls that leaked would raise the density for ever, and slow the fluid with it. */
    assert_ok(stencil_flow_run_to_steady(run.solver, 1e-7, n * n / 8, 20 * n * n, NULL));
    const double vortex = spin * side * side / (pow(inner_share, -2) - pow(outer_share, -2));
    double *u = read_field(&run, "velocity");
    double error = 0;
    double size = 0;
    for (int64_t at = 0; at < run.cells; at++) {
        const int64_t index[3] = {at % n, at / n, 0};
        const double r = radius_at(&problem, index);
        const double exact =
            annulus(&problem, index) < 0 ? 0 : vortex / side * (1 / r - r / pow(outer_share, 2));
        error += pow(hypot(u[at], u[run.cells + at]) - exact, 2);
        size += exact * exact;
    }
    free(u);
    double torque[3];
    assert_ok(stencil_flow_get_torque_on_body(run.solver, 1, torque));
    end_run(&run);
    return (struct couette_errors){sqrt(error / size),
                                   torque[2] / (-4 * PI * viscosity * vortex) - 1};
}

/* Where walls cut the links scatters the error, so the order is taken over a factor of four. */
static void accept_couette(int64_t n)
{
    const struct couette_errors coarse = couette_errors(n);
    const struct couette_errors fine = couette_errors(4 * n);
    const double order = log2(coarse.velocity / fine.velocity) / 2;
    print_message("# turning cylinder, %d and %d cells: relative L2 errors %.3g and %.3g, order "
                  "%.3g (least 1.8)\n",
                  (int)n, 4 * (int)n, coarse.velocity, fine.velocity, order);
    assert_that(order >= 1.8);
    accept_figure(fine.torque, 0.01, "turning cylinder, %d cells: error of the torque", 4 * (int)n);
}

static void a_turning_cylinder_converges_at_second_order(void **state)
{
    (void)state;
    accept_couette(16);
}

static void it_does_so_on_finer_grids(void **state)
{
    (void)state;
    accept_couette(48);
}

static double slab_at_the_centres(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    return fabs((double)index[1] - 5.5) - 2.499;
}

static double slanted_slab(const struct flow_problem *problem, const int64_t index[3])
{
    return fabs((double)((index[1] + index[2]) % problem->size[1]) - 6) - 1.99;
}

static double pipe(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    return 4.6 - hypot((double)index[1] - 5.5, (double)index[2] - 5.5);
}

static const double noise = 1e-7;

static struct flow_cell faint_noise(const struct flow_problem *problem, const int64_t index[3])
{
    struct flow_cell cell = {.density = 1};
    ragged_profile(problem, index, cell.velocity);
    const double speed = hypot(hypot(cell.velocity[0], cell.velocity[1]), cell.velocity[2]);
    for (int axis = 0; axis < 3; axis++) {
        cell.velocity[axis] *= noise / speed;
    }
    return cell;
}

/* Plain interpolation would raise it a thousandfold or more. */
static void noise_does_not_grow_without_viscosity(void **state)
{
    (void)state;
    static double (*const shapes[])(const struct flow_problem *,
                                    const int64_t *) = {slab_at_the_centres, slanted_slab, pipe};
    for (int n = 0; n < COUNT(shapes); n++) {
        const struct flow_problem problem = {{16, 12, 12},
                                             {true, true, true},
                                             faint_noise,
                                             .distance = shapes[n],
                                             .collision = STENCIL_COLLISION_CUMULANT,
                                             .tau = 0.50001};
        double *velocity = velocity_after(&problem, STENCIL_F32, 8000);
        accept_figure(largest(velocity, 3 * flow_cells(&problem)) / noise, 3,
                      "tau 0.50001, shape %d: noise over that at the start", n);
        free(velocity);
    }
}

/* Simple cubic arrays: Zick and Homsy, J. Fluid Mech. 115 (1982) 13. K is the force on a whole cube
 * over Stokes's drag at the cube's mean velocity. */
static struct array {
    double solid_share, k;
} array;

static double array_radius(const struct flow_problem *problem)
{
    return (double)problem->size[0] * cbrt(3 * array.solid_share / (4 * PI));
}

static double sphere(const struct flow_problem *problem, const int64_t index[3])
{
    const double middle = (double)problem->size[0] / 2;
    return hypot(hypot((double)index[0] - middle + 0.2, (double)index[1] - middle + 0.3),
                 (double)index[2] - middle + 0.4) -
           array_radius(problem);
}

static double array_error(struct array chosen, int64_t n, double tau)
{
    array = chosen;
    const double viscosity = (tau - 0.5) / 3;
    const struct flow_problem problem = {{n, n, n},          {true, true, true},
                                         .distance = sphere, .tau = tau,
                                         .magic = two_rates, .force[0] = 1e-6 * viscosity};
    struct run run = start_flow(&problem, usual_storage(STENCIL_F64));
    assert_ok(stencil_flow_run_to_steady(run.solver, 1e-3, 50, 100000, NULL));
    const double push = problem.force[0] * (double)run.cells;
    const double stokes = 6 * PI * viscosity * array_radius(&problem) * mean_of(&run, "velocity");
    const double error = push / stokes / array.k - 1;
    accept_figure(force_along(&run, 0) / (push * (1 - mean_of(&run, "solids"))) - 1, 1e-3,
                  "spheres: drag against the force on the fluid");
    accept_figure(error, 0.01, "spheres of %.1f cells, solid share %g, tau %g: error of K",
                  2 * array_radius(&problem), array.solid_share, tau);
    end_run(&run);
    return error;
}

static const struct array dense = {0.125, 4.292}, middling = {0.064, 2.810},
                          sparse = {0.027, 2.008};

static void an_arrays_drag_does_not_depend_on_tau(void **state)
{
    (void)state;
    accept_figure(array_error(dense, 24, 1.2) - array_error(dense, 24, 2.5), 1e-3,
                  "the difference between them");
}

static void arrays_of_spheres_of_24_cells(void **state)
{
    (void)state;
    static const double taus[] = {0.6, 1, 2, 5};
    for (int t = 0; t < COUNT(taus); t++) {
        (void)array_error(dense, 39, taus[t]);
    }
    (void)array_error(middling, 48, 2);
    (void)array_error(sparse, 64, 2);
}

/* Schäfer and Turek, Notes Numer. Fluid Mech. 52 (1996) 547: a cylinder 2 diameters above the floor
 * of a channel of 4.1, in a parabolic inflow. In 3-D the channel is square, and this is half of it.
 */
static const double mean_speed = 0.05;

static double diameter_of(const struct flow_problem *problem)
{
    return round((double)problem->size[1] / 4.1);
}

static double cylinder(const struct flow_problem *problem, const int64_t index[3])
{
    const double d = diameter_of(problem);
    const double upstream = problem->periodic[2] ? 2 : 5;
    return hypot((double)index[0] + 0.5 - upstream * d, (double)index[1] + 0.5 - 2 * d) - d / 2;
}

static void parabola(const struct flow_problem *problem, const int64_t index[3], double *velocity)
{
    const double y = ((double)index[1] + 0.5) / (double)problem->size[1];
    const double z = ((double)index[2] + 0.5) / (double)problem->size[1];
    velocity[0] = mean_speed * 6 * y * (1 - y) * (problem->periodic[2] ? 1 : 6 * z * (1 - z));
    velocity[1] = velocity[2] = 0;
}

static struct flow_cell channel_cell(const struct flow_problem *problem, const int64_t index[3])
{
    struct flow_cell cell = {.density = 1};
    parabola(problem, index, cell.velocity);
    return cell;
}

struct wake {
    double top_drag, top_lift, strouhal;
};

/* From the gauges, over the last 10 of `time` diameters of travel. */
static struct wake wake_of(int axes, int64_t d, double reynolds, double time)
{
    struct flow_problem problem = {
        {(axes == 2 ? 22 : 25) * d, 41 * d / 10, axes == 2 ? 1 : 41 * d / 20},
        .periodic[2] = axes == 2,
        .start = channel_cell,
        .distance = cylinder,
        .collision = STENCIL_COLLISION_CUMULANT};
    problem.faces[STENCIL_FACE_X_LOW] = (struct flow_face){FLOW_INLET, .profile = parabola};
    problem.faces[STENCIL_FACE_X_HIGH] = (struct flow_face){FLOW_OUTLET, .density = 1};
    problem.faces[STENCIL_FACE_Z_HIGH].kind = FLOW_FREE_SLIP;
    assert_ok(stencil_lattice_get_tau(reynolds, (double)d, mean_speed, &problem.tau));
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    assert_ok(stencil_flow_add_force_gauges(run.solver, 1, NULL));
    const double passage = (double)d / mean_speed;
    const int64_t steps = llround(time * passage);
    const int64_t count = llround(10 * passage);
    take_steps(&run, steps);
    double *drag = test_calloc(2 * (size_t)count, sizeof *drag);
    double *lift = drag + count;
    assert_ok(stencil_solver_read_record(run.solver, 0, steps - count, count, drag));
    assert_ok(stencil_solver_read_record(run.solver, 1, steps - count, count, lift));
    end_run(&run);

    const double unit = mean_speed * mean_speed * (double)(d * problem.size[2]) / 2;
    struct wake wake = {-INFINITY, -INFINITY, 0};
    for (int64_t n = 1, first = 0, periods = 0; n < count; n++) {
        wake.top_drag = fmax(wake.top_drag, drag[n] / unit);
        wake.top_lift = fmax(wake.top_lift, lift[n] / unit);
        if (lift[n - 1] < 0 && lift[n] >= 0) {
            wake.strouhal = first ? (double)++periods * passage / (double)(n - first) : 0;
            first = first ? first : n;
        }
    }
    test_free(drag);
    return wake;
}

static void accept_interval(const char *name, double value, double low, double high, double limit)
{
    accept_figure(value / fmin(fmax(value, low), high) - 1, limit, "%s %.5g: beyond %g to %g by",
                  name, value, low, high);
}

static void a_cylinder_in_a_channel_at_re_20(void **state)
{
    (void)state;
    accept_interval("2D-1, 40 cells, drag", wake_of(2, 40, 20, 50).top_drag, 5.57, 5.59, 0.01);
}

static void a_cylinder_sheds_vortices_at_re_100(void **state)
{
    (void)state;
    const struct wake wake = wake_of(2, 40, 100, 100);
    accept_interval("2D-2, 40 cells, greatest drag", wake.top_drag, 3.22, 3.24, 0.01);
    accept_interval("2D-2, greatest lift", wake.top_lift, 0.99, 1.01, 0.04);
    accept_interval("2D-2, Strouhal number", wake.strouhal, 0.295, 0.305, 0.01);
}

static void a_cylinder_spans_a_square_channel(void **state)
{
    (void)state;
    accept_interval("3D-1Z, 20 cells, drag", wake_of(3, 20, 20, 40).top_drag, 6.05, 6.25, 0.01);
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(a_turning_cylinder_converges_at_second_order),
        cmocka_unit_test(noise_does_not_grow_without_viscosity),
        cmocka_unit_test(an_arrays_drag_does_not_depend_on_tau),
    };
    const struct CMUnitTest costly[] = {
        cmocka_unit_test(it_does_so_on_finer_grids),
        cmocka_unit_test(arrays_of_spheres_of_24_cells),
        cmocka_unit_test(a_cylinder_in_a_channel_at_re_20),
        cmocka_unit_test(a_cylinder_sheds_vortices_at_re_100),
        cmocka_unit_test(a_cylinder_spans_a_square_channel),
    };
    return argc > 1 ? run_tap(costly, open_harness, close_harness)
                    : run_tap(quick, open_harness, close_harness);
}
