#include "dataset.h"

#include <float.h>
#include <math.h>
#include <netcdf.h>
#include <string.h>

stencil_status sio_dataset_check(const struct sio_dataset *dataset, int result)
{
    if (result == NC_NOERR) {
        return STENCIL_OK;
    }
    if (result == NC_ENOMEM) {
        return SIO_OUT_OF_MEMORY(dataset->path);
    }
    /* Positive results are the system's errors. */
    return SIO_FAIL(result > 0 ? STENCIL_ERROR_FILE : STENCIL_ERROR_FORMAT,
                    "cannot read %s (%s); it may be damaged or cut short", dataset->path,
                    nc_strerror(result));
}

/* The length of a classic file, added up as its specification lays it out. The library reads past
 * the end of one as zeros, which would pass for sea level. HDF5 checks the length itself. */
struct tally {
    const struct sio_dataset *dataset;
    double bytes;       /* a double cannot overflow here, and is exact for any real file */
    double count_bytes; /* of a count or a length in the header */
};

static double padded(double bytes)
{
    return 4 * ceil(bytes / 4);
}

static void tally_name(struct tally *tally, const char *name)
{
    tally->bytes += tally->count_bytes + padded((double)strlen(name));
}

static stencil_status tally_attributes(struct tally *tally, int variable)
{
    const struct sio_dataset *dataset = tally->dataset;
    int count = 0;
    SIO_TRY(sio_dataset_check(dataset, nc_inq_varnatts(dataset->id, variable, &count)));
    tally->bytes += 4 + tally->count_bytes;
    for (int i = 0; i < count; i++) {
        char name[NC_MAX_NAME + 1];
        nc_type type = NC_NAT;
        size_t length = 0;
        size_t size = 0;
        SIO_TRY(sio_dataset_check(dataset, nc_inq_attname(dataset->id, variable, i, name)));
        SIO_TRY(
            sio_dataset_check(dataset, nc_inq_att(dataset->id, variable, name, &type, &length)));
        SIO_TRY(sio_dataset_check(dataset, nc_inq_type(dataset->id, type, NULL, &size)));
        tally_name(tally, name);
        tally->bytes += 4 + tally->count_bytes + padded((double)length * (double)size);
    }
    return STENCIL_OK;
}

static stencil_status tally_variable(struct tally *tally, int variable, double offset_bytes)
{
    const struct sio_dataset *dataset = tally->dataset;
    char name[NC_MAX_NAME + 1];
    int dimensions[NC_MAX_VAR_DIMS];
    int rank = 0;
    nc_type type = NC_NAT;
    size_t size = 0;
    SIO_TRY(sio_dataset_check(dataset, nc_inq_varndims(dataset->id, variable, &rank)));
    SIO_TRY(sio_dataset_check(dataset, rank > NC_MAX_VAR_DIMS ? NC_EMAXDIMS : NC_NOERR));
    SIO_TRY(sio_dataset_check(
        dataset, nc_inq_var(dataset->id, variable, name, &type, NULL, dimensions, NULL)));
    SIO_TRY(sio_dataset_check(dataset, nc_inq_type(dataset->id, type, NULL, &size)));
    double data = (double)size;
    for (int i = 0; i < rank; i++) {
        size_t length = 0;
        SIO_TRY(sio_dataset_check(dataset, nc_inq_dimlen(dataset->id, dimensions[i], &length)));
        data = fmin(data * (double)length, 1e30);
    }
    tally_name(tally, name);
    tally->bytes += (2 + rank) * tally->count_bytes + 4 + offset_bytes + data;
    return tally_attributes(tally, variable);
}

static stencil_status check_length(const struct sio_dataset *dataset, int format, int64_t length)
{
    struct tally tally = {.dataset = dataset, .count_bytes = format == NC_FORMAT_CDF5 ? 8 : 4};
    int dimensions = 0;
    int variables = 0;
    SIO_TRY(sio_dataset_check(dataset, nc_inq(dataset->id, &dimensions, &variables, NULL, NULL)));
    tally.bytes = 3 * (4 + tally.count_bytes); /* the file's head and those of two lists */
    for (int i = 0; i < dimensions; i++) {
        char name[NC_MAX_NAME + 1];
        SIO_TRY(sio_dataset_check(dataset, nc_inq_dimname(dataset->id, i, name)));
        tally_name(&tally, name);
        tally.bytes += tally.count_bytes;
    }
    SIO_TRY(tally_attributes(&tally, NC_GLOBAL));
    for (int i = 0; i < variables; i++) {
        SIO_TRY(tally_variable(&tally, i, format == NC_FORMAT_CLASSIC ? 4 : 8));
    }
    if (tally.bytes > (double)length) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s has %lld bytes, but its header declares at least %.0f; it has been "
                        "cut short",
                        dataset->path, (long long)length, tally.bytes);
    }
    return STENCIL_OK;
}

stencil_status sio_dataset_open(const char *path, int64_t length, struct sio_dataset *dataset)
{
    *dataset = (struct sio_dataset){.path = path};
    SIO_TRY(sio_dataset_check(dataset, nc_open(path, NC_NOWRITE, &dataset->id)));
    dataset->open = true;
    int format = 0;
    SIO_TRY(sio_dataset_check(dataset, nc_inq_format(dataset->id, &format)));
    const bool hdf5 = format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC;
    return hdf5 ? STENCIL_OK : check_length(dataset, format, length);
}

void sio_dataset_close(struct sio_dataset *dataset)
{
    if (dataset->open) {
        (void)nc_close(dataset->id); /* nothing was written, so nothing can be lost */
        dataset->open = false;
    }
}

struct sio_key sio_dataset_key(const struct sio_dataset *dataset, int variable, const char *name)
{
    struct sio_key key = {{0}};
    nc_type type = NC_NAT;
    size_t length = 0;
    if (nc_inq_att(dataset->id, variable, name, &type, &length) != NC_NOERR) {
        return key;
    }
    char text[1024] = {0};
    char *string = NULL;
    if (type == NC_CHAR && length < sizeof text &&
        nc_get_att_text(dataset->id, variable, name, text) == NC_NOERR) {
        key = sio_key_of(text);
    } else if (type == NC_STRING && length == 1 &&
               nc_get_att_string(dataset->id, variable, name, &string) == NC_NOERR) {
        key = sio_key_of(string ? string : "");
        (void)nc_free_string(1, &string); /* it cannot fail */
    }
    return key;
}

/* Reads up to `room` numbers from an attribute; `count` is 0 if there is no such attribute. */
static stencil_status read_numbers(const struct sio_dataset *dataset, int variable,
                                   const char *name, size_t room, double *values, size_t *count)
{
    if (nc_inq_attlen(dataset->id, variable, name, count) != NC_NOERR || *count == 0) {
        *count = 0;
        return STENCIL_OK;
    }
    if (*count > room || nc_get_att_double(dataset->id, variable, name, values) != NC_NOERR) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s: the attribute %s must be numeric, with no more values than %zu",
                        dataset->path, name, room);
    }
    return STENCIL_OK;
}

stencil_status sio_dataset_number(const struct sio_dataset *dataset, int variable, const char *name,
                                  double *value)
{
    size_t count = 0;
    SIO_TRY(read_numbers(dataset, variable, name, 1, value, &count));
    if (!isfinite(*value) || fabs(*value) > FLT_MAX) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT, "%s: the attribute %s is %g; it must be below %g",
                        dataset->path, name, *value, FLT_MAX);
    }
    return STENCIL_OK;
}

static stencil_status read_markers(const struct sio_dataset *dataset, int variable, nc_type type,
                                   struct sio_packing *packing)
{
    double *markers = packing->markers;
    size_t count = 0;
    /* Packing can make the default fill of these types look like a real value. */
    markers[0] = type == NC_SHORT    ? NC_FILL_SHORT
                 : type == NC_USHORT ? NC_FILL_USHORT
                                     : NC_FILL_INT;
    SIO_TRY(read_numbers(dataset, variable, "_FillValue", 1, markers, &count));
    SIO_TRY(read_numbers(dataset, variable, "missing_value", SIO_MOST_MARKERS - 1, markers + 1,
                         &count));
    packing->marker_count = 1 + count;
    for (size_t i = 0; type == NC_FLOAT && i < packing->marker_count; i++) {
        /* The attribute may be a double, which no stored value would equal. */
        if (isfinite(markers[i]) && fabs(markers[i]) < FLT_MAX) {
            markers[i] = (float)markers[i];
        }
    }
    return STENCIL_OK;
}

stencil_status sio_dataset_packing(const struct sio_dataset *dataset, int variable,
                                   struct sio_packing *packing)
{
    nc_type type = NC_NAT;
    SIO_TRY(sio_dataset_check(dataset, nc_inq_vartype(dataset->id, variable, &type)));
    *packing = (struct sio_packing){.scale = 1};
    SIO_TRY(sio_dataset_number(dataset, variable, "scale_factor", &packing->scale));
    SIO_TRY(sio_dataset_number(dataset, variable, "add_offset", &packing->offset));
    if (strcmp(sio_dataset_key(dataset, variable, "_Unsigned").text, "true") == 0) {
        packing->wrap = type == NC_BYTE ? 0x1p8 : type == NC_SHORT ? 0x1p16 : 0x1p32;
    }
    return read_markers(dataset, variable, type, packing);
}

void sio_unpack(const struct sio_packing *packing, int64_t count, double *values)
{
    for (int64_t i = 0; i < count; i++) {
        const double stored = values[i];
        bool missing = !isfinite(stored) || fabs(stored) >= NC_FILL_FLOAT;
        for (size_t k = 0; k < packing->marker_count; k++) {
            missing |= stored == packing->markers[k];
        }
        values[i] = NAN;
        if (!missing) {
            values[i] =
                (stored + (stored < 0 ? packing->wrap : 0)) * packing->scale + packing->offset;
        }
    }
}
