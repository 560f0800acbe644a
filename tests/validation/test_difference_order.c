/* Heat, wave and relaxation converge at second order to exact solutions, in every dimension, on
 * both centrings and with every kind of boundary. */
#include "solvers/difference/harness.h"
#include "support/mirror.h"

#include <math.h>
#include <stdlib.h>

enum kind { DIRICHLET, NEUMANN, ROBIN, PERIODIC, KINDS };
static const char *const kind_names[] = {"Dirichlet", "Neumann", "Robin", "periodic"};
static const double lengths[3] = {1, 0.8, 1.3};

/* A product of sines over the axes, with its gradient and Laplacian. */
struct mode {
    double value, gradient[3], squared_wavenumber;
};

static struct mode mode_at(const struct fd_problem *p, const double x[3], double turns,
                           double phase)
{
    struct mode mode = {1, {1, 1, 1}, 0};
    for (int axis = 0; axis < p->axes; axis++) {
        const double wavenumber = 2 * PI * turns / lengths[axis];
        const double angle = wavenumber * x[axis] + phase;
        mode.value *= sin(angle);
        for (int other = 0; other < 3; other++) {
            mode.gradient[other] *= other == axis ? wavenumber * cos(angle) : sin(angle);
        }
        mode.squared_wavenumber += wavenumber * wavenumber;
    }
    return mode;
}

/* With a varying speed the solution is 1 + a mode that stays positive, times cos(FREQUENCY t). */
static const double frequency = 2;

static bool has_varying_speed(const struct fd_problem *p)
{
    return p->equation == FD_WAVE && p->coefficient_varies;
}

static struct mode shape_at(const struct fd_problem *p, const double x[3])
{
    struct mode mode = mode_at(p, x, p->periodic[0] ? 1 : 0.25, 0.8);
    mode.value += has_varying_speed(p);
    return mode;
}

/* A source keeps the solution steady. */
static double amplitude(const struct fd_problem *p, double time)
{
    const double squared_wavenumber = shape_at(p, lengths).squared_wavenumber;
    if (p->equation != FD_WAVE) {
        return p->has_source ? 1 : exp(-p->coefficient * squared_wavenumber * time);
    }
    const double undamped =
        has_varying_speed(p) ? frequency * frequency : pow(p->coefficient, 2) * squared_wavenumber;
    return exp(-p->damping * time / 2) * cos(sqrt(undamped - pow(p->damping / 2, 2)) * time + 1);
}

static double source_at(const struct fd_problem *p, const double x[3])
{
    const struct mode u = shape_at(p, x);
    const struct mode ripple = mode_at(p, x, 1, 2);
    const double depth = p->coefficient_varies ? 0.2 : 0;
    double source = (1 + depth * ripple.value) * u.squared_wavenumber * u.value;
    for (int axis = 0; axis < p->axes; axis++) {
        source -= depth * ripple.gradient[axis] * u.gradient[axis];
    }
    return source;
}

static double coefficient_at(const struct fd_problem *p, const double x[3])
{
    const struct mode u = shape_at(p, x);
    return p->equation == FD_HEAT
               ? 1 + 0.2 * mode_at(p, x, 1, 2).value
               : frequency * sqrt(u.value / (u.squared_wavenumber * (u.value - 1)));
}

static double exact(const struct fd_problem *p, int quantity, const int64_t index[3])
{
    double x[3];
    for (int axis = 0; axis < 3; axis++) {
        x[axis] = ((double)index[axis] + (p->is_cell_centred ? 0.5 : 0)) * p->spacing[axis];
    }
    switch (quantity) {
    case FD_START:
        return fd_relaxes(p) && p->time == 0 ? 0 : amplitude(p, p->time) * shape_at(p, x).value;
    case FD_VELOCITY:
        return (amplitude(p, 1e-5) - amplitude(p, -1e-5)) / 2e-5 * shape_at(p, x).value;
    case FD_COEFFICIENT:
        return coefficient_at(p, x);
    case FD_SOURCE:
        return source_at(p, x);
    default:
        break;
    }
    const int face = quantity - FD_FACE;
    x[face / 2] = face % 2 * lengths[face / 2];
    const struct mode u = shape_at(p, x);
    const double outward = (face % 2 == 0 ? -1 : 1) * u.gradient[face / 2];
    return amplitude(p, p->time) * (p->faces[face].a * u.value + p->faces[face].b * outward);
}

static struct fd_problem discretised(struct fd_problem p, enum kind kind, int64_t intervals)
{
    for (int axis = 0; axis < 3; axis++) {
        p.periodic[axis] = kind == PERIODIC && axis < p.axes;
        p.size[axis] = axis < p.axes ? intervals + (!p.is_cell_centred && kind != PERIODIC) : 1;
        p.spacing[axis] = lengths[axis] / (double)intervals;
    }
    for (int face = 0; face < 6; face++) {
        /* Something must fix the level of a steady solution. */
        const bool anchors = fd_relaxes(&p) && kind == NEUMANN && face == 1;
        p.faces[face] = (struct fd_face){kind == NEUMANN && !anchors ? 0 : 2,
                                         kind == DIRICHLET || anchors ? 0 : 0.7, .varies = true};
    }
    p.value = exact;
    return p;
}

static void run_to_the_end(struct fd_run *run, int64_t steps)
{
    if (fd_relaxes(&run->problem)) {
        assert_ok(stencil_solver_set_tolerance(run->run.solver, 1e-10, 0));
        assert_ok(fd_solve(run));
        run->problem.time = 1;
        return;
    }
    const int64_t stride = run->problem.has_source ? steps : 1;
    for (int64_t taken = 0; taken < steps; taken += stride) {
        assert_ok(stencil_solver_advance(run->run.solver, stride));
        run->problem.time = stencil_solver_time(run->run.solver);
        fd_update(run);
    }
    assert_ok(stencil_solver_finish(run->run.solver));
}

/* The root mean square, about the mean if the level is free. */
static double error_with(struct fd_problem family, enum kind kind, int64_t intervals)
{
    struct fd_problem p = discretised(family, kind, intervals);
    const int64_t steps = p.equation == FD_HEAT ? intervals * intervals / 4 : 2 * intervals;
    p.time_step = (p.equation == FD_HEAT ? 0.04 : 0.9) / (p.axes * (double)steps);
    struct fd_run run = fd_start(&p, fd_grid(&p), usual_storage(STENCIL_F64));
    run_to_the_end(&run, steps);
    double *values = fd_read(&run);
    double mean = 0;
    double square = 0;
    for (int64_t n = 0; n < run.run.cells; n++) {
        int64_t index[3];
        box_index(whole_box(run.run.grid), n, index);
        const double error = values[n] - exact(&run.problem, FD_START, index);
        mean += error / (double)run.run.cells;
        square += error * error / (double)run.run.cells;
    }
    free(values);
    fd_end(&run);
    return sqrt(square - (fd_relaxes(&p) && kind == PERIODIC ? mean * mean : 0));
}

static void accept_orders(const char *name, struct fd_problem family)
{
    double least = INFINITY;
    double greatest = 0;
    for (int i = 0; i < 3 * 2 * KINDS; i++) {
        const enum kind kind = (enum kind)(i % KINDS);
        family.is_cell_centred = i / KINDS % 2;
        family.axes = 1 + i / (2 * KINDS);
        if (kind == PERIODIC && has_varying_speed(&family)) {
            continue;
        }
        const int64_t coarse = 48 / family.axes;
        const double order =
            log2(error_with(family, kind, coarse) / error_with(family, kind, 2 * coarse));
        if (!(order > 1.85)) {
            fail_with("%s, %d-D, %s, %s: the order is %.2f", name, family.axes,
                      family.is_cell_centred ? "cells" : "nodes", kind_names[kind], order);
        }
        least = fmin(least, order);
        greatest = fmax(greatest, order);
    }
    print_message("# %s: orders from %.2f to %.2f\n", name, least, greatest);
}

static void heat_is_second_order(void **state)
{
    (void)state;
    accept_orders("heat", (struct fd_problem){FD_HEAT, .coefficient = 1.1});
    accept_orders("heat with a source and varying diffusivity",
                  (struct fd_problem){FD_HEAT, .coefficient = 1, .coefficient_varies = true,
                                      .has_source = true});
}

static void waves_are_second_order(void **state)
{
    (void)state;
    accept_orders("damped waves", (struct fd_problem){FD_WAVE, .coefficient = 1.1, .damping = 0.8,
                                                      .has_velocity = true});
    accept_orders("waves with varying speed",
                  (struct fd_problem){FD_WAVE, .coefficient = 1, .coefficient_varies = true,
                                      .has_velocity = true});
}

static void relaxation_is_second_order(void **state)
{
    (void)state;
    accept_orders("SOR", (struct fd_problem){FD_SOR, .has_source = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_is_second_order),
        cmocka_unit_test(waves_are_second_order),
        cmocka_unit_test(relaxation_is_second_order),
    };
    return run_tap(tests, open_harness, close_harness);
}
