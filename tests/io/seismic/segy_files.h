/* SEG-Y files put together byte by byte, without libsegyio, and checks of what a model holds. */
#ifndef TESTS_IO_SEISMIC_SEGY_FILES_H
#define TESTS_IO_SEISMIC_SEGY_FILES_H

#include "io/read/sample_files.h"

#include <stencil/io_seismic.h>

#include <string.h>

enum { DRAFT_SAMPLES = 5, DRAFT_TRACE_BYTES = 240 + 4 * DRAFT_SAMPLES, MOST_DRAFT_TRACES = 12 };

struct draft {
    bool little_endian;
    size_t length;
    unsigned char bytes[3600 + MOST_DRAFT_TRACES * DRAFT_TRACE_BYTES];
};

/* IEEE traces at an interval of 2500, whose samples are 0 and whose headers give only their length.
 */
struct draft draft_of(int traces, bool little_endian);

/* Each sets the field of `bytes` bytes that starts at `byte`, as the standard numbers them. */
void set_field(struct draft *draft, int byte, int bytes, int64_t value);
void set_trace_field(struct draft *draft, int trace, int byte, int bytes, int64_t value);
void set_sample(struct draft *draft, int trace, int sample, float value);

/* Writes the scratch file, and returns its path. */
const char *file_of_draft(const struct draft *draft);

/* Different at every node of a model of up to 10 nodes along y and z. */
static inline float marked(int64_t x, int64_t y, int64_t z)
{
    return (float)(1000 + 100 * x + 10 * y + z);
}

/* Checks the size, and that the whole model and a box inside it hold `unit` times marked(). A 2-D
 * model has an `ny` of 0. */
void assert_marked(stencil_model *model, int64_t nx, int64_t ny, int64_t nz, double unit);

/* Opens a velocity model that describes itself. */
static inline stencil_status open_velocity(const char *path, stencil_model **model)
{
    return stencil_model_open(path, STENCIL_MODEL_VELOCITY, 0, NULL, STENCIL_MODEL_ZYX, model);
}

struct figures {
    double min, max, sum;
};

/* Fails unless the values have these figures, to the digits that are published. */
void assert_figures(const double *values, int64_t count, struct figures expected);

#endif
