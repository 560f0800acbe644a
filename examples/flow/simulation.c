#include "simulation.h"

#include "part.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { FEWEST_CELLS = 4, POPULATIONS = 19, REALS_OF_MEANS = 22 };
/* Makes the position of a wall independent of the viscosity. */
static const double trt_magic = 3.0 / 16;

stencil_type simulation_storage(const struct simulation *simulation)
{
    return simulation->settings->storage == STORAGE_F16 ? STENCIL_F16
                                                        : simulation->program->precision;
}

double simulation_tolerance(const struct simulation *simulation)
{
    const double steady = simulation_storage(simulation) == STENCIL_F16 ? 5e-4 : 1e-4;
    return given_or(simulation->settings->tolerance, given_or(simulation->usual_tolerance, steady));
}

/* The populations and a label, and beside them the results: the velocity, and for files also the
 * density and the labels again, and the means twice. */
static double bytes_per_cell(const struct simulation *simulation)
{
    const double real = simulation->program->precision == STENCIL_F64 ? 8 : 4;
    const double stored = simulation_storage(simulation) == STENCIL_F16 ? 2 : real;
    return POPULATIONS * stored + 1 + 3 * real + (simulation->program->out ? real + 1 : 0) +
           (simulation->has_means ? REALS_OF_MEANS * real : 0);
}

static stencil_status check_memory(const struct simulation *simulation)
{
    const struct program *program = simulation->program;
    const int64_t *size = simulation->size;
    const double needed = (double)size[0] * (double)size[1] * (double)size[2] *
                          bytes_per_cell(simulation) / program->ranks;
    const double held = (double)stencil_device_memory(stencil_context_device(program->context));
    if (needed > held) {
        const double shrink = pow(0.9 * held / needed, size[2] > 1 ? 1.0 / 3 : 0.5);
        return FAIL(
            STENCIL_ERROR_MEMORY,
            "a grid of %" PRId64 " x %" PRId64 " x %" PRId64 " cells needs %.3g GB on each "
            "rank, and the device has %.3g GB; use about %.0f cells along x and the rest in "
            "proportion, %sor more devices under mpirun",
            size[0], size[1], size[2], needed / 1e9, held / 1e9, floor(shrink * (double)size[0]),
            simulation_storage(simulation) == STENCIL_F16 ? "" : "--storage f16, ");
    }
    return STENCIL_OK;
}

stencil_status simulation_choose_size(struct simulation *simulation, struct size otherwise,
                                      int64_t slenderness)
{
    const struct settings *settings = simulation->settings;
    const struct size size = settings->size.axes > 0 ? settings->size : otherwise;
    for (int axis = 0; axis < 3; axis++) {
        const bool derived = size.axes == 1 && axis > 0;
        simulation->size[axis] = derived ? size.cells[0] / slenderness : size.cells[axis];
        simulation->periodic[axis] =
            simulation->periodic[axis] || settings->periodic[axis] || (axis == 2 && size.axes == 2);
        const bool may_be_thin = axis == 2 && simulation->periodic[2];
        if (simulation->size[axis] < (may_be_thin ? 1 : FEWEST_CELLS)) {
            return REFUSE("--size gives %" PRId64 " cells along %c, and a flow needs at least %d%s",
                          simulation->size[axis], "xyz"[axis], FEWEST_CELLS,
                          axis == 2 ? "; for a 2-D flow add --periodic z" : "");
        }
    }
    return program_agree(simulation->program, check_memory(simulation));
}

stencil_status simulation_choose_tau(struct simulation *simulation, double reynolds, bool is_given)
{
    struct scales *lattice = &simulation->lattice;
    if (!is_given) {
        const double speed_at_tau_1 = reynolds / (6 * lattice->length);
        if (0.5 + 0.5 * lattice->speed / speed_at_tau_1 > greatest_tau(lattice->length)) {
            lattice->speed = speed_at_tau_1;
        }
        TRY(saved_flags_recall(simulation->program, 1, (const char *[]){"lattice_speed"},
                               &lattice->speed));
    }
    const stencil_status status =
        stencil_lattice_get_tau(reynolds, lattice->length, lattice->speed, &simulation->tau);
    if (status != STENCIL_OK) {
        return FAIL(status, "%s %g at Reynolds number %g: %s", simulation->speed_flag,
                    lattice->speed, reynolds, error_text());
    }
    return STENCIL_OK;
}

static stencil_status find_unit(const struct simulation *simulation, stencil_quantity quantity,
                                double *unit)
{
    const double cell = simulation->real.length / simulation->lattice.length;
    const double step = cell * simulation->lattice.speed / simulation->real.speed;
    return stencil_lattice_get_unit(quantity, cell, step, simulation->real.density, unit);
}

double simulation_unit(const struct simulation *simulation, stencil_quantity quantity)
{
    double unit;
    return find_unit(simulation, quantity, &unit) == STENCIL_OK ? unit : (double)NAN;
}

static stencil_status create_grid(struct simulation *simulation)
{
    double cell;
    TRY(find_unit(simulation, STENCIL_QUANTITY_LENGTH, &cell));
    const double *corner = simulation->origin;
    TRY(stencil_grid_create(simulation->program->context, 3, simulation->size,
                            (double[]){cell, cell, cell}, &simulation->grid));
    TRY(stencil_grid_set_centring(simulation->grid, STENCIL_CENTRING_CELL));
    TRY(stencil_grid_set_origin(simulation->grid,
                                (double[]){corner[0] * cell, corner[1] * cell, corner[2] * cell}));
    for (int axis = 0; axis < 3; axis++) {
        TRY(stencil_grid_set_periodic(simulation->grid, axis, simulation->periodic[axis]));
    }
    return STENCIL_OK;
}

stencil_status simulation_create(struct simulation *simulation)
{
    const struct program *program = simulation->program;
    /* A flow that is only drawn may have stray cells that are too fast. */
    if (is_withheld(&simulation->verdict)) {
        TRY(stencil_context_set_allow_unresolved(program->context, true));
    }
    TRY(program_agree(program, create_grid(simulation)));
    TRY(ranks_distribute(simulation->grid));
    TRY(stencil_flow_create(simulation->grid, simulation_storage(simulation), program->layout,
                            STENCIL_ROWS_ALIGNED, simulation->tau, &simulation->solver));
    TRY(stencil_flow_set_trt(simulation->solver,
                             simulation->collision == TWO_RATES ? trt_magic : 0));
    TRY(stencil_flow_set_collision(simulation->solver, simulation->collision == CUMULANT
                                                           ? STENCIL_COLLISION_CUMULANT
                                                           : STENCIL_COLLISION_BGK));
    TRY(stencil_flow_set_qr(simulation->solver, simulation->qr));
    return stencil_flow_set_smagorinsky(simulation->solver, simulation->smagorinsky);
}

stencil_status simulation_add_body(struct simulation *simulation,
                                   stencil_status (*fill)(const void *user,
                                                          stencil_field *distances),
                                   const void *user)
{
    const struct program *program = simulation->program;
    const double far = 2 * simulation_unit(simulation, STENCIL_QUANTITY_LENGTH);
    TRY(stencil_field_create(simulation->grid, program->precision, 1, STENCIL_SOA,
                             &simulation->distances));
    TRY(program_agree(program, stencil_field_fill(simulation->distances, 0, far)));
    TRY(program_agree(program, fill(user, simulation->distances)));
    simulation->has_solids = true;
    return stencil_flow_set_bodies(simulation->solver, simulation->distances, NULL);
}

stencil_status simulation_fill(const struct simulation *simulation, stencil_field *field,
                               int component,
                               double (*value)(const void *user, const double *cells),
                               const void *user)
{
    struct part part;
    stencil_status status = part_create(simulation->grid, &part);
    for (int64_t n = 0; status == STENCIL_OK && n < part.cells; n++) {
        int64_t index[3];
        double cells[3];
        part_index(&part, n, index);
        for (int axis = 0; axis < 3; axis++) {
            cells[axis] = simulation->origin[axis] + (double)index[axis] + 0.5;
        }
        part.values[n] = value(user, cells);
    }
    if (status == STENCIL_OK) {
        status = stencil_field_write(field, component, STENCIL_F64, part.cells, part.values);
    }
    free(part.values);
    return status;
}

void simulation_save_flags(const struct simulation *simulation, struct saved_flags *flags)
{
    const struct settings *settings = simulation->settings;
    save_problem_name(flags, "flow", simulation->program->operand);
    save_choice(flags, "trt", "--trt", settings->trt);
    save_choice(flags, "boundary", "--boundary", settings->walls == WALLS_NO_SLIP);
    save_choice(flags, "diameter", "--diameter", settings->diameter);
    save_number(flags, "wind", "--wind", settings->wind);
    save_number(flags, "length", "--length", settings->length);
    save_number(flags, "density", "--density", simulation->real.density);
    save_number(flags, "lattice_length", "length in cells (--size, --cells, --rotate)",
                simulation->lattice.length);
    save_number(flags, "lattice_speed", "speed (--lid, --lattice-speed, --tau)",
                simulation->lattice.speed);
    save_number(flags, "tau", "relaxation time (--reynolds, --viscosity, --tau)", simulation->tau);
    save_number(flags, "smagorinsky", "--smagorinsky", simulation->smagorinsky);
}

void simulation_destroy(struct simulation *simulation)
{
    stencil_field_destroy(simulation->distances);
    stencil_solver_destroy(simulation->solver);
    stencil_grid_destroy(simulation->grid);
}
