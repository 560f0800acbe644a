/* Time series at points. Kernels write the values of cells, a row for each step, into a table on
 * the device, which the host empties once per window of steps. It weighs the cells of each record,
 * and the steps around each sample's time. A record stays with the rank of its nearest cell. */
#ifndef ST_STEPPER_RECORDER_H
#define ST_STEPPER_RECORDER_H

#include "device/staging.h"
#include "field/points.h"

/* The most steps between two visits of the host. It looks at a window once it has queued the next,
 * so the queue holds between one window and two. */
enum { ST_WINDOW = 128 };

/* Row n is the state after `start` + n steps. */
struct st_window {
    int64_t start, rows;
    double times[ST_WINDOW + 1];
};

struct st_record {
    double position[3];
    int64_t first_tap;
    int taps;
    int bits;        /* of a total: see st_quantity. Its one tap only gives it a rank */
    bool is_shared;  /* its cells lie on several ranks */
    int64_t column;  /* in the history; -1 for another rank's */
    double previous; /* its value in the last row of the latest window */
};

struct st_recorder {
    stencil_grid *grid;
    stencil_type type;
    double interval; /* between samples, in seconds; 0 for one per step */

    /* All ranks' records, their cells, and the weights of those. */
    struct st_record *records;
    struct st_point *taps;
    double *weights;
    int64_t count, tap_count;
    int64_t record_capacity, tap_capacity, weight_capacity;
    int64_t columns; /* the records of this rank */
    int64_t totals;

    /* The table has a column for each tap of this rank, after what every rank has: the totals'
     * tallies, and the columns of shared records. Both parts are whole tallies wide. */
    bool is_ready;
    int64_t width, shared_width;
    struct st_buffer *device_taps, *device_table;
    struct st_staging *staging;
    char *table;
    int64_t *shared_bits;

    char *history; /* a row of `type` for each sample */
    double *times; /* of the samples */
    int64_t filed, history_bytes, time_capacity;
    double previous_time;
};

/* Collective. */
stencil_status st_recorder_add(struct st_recorder *recorder, const double *position,
                               const struct st_taps *taps, int quantity, int component, int bits);
/* Forgets all but the first `count` records. */
void st_recorder_keep(struct st_recorder *recorder, int64_t count);

/* Puts the cells on the device, once all have been added. */
stencil_status st_recorder_start(struct st_recorder *recorder);
void st_recorder_release(struct st_recorder *recorder);

/* The samples that there are after `steps` steps, which end at `time`. */
int64_t st_recorder_samples(const struct st_recorder *recorder, int64_t steps, double time);

/* With an interval: whether a sample falls within the step that leads to `row`, which is not 0. */
bool st_recorder_has_sample_before(const struct st_recorder *recorder,
                                   const struct st_window *window, int64_t row);
/* Whether a row, whose step has been planned, must be filled. That is the same on every rank. */
bool st_recorder_needs(const struct st_recorder *recorder, const struct st_window *window,
                       int64_t row);

bool st_recorder_has_point_in(const struct st_recorder *recorder, struct st_box box);
struct st_sampling st_recorder_row(const struct st_recorder *recorder, int64_t row);

/* Where in its table, as one of struct st_tally, the row of `sampling` starts. */
static inline int64_t st_recorder_first_tally(const struct st_recorder *recorder,
                                              struct st_sampling sampling)
{
    return sampling.row_start * st_type_bytes(recorder->type) / (int64_t)sizeof(struct st_tally);
}

static inline int64_t st_tally_value(struct st_tally tally)
{
    return (int64_t)((uint64_t)tally.high << 32 | tally.low);
}

/* Sends for the table's first `rows` rows, without waiting. */
stencil_status st_recorder_fetch(struct st_recorder *recorder, int64_t rows);
/* Collective, with this rank's status. Waits for them, and files the samples that they give. */
stencil_status st_recorder_file(struct st_recorder *recorder, stencil_status status,
                                const struct st_window *window);

/* Makes room for `samples` samples; and makes that many the history, as zeros `time_step` apart. */
stencil_status st_recorder_reserve(struct st_recorder *recorder, int64_t samples);
void st_recorder_clear(struct st_recorder *recorder, int64_t samples, double time_step);

/* Collective. Copies filed samples of `record` to every rank. */
stencil_status st_recorder_read(const struct st_recorder *recorder, int record, int64_t first,
                                int64_t count, double *samples);
/* Overwrites filed samples of `record`, if it is this rank's. */
void st_recorder_write(struct st_recorder *recorder, int record, int64_t first, int64_t count,
                       const double *samples);

#endif
