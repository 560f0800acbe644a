/* The list of sources, and what each emits. */
#include "base/checked.h"
#include "base/hash.h"
#include "solvers/acoustic/acoustic.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Collective. Takes over the wavelet's samples. `status` is the outcome of checking it. */
static stencil_status add_source(stencil_solver *solver, stencil_status status,
                                 const double *position, struct acoustic_wavelet wavelet)
{
    struct acoustic *acoustic = acoustic_of(solver);
    struct acoustic_source *grown = st_reserve(acoustic->sources, &acoustic->source_capacity,
                                               acoustic->source_count + 1, sizeof *grown);
    acoustic->sources = grown ? grown : acoustic->sources;
    struct acoustic_source source = {.wavelet = wavelet};
    status = st_acoustic_find_place(solver, grown ? status : STENCIL_ERROR_MEMORY, "source",
                                    position, &source.place);
    if (status == STENCIL_OK) {
        const double numbers[] = {wavelet.frequency, wavelet.amplitude, wavelet.interval};
        const uint64_t hash = st_hash(st_hash_numbers(ST_HASH_START, 3, numbers), wavelet.samples,
                                      (size_t)wavelet.count * sizeof *wavelet.samples);
        status = st_agree_alike(solver->grid->comm, STENCIL_OK, "the wavelet", 1,
                                (const int64_t[]){(int64_t)hash});
    }
    if (status != STENCIL_OK) {
        free(wavelet.samples);
        return status;
    }
    acoustic->sources[acoustic->source_count++] = source;
    solver->time_steps_known = false;
    return STENCIL_OK;
}

static stencil_status check_ricker(const stencil_solver *solver, double hertz, double amplitude)
{
    ST_REQUIRE(isnormal(hertz) && hertz > 0, "the frequency is %g Hz; it must be positive", hertz);
    ST_REQUIRE(st_fits(solver->precision, amplitude),
               "the amplitude is %g; it must be finite in the solver's precision", amplitude);
    return STENCIL_OK;
}

stencil_status stencil_acoustic_add_ricker(stencil_solver *solver, const double *position,
                                           double hertz, double amplitude)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_acoustic_method));
    return add_source(solver, check_ricker(solver, hertz, amplitude), position,
                      (struct acoustic_wavelet){.frequency = hertz, .amplitude = amplitude});
}

/* In cycles per sample: that of the Ricker wavelet with the same mean square frequency. */
static double peak_frequency(int64_t count, const double *samples, double largest)
{
    if (largest == 0) {
        return 0;
    }
    double energy = 0;
    double change = 0;
    for (int64_t i = 0; i < count; i++) {
        energy += pow(samples[i] / largest, 2);
        change += i > 0 ? pow(samples[i] / largest - samples[i - 1] / largest, 2) : 0;
    }
    const double mean = asin(fmin(sqrt(change / energy) / 2, 1)) / ST_PI;
    return mean / sqrt(1.25);
}

static stencil_status copy_wavelet(const stencil_solver *solver, double interval, int64_t count,
                                   const double *samples, struct acoustic_wavelet *wavelet)
{
    ST_REQUIRE(interval == 0 || (isnormal(interval) && interval > 0),
               "the interval is %g s; it must be positive, or 0 for a sample per step", interval);
    ST_REQUIRE(count >= 1, "the wavelet has %" PRId64 " samples; it needs at least 1", count);
    ST_NEED(samples);
    double largest = 0;
    for (int64_t i = 0; i < count; i++) {
        ST_REQUIRE(st_fits(solver->precision, samples[i]),
                   "sample %" PRId64 " is %g; it must be finite in the solver's precision", i,
                   samples[i]);
        largest = fmax(largest, fabs(samples[i]));
    }
    double *copy = st_allocate(count, sizeof *copy);
    if (!copy) {
        return STENCIL_ERROR_MEMORY;
    }
    memcpy(copy, samples, (size_t)count * sizeof *copy);
    const double frequency =
        peak_frequency(count, samples, largest) / (interval > 0 ? interval : 1);
    *wavelet = (struct acoustic_wavelet){frequency, largest, interval, count, copy};
    return STENCIL_OK;
}

stencil_status stencil_acoustic_add_source(stencil_solver *solver, const double *position,
                                           double interval, int64_t count, const double *samples)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_acoustic_method));
    struct acoustic_wavelet wavelet = {0};
    const stencil_status status = copy_wavelet(solver, interval, count, samples, &wavelet);
    return add_source(solver, status, position, wavelet);
}

void st_acoustic_forget_sources(struct acoustic *acoustic)
{
    while (acoustic->source_count > 0) {
        free(acoustic->sources[--acoustic->source_count].wavelet.samples);
    }
}

stencil_status stencil_acoustic_clear_sources(stencil_solver *solver)
{
    ST_ENTER();
    ST_TRY(st_acoustic_check_changeable(solver));
    st_acoustic_forget_sources(acoustic_of(solver));
    return STENCIL_OK;
}

static double ricker(const struct acoustic_wavelet *wavelet, double time)
{
    const double a = pow(ST_PI * (wavelet->frequency * time - 1.5), 2);
    return a < 700 ? wavelet->amplitude * ((1 - 2 * a) * exp(-a)) : 0;
}

/* Where a step falls among samples of one interval. Sources mostly share theirs, and so this. */
struct instant {
    double interval;
    int64_t sample; /* at or before the step */
    double weights[ACOUSTIC_SPREAD];
};

static struct instant instant_of(int64_t step, double time_step, double interval)
{
    const double samples = (double)step * (interval > 0 ? time_step / interval : 1);
    const double whole = floor(fmin(samples, (double)ST_TOO_LARGE) + 1e-9);
    struct instant instant = {.interval = interval, .sample = (int64_t)whole};
    const double fraction = samples - whole;
    st_acoustic_sinc(fraction > 1e-9 && fraction < 1 ? fraction : 0, instant.weights);
    return instant;
}

static double interpolate(const struct acoustic_wavelet *wavelet, const struct instant *instant)
{
    double sum = 0;
    for (int i = 0; i < ACOUSTIC_SPREAD; i++) {
        const int64_t sample = instant->sample + i - ACOUSTIC_SPREAD_BEFORE;
        if (sample >= 0 && sample < wavelet->count) {
            sum += instant->weights[i] * wavelet->samples[sample];
        }
    }
    return sum;
}

void st_acoustic_evaluate_wavelets(const struct acoustic *acoustic, int64_t step, double *values)
{
    const double time_step = acoustic->solver.time_step;
    struct instant instant = instant_of(step, time_step, 0);
    for (int64_t i = 0; i < acoustic->source_count; i++) {
        const struct acoustic_wavelet *wavelet = &acoustic->sources[i].wavelet;
        if (!acoustic->sources[i].acts_here) {
            values[i] = 0;
        } else if (!wavelet->samples) {
            values[i] = ricker(wavelet, (double)step * time_step);
        } else {
            if (instant.interval != wavelet->interval) {
                instant = instant_of(step, time_step, wavelet->interval);
            }
            values[i] = interpolate(wavelet, &instant);
        }
    }
}
