/* Non-linear shallow water in a channel: Stoker's dam break, and subcritical flow over a bump. */
#include "figure.h"

#include "solvers/shallow_water/harness.h"

#include <math.h>
#include <stdlib.h>

static struct swe_problem channel(double length, int64_t cells, double lattice_speed)
{
    const double spacing = length / (double)cells;
    return (struct swe_problem){.size = {cells, 1},
                                .spacing = spacing,
                                .periodic = {false, true},
                                .time_step = spacing / lattice_speed,
                                .bgk_tau = 0.6};
}

static double centre_of(const struct swe_problem *problem, int64_t x)
{
    return ((double)x + 0.5) * problem->spacing;
}

/* The error of the water depth after `seconds`, relative, in the L1 or the L2 norm. */
static double depth_error(const struct swe_problem *problem, double seconds, int norm,
                          double (*exact)(double x, double time))
{
    struct run run = start_run(problem, usual_storage(STENCIL_F64));
    take_steps(&run, lround(seconds / problem->time_step));
    double *surface = read_field(&run, "surface");
    double error = 0;
    double total = 0;
    for (int64_t x = 0; x < run.cells; x++) {
        const double wanted = exact(centre_of(problem, x), stencil_solver_time(run.solver));
        const double depth = problem->cell(problem, x, 0).depth + surface[x];
        note_point(centre_of(problem, x), depth, wanted);
        error += pow(fabs(depth - wanted), norm);
        total += pow(wanted, norm);
    }
    free(surface);
    end_run(&run);
    return pow(error / total, 1.0 / norm);
}

#define UPSTREAM 0.005
#define DOWNSTREAM 0.001
#define DAM 5.0

static struct swe_cell dam_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)y;
    return (struct swe_cell){DOWNSTREAM,
                             .surface = centre_of(problem, x) < DAM ? UPSTREAM - DOWNSTREAM : 0};
}

static double speed_behind_rarefaction(double depth)
{
    return 2 * (sqrt(GRAVITY * UPSTREAM) - sqrt(GRAVITY * depth));
}

/* The depth at which the rarefaction and the bore give the water the same speed. */
static double middle_depth(void)
{
    double low = DOWNSTREAM;
    double high = UPSTREAM;
    for (int i = 0; i < 60; i++) {
        const double h = (low + high) / 2;
        const double behind_bore = (h - DOWNSTREAM) * sqrt(GRAVITY / 2 * (1 / h + 1 / DOWNSTREAM));
        *(speed_behind_rarefaction(h) > behind_bore ? &low : &high) = h;
    }
    return low;
}

static double stoker_depth(double x, double time)
{
    const double middle = middle_depth();
    const double bore_speed = middle * speed_behind_rarefaction(middle) / (middle - DOWNSTREAM);
    const double ray = (x - DAM) / time;
    const double celerity = fmax(0, 2 * sqrt(GRAVITY * UPSTREAM) - ray) / 3;
    const double in_fan = celerity * celerity / GRAVITY;
    return ray > bore_speed ? DOWNSTREAM : fmin(UPSTREAM, fmax(middle, in_fan));
}

static void stoker_dam_break(void **state)
{
    (void)state;
    static const struct {
        int cells;
        double limit;
    } grids[] = {{400, 3.5e-3}, {1600, 1.3e-3}};
    assert_near(middle_depth(), 0.002539, 5e-7);
    for (int i = 0; i < COUNT(grids); i++) {
        struct swe_problem problem = channel(2 * DAM, grids[i].cells, 2 * sqrt(GRAVITY * UPSTREAM));
        problem.cell = dam_cell;
        accept_figure(depth_error(&problem, 6, 1, stoker_depth), grids[i].limit,
                      "Stoker, %d cells, relative L1 error of the depth", grids[i].cells);
    }
}

#define DISCHARGE 4.42
#define OUTLET_DEPTH 2.0

static double bed_height(double x)
{
    return fmax(0, 0.2 - 0.05 * (x - 10) * (x - 10));
}

/* A flat surface that already carries the discharge. Fed from rest, the flow would turn
 * supercritical over the crest on its way to the steady state. */
static struct swe_cell bump_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)y;
    const double depth = OUTLET_DEPTH - bed_height(centre_of(problem, x));
    return (struct swe_cell){depth, .velocity = {DISCHARGE / depth}};
}

/* The subcritical root of Bernoulli's equation, by Newton's method. */
static double bernoulli_depth(double x, double time)
{
    (void)time;
    const double kinetic = DISCHARGE * DISCHARGE / (2 * GRAVITY);
    const double head = OUTLET_DEPTH + kinetic / (OUTLET_DEPTH * OUTLET_DEPTH) - bed_height(x);
    double h = OUTLET_DEPTH;
    for (int i = 0; i < 20; i++) {
        h -= (h + kinetic / (h * h) - head) / (1 - 2 * kinetic / (h * h * h));
    }
    return h;
}

static void flow_over_a_bump(void **state)
{
    (void)state;
    static const struct {
        int cells;
        double limit;
    } grids[] = {{125, 4.2e-6}, {250, 1.14e-6}, {500, 3e-7}};
    for (int i = 0; i < COUNT(grids); i++) {
        struct swe_problem problem = channel(25, grids[i].cells, 15);
        problem.cell = bump_cell;
        problem.edges[STENCIL_FACE_X_LOW] = (struct swe_edge){SWE_INFLOW, .value = DISCHARGE};
        problem.edges[STENCIL_FACE_X_HIGH] = (struct swe_edge){SWE_LEVEL, .value = 0};
        accept_figure(depth_error(&problem, 300, 2, bernoulli_depth), grids[i].limit,
                      "bump, %d cells, relative L2 error of the depth", grids[i].cells);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stoker_dam_break),
        cmocka_unit_test(flow_over_a_bump),
    };
    return run_tap(tests, open_harness, close_harness);
}
