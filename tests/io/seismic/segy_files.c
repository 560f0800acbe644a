#include "segy_files.h"

#include <math.h>
#include <stdlib.h>

void set_field(struct draft *draft, int byte, int bytes, int64_t value)
{
    for (int i = 0; i < bytes; i++) {
        const int place = draft->little_endian ? i : bytes - 1 - i;
        draft->bytes[byte - 1 + place] = (unsigned char)((uint64_t)value >> 8 * i);
    }
}

void set_trace_field(struct draft *draft, int trace, int byte, int bytes, int64_t value)
{
    set_field(draft, 3600 + trace * DRAFT_TRACE_BYTES + byte, bytes, value);
}

void set_sample(struct draft *draft, int trace, int sample, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    set_trace_field(draft, trace, 241 + 4 * sample, 4, bits);
}

struct draft draft_of(int traces, bool little_endian)
{
    struct draft draft = {little_endian, 3600 + (size_t)traces * DRAFT_TRACE_BYTES, {0}};
    memset(draft.bytes, ' ', 3200);
    draft.bytes[0] = draft.bytes[80] = 'C';
    set_field(&draft, 3217, 2, 2500);
    set_field(&draft, 3221, 2, DRAFT_SAMPLES);
    set_field(&draft, 3225, 2, 5);
    for (int trace = 0; trace < traces; trace++) {
        set_trace_field(&draft, trace, 115, 2, DRAFT_SAMPLES);
    }
    return draft;
}

const char *file_of_draft(const struct draft *draft)
{
    FILE *file = begin_file();
    assert_int_equal(fwrite(draft->bytes, 1, draft->length, file), draft->length);
    return finish_file(file);
}

static void assert_box_marked(stencil_model *model, const int64_t low[3], const int64_t high[3],
                              double unit)
{
    const int y = stencil_model_axes(model) == 3 ? 1 : 2; /* 2-D has the depth in second place */
    const int64_t count = (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
    double *values = allocate(count, sizeof *values);
    assert_ok(stencil_model_read(model, (int64_t[]){low[0], low[y], low[2]},
                                 (int64_t[]){high[0], high[y], high[2]}, values));
    const double *value = values;
    for (int64_t k = low[2]; k < high[2]; k++) {
        for (int64_t j = low[1]; j < high[1]; j++) {
            for (int64_t i = low[0]; i < high[0]; i++) {
                assert_exactly(*value++, unit * marked(i, j, k));
            }
        }
    }
    free(values);
}

void assert_marked(stencil_model *model, int64_t nx, int64_t ny, int64_t nz, double unit)
{
    assert_int_equal(stencil_model_axes(model), ny ? 3 : 2);
    assert_int_equal(stencil_model_size(model, 0), nx);
    assert_int_equal(stencil_model_size(model, 1), ny ? ny : nz);
    assert_int_equal(stencil_model_size(model, 2), ny ? nz : 0);
    const int64_t rows = ny ? ny : 1;
    assert_box_marked(model, (int64_t[]){0, 0, 0}, (int64_t[]){nx, rows, nz}, unit);
    assert_box_marked(model, (int64_t[]){1, ny > 1, 2}, (int64_t[]){nx, rows, nz - 1}, unit);
}

void assert_figures(const double *values, int64_t count, struct figures expected)
{
    struct figures found = {INFINITY, -INFINITY, 0};
    for (int64_t i = 0; i < count; i++) {
        found = (struct figures){fmin(found.min, values[i]), fmax(found.max, values[i]),
                                 found.sum + values[i]};
    }
    assert_near(found.min, expected.min, 1e-7 * fabs(expected.min));
    assert_near(found.max, expected.max, 1e-7 * fabs(expected.max));
    assert_near(found.sum, expected.sum, 1e-9 * fabs(expected.sum));
}
