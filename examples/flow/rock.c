/* Stokes flow through a scanned sample, on the sparse solver of stencil/rock.h. */
#include "rock.h"

#include "run.h"
#include "stepping.h"

#include <inttypes.h>
#include <math.h>

static const double darcy = 9.869233e-13; /* m^2 */
/* Widths of the throats in voxels. docs/stencil-flow-rock.md has the measurements. */
static const double narrowest_throat = 2;
static const double fair_throat = 4;
/* The share by which the permeability may be off, times the width. */
static const double stairs_error = 0.75;
/* Along the flow, in widths of the throats. */
static const double shortest_sample = 2;
/* The ends that a pore has within its own width along the flow: none in a duct, over 1 in a pack.
 */
static const double most_ends_of_a_duct = 0.25;

static double share_of(const struct rock *rock, int64_t voxels)
{
    return (double)voxels / (double)cells_in(rock->simulation->grid);
}

static stencil_status create_solver(struct rock *rock, stencil_type precision)
{
    struct simulation *simulation = rock->simulation;
    const struct settings *settings = simulation->settings;
    stencil_solver_destroy(simulation->solver);
    TRY(stencil_rock_create(rock->solids, precision, rock->axis, &simulation->solver));
    stencil_solver *solver = simulation->solver;
    if (settings->tolerance > 0) {
        TRY(stencil_solver_set_tolerance(solver, settings->tolerance, 0));
    }
    if (settings->steps > 0) {
        TRY(stencil_solver_set_iteration_limit(solver, settings->steps));
    }
    TRY(stencil_rock_set_tau(solver, settings->tau));
    return stencil_rock_get_pores(solver, &rock->pores, &rock->connected);
}

static void report_plan(const struct rock *rock)
{
    const struct simulation *simulation = rock->simulation;
    const struct program *program = simulation->program;
    const bool *periodic = simulation->periodic;
    program_say(program, "Rock      %s\n", simulation->title);
    program_say(program, "Porosity  %.2f%%, and %.2f%% in pores that connect along %c\n",
                100 * share_of(rock, rock->pores), 100 * share_of(rock, rock->connected),
                "xyz"[rock->axis]);
    program_say(program, "Faces    ");
    for (int axis = 0; axis < 3; axis++) {
        const char *closed = axis == rock->axis ? "at two pressures" : "sealed";
        program_say(program, " %c %s%c", "xyz"[axis], periodic[axis] ? "periodic" : closed,
                    axis < 2 ? ',' : '\n');
    }
    report_device(program, program->precision);
    const bool is_made_up = periodic[0] || periodic[1] || periodic[2];
    if (share_of(rock, rock->pores) > 0.5 && !simulation->settings->pore.is_given && !is_made_up) {
        program_warn(program,
                     "%.0f%% of the voxels are 0, which is taken for a pore; if 0 is the solid, "
                     "give the other value with --pore",
                     100 * share_of(rock, rock->pores));
    }
}

struct watch {
    const stencil_solver *solver;
    struct progress bar;
};

/* How many steps there will be is known only from how far the error has fallen. */
static bool show_progress(double done, void *user)
{
    struct watch *watch = user;
    const int64_t steps = stencil_solver_iterations(watch->solver);
    watch->bar.steps = llround((double)steps / fmax(done, 0.01));
    progress_update(&watch->bar, steps);
    return true;
}

static stencil_status iterate(struct rock *rock)
{
    stencil_solver *solver = rock->simulation->solver;
    struct watch watch = {solver, program_progress(rock->simulation->program, 1, rock->connected)};
    TRY(stencil_solver_set_progress(solver, show_progress, &watch));
    const stencil_status status = stencil_rock_solve(solver);
    rock->seconds = wall_clock() - watch.bar.started;
    progress_end(&watch.bar);
    TRY(stencil_solver_set_progress(solver, NULL, NULL));
    return status;
}

static stencil_status solve(struct rock *rock)
{
    struct simulation *simulation = rock->simulation;
    const struct program *program = simulation->program;
    stencil_status status = iterate(rock);
    if (status == STENCIL_ERROR_UNRESOLVED && !program->precision_given &&
        program_has_f64(program)) {
        program_warn(program,
                     "fp32 rounds too coarsely for this sample and tolerance, so the solve "
                     "starts again as with --precision f64");
        TRY(create_solver(rock, STENCIL_F64));
        status = iterate(rock);
    }
    if (status == STENCIL_ERROR_NOT_CONVERGED) {
        withhold(simulation, "the flow has not converged in %" PRId64 " steps; give more --steps",
                 stencil_solver_iterations(simulation->solver));
    } else if (status == STENCIL_ERROR_UNRESOLVED) {
        withhold(simulation, "%s (--precision, --tolerance)", error_text());
    } else {
        TRY(status);
    }
    TRY(stencil_rock_get_throat(simulation->solver, &rock->throat));
    rock->throat /= rock->voxel;
    return stencil_rock_get_permeability(simulation->solver, &rock->permeability, &rock->error);
}

static void judge_outline(const struct rock *rock)
{
    const struct shape *shape = &rock->shape;
    if (shape->core_axis < 0) {
        return;
    }
    char finding[REASON_SIZE];
    format_text(finding, sizeof finding,
                "the sample seems to be a round core along %c, and the %s around it counts as "
                "rock; take the box inside it with --crop %" PRId64 ":%" PRId64 ",%" PRId64
                ":%" PRId64 ",%" PRId64 ":%" PRId64,
                "xyz"[shape->core_axis], shape -> lies_in_pore ? "gap" : "solid", shape->low[0],
                shape->high[0], shape->low[1], shape->high[1], shape->low[2], shape->high[2]);
    if (shape->lies_in_pore) {
        withhold(rock->simulation, "%s", finding);
    } else {
        program_warn(rock->simulation->program, "the porosity and the permeability are too low: %s",
                     finding);
    }
}

static void judge_length(const struct rock *rock)
{
    const struct simulation *simulation = rock->simulation;
    const struct settings *settings = simulation->settings;
    const int axis = rock->axis;
    const double length = (double)simulation->size[axis];
    const double steps_in_pores = (double)rock->pores * (length - 1) / length;
    /* One layer cut from a scan cannot show that it is uniform. */
    const bool varies =
        length > 1 ? rock->shape.changes[axis] * rock->throat > most_ends_of_a_duct * steps_in_pores
                   : settings->crop.low[axis] > 0 || settings->crop.high[axis] > 0;
    if (varies && !simulation->periodic[axis] && length < shortest_sample * rock->throat) {
        program_warn(simulation->program,
                     "the sample is too short to stand for a rock: its length along %c is %g and "
                     "its throats are %.3g voxels wide, so pores pass straight through and the "
                     "permeability may be many times too high; take a longer one",
                     "xyz"[axis], length, rock -> throat);
    }
}

static void judge(const struct rock *rock)
{
    struct simulation *simulation = rock->simulation;
    if (rock->connected == 0) {
        program_warn(
            simulation->program,
            "the sample does not percolate along %c, so its permeability is 0: %s",
            "xyz"[rock->axis],
            rock -> pores == 0 ? "it has no pores"
                    : simulation->periodic[rock->axis]
                        ? "no pores lead on into the next period; if it is not periodic, leave "
                          "that axis out of --periodic"
                        : "no pores join its two faces");
    } else if (is_withheld(&simulation->verdict)) {
        return; /* a flow that has not settled says nothing of its throats */
    } else if (rock->throat < narrowest_throat) {
        withhold(simulation,
                 "the throats that carry the flow are %.2g voxels wide, and need %g; scan with "
                 "voxels of %.2g m or less",
                 rock->throat, narrowest_throat, rock->voxel * rock->throat / fair_throat);
    } else if (rock->throat < fair_throat) {
        program_warn(simulation->program,
                     "the throats that carry the flow are %.2g voxels wide, so the rock's own "
                     "permeability may differ by up to %.0f%%; a scan with voxels of %.2g m would "
                     "do better",
                     rock->throat, 100 * stairs_error / rock->throat,
                     rock->voxel * rock->throat / fair_throat);
    }
    if (rock->connected > 0) {
        judge_length(rock);
    }
}

static void report_permeability(const struct rock *rock, struct json *json)
{
    const struct simulation *simulation = rock->simulation;
    const double k = is_withheld(&simulation->verdict) ? (double)NAN : rock->permeability;
    json_real(json, "permeability_m2", k);
    json_real(json, "permeability_darcy", k / darcy);
    json_real(json, "permeability_error_m2", isnan(k) ? k : rock->error);
    if (rock->connected == 0) {
        program_say(simulation->program, "Permeability 0: the sample does not percolate along %c\n",
                    "xyz"[rock->axis]);
    } else if (!isnan(k)) {
        program_say(simulation->program,
                    "Permeability %.4g m^2, or %.4g darcy, along %c; converged to %.2g%%\n", k,
                    k / darcy, "xyz"[rock->axis], 100 * rock -> error / k);
    }
}

static void report(const struct rock *rock)
{
    const struct simulation *simulation = rock->simulation;
    const struct program *program = simulation->program;
    const int64_t steps = stencil_solver_iterations(simulation->solver);
    const double fluid = rock->connected > 0 ? (double)rock->connected : (double)NAN;
    const double bytes = (double)stencil_rock_bytes(simulation->solver) / fluid;
    if (rock->connected > 0) {
        program_say(program,
                    "Done      %" PRId64 " steps in %.2f s, %.3g million fluid cells a second, in "
                    "%.0f bytes each\nThroats   %.3g µm, or %.1f voxels wide\n",
                    steps, rock->seconds, (double)steps * fluid / rock->seconds / 1e6, bytes,
                    1e6 * rock->throat * rock->voxel, rock->throat);
    }
    struct json json = program_begin_grid_json(program, simulation->grid, rock->seconds);
    json_integer(&json, "steps", steps);
    json_string(&json, "axis", (char[]){"xyz"[rock->axis], '\0'});
    json_real(&json, "voxel_size_m", rock->voxel);
    json_real(&json, "porosity", share_of(rock, rock->pores));
    json_real(&json, "connected_porosity", share_of(rock, rock->connected));
    json_bool(&json, "percolates", rock->connected > 0);
    json_integer(&json, "fluid_cells", rock->connected);
    json_real(&json, "bytes_per_fluid_cell", bytes);
    json_real(&json, "throat_m", rock->throat * rock->voxel);
    report_permeability(rock, &json);
    report_verdict(simulation, &json);
    json_end_object(&json);
}

static stencil_status measure(struct rock *rock)
{
    struct program *program = rock->simulation->program;
    TRY(program_open_out(program, rock_list_files()));
    TRY(rock_read_sample(rock));
    TRY(rock_find_shape(rock));
    TRY(create_solver(rock, program->precision));
    report_plan(rock);
    judge_outline(rock);
    TRY(program_begin_run(program));
    TRY(solve(rock));
    judge(rock);
    TRY(program->out ? rock_write_files(rock) : STENCIL_OK);
    report(rock);
    return program_list_files(program);
}

stencil_status run_rock(struct simulation *simulation)
{
    const int axis = simulation->settings->axis;
    struct rock rock = {.simulation = simulation, .axis = axis > 0 ? axis : 0};
    simulation->verdict.figures = "figures of permeability";
    simulation->verdict.cells_needed = narrowest_throat;
    const stencil_status status = measure(&rock);
    stencil_field_destroy(rock.solids);
    return status;
}
