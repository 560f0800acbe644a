/* Far faces, pressure inlets, and flows of low viscosity. With the argument "long", the costly
 * cases.
 */
#include "figure.h"

#include "solvers/flow/harness.h"

#include <math.h>
#include <stdlib.h>

static const double stream = 0.1;

static struct flow_problem unbounded(const int64_t size[3], double tau)
{
    struct flow_problem problem = {{size[0], size[1], size[2]},
                                   {false, size[1] == 1, size[2] == 1},
                                   .collision = STENCIL_COLLISION_CUMULANT,
                                   .tau = tau};
    for (int face = 0; face < 6; face++) {
        problem.faces[face] = (struct flow_face){FLOW_FAR_FIELD, .velocity[0] = stream};
    }
    return problem;
}

static const double pulse_height = 1e-3;

static struct flow_cell pulse(const struct flow_problem *problem, const int64_t index[3])
{
    const double x = ((double)index[0] - (double)problem->size[0] / 2) / 10;
    return (struct flow_cell){1 + 2 * pulse_height * exp(-x * x), {stream}};
}

/* A face lets the pressure settle at the rate r = c/L, and so returns about r T/2 of a pulse that
 * lasts T: here 0.044. */
static void sound_leaves_by_far_faces(void **state)
{
    (void)state;
    struct flow_problem problem = unbounded((int64_t[]){200, 1, 1}, 0.505);
    problem.start = pulse;
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    take_steps(&run, 300);
    double *density = read_field(&run, "density");
    for (int64_t at = 0; at < run.cells; at++) {
        density[at] -= 1;
    }
    accept_figure(largest(density, run.cells) / pulse_height, 0.05,
                  "far faces: the echo of a pulse");
    free(density);
    end_run(&run);
}

enum { DIAMETER = 8 };

/* A quarter of it, along the edge of two free-slip faces, in the manual's proportions. */
static double sphere(const struct flow_problem *problem, const int64_t index[3])
{
    const double upstream = 1.5 * (double)problem->size[1];
    return hypot(hypot((double)index[0] + 0.5 - upstream, (double)index[1] + 0.5),
                 (double)index[2] + 0.5) -
           DIAMETER / 2.0;
}

static struct flow_cell in_the_stream(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem, (void)index;
    return (struct flow_cell){1, {stream}};
}

static struct run flow_past_sphere(int64_t half_width, double reynolds)
{
    struct flow_problem problem = unbounded(
        (int64_t[]){4 * half_width * DIAMETER, half_width * DIAMETER, half_width * DIAMETER},
        0.5 + 3 * stream * DIAMETER / reynolds);
    problem.start = in_the_stream;
    problem.distance = sphere;
    problem.faces[STENCIL_FACE_Y_LOW].kind = problem.faces[STENCIL_FACE_Z_LOW].kind =
        FLOW_FREE_SLIP;
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    take_steps(&run, llround(24 * DIAMETER / stream));
    return run;
}

/* The narrow tunnel is blocked by 4.9%, so walls would add about twice that to the drag. */
static void far_faces_do_not_squeeze_the_flow(void **state)
{
    (void)state;
    double forces[2][3];
    for (int wide = 0; wide < 2; wide++) {
        struct run run = flow_past_sphere(wide ? 4 : 2, 100);
        assert_ok(stencil_flow_get_force_on_body(run.solver, 1, forces[wide]));
        end_run(&run);
    }
    accept_figure(forces[0][0] / forces[1][0] - 1, 0.01,
                  "sphere: the drag in a tunnel 4 diameters wide against one of 8");
}

static void the_inlet_is_quiet_at_low_viscosity(void **state)
{
    (void)state;
    struct run run = flow_past_sphere(2, 1000);
    double *u = read_field(&run, "velocity");
    double worst = 0;
    for (int64_t at = 4; at < run.cells; at += 8L * DIAMETER) {
        worst = fmax(worst, hypot(u[at] - stream, hypot(u[run.cells + at], u[2 * run.cells + at])));
    }
    accept_figure(worst / stream, 0.01, "sphere, Re 1000: unevenness four cells behind the inlet");
    free(u);
    end_run(&run);
}

/* The series for a square duct of side a gives it the permeability 0.035144 a^2. */
static void a_pressure_inlet_drives_a_duct(void **state)
{
    (void)state;
    const double drop = 1e-3;
    const double viscosity = 0.1;
    struct flow_problem problem = {{6, 16, 16}, .tau = 0.5 + 3 * viscosity, .magic = 3.0 / 16};
    problem.faces[STENCIL_FACE_X_LOW] =
        (struct flow_face){FLOW_PRESSURE_INLET, .density = 1 + drop};
    problem.faces[STENCIL_FACE_X_HIGH] = (struct flow_face){FLOW_PRESSURE_INLET, .density = 1};
    double *u = velocity_after(&problem, STENCIL_F64, 2000);
    double mean = 0;
    for (int64_t at = 0; at < flow_cells(&problem); at++) {
        mean += u[at] / (double)flow_cells(&problem);
    }
    free(u);
    accept_figure(mean * viscosity / (drop / 3 / 6) / (0.035144 * 16 * 16) - 1, 0.01,
                  "duct of 16 cells between two pressures: error of the flow rate");
}

static double pipe(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    return 4.6 - hypot((double)index[1] - 5.5, (double)index[2] - 5.3);
}

static void a_pipe_bears_the_drop_of_pressure(void **state)
{
    (void)state;
    const double drop = 1e-4;
    struct flow_problem problem = {{6, 12, 12}, .distance = pipe, .tau = 0.8};
    problem.faces[STENCIL_FACE_X_LOW] =
        (struct flow_face){FLOW_PRESSURE_INLET, .density = 1 + drop};
    problem.faces[STENCIL_FACE_X_HIGH] = (struct flow_face){FLOW_PRESSURE_INLET, .density = 1};
    struct run run = start_flow(&problem, usual_storage(STENCIL_F64));
    take_steps(&run, 2000);
    double force[3];
    double cells = 0;
    assert_ok(stencil_flow_get_force_on_body(run.solver, 1, force));
    for (int64_t at = 0; at < problem.size[1] * problem.size[2]; at++) {
        cells += pipe(&problem, (int64_t[]){0, at % problem.size[1], at / problem.size[1]}) >= 0;
    }
    accept_figure(force[0] / (drop / 3 * cells) - 1, 1e-3,
                  "pipe: drag against the pressure on its cells");
    end_run(&run);
}

/* The box is an eighth of the periodic one, between its planes of symmetry. */
static struct flow_cell vortex(const struct flow_problem *problem, const int64_t index[3])
{
    double x[3];
    for (int axis = 0; axis < 3; axis++) {
        x[axis] = PI * ((double)index[axis] + 0.5) / (double)problem->size[axis];
    }
    const double pressure = (cos(2 * x[0]) + cos(2 * x[1])) * (cos(2 * x[2]) + 2) / 16;
    return (struct flow_cell){1 + 3 * stream * stream * pressure,
                              {stream * sin(x[0]) * cos(x[1]) * cos(x[2]),
                               -stream * cos(x[0]) * sin(x[1]) * cos(x[2]), 0}};
}

static double kinetic_energy(const struct run *run)
{
    double *u = read_field(run, "velocity");
    double *density = read_field(run, "density");
    double sum = 0;
    for (int64_t at = 0; at < 3 * run->cells; at++) {
        sum += density[at % run->cells] * u[at] * u[at];
    }
    free(u);
    free(density);
    return sum / (2 * stream * stream * (double)run->cells);
}

struct peak {
    double dissipation, time;
};

/* Of the rate at which the energy falls, over half a unit of time. */
static struct peak peak_of_vortex(int64_t n, double reynolds, double qr)
{
    enum { LOOKS = 44 };
    const double length = (double)n / (2 * PI);
    struct flow_problem problem = {{n / 2, n / 2, n / 2},
                                   .start = vortex,
                                   .collision = STENCIL_COLLISION_CUMULANT,
                                   .tau = 0.5 + 3 * stream * length / reynolds,
                                   .qr = qr};
    for (int face = 0; face < 6; face++) {
        problem.faces[face].kind = FLOW_FREE_SLIP;
    }
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    const int64_t steps = llround(length / stream / 4);
    const double interval = (double)steps * stream / length;
    double energy[LOOKS];
    struct peak peak = {0};
    for (int k = 0; k < LOOKS; k++) {
        energy[k] = kinetic_energy(&run);
        const double rate = k < 2 ? 0 : (energy[k - 2] - energy[k]) / (2 * interval);
        peak = rate > peak.dissipation ? (struct peak){rate, (k - 1) * interval} : peak;
        take_steps(&run, steps);
    }
    end_run(&run);
    return peak;
}

/* The spectral solution on 512^3 of van Rees and others, J. Comput. Phys. 230 (2011) 2794. */
static const struct peak published = {0.0128, 9};

/* The cascade sets the rate, so it changes little with the Reynolds number (Brachet and others, J.
 * Fluid Mech. 130 (1983) 411). BGK blows up here. */
static void a_vortex_breaks_down_on_cells_far_too_coarse(void **state)
{
    (void)state;
    accept_figure(peak_of_vortex(64, 1e5, 0.15).dissipation / published.dissipation - 1, 0.25,
                  "Taylor-Green, 64^3, Re 100000, QR: peak of dissipation against that at Re 1600");
}

static void the_taylor_green_vortex_at_re_1600(void **state)
{
    (void)state;
    const struct peak peak = peak_of_vortex(256, 1600, 0);
    accept_figure(peak.dissipation / published.dissipation - 1, 0.05,
                  "Taylor-Green, 256^3: error of the peak of dissipation, %.4g", peak.dissipation);
    accept_figure(peak.time / published.time - 1, 0.05, "error of its time, %.3g", peak.time);
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(sound_leaves_by_far_faces),
        cmocka_unit_test(far_faces_do_not_squeeze_the_flow),
        cmocka_unit_test(the_inlet_is_quiet_at_low_viscosity),
        cmocka_unit_test(a_pressure_inlet_drives_a_duct),
        cmocka_unit_test(a_pipe_bears_the_drop_of_pressure),
        cmocka_unit_test(a_vortex_breaks_down_on_cells_far_too_coarse),
    };
    const struct CMUnitTest costly[] = {cmocka_unit_test(the_taylor_green_vortex_at_re_1600)};
    return argc > 1 ? run_tap(costly, open_harness, close_harness)
                    : run_tap(quick, open_harness, close_harness);
}
