#include "pictures.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 1400, STREAMLINES = 12 };

/* The middle plane, shrunk to picture size on rank 0. */
struct slice {
    const struct simulation *simulation;
    int64_t low[3], high[3];
    int64_t size[3];
    int64_t count;
    double step[2];      /* between samples, in real units */
    double *velocity[3]; /* in real units */
    double *solid;       /* as the pictures take land: 0 or more in a solid */
    double *shown;
    double *scratch;
};
enum { SLICE_ARRAYS = 6 };

static stencil_status sample(const struct slice *slice, const char *name, double *const *values)
{
    stencil_field *field;
    TRY(stencil_solver_get_field(slice->simulation->solver, name, &field));
    stencil_status status = STENCIL_OK;
    for (int i = 0; i < stencil_field_components(field) && status == STENCIL_OK; i++) {
        status = stencil_field_sample(field, i, slice->low, slice->high, slice->size,
                                      STENCIL_SAMPLING_MEAN, slice->count, values[i]);
    }
    stencil_field_destroy(field);
    return status;
}

static stencil_status draw_plane(stencil_picture *picture, const struct slice *slice,
                                 const char *label, stencil_colours colours)
{
    const struct simulation *simulation = slice->simulation;
    const double cell = simulation_unit(simulation, STENCIL_QUANTITY_LENGTH);
    const double *origin = simulation->origin;
    const double edges[4] = {
        cell * (origin[0] + (double)slice->low[0]), cell * (origin[0] + (double)slice->high[0]),
        cell * (origin[1] + (double)slice->low[1]), cell * (origin[1] + (double)slice->high[1])};
    TRY(label_axes(picture, simulation->in_si ? "x (m)" : "x / L",
                   simulation->in_si ? "y (m)" : "y / L"));
    TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_COLOUR, STENCIL_SCALE_LINEAR, label));
    TRY(stencil_picture_set_image(picture, slice->size[0], slice->size[1], slice->shown, edges,
                                  colours));
    return stencil_picture_set_land(picture, slice->count, slice->solid);
}

/* The contours of the stream function, which is the integral of -v along the lower edge and of u
 * up from there. */
static stencil_status draw_streamlines(stencil_picture *picture, const struct slice *slice)
{
    const int64_t columns = slice->size[0];
    const double *u = slice->velocity[0];
    double *stream = slice->scratch;
    double edge = 0;
    double low = 0;
    double high = 0;
    for (int64_t k = 0; k < slice->count; k++) {
        const double below =
            k < columns ? edge : stream[k - columns] + u[k - columns] * slice->step[1] / 2;
        edge -= k < columns ? slice->velocity[1][k] * slice->step[0] : 0;
        stream[k] = below + u[k] * slice->step[1] / 2;
        low = fmin(low, stream[k]);
        high = fmax(high, stream[k]);
    }
    return high > low ? stencil_picture_set_contours(picture, slice->count, stream,
                                                     round_up((high - low) / STREAMLINES), NULL)
                      : STENCIL_OK;
}

static stencil_status draw_speed(stencil_picture *picture, const void *scene)
{
    const struct slice *slice = scene;
    double *const *u = slice->velocity;
    for (int64_t k = 0; k < slice->count; k++) {
        slice->shown[k] = hypot(hypot(u[0][k], u[1][k]), u[2][k]);
    }
    TRY(draw_plane(picture, slice, slice->simulation->in_si ? "speed (m/s)" : "speed / U",
                   STENCIL_COLOURS_SEQUENTIAL));
    return simulation_is_plane(slice->simulation) ? draw_streamlines(picture, slice) : STENCIL_OK;
}

/* The derivative of `values` along `axis` at sample `k`, one-sided at the edges. */
static double slope(const struct slice *slice, const double *values, int axis, int64_t k)
{
    const int64_t stride = axis == 0 ? 1 : slice->size[0];
    const int64_t index = k / stride % slice->size[axis];
    const int64_t back = index > 0;
    const int64_t ahead = index + 1 < slice->size[axis];
    return (values[k + ahead * stride] - values[k - back * stride]) /
           ((double)(back + ahead) * slice->step[axis]);
}

/* The colours are spent on the eddies, and the layers at the walls go off the scale. Weighting the
 * mean root by itself finds their strength however much calm fluid surrounds them. */
static stencil_status draw_vorticity(stencil_picture *picture, const void *scene)
{
    const struct slice *slice = scene;
    double roots = 0;
    double sizes = 0;
    for (int64_t k = 0; k < slice->count; k++) {
        slice->shown[k] =
            slope(slice, slice->velocity[1], 0, k) - slope(slice, slice->velocity[0], 1, k);
        roots += sqrt(fabs(slice->shown[k]));
        sizes += fabs(slice->shown[k]);
    }
    const double limit = roots > 0 ? 3 * pow(sizes / roots, 2) : 1;
    TRY(stencil_picture_set_range(picture, STENCIL_PICTURE_COLOUR, -limit, limit));
    return draw_plane(picture, slice,
                      slice->simulation->in_si ? "vorticity (1/s)" : "vorticity × L / U",
                      STENCIL_COLOURS_DIVERGING);
}

static stencil_status sample_velocity(const struct slice *slice, const char *name)
{
    TRY(sample(slice, name, slice->velocity));
    const double unit = simulation_unit(slice->simulation, STENCIL_QUANTITY_VELOCITY);
    for (int64_t k = 0; k < slice->count; k++) {
        for (int axis = 0; axis < 3; axis++) {
            slice->velocity[axis][k] *= unit;
        }
    }
    return STENCIL_OK;
}

static stencil_status sample_and_draw(const struct slice *slice)
{
    const struct simulation *simulation = slice->simulation;
    const struct program *program = simulation->program;
    const bool plane = simulation_is_plane(simulation);
    TRY(sample(slice, "solids", &slice->solid));
    for (int64_t k = 0; k < slice->count; k++) {
        slice->solid[k] -= 0.5;
    }
    if (simulation->has_means) {
        TRY(sample_velocity(slice, "mean_velocity"));
        TRY(write_picture(program, MEAN_SPEED_PICTURE,
                          plane ? "The mean flow's speed and streamlines"
                                : "The mean flow's speed in the middle plane",
                          simulation->title, draw_speed, slice));
    }
    TRY(sample_velocity(slice, "velocity"));
    TRY(write_picture(program, SPEED_PICTURE,
                      plane ? "Speed and streamlines" : "Speed in the middle plane",
                      simulation->title, draw_speed, slice));
    return write_picture(program, VORTICITY_PICTURE,
                         plane ? "Vorticity" : "Vorticity about z in the middle plane",
                         simulation->title, draw_vorticity, slice);
}

stencil_status draw_slices(const struct simulation *simulation)
{
    struct slice slice = {.simulation = simulation, .size = {1, 1, 1}, .count = 1};
    slice.low[2] = simulation->size[2] / 2;
    slice.high[2] = slice.low[2] + 1;
    const double view = given_or(simulation->view, HUGE_VAL);
    for (int axis = 0; axis < 2; axis++) {
        const double ahead = axis == 0 ? HUGE_VAL : view;
        slice.low[axis] = (int64_t)fmax(-view - simulation->origin[axis], 0);
        slice.high[axis] =
            (int64_t)fmin(ahead - simulation->origin[axis], (double)simulation->size[axis]);
        const int64_t cells = slice.high[axis] - slice.low[axis];
        slice.size[axis] = cells < MOST_SAMPLES ? cells : MOST_SAMPLES;
        slice.step[axis] = simulation_unit(simulation, STENCIL_QUANTITY_LENGTH) * (double)cells /
                           (double)slice.size[axis];
        slice.count *= slice.size[axis];
    }

    double *values;
    stencil_status status =
        program_agree(simulation->program, allocate_reals(SLICE_ARRAYS * slice.count, &values));
    if (status == STENCIL_OK) {
        for (int axis = 0; axis < 3; axis++) {
            slice.velocity[axis] = values + axis * slice.count;
        }
        slice.solid = values + 3 * slice.count;
        slice.shown = values + 4 * slice.count;
        slice.scratch = values + 5 * slice.count;
        status = sample_and_draw(&slice);
    }
    free(values);
    return status;
}
