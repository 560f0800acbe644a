/* Creeping flow through a simple cubic array of spheres: one sphere in a periodic cube, and a body
 * force along x. Zick and Homsy, J. Fluid Mech. 115 (1982) 13, give its drag as K = F/(6 pi mu a
 * U), where F is the force density times the whole cube and U the mean velocity over the whole
 * cube. */
#include "forces.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_DIAMETER = 2, MOST_INTERVALS = 200 };
static const double pi = 3.14159265358979323846;
/* What the force would give a lone sphere; the array is slower by K. Inertia is then negligible. */
static const double lone_reynolds = 0.1;
static const double most_lone_speed = 0.01;
static const double most_imbalance = 0.01;
static const double fair_cells = 16;

struct spheres {
    struct simulation *simulation;
    double diameter;
    double lone_speed;
    double force; /* on a cell */
    double mean_speed;
    struct forces forces;
};

static double viscosity(const struct simulation *simulation)
{
    return (simulation->tau - 0.5) / 3;
}

/* The drag on a lone sphere at unit speed. */
static double stokes_friction(const struct spheres *spheres)
{
    return 3 * pi * viscosity(spheres->simulation) * spheres->diameter;
}

static double distance_from_sphere(const void *problem, const double *cells)
{
    const struct spheres *spheres = problem;
    const double centre = spheres->simulation->lattice.length / 2;
    return (hypot(cells[0] - centre, hypot(cells[1] - centre, cells[2] - centre)) -
            spheres->diameter / 2) /
           spheres->simulation->lattice.length;
}

static stencil_status add_sphere(const void *problem, stencil_field *distances)
{
    const struct spheres *spheres = problem;
    return simulation_fill(spheres->simulation, distances, 0, distance_from_sphere, spheres);
}

static stencil_status observe(void *problem, double *change)
{
    struct spheres *spheres = problem;
    const struct simulation *simulation = spheres->simulation;
    stencil_field *velocity;
    double sum;
    TRY(stencil_solver_get_field(simulation->solver, "velocity", &velocity));
    const stencil_status status = stencil_field_reduce(velocity, 0, STENCIL_REDUCE_SUM, &sum);
    stencil_field_destroy(velocity);
    TRY(status);

    const double speed = sum / (double)cells_in(simulation->grid);
    *change = speed > 0 ? fabs(speed - spheres->mean_speed) / speed : 1;
    spheres->mean_speed = speed;
    return forces_record(simulation, &spheres->forces);
}

static stencil_status check_geometry(const struct spheres *spheres)
{
    const struct simulation *simulation = spheres->simulation;
    const int64_t side = simulation->size[0];
    if (simulation->size[1] != side || simulation->size[2] != side) {
        return REFUSE("the array's cell is a cube; give one number, as in --size %" PRId64, side);
    }
    if (spheres->diameter < LEAST_DIAMETER || spheres->diameter > (double)side) {
        return REFUSE("--diameter is %g; in a cube of %" PRId64 " cells it must be from %d to "
                      "%" PRId64 ", where the spheres touch",
                      spheres->diameter, side, LEAST_DIAMETER, side);
    }
    return STENCIL_OK;
}

static stencil_status set_up(struct spheres *spheres)
{
    struct simulation *simulation = spheres->simulation;
    simulation->periodic[0] = simulation->periodic[1] = simulation->periodic[2] = true;
    TRY(simulation_choose_size(simulation, (struct size){1, {32, 1, 1}}, 1));
    const double side = (double)simulation->size[0];
    spheres->diameter = given_or(simulation->settings->diameter, side / 2);
    TRY(check_geometry(spheres));
    simulation->tau = given_or(simulation->settings->tau, 1);
    simulation->collision = TWO_RATES;
    judge_resolution(simulation,
                     (struct resolution){"a sphere", spheres->diameter, lone_reynolds, 0});
    spheres->lone_speed =
        fmin(lone_reynolds * viscosity(simulation) / spheres->diameter, most_lone_speed);
    simulation->lattice = (struct scales){side, spheres->lone_speed, 1};
    (void)snprintf(simulation->title, sizeof simulation->title,
                   "Cubic array of spheres, %.4g of their spacing across",
                   spheres->diameter / side);

    TRY(simulation_create(simulation));
    TRY(simulation_add_body(simulation, add_sphere, spheres));
    spheres->force = stokes_friction(spheres) * spheres->lone_speed / pow(side, 3);
    TRY(stencil_flow_set_force(simulation->solver, (double[]){spheres->force, 0, 0}));
    return stencil_flow_set_state(simulation->solver, NULL, NULL);
}

/* In a steady flow the sphere bears all the force on the fluid. What is missing still speeds the
 * fluid up or is lost to rounding, and K is wrong by that share. */
static stencil_status judge_balance(const struct spheres *spheres)
{
    struct simulation *simulation = spheres->simulation;
    stencil_field *solids;
    double solid_cells;
    double drag[3];
    TRY(stencil_flow_get_force_on_body(simulation->solver, STENCIL_ALL_BODIES, drag));
    TRY(stencil_solver_get_field(simulation->solver, "solids", &solids));
    const stencil_status status = stencil_field_reduce(solids, 0, STENCIL_REDUCE_SUM, &solid_cells);
    stencil_field_destroy(solids);
    TRY(status);
    const double share =
        drag[0] / (spheres->force * ((double)cells_in(simulation->grid) - solid_cells));
    if (fabs(share - 1) > most_imbalance) {
        withhold(
            simulation,
            "the sphere bears %.1f%% of the force on the fluid, and in a steady flow all of it "
            "to %g%%; give more --steps or a smaller --tolerance%s",
            100 * share, 100 * most_imbalance,
            simulation_storage(simulation) == STENCIL_F16 ? ", and --storage f32" : "");
    }
    return STENCIL_OK;
}

/* The error falls with the square of the cells, and is 1% at the fair number. */
static void warn_of_coarseness(const struct spheres *spheres)
{
    const struct simulation *simulation = spheres->simulation;
    const double factor = fair_cells / spheres->diameter;
    if (factor > 1 && !is_withheld(&simulation->verdict)) {
        program_warn(simulation->program,
                     "K may be off by about %.0f%%, since the sphere is %.3g cells wide; use %.2g "
                     "times the --size and --diameter",
                     ceil(factor * factor), spheres->diameter, ceil(10 * factor) / 10);
    }
}

static stencil_status solve(struct spheres *spheres)
{
    struct simulation *simulation = spheres->simulation;
    TRY(set_up(spheres));
    /* The flow approaches its speed with this time constant over K, and K is above 1. */
    const double settling = (double)cells_in(simulation->grid) / stokes_friction(spheres);
    struct run run = {.simulation = simulation,
                      .observe = observe,
                      .problem = spheres,
                      .settles = true,
                      .table = FORCES_FILE};
    const double interval = fmax(settling / 4, simulation->lattice.length);
    TRY(run_plan(&run, interval, MOST_INTERVALS * interval));
    spheres->forces.interval = run.interval;
    TRY(forces_create(&run, &spheres->forces));
    time_loop_keep(&run.loop, "mean_speed", 1, &spheres->mean_speed);
    TRY(run_to_the_end(&run));
    TRY(judge_balance(spheres));
    warn_of_coarseness(spheres);
    forces_censor(simulation, &spheres->forces);
    TRY(forces_write(simulation, &spheres->forces, NULL));

    const bool is_shown = !is_withheld(&simulation->verdict);
    const double drag_k = is_shown ? spheres->lone_speed / spheres->mean_speed : (double)NAN;
    const double fraction = pi / 6 * pow(spheres->diameter / simulation->lattice.length, 3);
    const double reynolds = spheres->mean_speed * spheres->diameter / viscosity(simulation);
    struct json json;
    TRY(run_report(&run, &json));
    json_real(&json, "reynolds", reynolds);
    json_real(&json, "solid_fraction", fraction);
    json_real(&json, "drag_k", drag_k);
    if (is_shown) {
        program_say(simulation->program,
                    "Drag      K = %.4f times Stokes's, at solid fraction %.4f and Reynolds number "
                    "%.2g\n",
                    drag_k, fraction, reynolds);
    }
    return run_conclude(&run, &json);
}

stencil_status run_spheres(struct simulation *simulation)
{
    struct spheres spheres = {.simulation = simulation};
    simulation->verdict.figures = "forces";
    const stencil_status status = solve(&spheres);
    free(spheres.forces.time);
    return status;
}
