/* Speeds are over Darcy's, which is the mean over the whole sample, and pressures over the fall
 * across it. Neither then depends on a fluid or on how hard it is driven. */
#include "pictures.h"
#include "rock.h"

#include <math.h>
#include <stdlib.h>

#define SERIES_FILE "snapshots.pvd"

enum { MOST_SAMPLES = 1400, CLOSED_PORE = 2, SPEED_RANGE = 1000 };

struct flow {
    const struct rock *rock;
    stencil_field *velocity, *pressure;
    double per_speed;
};

/* The middle plane, shrunk to picture size on rank 0. */
struct slice {
    const struct rock *rock;
    int up; /* the axis; x runs across */
    int64_t low[3], high[3], size[3];
    int64_t count;
    double *speed, *solid;
};

struct file_list rock_list_files(void)
{
    return (struct file_list){{
        {"Picture", SPEED_PICTURE, true},
        {"Data", SERIES_FILE, true},
        {NULL, "snapshots_#.vti", true},
    }};
}

static stencil_status draw_speed(stencil_picture *picture, const void *scene)
{
    const struct slice *slice = scene;
    const struct simulation *simulation = slice->rock->simulation;
    const double *corner = simulation->origin;
    const double micrometres = 1e6 * slice->rock->voxel;
    const double edges[4] = {
        micrometres * corner[0], micrometres * (corner[0] + (double)simulation->size[0]),
        micrometres * corner[slice->up],
        micrometres * (corner[slice->up] + (double)simulation->size[slice->up])};
    double fastest = 1;
    for (int64_t k = 0; k < slice->count; k++) {
        fastest = fmax(fastest, slice->speed[k]);
    }
    TRY(label_axes(picture, "x (µm)", slice->up == 1 ? "y (µm)" : "z (µm)"));
    TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_COLOUR, STENCIL_SCALE_LOG,
                                 "speed / Darcy's speed"));
    TRY(stencil_picture_set_range(picture, STENCIL_PICTURE_COLOUR, fastest / SPEED_RANGE, fastest));
    TRY(stencil_picture_set_image(picture, slice->size[0], slice->size[slice->up], slice->speed,
                                  edges, STENCIL_COLOURS_SEQUENTIAL));
    return stencil_picture_set_land(picture, slice->count, slice->solid);
}

static stencil_status sample_and_draw(const struct flow *flow, const struct slice *slice)
{
    const struct rock *rock = flow->rock;
    for (int axis = 0; axis < 3; axis++) {
        double *component = slice->solid;
        TRY(stencil_field_sample(flow->velocity, axis, slice->low, slice->high, slice->size,
                                 STENCIL_SAMPLING_MEAN, slice->count, component));
        for (int64_t k = 0; k < slice->count; k++) {
            slice->speed[k] = hypot(slice->speed[k], flow->per_speed * component[k]);
        }
    }
    TRY(stencil_field_sample(rock->solids, 0, slice->low, slice->high, slice->size,
                             STENCIL_SAMPLING_MEAN, slice->count, slice->solid));
    for (int64_t k = 0; k < slice->count; k++) {
        slice->solid[k] = slice->solid[k] < 0.5 ? -1 : 0;
        slice->speed[k] =
            slice->speed[k] == 0 && slice->solid[k] < 0 ? (double)NAN : slice->speed[k];
    }
    char heading[TITLE_SIZE];
    format_text(heading, sizeof heading, "%s along %c, in the middle plane; closed pores are pale",
                rock->connected > 0 ? "Flow" : "No flow", "xyz"[rock->axis]);
    return write_picture(rock->simulation->program, SPEED_PICTURE, heading, rock->simulation->title,
                         draw_speed, slice);
}

static stencil_status draw_slice(const struct flow *flow)
{
    const struct simulation *simulation = flow->rock->simulation;
    const bool along_z = flow->rock->axis == 2 && simulation->size[2] > 1;
    struct slice slice = {flow->rock, .up = along_z ? 2 : 1, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t cells = simulation->size[axis];
        const bool is_shown = axis == 0 || axis == slice.up;
        slice.low[axis] = is_shown ? 0 : cells / 2;
        slice.high[axis] = is_shown ? cells : cells / 2 + 1;
        slice.size[axis] = !is_shown ? 1 : cells < MOST_SAMPLES ? cells : MOST_SAMPLES;
        slice.count *= slice.size[axis];
    }
    stencil_status status =
        program_agree(simulation->program, allocate_reals(2 * slice.count, &slice.speed));
    if (status == STENCIL_OK) {
        slice.solid = slice.speed + slice.count;
        status = sample_and_draw(flow, &slice);
    }
    free(slice.speed);
    return status;
}

/* The solver leaves out the even fall. `values` has room for two planes. Not collective. */
static stencil_status add_fall(const struct flow *flow, const int64_t *low, const int64_t *high,
                               double *values)
{
    const struct rock *rock = flow->rock;
    const int64_t width = high[0] - low[0];
    const int64_t count = width * (high[1] - low[1]);
    const double length = (double)rock->simulation->size[rock->axis];
    double *labels = values + count;
    TRY(stencil_field_read_box(flow->pressure, 0, low, high, NULL, STENCIL_F64, count, values));
    TRY(stencil_field_read_box(rock->solids, 0, low, high, NULL, STENCIL_F64, count, labels));
    for (int64_t k = 0; k < count; k++) {
        const int64_t cell[3] = {low[0] + k % width, low[1] + k / width, low[2]};
        const double fall = (double)cell[rock->axis] + 0.5 - values[k] / rock->voxel;
        values[k] = labels[k] == 0 ? 1 - fall / length : 0;
    }
    return stencil_field_write_box(flow->pressure, 0, low, high, NULL, STENCIL_F64, count, values);
}

/* Not collective. */
static stencil_status complete_pressure(const struct flow *flow)
{
    const stencil_grid *grid = flow->rock->simulation->grid;
    int64_t low[3];
    int64_t high[3];
    double *values;
    TRY(stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high));
    TRY(allocate_reals(2 * (high[0] - low[0]) * (high[1] - low[1]), &values));
    stencil_status status = STENCIL_OK;
    for (const int64_t end = high[2]; low[2] < end && status == STENCIL_OK; low[2]++) {
        high[2] = low[2] + 1;
        status = add_fall(flow, low, high, values);
    }
    free(values);
    return status;
}

static stencil_status write_fields(const struct flow *flow)
{
    const struct simulation *simulation = flow->rock->simulation;
    static const char *const names[] = {"velocity", "pressure", "solid"};
    const stencil_field *const fields[] = {flow->velocity, flow->pressure, flow->rock->solids};
    char path[PATH_SIZE];
    stencil_vtk *series;
    TRY(program_out_path(simulation->program, SERIES_FILE, path));
    TRY(stencil_vtk_create(simulation->grid, path, &series));
    const stencil_status status =
        stencil_vtk_write(series, 0, 3, names, fields, (double[]){flow->per_speed, 1, 1}, NULL);
    stencil_vtk_destroy(series);
    return status;
}

static stencil_status write_flow(struct flow *flow)
{
    const struct rock *rock = flow->rock;
    const struct simulation *simulation = rock->simulation;
    TRY(stencil_field_create(simulation->grid, STENCIL_F32, 3, STENCIL_SOA, &flow->velocity));
    TRY(stencil_field_create(simulation->grid, STENCIL_F32, 1, STENCIL_SOA, &flow->pressure));
    TRY(stencil_rock_get_velocity(simulation->solver, flow->velocity));
    TRY(stencil_rock_get_pressure(simulation->solver, flow->pressure));
    TRY(draw_slice(flow));
    TRY(stencil_field_fill_closed_pores(rock->solids, rock->axis, CLOSED_PORE, NULL, NULL));
    TRY(program_agree(simulation->program, complete_pressure(flow)));
    return write_fields(flow);
}

stencil_status rock_write_files(const struct rock *rock)
{
    struct flow flow = {rock, .per_speed = rock->permeability > 0 ? 1 / rock->permeability : 1};
    const stencil_status status = write_flow(&flow);
    stencil_field_destroy(flow.velocity);
    stencil_field_destroy(flow.pressure);
    return status;
}
