#include "stepper/recorder.h"

#include "base/checked.h"
#include "base/error.h"
#include "field/host_array.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_own(const struct st_recorder *recorder, const int64_t *cell)
{
    return st_box_contains(recorder->grid->box, st_box_at(3, cell));
}

static stencil_status make_room(struct st_recorder *recorder, int64_t taps)
{
    ST_REQUIRE(taps <= INT_MAX / ST_WINDOW, "the gauges would read more than %d cells",
               INT_MAX / ST_WINDOW);
    void *grown[] = {
        st_reserve(recorder->records, &recorder->record_capacity, recorder->count + 1,
                   sizeof *recorder->records),
        st_reserve(recorder->taps, &recorder->tap_capacity, taps, sizeof *recorder->taps),
        st_reserve(recorder->weights, &recorder->weight_capacity, taps, sizeof *recorder->weights)};
    recorder->records = grown[0] ? grown[0] : recorder->records;
    recorder->taps = grown[1] ? grown[1] : recorder->taps;
    recorder->weights = grown[2] ? grown[2] : recorder->weights;
    return grown[0] && grown[1] && grown[2] ? STENCIL_OK : STENCIL_ERROR_MEMORY;
}

stencil_status st_recorder_add(struct st_recorder *recorder, const double *position,
                               const struct st_taps *taps, int quantity, int component, int bits)
{
    const stencil_grid *grid = recorder->grid;
    ST_TRY(st_agree(grid->comm, make_room(recorder, recorder->tap_count + taps->count)));
    struct st_record *record = &recorder->records[recorder->count++];
    *record =
        (struct st_record){.first_tap = recorder->tap_count, .taps = taps->count, .bits = bits};
    recorder->totals += bits != 0;
    record->column = is_own(recorder, taps->cells[0]) ? recorder->columns++ : -1;
    memcpy(record->position, position, (size_t)grid->axes * sizeof *position);
    const struct st_box home = grid->boxes[st_grid_owner(grid, st_box_at(3, taps->cells[0]))];
    for (int i = 0; i < taps->count; i++) {
        const int64_t *cell = taps->cells[i];
        record->is_shared |= !st_box_contains(home, st_box_at(3, cell));
        recorder->weights[recorder->tap_count] = taps->weights[i];
        recorder->taps[recorder->tap_count++] =
            (struct st_point){{cell[0], cell[1], cell[2]}, -1, quantity, component};
    }
    recorder->is_ready = false;
    return STENCIL_OK;
}

void st_recorder_keep(struct st_recorder *recorder, int64_t count)
{
    while (recorder->count > count) {
        const struct st_record *record = &recorder->records[--recorder->count];
        recorder->tap_count = record->first_tap;
        recorder->columns -= record->column >= 0;
        recorder->totals -= record->bits != 0;
    }
}

static void release_table(struct st_recorder *recorder)
{
    st_buffer_destroy(recorder->device_taps);
    st_buffer_destroy(recorder->device_table);
    st_staging_destroy(recorder->staging);
    free(recorder->table);
    free(recorder->shared_bits);
    recorder->device_taps = recorder->device_table = NULL;
    recorder->staging = NULL;
    recorder->table = NULL;
    recorder->shared_bits = NULL;
    recorder->width = 0;
}

static int64_t columns_per_tally(const struct st_recorder *recorder)
{
    return (int64_t)sizeof(struct st_tally) / st_type_bytes(recorder->type);
}

enum part { TOTALS, SHARED, OWN, ANOTHER_RANKS };

static enum part part_of(const struct st_record *record)
{
    return record->bits          ? TOTALS
           : record->is_shared   ? SHARED
           : record->column >= 0 ? OWN
                                 : ANOTHER_RANKS;
}

static void assign_columns(struct st_recorder *recorder, enum part part)
{
    for (int64_t i = 0; i < recorder->count; i++) {
        const struct st_record *record = &recorder->records[i];
        for (int n = 0; part_of(record) == part && n < record->taps; n++) {
            recorder->taps[record->first_tap + n].column = recorder->width;
            recorder->width += part == TOTALS ? columns_per_tally(recorder) : 1;
        }
    }
    recorder->width = st_round_up(recorder->width, columns_per_tally(recorder));
}

stencil_status st_recorder_start(struct st_recorder *recorder)
{
    release_table(recorder);
    assign_columns(recorder, TOTALS);
    assign_columns(recorder, SHARED);
    recorder->shared_width = recorder->width;
    assign_columns(recorder, OWN);
    recorder->is_ready = true;
    if (recorder->width == 0) {
        return STENCIL_OK;
    }
    stencil_context *context = recorder->grid->context;
    const int64_t bytes = ST_WINDOW * recorder->width * st_type_bytes(recorder->type);
    recorder->table = st_allocate(bytes, 1);
    recorder->shared_bits = st_allocate(ST_WINDOW * recorder->shared_width + 1, sizeof(int64_t));
    if (!recorder->table || !recorder->shared_bits) {
        return STENCIL_ERROR_MEMORY;
    }
    ST_TRY(st_buffer_create_from(context, recorder->tap_count * (int64_t)sizeof *recorder->taps,
                                 recorder->taps, &recorder->device_taps));
    ST_TRY(st_staging_create(context, bytes, &recorder->staging));
    return st_buffer_create(context, bytes, &recorder->device_table);
}

void st_recorder_release(struct st_recorder *recorder)
{
    release_table(recorder);
    free(recorder->records);
    free(recorder->taps);
    free(recorder->weights);
    free(recorder->history);
    free(recorder->times);
}

int64_t st_recorder_samples(const struct st_recorder *recorder, int64_t steps, double time)
{
    if (recorder->interval == 0) {
        return steps + 1;
    }
    /* A time that is meant to be a sample's may have been rounded down. */
    const double intervals = time / recorder->interval * (1 + 1e-14) + 1e-9;
    return 1 + (int64_t)fmin(intervals, (double)ST_TOO_LARGE);
}

bool st_recorder_has_sample_before(const struct st_recorder *recorder,
                                   const struct st_window *window, int64_t row)
{
    return recorder->count > 0 && st_recorder_samples(recorder, 0, window->times[row]) >
                                      st_recorder_samples(recorder, 0, window->times[row - 1]);
}

bool st_recorder_needs(const struct st_recorder *recorder, const struct st_window *window,
                       int64_t row)
{
    return recorder->count > 0 && (recorder->interval == 0 || row == 0 ||
                                   st_recorder_has_sample_before(recorder, window, row) ||
                                   st_recorder_has_sample_before(recorder, window, row + 1));
}

bool st_recorder_has_point_in(const struct st_recorder *recorder, struct st_box box)
{
    for (int64_t i = 0; i < recorder->tap_count; i++) {
        if (st_box_contains(box, st_box_at(3, recorder->taps[i].cell))) {
            return true;
        }
    }
    return recorder->totals > 0;
}

struct st_sampling st_recorder_row(const struct st_recorder *recorder, int64_t row)
{
    return (struct st_sampling){recorder->device_taps, recorder->tap_count, recorder->device_table,
                                row * recorder->width};
}

stencil_status st_recorder_fetch(struct st_recorder *recorder, int64_t rows)
{
    const struct st_bytes filled = {0, rows * recorder->width * st_type_bytes(recorder->type)};
    if (filled.size == 0) {
        return STENCIL_OK;
    }
    ST_TRY(st_staging_read(recorder->staging, recorder->device_table, filled));
    return recorder->totals > 0 ? st_buffer_clear(recorder->device_table, filled.size) : STENCIL_OK;
}

/* Collective. Only the owner of a cell writes its column, so a sum of the bits is its value. */
static stencil_status share_taps(const struct st_recorder *recorder, int64_t rows)
{
    const int64_t words = recorder->shared_width / columns_per_tally(recorder);
    const int64_t row_bytes = recorder->width * st_type_bytes(recorder->type);
    const size_t bytes = (size_t)words * sizeof *recorder->shared_bits;
    for (int64_t row = 0; row < rows; row++) {
        memcpy(recorder->shared_bits + row * words, recorder->table + row * row_bytes, bytes);
    }
    ST_TRY(
        st_comm_combine(recorder->grid->comm, ST_SUM, (int)(rows * words), recorder->shared_bits));
    for (int64_t row = 0; row < rows; row++) {
        memcpy(recorder->table + row * row_bytes, recorder->shared_bits + row * words, bytes);
    }
    return STENCIL_OK;
}

/* The other cells take the weight of those that have no value, such as land. */
static double value_in_row(const struct st_recorder *recorder, const struct st_record *record,
                           int64_t row)
{
    const int64_t first = row * recorder->width + recorder->taps[record->first_tap].column;
    if (record->bits) {
        const struct st_tally *tallies = (const void *)recorder->table;
        return ldexp((double)st_tally_value(tallies[first / columns_per_tally(recorder)]),
                     -record->bits);
    }
    const double *weights = recorder->weights + record->first_tap;
    double sum = -0.0;
    double weight = 0;
    int used = 0;
    for (int n = 0; n < record->taps; n++) {
        const double value = recorder->type == STENCIL_F64
                                 ? ((const double *)recorder->table)[first + n]
                                 : ((const float *)recorder->table)[first + n];
        if (!isnan(value)) {
            sum += weights[n] * value;
            weight += weights[n];
            used++;
        }
    }
    return used == record->taps ? sum : used > 0 ? sum / weight : NAN;
}

/* Files the next sample, which lies `lag` of a step before `row`. */
static void file_sample(struct st_recorder *recorder, int64_t row, double lag)
{
    const int64_t first = recorder->filed * recorder->columns;
    for (int64_t i = 0; i < recorder->count; i++) {
        const struct st_record *record = &recorder->records[i];
        if (record->column < 0) {
            continue;
        }
        double value = value_in_row(recorder, record, row);
        if (lag > 0) {
            const double before =
                row > 0 ? value_in_row(recorder, record, row - 1) : record->previous;
            value += lag * (before - value);
        }
        if (recorder->type == STENCIL_F64) {
            ((double *)recorder->history)[first + record->column] = value;
        } else {
            ((float *)recorder->history)[first + record->column] = (float)value;
        }
    }
}

static stencil_status file_row(struct st_recorder *recorder, const struct st_window *window,
                               int64_t row)
{
    const double now = window->times[row];
    const double step = now - (row > 0 ? window->times[row - 1] : recorder->previous_time);
    const int64_t samples = st_recorder_samples(recorder, window->start + row, now);
    ST_TRY(st_recorder_reserve(recorder, samples));
    for (; recorder->filed < samples; recorder->filed++) {
        const double time =
            recorder->interval > 0 ? (double)recorder->filed * recorder->interval : now;
        recorder->times[recorder->filed] = time;
        file_sample(recorder, row, time < now && step > 0 ? fmin((now - time) / step, 1) : 0);
    }
    return STENCIL_OK;
}

stencil_status st_recorder_file(struct st_recorder *recorder, stencil_status status,
                                const struct st_window *window)
{
    if (status == STENCIL_OK && recorder->width > 0) {
        status = st_staging_wait(recorder->staging, recorder->table);
    }
    if (recorder->shared_width > 0) {
        status = st_first_failure(status, share_taps(recorder, window->rows));
    }
    if (status != STENCIL_OK || recorder->count == 0) {
        return status;
    }
    /* The first row may have been filed before, and the state has been written to since. */
    if (recorder->interval == 0 || window->start == 0) {
        recorder->filed = window->start;
    }
    for (int64_t row = 0; row < window->rows; row++) {
        ST_TRY(file_row(recorder, window, row));
    }
    recorder->previous_time = window->times[window->rows - 1];
    for (int64_t i = 0; i < recorder->count; i++) {
        struct st_record *record = &recorder->records[i];
        record->previous =
            record->column < 0 ? 0 : value_in_row(recorder, record, window->rows - 1);
    }
    return STENCIL_OK;
}

static int64_t history_bytes(const struct st_recorder *recorder, int64_t samples)
{
    return st_times(samples, recorder->columns * st_type_bytes(recorder->type));
}

stencil_status st_recorder_reserve(struct st_recorder *recorder, int64_t samples)
{
    char *history = st_reserve(recorder->history, &recorder->history_bytes,
                               st_max(history_bytes(recorder, samples), 1), 1);
    double *times = st_reserve(recorder->times, &recorder->time_capacity,
                               recorder->count > 0 ? samples : 1, sizeof *times);
    recorder->history = history ? history : recorder->history;
    recorder->times = times ? times : recorder->times;
    return history && times ? STENCIL_OK : STENCIL_ERROR_MEMORY;
}

void st_recorder_clear(struct st_recorder *recorder, int64_t samples, double time_step)
{
    memset(recorder->history, 0, (size_t)history_bytes(recorder, samples));
    for (int64_t n = 0; n < samples && recorder->count > 0; n++) {
        recorder->times[n] = (double)n * (recorder->interval > 0 ? recorder->interval : time_step);
    }
    recorder->filed = samples;
}

static struct st_host_array column_of(const struct st_recorder *recorder, int record)
{
    const struct st_view view = {.origin = recorder->records[record].column,
                                 .stride = {recorder->columns}};
    return (struct st_host_array){recorder->history, recorder->history, recorder->type, view};
}

void st_recorder_write(struct st_recorder *recorder, int record, int64_t first, int64_t count,
                       const double *samples)
{
    if (recorder->records[record].column >= 0) {
        const struct st_box span = {{first, 0, 0}, {first + count, 1, 1}};
        st_host_copy(span, column_of(recorder, record),
                     (struct st_host_array){samples, NULL, STENCIL_F64, st_dense_view(span)});
    }
}

stencil_status st_recorder_read(const struct st_recorder *recorder, int record, int64_t first,
                                int64_t count, double *samples)
{
    const struct st_record *chosen = &recorder->records[record];
    if (chosen->column >= 0) {
        const struct st_box span = {{first, 0, 0}, {first + count, 1, 1}};
        st_host_copy(span, (struct st_host_array){NULL, samples, STENCIL_F64, st_dense_view(span)},
                     column_of(recorder, record));
    }
    const struct st_box cell = st_box_at(3, recorder->taps[chosen->first_tap].cell);
    return st_comm_broadcast(recorder->grid->comm, st_grid_owner(recorder->grid, cell),
                             count * (int64_t)sizeof *samples, samples);
}
