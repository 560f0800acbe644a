/* Copying the snapshots of an earlier file. */
#include "../base/dataset.h"
#include "../base/error.h"
#include "cf_file.h"

#include <netcdf.h>

#include <math.h>
#include <stdlib.h>

struct copy {
    sio_cf *to;
    const stencil_grid *grid;
    struct sio_dataset from;
    double *values; /* room for a piece */
};

static stencil_status find_series(const struct copy *copy, const char *name, int *variable)
{
    const struct sio_dataset *from = &copy->from;
    const int axes = stencil_grid_axes(copy->grid);
    int dimensions[4] = {0};
    int count = 0;
    bool fits = nc_inq_varid(from->id, name, variable) == NC_NOERR &&
                nc_inq_varndims(from->id, *variable, &count) == NC_NOERR && count == axes + 1 &&
                nc_inq_vardimid(from->id, *variable, dimensions) == NC_NOERR;
    for (int axis = 0; fits && axis < axes; axis++) {
        size_t length = 0;
        fits = nc_inq_dimlen(from->id, dimensions[axes - axis], &length) == NC_NOERR &&
               length == (size_t)stencil_grid_size(copy->grid, axis);
    }
    if (!fits) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT, "%s has no series \"%s\" on a grid of this size",
                        from->path, name);
    }
    return STENCIL_OK;
}

static stencil_status copy_values(const struct copy *copy, const char *name, size_t time)
{
    int variable = 0;
    SIO_TRY(find_series(copy, name, &variable));
    SIO_TRY(sio_cf_select(copy->to, name));
    const sio_box whole = sio_whole_grid(copy->grid);
    int64_t shape[3];
    sio_piece_shape(&whole, shape);
    sio_box piece;
    for (int64_t n = 0; sio_find_piece(&whole, shape, n, &piece); n++) {
        const struct sio_slab slab = sio_slab_of(stencil_grid_axes(copy->grid), time, &piece);
        SIO_TRY(
            sio_dataset_check(&copy->from, nc_get_vara_double(copy->from.id, variable, slab.first,
                                                              slab.count, copy->values)));
        SIO_TRY(sio_cf_write_piece(&piece, copy->values, copy->to));
    }
    return sio_cf_flush(copy->to);
}

static stencil_status copy_times(const struct copy *copy, double before)
{
    const struct sio_dataset *from = &copy->from;
    int dimension = 0;
    int variable = 0;
    size_t times = 0;
    SIO_TRY(sio_dataset_check(from, nc_inq_dimid(from->id, "time", &dimension)));
    SIO_TRY(sio_dataset_check(from, nc_inq_dimlen(from->id, dimension, &times)));
    SIO_TRY(sio_dataset_check(from, nc_inq_varid(from->id, "time", &variable)));
    for (size_t time = 0; time < times; time++) {
        const size_t index[NC_MAX_VAR_DIMS] = {time};
        double seconds = 0;
        SIO_TRY(sio_dataset_check(from, nc_get_var1_double(from->id, variable, index, &seconds)));
        if (seconds >= before) {
            break;
        }
        SIO_TRY(sio_cf_add_time(copy->to, seconds));
        for (int i = 0; sio_cf_series_name(copy->to, i); i++) {
            SIO_TRY(copy_values(copy, sio_cf_series_name(copy->to, i), time));
        }
    }
    return STENCIL_OK;
}

stencil_status sio_cf_copy_series(sio_cf *file, const stencil_grid *grid, const char *path,
                                  double before)
{
    if (!path || isnan(before)) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "stencil_netcdf_copy_series: path is NULL, or the time is NaN");
    }
    struct copy copy = {file, grid, .values = malloc(SIO_PIECE_CELLS * sizeof(double))};
    stencil_status status =
        copy.values ? sio_dataset_open(path, &copy.from) : SIO_OUT_OF_MEMORY(path);
    if (status == STENCIL_OK) {
        status = copy_times(&copy, before);
    }
    sio_dataset_close(&copy.from);
    free(copy.values);
    return status;
}
