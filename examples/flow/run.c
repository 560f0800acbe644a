#include "run.h"

#include "pictures.h"
#include "stepping.h"

#include <inttypes.h>
#include <math.h>

#define SERIES_FILE "snapshots.pvd"
#define MEANS_FILE "means.pvd"

static const double max_steps = 1e12;

/* What is still to come is the latest change times the slowness, and may be this many tolerances.
 */
static const double most_remainder = 50;

static double steady_change(const struct run *run)
{
    return simulation_tolerance(run->simulation) / fmax(1, run->slowness / most_remainder);
}

static bool is_steady(const struct run *run)
{
    return run->change <= steady_change(run);
}

/* A result of the solver as a file holds it. */
struct output {
    const char *result;
    const char *name;
    double scale;
    double offset;
};
enum { MOST_OUTPUTS = 5 };

static stencil_status write_fields(const struct simulation *simulation, stencil_vtk *series,
                                   int count, const struct output *outputs)
{
    stencil_field *fields[MOST_OUTPUTS] = {NULL};
    const stencil_field *written[MOST_OUTPUTS];
    const char *names[MOST_OUTPUTS];
    double scales[MOST_OUTPUTS];
    double offsets[MOST_OUTPUTS];
    stencil_status status = STENCIL_OK;
    for (int i = 0; i < count && status == STENCIL_OK; i++) {
        status = stencil_solver_get_field(simulation->solver, outputs[i].result, &fields[i]);
        written[i] = fields[i];
        names[i] = outputs[i].name;
        scales[i] = outputs[i].scale;
        offsets[i] = outputs[i].offset;
    }
    if (status == STENCIL_OK) {
        const double time = (double)stencil_solver_steps(simulation->solver) *
                            simulation_unit(simulation, STENCIL_QUANTITY_TIME);
        status = stencil_vtk_write(series, time, count, names, written, scales, offsets);
    }
    for (int i = 0; i < count; i++) {
        stencil_field_destroy(fields[i]);
    }
    return status;
}

static stencil_status add_snapshot(const struct run *run)
{
    const struct simulation *simulation = run->simulation;
    const double pressure = simulation_unit(simulation, STENCIL_QUANTITY_PRESSURE) / 3;
    const struct output outputs[] = {
        {"velocity", "velocity", simulation_unit(simulation, STENCIL_QUANTITY_VELOCITY), 0},
        {"density", "pressure", pressure, -pressure},
        {"solids", "solid", 1, 0},
    };
    return write_fields(simulation, run->series, simulation->has_solids ? 3 : 2, outputs);
}

static stencil_status write_means(const struct simulation *simulation)
{
    const double speed = simulation_unit(simulation, STENCIL_QUANTITY_VELOCITY);
    const double pressure = simulation_unit(simulation, STENCIL_QUANTITY_PRESSURE) / 3;
    const struct output outputs[MOST_OUTPUTS] = {
        {"mean_velocity", "mean_velocity", speed, 0},
        {"mean_density", "mean_pressure", pressure, -pressure},
        {"velocity_covariance", "velocity_covariance", speed * speed, 0},
        {"density_variance", "pressure_variance", pressure * pressure, 0},
        {"solids", "solid", 1, 0},
    };
    char path[PATH_SIZE];
    stencil_vtk *series;
    TRY(program_out_path(simulation->program, MEANS_FILE, path));
    TRY(stencil_vtk_create(simulation->grid, path, &series));
    const stencil_status status = write_fields(simulation, series, MOST_OUTPUTS, outputs);
    stencil_vtk_destroy(series);
    return status;
}

static stencil_status visit(void *user, int64_t *next_visit)
{
    struct run *run = user;
    const struct settings *settings = run->simulation->settings;
    const int64_t step = stencil_solver_steps(run->simulation->solver);
    if (step > 0 && step % run->interval == 0) {
        TRY(run->observe(run->problem, &run->change));
    } else if (step == 0 || step == run->steps) {
        double over_part_of_an_interval;
        TRY(run->observe(run->problem, &over_part_of_an_interval));
    }

    const bool ends = step == run->steps || (settings->steps < 0 && is_steady(run));
    const int64_t snapshots = settings->snapshot_steps;
    *next_visit = next_multiple(step, run->interval, ends ? step : run->steps);
    *next_visit = next_multiple(step, snapshots, *next_visit);
    const bool due = ends || (snapshots > 0 && step % snapshots == 0);
    return run->series && due ? add_snapshot(run) : STENCIL_OK;
}

stencil_status run_plan(struct run *run, double interval, double steps)
{
    const int64_t asked = run->simulation->settings->steps;
    steps = asked >= 0 ? (double)asked : ceil(steps);
    if (steps > max_steps) {
        return REFUSE("the run could take %.3g steps, and the limit is %.0e; give fewer --steps",
                      steps, max_steps);
    }
    run->steps = (int64_t)steps;
    /* Even, since a lattice can carry a ripple that changes sign with every step. */
    run->interval = 2 * (int64_t)ceil(fmin(interval, max_steps) / 2);
    run->change = NAN;
    run->loop = (struct time_loop){.program = run->simulation->program,
                                   .solver = run->simulation->solver,
                                   .steps = run->steps,
                                   .visit = visit,
                                   .user = run};
    simulation_save_flags(run->simulation, &run->loop.flags);
    save_number(&run->loop.flags, "observation_steps", "steps between observations",
                (double)run->interval);
    time_loop_keep(&run->loop, "change", 1, &run->change);
    return STENCIL_OK;
}

static void report_plan(const struct run *run)
{
    const struct simulation *simulation = run->simulation;
    const struct program *program = simulation->program;
    program_say(program, "Flow      %s\n", simulation->title);
    static const char *const collisions[] = {"single rate", "two rates", "cumulants"};
    program_say(program, "Lattice   %" PRId64 " x %" PRId64 " x %" PRId64 " cells, tau %.6g, %s",
                simulation->size[0], simulation->size[1], simulation->size[2], simulation->tau,
                collisions[simulation->collision]);
    if (simulation->smagorinsky > 0) {
        program_say(program, ", Smagorinsky %g", simulation->smagorinsky);
    }
    if (simulation->qr > 0) {
        program_say(program, ", QR eddy viscosity %g", simulation->qr);
    }
    program_say(program, "\nTime      ");
    if (simulation->settings->steps < 0) {
        program_say(program, "until %s, at most ", run->settles ? "steady" : run->goal);
    }
    program_say(program, "%" PRId64 " steps", run->steps);
    if (simulation->in_si) {
        program_say(program, " of %.4g s, on cells of %.4g m",
                    simulation_unit(simulation, STENCIL_QUANTITY_TIME),
                    simulation_unit(simulation, STENCIL_QUANTITY_LENGTH));
    }
    program_say(program, "\n");
    report_device(program, simulation_storage(simulation));
}

static stencil_status open_series(struct run *run)
{
    const struct simulation *simulation = run->simulation;
    const double step = (double)stencil_solver_steps(simulation->solver);
    char path[PATH_SIZE];
    TRY(program_out_path(simulation->program, SERIES_FILE, path));
    return step > 0 ? stencil_vtk_reopen(simulation->grid, path,
                                         step * simulation_unit(simulation, STENCIL_QUANTITY_TIME),
                                         &run->series)
                    : stencil_vtk_create(simulation->grid, path, &run->series);
}

static struct file_list list_files(const struct run *run)
{
    const bool has_means = run->simulation->has_means;
    return (struct file_list){{
        {"Pictures", SPEED_PICTURE, true},
        {"", VORTICITY_PICTURE, true},
        {"", MEAN_SPEED_PICTURE, has_means},
        {"", run->picture ? run->picture : "", run->picture},
        {"Data", SERIES_FILE, true},
        {NULL, "snapshots_#.vti", true},
        {"", MEANS_FILE, has_means},
        {NULL, "means_#.vti", has_means},
        {"", run->table, true},
    }};
}

/* Curved walls have a state of their own. A checkpoint from before them is restored without the
 * body, which is then put back. */
static stencil_status resume(struct run *run)
{
    struct simulation *simulation = run->simulation;
    double is_curved = true;
    TRY(saved_flags_recall(simulation->program, 1, (const char *[]){"curved_walls"}, &is_curved));
    const bool is_older = simulation->has_solids && is_curved == 0;
    TRY(is_older ? stencil_flow_set_solids(simulation->solver, NULL) : STENCIL_OK);
    TRY(time_loop_resume(&run->loop, run->prepare, run->problem));
    TRY(is_older ? stencil_flow_set_bodies(simulation->solver, simulation->distances, NULL)
                 : STENCIL_OK);
    save_choice(&run->loop.flags, "curved_walls", "release", true);
    stencil_field_destroy(simulation->distances);
    simulation->distances = NULL;
    return STENCIL_OK;
}

static stencil_status take_steps(struct run *run)
{
    struct program *program = run->simulation->program;
    TRY(program_open_out(program, list_files(run)));
    TRY(resume(run));
    report_plan(run);

    TRY(program_begin_run(program));
    TRY(program->out ? open_series(run) : STENCIL_OK);
    return time_loop_run(&run->loop);
}

stencil_status run_to_the_end(struct run *run)
{
    struct simulation *simulation = run->simulation;
    const stencil_status status = take_steps(run);
    time_loop_destroy(&run->loop);
    stencil_vtk_destroy(run->series);
    run->series = NULL;
    TRY(status);
    if (run->settles && !is_steady(run) && simulation->settings->steps < 0) {
        withhold(simulation,
                 "the flow still changes by %.2g after %" PRId64
                 " steps, and is steady below %.2g; "
                 "with --steps N the run gives those of step N, steady or not",
                 run->change, run->steps, steady_change(run));
    }
    TRY(simulation->has_means ? write_means(simulation) : STENCIL_OK);
    return simulation->program->out ? draw_slices(simulation) : STENCIL_OK;
}

static stencil_status draw_nothing(stencil_picture *picture, const void *scene)
{
    (void)scene;
    return stencil_picture_set_size(picture, 1400, 700);
}

stencil_status run_draw(const struct run *run, const char *heading, painter *draw)
{
    const struct simulation *simulation = run->simulation;
    const struct program *program = simulation->program;
    const struct verdict *verdict = &simulation->verdict;
    if (!program->out) {
        return STENCIL_OK;
    }
    if (!is_withheld(verdict)) {
        return write_picture(program, run->picture, heading, simulation->title, draw, run->problem);
    }
    char notice[TITLE_SIZE];
    format_text(notice, sizeof notice, "The %s are withheld: %s", verdict->figures,
                simulation->title);
    return write_picture(program, run->picture, notice, verdict->reason, draw_nothing, NULL);
}

static void report_steadiness(const struct run *run, struct json *json)
{
    const struct simulation *simulation = run->simulation;
    const int64_t steps = stencil_solver_steps(simulation->solver);
    json_bool(json, "steady", is_steady(run));
    json_real(json, "change", run->change);
    if (isfinite(run->change)) {
        program_say(simulation->program,
                    "%-9s after %" PRId64 " steps: a change of %.2g in %" PRId64 " steps\n",
                    is_steady(run) ? "Steady" : "Unsteady", steps, run->change, run->interval);
    }
}

stencil_status run_report(const struct run *run, struct json *json)
{
    const struct simulation *simulation = run->simulation;
    TRY(report_run(simulation->program, simulation->solver, run->loop.seconds, json));
    json_real(json, "dt", simulation_unit(simulation, STENCIL_QUANTITY_TIME));
    json_real(json, "tau", simulation->tau);
    json_real(json, "smagorinsky", simulation->smagorinsky);
    if (run->settles) {
        report_steadiness(run, json);
    }
    report_verdict(simulation, json);
    return STENCIL_OK;
}

stencil_status run_conclude(const struct run *run, struct json *json)
{
    json_end_object(json);
    return program_list_files(run->simulation->program);
}
