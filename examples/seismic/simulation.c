#include "simulation.h"

#include "timing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_DEFAULT_RECEIVERS = 1001 };

/* Two nodes down, where a free surface does not silence them. */
static void default_place(const struct earth *earth, double place[3])
{
    const int down = earth->axes - 1;
    for (int axis = 0; axis < earth->axes; axis++) {
        const double inset = axis == down
                                 ? fmin(2 * earth->spacing[axis], earth_length(earth, axis))
                                 : earth_length(earth, axis) / 2;
        place[axis] = earth->origin[axis] + inset;
    }
}

static stencil_status complete_survey(struct settings *settings, const struct earth *earth)
{
    const int axes = earth->axes;
    double from[3];
    double to[3];
    default_place(earth, from);
    default_place(earth, to);
    TRY(places_complete(&settings->sources, axes));
    TRY(places_complete(&settings->receivers, axes));
    if (settings->sources.count == 0) {
        TRY(places_add_line(&settings->sources, axes, from, from, 1));
    }
    if (settings->receivers.count > 0) {
        return STENCIL_OK;
    }
    const int64_t stride = (earth->size[0] - 1) / MOST_DEFAULT_RECEIVERS + 1;
    const int64_t gaps = (earth->size[0] - 1) / stride;
    from[0] = earth->origin[0];
    to[0] = earth->origin[0] + (double)(gaps * stride) * earth->spacing[0];
    if (axes == 3) {
        from[1] = to[1] = place_at(&settings->sources, 0)[1];
    }
    return places_add_line(&settings->receivers, axes, from, to, gaps + 1);
}

static stencil_status copy_wavelet(stencil_segy *file, const char *path, struct wavelet *wavelet)
{
    wavelet->count = stencil_segy_samples(file);
    wavelet->interval = stencil_segy_interval(file);
    if (stencil_segy_traces(file) != 1 || wavelet->interval == 0) {
        return REFUSE("%s has %" PRId64 " traces at an interval of %g s; a wavelet is one trace, "
                      "with its interval",
                      path, stencil_segy_traces(file), wavelet->interval);
    }
    TRY(allocate_reals(wavelet->count, &wavelet->samples));
    return stencil_segy_read(file, 0, 0, wavelet->count, wavelet->samples);
}

static stencil_status read_wavelet(const char *path, struct wavelet *wavelet)
{
    stencil_segy *file;
    TRY(stencil_segy_open(path, &file));
    const stencil_status status = copy_wavelet(file, path, wavelet);
    stencil_segy_destroy(file);
    return status;
}

static stencil_status create_solver(struct simulation *simulation)
{
    const struct settings *settings = simulation->settings;
    const struct earth *earth = simulation->earth;
    TRY(stencil_acoustic_create(earth->velocity, &simulation->solver));
    stencil_solver *solver = simulation->solver;
    TRY(stencil_acoustic_set_order(solver, (int)settings->order));
    TRY(stencil_acoustic_set_density(solver, earth->density));
    TRY(stencil_acoustic_set_frequency(solver, simulation->frequency));
    for (int face = 0; face < 2 * earth->axes; face++) {
        TRY(stencil_solver_set_open(solver, (stencil_face)face, settings->absorb));
    }
    const stencil_face top = earth->axes == 3 ? STENCIL_FACE_Z_LOW : STENCIL_FACE_Y_LOW;
    return settings->free_surface ? stencil_acoustic_set_free_surface(solver, top) : STENCIL_OK;
}

/* Says which of the user's places the solver refused. */
static stencil_status blame(stencil_status status, const struct places *places, int64_t index)
{
    if (status != STENCIL_ERROR_ARGUMENT) {
        return status;
    }
    return REFUSE("%s %" PRId64 " at (%s): %s", places->kind, index + 1,
                  joined(places->axes, place_at(places, index), ", ").text, error_text());
}

static stencil_status add_sources(const struct simulation *simulation, int64_t first, int64_t end)
{
    const struct places *sources = &simulation->settings->sources;
    const struct wavelet *wavelet = &simulation->wavelet;
    for (int64_t i = first; i < end; i++) {
        const double *place = place_at(sources, i);
        TRY(blame(
            wavelet->samples
                ? stencil_acoustic_add_source(simulation->solver, place, wavelet->interval,
                                              wavelet->count, wavelet->samples)
                : stencil_acoustic_add_ricker(simulation->solver, place, simulation->frequency, 1),
            sources, i));
    }
    return STENCIL_OK;
}

static void warn_of_silence(const struct simulation *simulation, const struct places *places)
{
    const int down = places->axes - 1;
    for (int64_t i = 0; simulation->settings->free_surface && i < places->count; i++) {
        if (place_at(places, i)[down] == simulation->earth->origin[down]) {
            program_warn(simulation->program,
                         "%s %" PRId64 " lies on the free surface, where the pressure is always 0; "
                         "put it deeper",
                         places->kind, i + 1);
            return;
        }
    }
}

/* With every shot's source, so that a bad one is refused before the first is fired. */
static stencil_status lay_out_survey(const struct simulation *simulation)
{
    const struct places *sources = &simulation->settings->sources;
    const struct places *receivers = &simulation->settings->receivers;
    TRY(add_sources(simulation, 0, sources->count));
    for (int64_t i = 0; i < receivers->count; i++) {
        TRY(blame(stencil_acoustic_add_receiver(simulation->solver, place_at(receivers, i), NULL),
                  receivers, i));
    }
    warn_of_silence(simulation, sources);
    warn_of_silence(simulation, receivers);
    return STENCIL_OK;
}

/* Other ranks than 0 need room for only one trace. */
static stencil_status allocate_traces(struct simulation *simulation)
{
    const int64_t kept = simulation->program->rank == 0 ? simulation->settings->receivers.count : 1;
    simulation->peaks = calloc((size_t)kept, sizeof *simulation->peaks);
    if (!simulation->peaks ||
        allocate_reals(kept * simulation->samples, &simulation->traces) != STENCIL_OK) {
        return FAIL(STENCIL_ERROR_MEMORY,
                    "the host has no memory for %" PRId64 " traces of %" PRId64
                    " samples; use fewer receivers, or a shorter --duration",
                    kept, simulation->samples);
    }
    return STENCIL_OK;
}

stencil_status simulation_create(const struct program *program, struct settings *settings,
                                 const struct earth *earth, struct simulation *simulation)
{
    *simulation = (struct simulation){.program = program, .settings = settings, .earth = earth};
    TRY(program_agree(program, complete_survey(settings, earth)));
    if (settings->wavelet) {
        TRY(program_agree(program, read_wavelet(settings->wavelet, &simulation->wavelet)));
    }
    simulation->shots = settings->simultaneous ? 1 : settings->sources.count;
    simulation->frequency = choose_frequency(settings, earth);
    TRY(create_solver(simulation));
    TRY(lay_out_survey(simulation));
    TRY(set_clock(simulation));
    return program_agree(program, allocate_traces(simulation));
}

void simulation_destroy(struct simulation *simulation)
{
    stencil_solver_destroy(simulation->solver);
    free(simulation->wavelet.samples);
    free(simulation->traces);
    free(simulation->peaks);
}

stencil_status simulation_aim(const struct simulation *simulation, int64_t shot)
{
    const int64_t sources = simulation->settings->sources.count / simulation->shots;
    TRY(stencil_acoustic_reset(simulation->solver));
    TRY(stencil_acoustic_clear_sources(simulation->solver));
    return add_sources(simulation, shot, shot + sources);
}

stencil_status simulation_read_traces(const struct simulation *simulation)
{
    const double interval = simulation->interval == simulation->dt ? 0 : simulation->interval;
    for (int64_t receiver = 0; receiver < simulation->settings->receivers.count; receiver++) {
        const int64_t slot = simulation->program->rank == 0 ? receiver : 0;
        double *trace = simulation->traces + slot * simulation->samples;
        TRY(stencil_acoustic_read_trace(simulation->solver, (int)receiver, interval,
                                        simulation->samples, trace));
        int64_t largest = 0;
        for (int64_t n = 1; n < simulation->samples; n++) {
            largest = fabs(trace[n]) > fabs(trace[largest]) ? n : largest;
        }
        simulation->peaks[slot] =
            (struct peak){trace[largest], (double)largest * simulation->interval};
    }
    return STENCIL_OK;
}
