/* The netCDF library believes a classic header. It allocates whatever a count asks for, copies
 * names of any length into its caller's buffers, and reads past the end of the file as zeros, which
 * would pass for sea level. So the header is walked here first, by the grammar in the netCDF user's
 * guide ("File Format Specifications"). Sizes are doubles, which are exact for any real file. */
#include "classic.h"

#include "file.h"

#include <math.h>
#include <netcdf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = 4, LONGEST_LIST = 1 << 20 };

struct walk {
    const char *path;
    FILE *file;
    int64_t length, position;
    int version;

    double *dimensions; /* their lengths; 0 for the one that counts records */
    int64_t dimension_count;

    double fixed_end;  /* of the data outside the records */
    double record_end; /* of the data in the first record */
    double record_bytes, padded_record_bytes;
    int64_t record_variables;
};

static double padded(double bytes)
{
    return WORD * ceil(bytes / WORD);
}

static stencil_status check_reach(const struct walk *walk, double end)
{
    if (end > (double)walk->length) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s has %lld bytes, but its header declares at least %.0f; it has been "
                        "cut short or damaged",
                        walk->path, (long long)walk->length, end);
    }
    return STENCIL_OK;
}

static stencil_status skip(struct walk *walk, double bytes)
{
    SIO_TRY(check_reach(walk, (double)walk->position + padded(bytes)));
    walk->position += (int64_t)padded(bytes);
    return fseeko(walk->file, walk->position, SEEK_SET) == 0 ? STENCIL_OK
                                                             : SIO_READ_FAILED(walk->path);
}

/* Reads a big-endian number, which is `what` and may be from 0 to `limit`. */
static stencil_status take(struct walk *walk, int bytes, const char *what, double limit,
                           double *value)
{
    unsigned char digits[2 * WORD];
    SIO_TRY(check_reach(walk, (double)(walk->position + bytes)));
    if (fread(digits, (size_t)bytes, 1, walk->file) != 1) {
        return SIO_READ_FAILED(walk->path);
    }
    *value = 0;
    for (int i = 0; i < bytes; i++) {
        *value = 256 * *value + digits[i];
    }
    if (*value > limit) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s is damaged: %s at byte %lld is %.0f, and the limit is %.0f", walk->path,
                        what, (long long)walk->position, *value, limit);
    }
    walk->position += bytes;
    return STENCIL_OK;
}

static stencil_status take_count(struct walk *walk, const char *what, double limit, double *count)
{
    return take(walk, walk->version == 5 ? 2 * WORD : WORD, what, limit, count);
}

/* Takes a list's tag and its length. No entry is shorter than two words. */
static stencil_status begin_list(struct walk *walk, int64_t *entries)
{
    double count = 0;
    SIO_TRY(skip(walk, WORD));
    SIO_TRY(take_count(walk, "the length of a list", LONGEST_LIST, &count));
    *entries = (int64_t)count;
    return check_reach(walk, (double)walk->position + 2 * WORD * count);
}

static stencil_status skip_name(struct walk *walk)
{
    double length = 0;
    SIO_TRY(take_count(walk, "the length of a name", NC_MAX_NAME, &length));
    return skip(walk, length);
}

static stencil_status take_type(struct walk *walk, double *bytes)
{
    static const int sizes[] = {[NC_BYTE] = 1,  [NC_CHAR] = 1,   [NC_SHORT] = 2, [NC_INT] = 4,
                                [NC_FLOAT] = 4, [NC_DOUBLE] = 8, [NC_UBYTE] = 1, [NC_USHORT] = 2,
                                [NC_UINT] = 4,  [NC_INT64] = 8,  [NC_UINT64] = 8};
    double type = 0;
    SIO_TRY(take(walk, WORD, "a type", walk->version == 5 ? NC_UINT64 : NC_DOUBLE, &type));
    *bytes = sizes[(int)type];
    if (*bytes == 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT, "%s is damaged: the type at byte %lld is 0",
                        walk->path, (long long)walk->position - WORD);
    }
    return STENCIL_OK;
}

static stencil_status take_dimensions(struct walk *walk)
{
    SIO_TRY(begin_list(walk, &walk->dimension_count));
    walk->dimensions = calloc((size_t)walk->dimension_count + 1, sizeof *walk->dimensions);
    if (!walk->dimensions) {
        return SIO_OUT_OF_MEMORY(walk->path);
    }
    for (int64_t i = 0; i < walk->dimension_count; i++) {
        SIO_TRY(skip_name(walk));
        SIO_TRY(take_count(walk, "the length of a dimension", 0x1p53, &walk->dimensions[i]));
    }
    return STENCIL_OK;
}

static stencil_status skip_attributes(struct walk *walk)
{
    int64_t attributes = 0;
    SIO_TRY(begin_list(walk, &attributes));
    for (int64_t i = 0; i < attributes; i++) {
        double bytes = 0;
        double count = 0;
        SIO_TRY(skip_name(walk));
        SIO_TRY(take_type(walk, &bytes));
        SIO_TRY(take_count(walk, "the length of an attribute", INT32_MAX, &count));
        SIO_TRY(skip(walk, count * bytes));
    }
    return STENCIL_OK;
}

/* Counts a variable's values: those in one record, if it has records. */
static stencil_status take_shape(struct walk *walk, double *values, bool *has_records)
{
    double rank = 0;
    SIO_TRY(take_count(walk, "the rank of a variable", NC_MAX_VAR_DIMS, &rank));
    for (int i = 0; i < (int)rank; i++) {
        double id = 0;
        SIO_TRY(
            take_count(walk, "the number of a dimension", (double)walk->dimension_count - 1, &id));
        const double length = walk->dimensions[(int64_t)id];
        *has_records |= length == 0;
        *values = fmin(*values * fmax(length, 1), 1e30);
    }
    return STENCIL_OK;
}

static stencil_status take_variable(struct walk *walk)
{
    double values = 1;
    bool has_records = false;
    double bytes = 0;
    double stated_size = 0; /* wrong by design for a large variable */
    double start = 0;
    SIO_TRY(skip_name(walk));
    SIO_TRY(take_shape(walk, &values, &has_records));
    SIO_TRY(skip_attributes(walk));
    SIO_TRY(take_type(walk, &bytes));
    SIO_TRY(take_count(walk, "the size of a variable", 0x1p64, &stated_size));
    SIO_TRY(take(walk, walk->version == 1 ? WORD : 2 * WORD, "an offset", 0x1p53, &start));
    double *end = has_records ? &walk->record_end : &walk->fixed_end;
    *end = fmax(*end, start + values * bytes);
    if (has_records) {
        walk->record_variables++;
        walk->record_bytes += values * bytes;
        walk->padded_record_bytes += padded(values * bytes);
    }
    return STENCIL_OK;
}

static stencil_status walk_header(struct walk *walk)
{
    unsigned char magic[WORD];
    if (fread(magic, sizeof magic, 1, walk->file) != 1 || memcmp(magic, "CDF", 3) != 0) {
        return STENCIL_OK; /* HDF5 checks its own length */
    }
    walk->version = magic[3];
    walk->position = WORD;
    double records = 0;
    int64_t variables = 0;
    SIO_TRY(take_count(walk, "the number of records", 0x1p53, &records));
    SIO_TRY(take_dimensions(walk));
    SIO_TRY(skip_attributes(walk));
    SIO_TRY(begin_list(walk, &variables));
    for (int64_t i = 0; i < variables; i++) {
        SIO_TRY(take_variable(walk));
    }
    /* The records of a lone variable are not padded. */
    const double stride =
        walk->record_variables == 1 ? walk->record_bytes : walk->padded_record_bytes;
    const double last_record_end = records > 0 ? walk->record_end + (records - 1) * stride : 0;
    return check_reach(walk, fmax(walk->fixed_end, last_record_end));
}

stencil_status sio_check_classic(const char *path)
{
    struct walk walk = {.path = path};
    SIO_TRY(sio_open_input(path, &walk.file, &walk.length));
    const stencil_status status = walk_header(&walk);
    (void)fclose(walk.file); /* nothing was written, so nothing can be lost */
    free(walk.dimensions);
    return status;
}
