/* A wind tunnel: a uniform wind blows along x past the model, and the run lasts until the mean
 * forces are known. Times are in transits, L/U. */
#include "coefficients.h"
#include "domain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FORCES_PICTURE "forces.png"

enum { ROWS_PER_TRANSIT = 16, ROWS_PER_MEAN_FIELD = 4, ROWS_PER_REVIEW = 80 };
static const double air_viscosity = 1.5e-5; /* m^2/s */
static const double air_density = 1.2;      /* kg/m^3 */
static const double most_mach = 0.3;
static const double usual_speed = 0.1;
static const double usual_tolerance = 0.01;
/* Where the wind crosses a cell at a Reynolds number above this, the noise at a sharp edge may
 * grow without an eddy viscosity. No flow whose forces are given gets there. */
static const double most_cell_reynolds = 45;
static const double usual_qr = 0.15;
static const double least_trt_tau = 0.55;

static const double start_transits = 10;    /* in which a wake forms */
static const double unsteady_transits = 40; /* that hold five cycles of a sphere's shedding */
static const double longest_transits[2] = {100, 300}; /* in 3-D, and for a section */
static const double steady_deviation = 1e-3;          /* over the mean force */
static const double view_lengths = 2.5;
static const double gust = 0.5; /* over the wind */

struct tunnel {
    struct simulation *simulation;
    struct run run;
    bool is_of_first_release; /* whose checkpoint it goes on from, without gauges or mean fields */
    double reynolds;
    enum walls walls;
    struct model model;
    struct forces forces;
    struct coefficients coefficients;
    bool has_wake;   /* whether the run is long enough to form one */
    double downwash; /* degrees */
};

static double transit_steps(const struct simulation *simulation)
{
    return simulation->lattice.length / simulation->lattice.speed;
}

/* A resumed run keeps the defaults that it started with. */
static stencil_status recall_defaults(struct tunnel *tunnel, struct size *size)
{
    struct simulation *simulation = tunnel->simulation;
    const struct settings *s = simulation->settings;
    double is_gauged = true;
    TRY(saved_flags_recall(simulation->program, 1, (const char *[]){"gauges"}, &is_gauged));
    tunnel->is_of_first_release = is_gauged == 0;
    const enum walls walls = tunnel->is_of_first_release ? WALLS_SLIP : WALLS_OPEN;
    tunnel->walls = s->walls >= 0 ? (enum walls)s->walls : walls;
    simulation->has_means =
        simulation->program->out && !tunnel->is_of_first_release && s->steps != 0;
    simulation->periodic[2] = s->periodic[2] || s->section || s->size.axes == 2;
    /* No rule tells how wide a periodic span should be. */
    const bool is_fixed = tunnel->is_of_first_release || s->periodic[2];
    *size = s->size.axes == 0 && is_fixed ? (struct size){1, {128, 1, 1}} : s->size;
    return STENCIL_OK;
}

static void choose_real_scales(struct tunnel *tunnel)
{
    struct simulation *simulation = tunnel->simulation;
    const struct settings *s = simulation->settings;
    simulation->in_si = s->wind > 0;
    tunnel->reynolds = given_or(s->reynolds, 100);
    if (simulation->in_si) {
        simulation->real = (struct scales){s->length, s->wind, given_or(s->density, air_density)};
        tunnel->reynolds =
            given_or(s->reynolds, s->wind * s->length / given_or(s->viscosity, air_viscosity));
    }
    format_text(simulation->title, sizeof simulation->title, "%s at Reynolds number %.6g",
                file_name(s->stl), tunnel->reynolds);
}

/* Lower where a rim is faster than the wind, and where the wind cannot pass round a model that
 * spans the tunnel and so rushes under it, at the start at over three times its speed. */
static double default_speed(const struct tunnel *tunnel)
{
    const struct settings *s = tunnel->simulation->settings;
    const bool is_squeezed =
        tunnel->simulation->periodic[2] && s->ground >= 0 && s->ground < tunnel->model.sides[1];
    return usual_speed / (fmax(1, fabs(s->spin.ratio)) + is_squeezed);
}

static stencil_status choose_lattice(const struct tunnel *tunnel)
{
    struct simulation *simulation = tunnel->simulation;
    const struct settings *s = simulation->settings;
    const double speed = given_or(s->lattice_speed, default_speed(tunnel));
    simulation->lattice = (struct scales){tunnel->model.length, speed, 1};
    TRY(simulation_choose_tau(simulation, tunnel->reynolds, s->lattice_speed > 0));
    simulation->collision = s->trt && simulation->tau >= least_trt_tau ? TWO_RATES : CUMULANT;
    if (s->trt && simulation->collision != TWO_RATES) {
        program_warn(
            simulation->program,
            "at tau %.4g, below %g, --trt is unstable at curved walls; the run has cumulants",
            simulation->tau, least_trt_tau);
    }
    if (s->smagorinsky < 0) {
        simulation->qr =
            tunnel->reynolds > most_cell_reynolds * tunnel->model.length ? usual_qr : 0;
        TRY(saved_flags_recall(simulation->program, 1, (const char *[]){"smagorinsky"},
                               &simulation->smagorinsky));
    }
    const double mach = simulation->lattice.speed * sqrt(3);
    if (mach > most_mach) {
        program_warn(simulation->program,
                     "--lattice-speed %g is Mach %.2f, and above %g the flow is noticeably "
                     "compressible; %g on %.3g times the cells keeps tau",
                     simulation->lattice.speed, mach, most_mach, usual_speed,
                     simulation->lattice.speed / usual_speed);
        return program_mute_library(simulation->program); /* which would say the same */
    }
    return STENCIL_OK;
}

static stencil_status set_face(const struct tunnel *tunnel, stencil_face face)
{
    const struct simulation *simulation = tunnel->simulation;
    stencil_solver *solver = simulation->solver;
    const double wind[3] = {simulation->lattice.speed, 0, 0};
    if (face == STENCIL_FACE_Y_LOW && simulation->settings->ground >= 0) {
        return stencil_flow_set_moving_wall(solver, face, wind);
    }
    if (face <= STENCIL_FACE_X_HIGH || tunnel->walls == WALLS_OPEN) {
        return stencil_flow_set_far_field(solver, face, wind);
    }
    return tunnel->walls == WALLS_SLIP ? stencil_flow_set_free_slip(solver, face) : STENCIL_OK;
}

static stencil_status set_motion(const struct simulation *simulation)
{
    const struct spin *given = &simulation->settings->spin;
    double spin[3] = {0};
    spin[given->axis] = 2 * given->ratio / transit_steps(simulation);
    TRY(stencil_flow_set_body_centre(simulation->solver, BODY, (double[3]){0}));
    return given->ratio != 0 ? stencil_flow_set_body_motion(simulation->solver, BODY, NULL, spin)
                             : STENCIL_OK;
}

/* An upward gust just behind the model, a little to one side. Without it the wake of a symmetric
 * body would wait for rounding errors before it sheds its eddies. */
static double first_gust(const void *problem, const double *cells)
{
    const struct tunnel *tunnel = problem;
    const struct simulation *simulation = tunnel->simulation;
    const struct model *model = &tunnel->model;
    const double radius = fmax(model->sides[1] * model->length / 2, 1);
    const double x = (cells[0] - model->sides[0] * model->length / 2) / radius - 1;
    const double y = cells[1] / radius;
    const double z = simulation_is_plane(simulation) ? 0 : cells[2] / radius - 0.2;
    const double fade = fmax(0, 1 - (x * x + y * y + z * z) / 2);
    return gust * simulation->lattice.speed * fade * fade;
}

static stencil_status start_wind(const struct tunnel *tunnel, stencil_field *velocity)
{
    const struct simulation *simulation = tunnel->simulation;
    TRY(program_agree(simulation->program,
                      stencil_field_fill(velocity, 0, simulation->lattice.speed)));
    TRY(program_agree(simulation->program,
                      simulation_fill(simulation, velocity, 1, first_gust, tunnel)));
    return stencil_flow_set_state(simulation->solver, NULL, velocity);
}

static stencil_status set_up(struct tunnel *tunnel)
{
    struct simulation *simulation = tunnel->simulation;
    struct size size;
    TRY(recall_defaults(tunnel, &size));
    choose_real_scales(tunnel);
    TRY(model_open(simulation, &tunnel->model));
    TRY(domain_choose(simulation, &tunnel->model, size, tunnel->reynolds));
    simulation->view = view_lengths * tunnel->model.length;
    TRY(choose_lattice(tunnel));
    domain_judge(simulation, &tunnel->model, tunnel->reynolds, tunnel->walls != WALLS_OPEN);
    TRY(simulation_create(simulation));
    TRY(model_place(simulation, &tunnel->model));
    TRY(set_motion(simulation));
    for (int face = STENCIL_FACE_X_LOW; face <= STENCIL_FACE_Z_HIGH; face++) {
        TRY(simulation->periodic[face / 2] ? STENCIL_OK : set_face(tunnel, (stencil_face)face));
    }
    stencil_field *velocity;
    TRY(stencil_field_create(simulation->grid, simulation->program->precision, 3, STENCIL_SOA,
                             &velocity));
    const stencil_status status = start_wind(tunnel, velocity);
    stencil_field_destroy(velocity);
    return status;
}

static stencil_status start_means(const struct tunnel *tunnel)
{
    return tunnel->simulation->has_means
               ? stencil_flow_set_averaging(tunnel->simulation->solver,
                                            (int64_t)tunnel->coefficients.first_step,
                                            ROWS_PER_MEAN_FIELD * tunnel->forces.interval)
               : STENCIL_OK;
}

static stencil_status prepare(void *problem, int64_t step)
{
    struct tunnel *tunnel = problem;
    if (tunnel->is_of_first_release) {
        /* Its walls and faces have just become today's. */
        const double left = (double)(tunnel->run.steps - step);
        tunnel->coefficients.first_step =
            (double)step +
            floor(fmin(start_transits * transit_steps(tunnel->simulation), left / 2));
    } else if (step > 0 && tunnel->coefficients.first_step >= (double)tunnel->run.steps) {
        return REFUSE("the means in " CHECKPOINT_FILE " start at step %.0f; ask for a longer run",
                      tunnel->coefficients.first_step);
    }
    return start_means(tunnel);
}

/* While the flow is settling, and half the run is still to come, the means start again. */
static stencil_status observe(void *problem, double *change)
{
    struct tunnel *tunnel = problem;
    const struct simulation *simulation = tunnel->simulation;
    struct coefficients *coefficients = &tunnel->coefficients;
    const int64_t step = stencil_solver_steps(simulation->solver);
    const double transits = (double)step / transit_steps(simulation);
    const double window = transits - coefficients->first_step / transit_steps(simulation);
    TRY(forces_record(simulation, &tunnel->forces));
    *change = NAN;
    if (step % (ROWS_PER_REVIEW * tunnel->forces.interval) != 0 ||
        window < (transits - window) / 4 ||
        transits > longest_transits[simulation_is_plane(simulation)]) {
        return STENCIL_OK;
    }
    coefficients_update(coefficients);
    if (coefficients_are_settling(coefficients, simulation_tolerance(simulation)) &&
        step <= tunnel->run.steps / 2) {
        coefficients->first_step = (double)step;
        return start_means(tunnel);
    }
    if (window >= unsteady_transits ||
        (isfinite(coefficients->period) && window >= unsteady_transits / 2) ||
        coefficients_deviation(coefficients) < steady_deviation) {
        *change = coefficients_uncertainty(coefficients);
    }
    return STENCIL_OK;
}

static stencil_status plan(struct tunnel *tunnel)
{
    struct simulation *simulation = tunnel->simulation;
    const struct settings *s = simulation->settings;
    struct run *run = &tunnel->run;
    const double transit = transit_steps(simulation);
    const double row = 2 * ceil(transit / ROWS_PER_TRANSIT / 2);
    /* A flow that is only drawn needs just its wake. */
    const double transits = is_withheld(&simulation->verdict)
                                ? unsteady_transits
                                : longest_transits[simulation_is_plane(simulation)];
    *run = (struct run){.simulation = simulation,
                        .observe = observe,
                        .prepare = prepare,
                        .problem = tunnel,
                        .goal = "the means are known",
                        .picture = FORCES_PICTURE,
                        .table = FORCES_FILE};
    TRY(run_plan(run, tunnel->is_of_first_release ? row : ROWS_PER_REVIEW * row,
                 transits * transit));
    const double least = ceil(1.5 * start_transits * transit);
    tunnel->has_wake = (double)run->steps >= least;
    if (!tunnel->has_wake) {
        withhold(simulation, "the wind takes %.0f steps to form a wake; give --steps %.0f or more",
                 start_transits * transit, least);
    }
    tunnel->forces = (struct forces){.interval = (int64_t)fmin(row, (double)run->interval),
                                     .is_gauged = !tunnel->is_of_first_release};
    tunnel->coefficients = coefficients_of(simulation, &tunnel->forces, tunnel->model.area);
    tunnel->coefficients.first_step =
        fmin(start_transits * ROWS_PER_TRANSIT * row, floor((double)run->steps * 2 / 3));
    save_choice(&run->loop.flags, "gauges", "release", tunnel->forces.is_gauged);
    save_choice(&run->loop.flags, "open_sides", "--boundary", tunnel->walls == WALLS_OPEN);
    save_choice(&run->loop.flags, "ground", "--ground", s->ground + 1);
    save_choice(&run->loop.flags, "spin", "--spin", s->spin.ratio);
    if (tunnel->forces.is_gauged) {
        time_loop_keep(&run->loop, "mean_from_step", 1, &tunnel->coefficients.first_step);
    }
    return forces_create(run, &tunnel->forces);
}

/* Walls and the ground keep the wind straight, and before a wake forms the lift is the gust's. */
static void correct_forces(struct tunnel *tunnel)
{
    struct simulation *simulation = tunnel->simulation;
    struct coefficients *coefficients = &tunnel->coefficients;
    if (tunnel->walls == WALLS_OPEN && simulation->settings->ground < 0 && tunnel->has_wake &&
        !is_withheld(&simulation->verdict)) {
        coefficients_update(coefficients);
        tunnel->downwash = domain_correct(
            simulation, &tunnel->model, coefficients->of[1].mean / coefficients->units[1],
            coefficients->of[2].mean / coefficients->units[2], &tunnel->forces);
    }
}

static stencil_status report(struct tunnel *tunnel)
{
    const struct simulation *simulation = tunnel->simulation;
    const struct model *model = &tunnel->model;
    const double uncertainty = coefficients_uncertainty(&tunnel->coefficients);
    if (uncertainty > simulation_tolerance(simulation)) {
        program_warn(simulation->program,
                     "the mean forces are known to %.2g%%, and not to %.2g%%; give more --steps",
                     100 * uncertainty, 100 * simulation_tolerance(simulation));
    }
    struct json json;
    TRY(run_report(&tunnel->run, &json));
    json_real(&json, "reynolds", tunnel->reynolds);
    json_real(&json, "model_cells", model->length);
    json_integer(&json, "solid_cells", (int64_t)model->volume);
    json_integer(&json, "open_edges", stencil_mesh_open_edges(model->mesh));
    json_real(&json, "blockage", model->blockage);
    json_real(&json, "frontal_area", model->area);
    if (simulation->in_si) {
        json_real(&json, "frontal_area_m2", tunnel->coefficients.area);
    }
    coefficients_report(&tunnel->coefficients, &json);
    json_real(&json, "downwash_degrees",
              is_withheld(&simulation->verdict) ? (double)NAN : tunnel->downwash);
    if (tunnel->downwash > 0 && !is_withheld(&simulation->verdict)) {
        program_say(simulation->program,
                    "Downwash  the model turns the wind that it meets by %.2f degrees; the loads "
                    "are in that wind's axes\n",
                    tunnel->downwash);
    }
    return run_conclude(&tunnel->run, &json);
}

static stencil_status draw_forces(stencil_picture *picture, const void *problem)
{
    return coefficients_draw(picture, &((const struct tunnel *)problem)->coefficients);
}

/* The library's advice is for those who call it. */
static stencil_status advise_on_blow_up(const struct simulation *simulation, stencil_status status)
{
    if (status != STENCIL_ERROR_BLOW_UP) {
        return status;
    }
    const char *text = error_text();
    return FAIL(status,
                "%.*s: somewhere the flow is too fast for the lattice; give --lattice-speed %.2g, "
                "which is half this run's, or more --cells",
                (int)strcspn(text, ":"), text, simulation->lattice.speed / 2);
}

static stencil_status solve(struct tunnel *tunnel)
{
    struct simulation *simulation = tunnel->simulation;
    TRY(set_up(tunnel));
    TRY(plan(tunnel));
    if (!is_withheld(&simulation->verdict)) {
        domain_advise(simulation, &tunnel->model, tunnel->reynolds, tunnel->walls != WALLS_OPEN);
    }
    TRY(advise_on_blow_up(simulation, run_to_the_end(&tunnel->run)));
    correct_forces(tunnel);
    forces_censor(simulation, &tunnel->forces);
    coefficients_update(&tunnel->coefficients);
    TRY(forces_write(simulation, &tunnel->forces, tunnel->coefficients.units));
    TRY(run_draw(&tunnel->run, "Forces on the model", draw_forces));
    return report(tunnel);
}

stencil_status run_tunnel(struct simulation *simulation)
{
    struct tunnel tunnel = {.simulation = simulation};
    simulation->speed_flag = "--lattice-speed";
    simulation->verdict.figures = "forces";
    simulation->usual_tolerance = usual_tolerance;
    const stencil_status status = solve(&tunnel);
    stencil_mesh_destroy(tunnel.model.mesh);
    free(tunnel.forces.time);
    return status;
}
