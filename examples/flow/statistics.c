#include "statistics.h"

#include <math.h>

enum { BATCHES = 4, FEWEST_CYCLES = 5, SHORTEST_PERIOD = 4, MOST_SPECTRAL_SAMPLES = 4096 };
enum { LOBE = 2 }; /* the bins on each side of a line that Hann's window spreads it over */
static const double pi = 3.14159265358979323846;
/* Student's t at 95% for overlapping batches, which have 1.5 (BATCHES - 1) degrees of freedom. */
static const double student = 2.66;
static const double least_kept = 0.75; /* of an amplitude, from one half of a series to the other */

static struct series part_of(struct series series, int part, int parts)
{
    const int64_t first = series.count * part / parts;
    return (struct series){series.values + first, series.count * (part + 1) / parts - first};
}

static double mean_of(struct series series)
{
    double sum = 0;
    for (int64_t i = 0; i < series.count; i++) {
        sum += series.values[i];
    }
    return series.count > 0 ? sum / (double)series.count : (double)NAN;
}

struct line {
    double middle, mean, slope;
};

static struct line fit_line(struct series series)
{
    const double count = (double)series.count;
    struct line line = {(count - 1) / 2, mean_of(series), 0};
    for (int64_t i = 0; i < series.count && count > 1; i++) {
        line.slope +=
            series.values[i] * ((double)i - line.middle) * 12 / (count * (count * count - 1));
    }
    return line;
}

static double residual(struct series series, struct line line, int64_t i)
{
    return series.values[i] - line.mean - line.slope * ((double)i - line.middle);
}

static double deviation_from(struct series series, struct line line)
{
    double sum = 0;
    for (int64_t i = 0; i < series.count; i++) {
        sum += pow(residual(series, line, i), 2);
    }
    return series.count > 0 ? sqrt(sum / (double)series.count) : (double)NAN;
}

/* The mean of the means of all stretches of `period` samples, in which an oscillation of that
 * period has no part. The series is at least that long. */
static double tapered_mean(struct series series, double period)
{
    double sum = 0;
    double weights = 0;
    const double count = (double)series.count;
    for (int64_t i = 0; i < series.count; i++) {
        const double from_end = fmin((double)i + 1, count - (double)i);
        const double weight = fmin(from_end, fmin(period, count - period + 1));
        sum += weight * series.values[i];
        weights += weight;
    }
    return sum / weights;
}

/* Batch means allow for correlation. Here 13 batches of a quarter of the series overlap. */
static double standard_error(struct series series, double period, double mean)
{
    enum { SHIFTS = 4, LAST = SHIFTS * (BATCHES - 1) };
    const int64_t length = (series.count - (int64_t)period + 1) / BATCHES + (int64_t)period - 1;
    double variance = 0;
    for (int k = 0; k <= LAST; k++) {
        const struct series batch = {series.values + (series.count - length) * k / LAST, length};
        variance += pow(tapered_mean(batch, period) - mean, 2) / (LAST + 1);
    }
    return sqrt(variance / (BATCHES - 1));
}

static double trend_of(struct series series, double period)
{
    double means[BATCHES];
    int rises = 0;
    for (int k = 0; k < BATCHES; k++) {
        means[k] = tapered_mean(part_of(series, k, BATCHES), period);
        rises += k > 0 && means[k] > means[k - 1];
    }
    return rises % (BATCHES - 1) == 0 ? means[BATCHES - 1] - means[0] : 0;
}

struct statistics summarise(struct series series, double period)
{
    const double plain = mean_of(series);
    struct statistics result = {plain, NAN, deviation_from(series, (struct line){.mean = plain}),
                                NAN, NAN};
    if (series.count < 2 * (int64_t)BATCHES) {
        return result;
    }
    period = isnan(period) ? 1 : fmin(round(period), floor((double)series.count / BATCHES));
    const struct series early = part_of(series, 0, 2);
    const struct series late = part_of(series, 1, 2);
    const double drift = tapered_mean(late, period) - tapered_mean(early, period);
    result.mean = tapered_mean(series, period);
    result.uncertainty = hypot(student * standard_error(series, period, result.mean), drift);
    result.trend = trend_of(series, period);
    result.swelling = deviation_from(late, fit_line(late)) - deviation_from(early, fit_line(early));
    return result;
}

struct spectrum {
    int64_t count;
    double windowed[2][MOST_SPECTRAL_SAMPLES];
};

/* The squared amplitude at `cycles` in the whole series, by Goertzel's recurrence. */
static double power_at(const struct spectrum *spectrum, double cycles)
{
    const double count = (double)spectrum->count;
    const double twice_cosine = 2 * cos(2 * pi * cycles / count);
    double power = 0;
    for (int k = 0; k < 2; k++) {
        double latest = 0;
        double before = 0;
        for (int64_t i = 0; i < spectrum->count; i++) {
            const double next = spectrum->windowed[k][i] - before + twice_cosine * latest;
            before = latest;
            latest = next;
        }
        power += latest * latest + before * before - twice_cosine * latest * before;
    }
    return power * 16 / (count * count);
}

/* Where the power is greatest, from `first` to `last` cycles in steps of `step`. */
static double find_peak(const struct spectrum *spectrum, double first, double last, double step)
{
    double peak = first;
    double greatest = 0;
    for (int k = 0; first + k * step <= last; k++) {
        const double power = power_at(spectrum, first + k * step);
        peak = power > greatest ? first + k * step : peak;
        greatest = fmax(greatest, power);
    }
    return peak;
}

/* Takes the latest samples. Returns the power over all bins, by Parseval's theorem. */
static double take_spectrum(const struct series pair[2], struct spectrum *spectrum)
{
    spectrum->count = pair->count < MOST_SPECTRAL_SAMPLES ? pair->count : MOST_SPECTRAL_SAMPLES;
    const double count = (double)spectrum->count;
    double total = 0;
    for (int k = 0; k < 2; k++) {
        const struct series latest = {pair[k].values + pair->count - spectrum->count,
                                      spectrum->count};
        const struct line line = fit_line(latest);
        for (int64_t i = 0; i < spectrum->count; i++) {
            const double hann = pow(sin(pi * ((double)i + 0.5) / count), 2);
            spectrum->windowed[k][i] = hann * residual(latest, line, i);
            total += 8 * pow(spectrum->windowed[k][i], 2) / count;
        }
    }
    return total;
}

double find_period(const struct series pair[2], double noise)
{
    if (pair->count < (int64_t)FEWEST_CYCLES * SHORTEST_PERIOD) {
        return NAN;
    }
    struct spectrum spectrum;
    const double total = take_spectrum(pair, &spectrum);
    const double count = (double)spectrum.count;
    const double near = find_peak(&spectrum, 1, count / SHORTEST_PERIOD, 0.5);
    const double cycles = find_peak(&spectrum, near - 0.5, near + 0.5, 1.0 / 256);
    double held = 0;
    for (int bin = -LOBE; bin <= LOBE; bin++) {
        held += power_at(&spectrum, cycles + bin);
    }
    const bool is_clear =
        cycles >= FEWEST_CYCLES && 2 * held > total && power_at(&spectrum, cycles) > noise * noise;
    return is_clear ? count / cycles : (double)NAN;
}

static double amplitude_in_half(const struct series pair[2], int half, double period)
{
    struct spectrum spectrum;
    take_spectrum((struct series[]){part_of(pair[0], half, 2), part_of(pair[1], half, 2)},
                  &spectrum);
    return sqrt(power_at(&spectrum, (double)spectrum.count / period));
}

bool is_sustained(const struct series pair[2], double period, double least)
{
    return isfinite(period) && amplitude_in_half(pair, 1, period) >
                                   fmax(least, least_kept * amplitude_in_half(pair, 0, period));
}
