/* Models as bare float32 values, without any header. */
#include "model.h"

#include "../base/scan.h"

#include <stdlib.h>
#include <unistd.h>

enum { VALUE_BYTES = 4, RUN_VALUES = 4096, PROBES = 64 };

struct raw_file {
    FILE *file;
    bool big_endian;
};

static uint32_t word_at(const unsigned char *bytes, bool big_endian)
{
    uint32_t word = 0;
    for (int i = 0; i < VALUE_BYTES; i++) {
        word = word << 8 | bytes[big_endian ? i : VALUE_BYTES - 1 - i];
    }
    return word;
}

static stencil_status read_bytes(const stencil_model *model, int64_t first, int64_t count,
                                 unsigned char *bytes)
{
    const struct raw_file *raw = model->source;
    const ssize_t got =
        pread(fileno(raw->file), bytes, (size_t)count * VALUE_BYTES, first * VALUE_BYTES);
    if (got < 0) {
        return SIO_READ_FAILED(model->path);
    }
    if (got < count * VALUE_BYTES) {
        return SIO_FAIL(STENCIL_ERROR_FILE, "%s has become shorter since it was opened",
                        model->path);
    }
    return STENCIL_OK;
}

static stencil_status read_run(const stencil_model *model, int64_t first, int64_t count,
                               double *values)
{
    const struct raw_file *raw = model->source;
    unsigned char bytes[RUN_VALUES * VALUE_BYTES];
    for (int64_t done = 0; done < count; done += RUN_VALUES) {
        const int64_t now = count - done < RUN_VALUES ? count - done : RUN_VALUES;
        SIO_TRY(read_bytes(model, first + done, now, bytes));
        for (int64_t i = 0; i < now; i++) {
            values[done + i] = sio_float_of(word_at(bytes + i * VALUE_BYTES, raw->big_endian));
        }
    }
    return STENCIL_OK;
}

static stencil_status read_box(const stencil_model *model, const int64_t first[3],
                               const int64_t count[3], double *values)
{
    const int64_t line = model->along[model->order[0]].size;
    const int64_t lines = model->along[model->order[1]].size;
    for (int64_t k = first[2]; k < first[2] + count[2]; k++) {
        for (int64_t j = first[1]; j < first[1] + count[1]; j++) {
            SIO_TRY(read_run(model, first[0] + line * (j + lines * k), count[0], values));
            values += count[0];
        }
    }
    return STENCIL_OK;
}

static void close_raw(void *source)
{
    struct raw_file *raw = source;
    if (raw->file) {
        (void)fclose(raw->file); /* nothing was written, so nothing can be lost */
    }
    free(raw);
}

/* From 1/2 to 2^17, as velocities and densities are in any usual unit. Positive floats sort as
 * their bits do, and comparing those cannot raise an exception. */
static bool is_plausible(uint32_t word)
{
    return word >= 0x3F000000 && word < 0x48000000;
}

/* Little-endian, unless only the other order makes sense of values from all over the file. */
static stencil_status find_byte_order(const stencil_model *model, int64_t values, bool *big_endian)
{
    bool plausible[2] = {true, true};
    for (int64_t probe = 0; probe < PROBES; probe++) {
        unsigned char bytes[VALUE_BYTES];
        const int64_t index = values < PROBES ? probe % values : probe * (values / PROBES);
        SIO_TRY(read_bytes(model, index, 1, bytes));
        plausible[0] &= is_plausible(word_at(bytes, false));
        plausible[1] &= is_plausible(word_at(bytes, true));
    }
    *big_endian = plausible[1] && !plausible[0];
    return STENCIL_OK;
}

static stencil_status check_length(const stencil_model *model, int64_t length)
{
    if (model->axes == 0) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s is neither netCDF nor SEG-Y; if its %lld bytes are raw float32, give "
                        "its size",
                        model->path, (long long)length);
    }
    double needed = VALUE_BYTES; /* a double cannot overflow here, and is exact for any real file */
    for (int slot = 0; slot < 3; slot++) {
        needed *= (double)model->along[slot].size;
    }
    if (needed != (double)length) {
        return SIO_FAIL(
            STENCIL_ERROR_FORMAT, "%s has %lld bytes, but raw float32 of size %s takes %.0f; %s",
            model->path, (long long)length, sio_model_size_text(model).text, needed,
            2 * needed == (double)length ? "if it holds float64, convert it" : "check the size");
    }
    return STENCIL_OK;
}

stencil_status sio_model_open_raw(stencil_model *model)
{
    struct raw_file *raw = calloc(1, sizeof *raw);
    if (!raw) {
        return SIO_OUT_OF_MEMORY(model->path);
    }
    model->format = "raw float32";
    model->source = raw;
    model->read = read_box;
    model->close = close_raw;
    int64_t length = 0;
    SIO_TRY(sio_open_input(model->path, &raw->file, &length));
    SIO_TRY(check_length(model, length));
    return find_byte_order(model, length / VALUE_BYTES, &raw->big_endian);
}
