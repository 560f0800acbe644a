#include "pictures.h"

#include <math.h>
#include <stdlib.h>

enum { MAP_PIXELS = 1100 };

/* What the pictures show. For the maps, rank 0 holds the region shrunk to picture size. */
struct scene {
    const struct simulation *simulation;
    const struct gauge_list *gauges;
    int64_t low[2];
    int64_t high[2];
    int64_t size[2];
    int64_t count;
    double *elevation;
    double *height;
    double *arrival; /* in the run's unit of time; NaN where the wave never came */
};

struct time_unit {
    double seconds;
    const char *suffix;
    const char *label;
};

static struct time_unit time_unit(const struct simulation *simulation)
{
    const double duration = simulation_duration(simulation);
    if (duration >= 3 * 3600) {
        return (struct time_unit){3600, " h", "time (hours)"};
    }
    if (duration >= 3 * 60) {
        return (struct time_unit){60, " min", "time (minutes)"};
    }
    return (struct time_unit){1, " s", "time (seconds)"};
}

/* The least of ..., 0.5, 1, 2, 5, 10, ... that is not below `value`. */
static double round_up(double value)
{
    const double decade = pow(10, floor(log10(value)));
    if (value > 2 * decade) {
        return value > 5 * decade ? 10 * decade : 5 * decade;
    }
    return value > decade ? 2 * decade : decade;
}

static double largest(int64_t count, const double *values)
{
    double result = 0;
    for (int64_t k = 0; k < count; k++) {
        result = fmax(result, values[k]);
    }
    return result;
}

/* Creates a picture, lets `draw` fill it from `scene`, and writes it. */
static stencil_status make_picture(const struct simulation *simulation, const char *name,
                                   const char *heading,
                                   stencil_status (*draw)(stencil_picture *, const struct scene *),
                                   const struct scene *scene)
{
    char path[PATH_SIZE];
    char title[2 * TITLE_SIZE];
    stencil_picture *picture;
    TRY(program_out_path(simulation->program, name, path));
    (void)snprintf(title, sizeof title, "%s\n%s", heading, simulation->domain->title);
    TRY(stencil_picture_create(title, &picture));
    stencil_status status = draw(picture, scene);
    if (status == STENCIL_OK) {
        status = stencil_picture_write(picture, path);
    }
    stencil_picture_destroy(picture);
    return status;
}

/* What both maps have: axes, an image of `values`, land and gauges. */
static stencil_status draw_map(stencil_picture *picture, const struct scene *scene,
                               const double *values, stencil_colours colours)
{
    const struct domain *domain = scene->simulation->domain;
    const bool in_km = !domain->geographic && (double)domain->size[0] * domain->spacing >= 5000;
    const double unit = in_km ? 1000 : 1;
    const double edges[4] = {domain_limit(domain, WEST) / unit, domain_limit(domain, EAST) / unit,
                             domain_limit(domain, SOUTH) / unit,
                             domain_limit(domain, NORTH) / unit};

    TRY(stencil_picture_set_size(picture, 1400, MAP_PIXELS));
    if (domain->geographic) {
        TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_X, STENCIL_SCALE_LONGITUDE, NULL));
        TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_Y, STENCIL_SCALE_MERCATOR, NULL));
    } else {
        TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_X, STENCIL_SCALE_LINEAR,
                                     in_km ? "x (km)" : "x (m)"));
        TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_Y, STENCIL_SCALE_LINEAR,
                                     in_km ? "y (km)" : "y (m)"));
    }
    TRY(stencil_picture_set_image(picture, scene->size[0], scene->size[1], values, edges, colours));
    TRY(stencil_picture_set_land(picture, scene->count, scene->elevation));
    for (int i = 0; i < scene->gauges->count; i++) {
        const struct gauge *gauge = &scene->gauges->items[i];
        TRY(stencil_picture_add_marker(picture, gauge->name, STENCIL_MARKER_TRIANGLE,
                                       gauge->position[0] / unit, gauge->position[1] / unit));
    }
    return STENCIL_OK;
}

/* The geometric mean of the height wherever the wave came. */
static double typical_height(const struct scene *scene)
{
    const double threshold = scene->simulation->threshold;
    double sum = 0;
    int64_t count = 0;
    for (int64_t k = 0; k < scene->count; k++) {
        if (scene->height[k] > threshold) {
            sum += log(scene->height[k]);
            count++;
        }
    }
    return count > 0 ? exp(sum / (double)count) : threshold;
}

/* The colours are spent on the open sea, where the wave is far lower than at its source. */
static stencil_status draw_height(stencil_picture *picture, const struct scene *scene)
{
    const double typical = typical_height(scene);
    const double top = fmax(typical, fmin(8 * typical, largest(scene->count, scene->height)));
    TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_COLOUR, STENCIL_SCALE_LOG,
                                 "height above still water (m)"));
    TRY(stencil_picture_set_range(picture, STENCIL_PICTURE_COLOUR, typical / 2.5, top));
    return draw_map(picture, scene, scene->height, STENCIL_COLOURS_HEAT);
}

static stencil_status draw_arrival(stencil_picture *picture, const struct scene *scene)
{
    const struct time_unit unit = time_unit(scene->simulation);
    const double last =
        fmax(largest(scene->count, scene->arrival), scene->simulation->dt / unit.seconds);
    TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_COLOUR, STENCIL_SCALE_LINEAR,
                                 unit.label));
    TRY(stencil_picture_set_range(picture, STENCIL_PICTURE_COLOUR, 0, last));
    TRY(draw_map(picture, scene, scene->arrival, STENCIL_COLOURS_WATER));
    return stencil_picture_set_contours(picture, scene->count, scene->arrival, round_up(last / 12),
                                        unit.suffix);
}

static stencil_status shrink(const struct scene *scene, const stencil_field *field, double *values)
{
    return stencil_sample_field(field, 0, scene->low, scene->high, scene->size,
                                STENCIL_SAMPLE_CENTRE, scene->count, values);
}

static stencil_status shrink_result(const struct scene *scene, const char *name, double *values)
{
    stencil_field *field;
    TRY(stencil_solver_get_field(scene->simulation->solver, name, &field));
    const stencil_status status = shrink(scene, field, values);
    stencil_field_destroy(field);
    return status;
}

static stencil_status fill_and_draw(const struct scene *scene)
{
    const struct simulation *simulation = scene->simulation;
    TRY(shrink(scene, simulation->depth, scene->elevation));
    TRY(shrink_result(scene, "max_surface", scene->height));
    TRY(shrink_result(scene, "arrival_time", scene->arrival));
    if (simulation->program->rank != 0) {
        return STENCIL_OK;
    }

    const struct time_unit unit = time_unit(simulation);
    for (int64_t k = 0; k < scene->count; k++) {
        scene->elevation[k] = -scene->elevation[k];
        scene->arrival[k] = scene->arrival[k] < 0 ? (double)NAN : scene->arrival[k] / unit.seconds;
    }
    char heading[TITLE_SIZE];
    const double duration = simulation_duration(simulation) / unit.seconds;
    (void)snprintf(heading, sizeof heading, "Maximum height in %.*g%s", duration < 10 ? 2 : 3,
                   duration, unit.suffix);
    TRY(make_picture(simulation, HEIGHT_PICTURE, heading, draw_height, scene));
    (void)snprintf(heading, sizeof heading, "Arrival time of the first %.2g m",
                   simulation->threshold);
    return make_picture(simulation, ARRIVAL_PICTURE, heading, draw_arrival, scene);
}

stencil_status draw_maps(const struct simulation *simulation, const struct gauge_list *gauges)
{
    const struct domain *domain = simulation->domain;
    struct scene scene = {.simulation = simulation, .gauges = gauges, .count = 1};
    for (int axis = 0; axis < 2; axis++) {
        scene.low[axis] = domain->margin[axis];
        scene.high[axis] = domain->size[axis] - domain->margin[axis];
        const int64_t cells = scene.high[axis] - scene.low[axis];
        scene.size[axis] = cells < MAP_PIXELS ? cells : MAP_PIXELS;
        scene.count *= scene.size[axis];
    }

    double *values;
    stencil_status status =
        program_agree(simulation->program, allocate_reals(3 * scene.count, &values));
    if (status == STENCIL_OK) {
        scene.elevation = values;
        scene.height = values + scene.count;
        scene.arrival = values + 2 * scene.count;
        status = program_agree(simulation->program, fill_and_draw(&scene));
    }
    free(values);
    return status;
}

static stencil_status draw_traces(stencil_picture *picture, const struct scene *scene)
{
    const struct simulation *simulation = scene->simulation;
    const struct time_unit unit = time_unit(simulation);
    TRY(stencil_picture_set_size(picture, 1400, 700));
    TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_X, STENCIL_SCALE_LINEAR, unit.label));
    TRY(stencil_picture_set_axis(picture, STENCIL_PICTURE_Y, STENCIL_SCALE_LINEAR,
                                 "surface above still water (m)"));

    double *times;
    TRY(allocate_reals(simulation->steps + 1, &times));
    for (int64_t step = 0; step <= simulation->steps; step++) {
        times[step] = (double)step * simulation->dt / unit.seconds;
    }
    stencil_status status = STENCIL_OK;
    for (int i = 0; i < scene->gauges->count && status == STENCIL_OK; i++) {
        const struct gauge *gauge = &scene->gauges->items[i];
        status = stencil_picture_add_line(picture, gauge->name, STENCIL_LINE_SOLID,
                                          simulation->steps + 1, times, gauge->samples);
    }
    free(times);
    return status;
}

stencil_status draw_gauges(const struct simulation *simulation, const struct gauge_list *gauges)
{
    const struct scene scene = {.simulation = simulation, .gauges = gauges};
    stencil_status status = STENCIL_OK;
    if (simulation->program->rank == 0) {
        status = make_picture(simulation, GAUGES_PICTURE, "Gauges", draw_traces, &scene);
    }
    return program_agree(simulation->program, status);
}
