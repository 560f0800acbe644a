#include "model.h"

#include "part.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_DEFAULT_REFINEMENT = 4, MOST_REFINEMENT = 64 };
/* Sharp edges stay thin at any resolution, and a wing's are a tenth of its surface. */
static const double most_thin_share = 0.02;
static const double fair_thin_share = 0.2;
static const double most_lost_share = 0.25;
static const double most_swept_share = 0.05;
static const double tie_cells = 1.0 / 4096; /* to which the voxeliser rounds */

/* Centres the mesh on the origin, and gives the sides of its box. */
static stencil_status centre(stencil_mesh *mesh, double *sides)
{
    double low[3];
    double high[3];
    double offset[3];
    TRY(stencil_mesh_get_bounds(mesh, low, high));
    for (int axis = 0; axis < 3; axis++) {
        sides[axis] = high[axis] - low[axis];
        offset[axis] = -(low[axis] + high[axis]) / 2;
    }
    return stencil_mesh_translate(mesh, offset);
}

static stencil_status open_here(const struct simulation *simulation, struct model *model)
{
    const struct settings *settings = simulation->settings;
    double *sides = model->sides;
    TRY(stencil_mesh_read(settings->stl, &model->mesh));
    TRY(centre(model->mesh, sides));
    /* Where z is periodic the model spans the tunnel, and its section is what counts. */
    const double longest = fmax(fmax(sides[0], sides[1]), simulation->periodic[2] ? 0 : sides[2]);
    if (longest == 0) {
        return REFUSE("%s is a line along z, with no section to put in the wind", settings->stl);
    }
    TRY(stencil_mesh_scale(model->mesh, 1 / longest));
    for (int axis = 0; axis < 3; axis++) {
        TRY(stencil_mesh_rotate(model->mesh, axis, settings->rotation[axis]));
    }
    TRY(centre(model->mesh, sides));
    return simulation->periodic[2] ? STENCIL_OK
                                   : stencil_mesh_get_frontal_area(model->mesh, 0, &model->area);
}

stencil_status model_open(const struct simulation *simulation, struct model *model)
{
    return program_agree(simulation->program, open_here(simulation, model));
}

struct body {
    const stencil_mesh *mesh;
    const stencil_grid *grid;
    double tie; /* the distance within which a cell's centre is on the surface */
};

/* The voxeliser gives a centre on a face to the body on one side of it and to the fluid on the
 * other, which would make a symmetric model lift. Here all such cells are solid. */
static stencil_status add_distances(const void *user, stencil_field *distances)
{
    const struct body *body = user;
    TRY(stencil_mesh_add_distances(body->mesh, distances));
    struct part part;
    stencil_status status = part_create(body->grid, &part);
    if (status == STENCIL_OK) {
        status = stencil_field_read(distances, 0, STENCIL_F64, part.cells, part.values);
    }
    if (status == STENCIL_OK) {
        for (int64_t n = 0; n < part.cells; n++) {
            part.values[n] = fabs(part.values[n]) < body->tie ? -body->tie : part.values[n];
        }
        status = stencil_field_write(distances, 0, STENCIL_F64, part.cells, part.values);
    }
    free(part.values);
    return status;
}

/* The share of the surface that is thinner than `cell`, and the refinement that would resolve most
 * of that (a sharp edge stays thin at any): a power of two, or infinity if none within reason does.
 */
static stencil_status find_thin_parts(const struct model *model, double cell, double *share,
                                      double *refinement)
{
    TRY(stencil_mesh_get_thin_share(model->mesh, cell * (1 - 1e-3), share));
    double left = 0;
    for (int times = 2; times <= MOST_REFINEMENT; times *= 2) {
        *refinement = times;
        if (*share > most_thin_share) {
            TRY(stencil_mesh_get_thin_share(model->mesh, cell / times, &left));
        }
        if (left <= *share / 3) {
            return STENCIL_OK;
        }
    }
    *refinement = HUGE_VAL;
    return STENCIL_OK;
}

stencil_status model_choose_length(struct model *model, double least)
{
    for (int eighths = 8; eighths <= 8 * MOST_DEFAULT_REFINEMENT; eighths += 1 + eighths / 8) {
        double share;
        model->length = round(least * eighths / 8);
        TRY(stencil_mesh_get_thin_share(model->mesh, 1 / model->length, &share));
        if (share <= fair_thin_share) {
            return STENCIL_OK;
        }
    }
    model->length = least;
    return STENCIL_OK;
}

static stencil_status check_thickness(struct simulation *simulation, const struct model *model)
{
    const char *path = simulation->settings->stl;
    double share;
    double refinement;
    char remedy[TITLE_SIZE] = "give its sheets a thickness";
    const double cell = simulation_unit(simulation, STENCIL_QUANTITY_LENGTH);
    TRY(find_thin_parts(model, cell, &share, &refinement));
    if (isfinite(refinement)) {
        (void)snprintf(remedy, sizeof remedy, "use --cells %g, and any --size %g times as large",
                       model->length * refinement, refinement);
    }
    if (model->volume == 0) {
        return REFUSE("%s fills no cell at a length of %g cells; %s", path, model->length, remedy);
    }
    /* A wedge's thin part halves with the cell, and no resolution removes it. */
    double at_half = 0;
    TRY(share > most_thin_share ? stencil_mesh_get_thin_share(model->mesh, cell / 2, &at_half)
                                : STENCIL_OK);
    const bool is_edge = share <= fair_thin_share && fabs(at_half - share / 2) < share / 6;
    char text[REASON_SIZE];
    (void)snprintf(text, sizeof text,
                   "%.0f%% of the surface of %s lies on parts or slots thinner than a cell, which "
                   "may vanish or leak; %s",
                   100 * share, path, remedy);
    if (share > most_lost_share) {
        struct verdict *verdict = &simulation->verdict;
        verdict->cells_needed = fmax(verdict->cells_needed, model->length * refinement);
        withhold(simulation, "%s", text);
    } else if (share > most_thin_share && !is_edge) {
        program_warn(simulation->program, "%s", text);
    }
    return STENCIL_OK;
}

/* The solver moves a surface in place, which is right only if it slides along itself. So a turn by
 * an odd angle must cover few new cells. */
static stencil_status check_roundness(const struct simulation *simulation,
                                      const struct model *model, stencil_field *solids)
{
    const struct settings *settings = simulation->settings;
    const double degrees = 57;
    double swept;
    TRY(stencil_mesh_rotate(model->mesh, settings->spin.axis, degrees));
    TRY(program_agree(simulation->program, stencil_mesh_voxelise(model->mesh, BODY, solids)));
    TRY(stencil_mesh_rotate(model->mesh, settings->spin.axis, -degrees));
    TRY(stencil_field_reduce(solids, 0, STENCIL_REDUCE_SUM, &swept));
    if (swept > (1 + most_swept_share) * model->volume) {
        return REFUSE(
            "--spin needs a model that is round about %c, and %s sweeps %.0f%% more than its "
            "volume in %g degrees",
            "xyz"[settings->spin.axis], settings -> stl, 100 * (swept / model->volume - 1),
            degrees);
    }
    return STENCIL_OK;
}

static stencil_status measure_cells(const struct simulation *simulation, struct model *model)
{
    stencil_field *solids;
    TRY(stencil_solver_get_field(simulation->solver, "solids", &solids));
    stencil_status status = stencil_field_reduce(solids, 0, STENCIL_REDUCE_SUM, &model->volume);
    if (status == STENCIL_OK && simulation->settings->spin.ratio != 0 && model->volume > 0) {
        status = check_roundness(simulation, model, solids);
    }
    stencil_field_destroy(solids);
    return status;
}

stencil_status model_place(struct simulation *simulation, struct model *model)
{
    const struct program *program = simulation->program;
    const int64_t open_edges = stencil_mesh_open_edges(model->mesh);
    const double span = (double)simulation->size[2] / model->length;
    if (simulation->periodic[2]) {
        TRY(program_agree(program, stencil_mesh_get_frontal_area(model->mesh, span, &model->area)));
    }
    model->blockage = model->area * model->length / (span * (double)simulation->size[1]);
    TRY(stencil_mesh_scale(model->mesh, simulation->real.length));
    const struct body body = {model->mesh, simulation->grid,
                              tie_cells * simulation_unit(simulation, STENCIL_QUANTITY_LENGTH)};
    TRY(simulation_add_body(simulation, add_distances, &body));
    TRY(measure_cells(simulation, model));
    TRY(program_agree(program, check_thickness(simulation, model)));
    if (open_edges > 0) {
        program_warn(program,
                     "%s has holes or cracks, with %" PRId64 " open edges; they were covered over, "
                     "so check the shape in the pictures",
                     simulation->settings->stl, open_edges);
    }
    program_say(
        program,
        "Model     %" PRId64 " triangles, %g cells long, %.0f solid cells, blocking %.1f%%\n",
        stencil_mesh_triangles(model->mesh), model->length, model->volume, 100 * model->blockage);
    return STENCIL_OK;
}
