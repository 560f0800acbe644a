/* Rasters in netCDF: a variable over coordinate variables, as CF, COARDS and GMT 4 and later have
 * it, or the flat array of GMT 3 and the older GEBCO grids. */
#include "raster.h"

#include "../base/dataset.h"

#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIMENSIONS = 6, NO_AXIS = -1, LARGEST_CACHE = 512 << 20 };

static const char elevation_names[] = "z elevation elev band1 rose topo topography altitude height";
static const char elevation_standard_names[] =
    "altitude surfacealtitude bedrockaltitude height heightabovemeansealevel "
    "heightabovereferenceellipsoid heightabovegeopotentialdatum";
/* Files disagree on which way these count. */
static const char depth_names[] = "depth bathymetry bathy";

struct variable {
    int id;
    char name[NC_MAX_NAME + 1];
    int rank;
    int position[2];   /* of the longitude and the latitude among its dimensions */
    int coordinate[2]; /* their variables */
};

struct netcdf_grid {
    struct sio_dataset dataset;
    struct variable variable;
    struct sio_packing packing;
    int fast_axis;
    int64_t flat_columns; /* for a flat array; otherwise 0 */
};

static stencil_status read_line(void *source, int64_t line, int64_t first, int64_t count,
                                double *values)
{
    const struct netcdf_grid *grid = source;
    const int *position = grid->variable.position;
    size_t starts[MOST_DIMENSIONS] = {0};
    size_t counts[MOST_DIMENSIONS] = {1, 1, 1, 1, 1, 1};
    /* Both positions of a flat array are 0, so the second assignment is the one that holds. */
    starts[position[1 - grid->fast_axis]] = (size_t)line;
    starts[position[grid->fast_axis]] = (size_t)(line * grid->flat_columns + first);
    counts[position[grid->fast_axis]] = (size_t)count;
    SIO_TRY(sio_dataset_read(&grid->dataset, grid->variable.id, starts, counts, values));
    sio_unpack(&grid->packing, count, values);
    return STENCIL_OK;
}

static void close_grid(void *source)
{
    struct netcdf_grid *grid = source;
    sio_dataset_close(&grid->dataset);
    free(grid);
}

/* The only dimension of a variable, or -1. */
static int sole_dimension(const struct sio_dataset *dataset, int variable)
{
    int rank = 0;
    int dimension = -1;
    const bool found = nc_inq_varndims(dataset->id, variable, &rank) == NC_NOERR && rank == 1 &&
                       nc_inq_vardimid(dataset->id, variable, &dimension) == NC_NOERR;
    return found ? dimension : -1;
}

/* The length of a variable that has one dimension, or 0. */
static size_t sole_length(const struct sio_dataset *dataset, int variable)
{
    const int dimension = sole_dimension(dataset, variable);
    size_t length = 0;
    return dimension >= 0 && nc_inq_dimlen(dataset->id, dimension, &length) == NC_NOERR ? length
                                                                                        : 0;
}

static int axis_of(const struct sio_dataset *dataset, int variable)
{
    static const char *const units[] = {"degreeseast degreeeast degreese degreee",
                                        "degreesnorth degreenorth degreesn degreen"};
    static const char *const names[] = {"lon long longitude x", "lat latitude y"};
    char name[NC_MAX_NAME + 1] = "";
    const struct sio_key unit = sio_dataset_key(dataset, variable, "units");
    const struct sio_key standard = sio_dataset_key(dataset, variable, "standard_name");
    for (int axis = 0; axis < 2; axis++) {
        if (sio_is_among(unit.text, units[axis])) {
            return axis;
        }
    }
    if (sio_metres_per(unit.text) > 0 || sio_is_among(unit.text, "radian radians degreeswest") ||
        nc_inq_varname(dataset->id, variable, name) != NC_NOERR) {
        return NO_AXIS;
    }
    const struct sio_key key = *standard.text ? standard : sio_key_of(name);
    for (int axis = 0; axis < 2; axis++) {
        if (sio_is_among(key.text, names[axis])) {
            return axis;
        }
    }
    return NO_AXIS;
}

/* Which axis a dimension is, by the first variable over it alone that is a coordinate. */
static int find_coordinate(const struct sio_dataset *dataset, int variables, int dimension,
                           int *coordinate)
{
    for (*coordinate = 0; *coordinate < variables; ++*coordinate) {
        const bool over_it = sole_dimension(dataset, *coordinate) == dimension;
        const int axis = over_it ? axis_of(dataset, *coordinate) : NO_AXIS;
        if (axis != NO_AXIS) {
            return axis;
        }
    }
    return NO_AXIS;
}

/* Whether the variable lies over a longitude and a latitude, and is one value thick otherwise. */
static bool describe_map(const struct sio_dataset *dataset, int variables, struct variable *map)
{
    int dimensions[MOST_DIMENSIONS];
    if (nc_inq_varndims(dataset->id, map->id, &map->rank) != NC_NOERR ||
        map->rank > MOST_DIMENSIONS ||
        nc_inq_var(dataset->id, map->id, map->name, NULL, NULL, dimensions, NULL) != NC_NOERR) {
        return false;
    }
    map->position[SIO_LONGITUDE] = map->position[SIO_LATITUDE] = -1;
    for (int i = 0; i < map->rank; i++) {
        int coordinate = 0;
        size_t length = 0;
        const int axis = find_coordinate(dataset, variables, dimensions[i], &coordinate);
        if (axis != NO_AXIS && map->position[axis] < 0) {
            map->position[axis] = i;
            map->coordinate[axis] = coordinate;
        } else if (nc_inq_dimlen(dataset->id, dimensions[i], &length) != NC_NOERR || length != 1) {
            return false;
        }
    }
    return map->position[SIO_LONGITUDE] >= 0 && map->position[SIO_LATITUDE] >= 0;
}

static bool is_sea_floor_depth(const char *standard_name)
{
    static const char prefix[] = "seafloordepth";
    return strncmp(standard_name, prefix, sizeof prefix - 1) == 0;
}

/* 2 if the variable says that it is the relief, 1 if it is some other length, and else 0. */
static int likelihood(const struct sio_dataset *dataset, const struct variable *map)
{
    const struct sio_key name = sio_key_of(map->name);
    const struct sio_key standard = sio_dataset_key(dataset, map->id, "standard_name");
    if (sio_is_among(name.text, elevation_names) || sio_is_among(name.text, depth_names) ||
        sio_is_among(standard.text, elevation_standard_names) ||
        is_sea_floor_depth(standard.text)) {
        return 2;
    }
    return !*standard.text && sio_metres_per(sio_dataset_key(dataset, map->id, "units").text) > 0;
}

static stencil_status find_relief(const struct sio_dataset *dataset, struct variable *relief)
{
    int variables = 0;
    SIO_TRY(sio_dataset_check(dataset, nc_inq_nvars(dataset->id, &variables)));
    struct variable rival = {.id = -1};
    int best = 0;
    for (int id = 0; id < variables; id++) {
        struct variable map = {.id = id};
        const int score = describe_map(dataset, variables, &map) ? likelihood(dataset, &map) : 0;
        if (score > best) {
            best = score;
            *relief = map;
            rival.id = -1;
        } else if (score == best) {
            rival = map;
        }
    }
    if (best == 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s has no elevation: it needs a variable such as z(lat, lon), over "
                        "one-dimensional coordinates in degrees east and north",
                        dataset->path);
    }
    if (rival.id >= 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s: both %s and %s could be the elevation; keep one, with ncks -v",
                        dataset->path, relief->name, rival.name);
    }
    return STENCIL_OK;
}

/* Folds the unit and the direction of the values into their packing. */
static stencil_status convert_to_elevation(struct netcdf_grid *grid)
{
    const struct sio_dataset *dataset = &grid->dataset;
    const struct variable *relief = &grid->variable;
    const struct sio_key unit = sio_dataset_key(dataset, relief->id, "units");
    const struct sio_key positive = sio_dataset_key(dataset, relief->id, "positive");
    const struct sio_key standard = sio_dataset_key(dataset, relief->id, "standard_name");
    const bool unstated = !*unit.text || sio_is_among(unit.text, "z userzunit"); /* GMT's blanks */
    double factor = unstated ? 1 : sio_metres_per(unit.text);
    if (factor == 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT, "%s: the units of %s are \"%s\"; set them to \"m\"",
                        dataset->path, relief->name, unit.text);
    }
    if (*positive.text ? strcmp(positive.text, "down") == 0 : is_sea_floor_depth(standard.text)) {
        factor = -factor;
    } else if (!*positive.text && sio_is_among(sio_key_of(relief->name).text, depth_names) &&
               !sio_is_among(standard.text, elevation_standard_names)) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s does not say which way %s counts; give it the attribute positive, as "
                        "\"down\" if the sea is positive and as \"up\" if it is negative",
                        dataset->path, relief->name);
    }
    SIO_TRY(sio_dataset_packing(dataset, relief->id, &grid->packing));
    SIO_TRY(sio_dataset_limits(dataset, relief->id, &grid->packing));
    grid->packing.scale *= factor;
    grid->packing.offset *= factor;
    return STENCIL_OK;
}

static stencil_status read_coordinate(stencil_raster *raster, const struct sio_dataset *dataset,
                                      int axis, int variable)
{
    struct sio_packing packing;
    const size_t length = sole_length(dataset, variable);
    SIO_TRY(sio_raster_make_axis(raster, axis, (int64_t)length));
    SIO_TRY(sio_dataset_packing(dataset, variable, &packing));
    double *nodes = raster->axes[axis].nodes;
    SIO_TRY(sio_dataset_read(dataset, variable, &(size_t){0}, &length, nodes));
    sio_unpack(&packing, (int64_t)length, nodes);
    return STENCIL_OK;
}

/* Lets the cache hold the chunks that one line crosses, or each line would unpack them again. It
 * fills only with those that are read. */
static stencil_status size_cache(const struct netcdf_grid *grid, int64_t line_length)
{
    const struct sio_dataset *dataset = &grid->dataset;
    const struct variable *relief = &grid->variable;
    int storage = NC_CONTIGUOUS;
    size_t chunk[MOST_DIMENSIONS] = {0};
    SIO_TRY(
        sio_dataset_check(dataset, nc_inq_var_chunking(dataset->id, relief->id, &storage, chunk)));
    if (storage != NC_CHUNKED) {
        return STENCIL_OK;
    }
    const double width = (double)line_length + (double)chunk[relief->position[grid->fast_axis]];
    const double height = (double)chunk[relief->position[1 - grid->fast_axis]];
    const size_t bytes = (size_t)fmin(2 * width * height * sizeof(double), LARGEST_CACHE);
    const size_t slots = 10007; /* HDF5 asks for a prime */
    return sio_dataset_check(dataset,
                             nc_set_var_chunk_cache(dataset->id, relief->id, bytes, slots, 0));
}

static stencil_status open_map(stencil_raster *raster, struct netcdf_grid *grid)
{
    const struct variable *relief = &grid->variable;
    SIO_TRY(find_relief(&grid->dataset, &grid->variable));
    for (int axis = 0; axis < 2; axis++) {
        SIO_TRY(read_coordinate(raster, &grid->dataset, axis, relief->coordinate[axis]));
    }
    const bool by_rows = relief->position[SIO_LONGITUDE] > relief->position[SIO_LATITUDE];
    raster->fast_axis = grid->fast_axis = by_rows ? SIO_LONGITUDE : SIO_LATITUDE;
    return size_cache(grid, raster->axes[grid->fast_axis].count);
}

static stencil_status read_pair(const struct sio_dataset *dataset, const char *name, double limit,
                                double pair[2])
{
    int id = 0;
    if (nc_inq_varid(dataset->id, name, &id) != NC_NOERR || sole_length(dataset, id) != 2 ||
        sio_dataset_read(dataset, id, &(size_t){0}, &(size_t){2}, pair) != STENCIL_OK ||
        !isfinite(pair[0]) || !isfinite(pair[1]) || fmax(fabs(pair[0]), fabs(pair[1])) > limit) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s: a GMT grid needs a variable %s of two numbers, neither above %g",
                        dataset->path, name, limit);
    }
    return STENCIL_OK;
}

/* The rows of a flat array run from north to south. Its ranges end on the outermost nodes or, with
 * node_offset = 1, on the outer edges of their cells. */
static stencil_status open_flat(stencil_raster *raster, struct netcdf_grid *grid)
{
    const struct sio_dataset *dataset = &grid->dataset;
    double x[2];
    double y[2];
    double size[2];
    double offset = 0;
    SIO_TRY(read_pair(dataset, "x_range", 1e9, x));
    SIO_TRY(read_pair(dataset, "y_range", 1e9, y));
    SIO_TRY(read_pair(dataset, "dimension", SIO_LONGEST_AXIS, size));
    SIO_TRY(sio_dataset_number(dataset, grid->variable.id, "node_offset", &offset));
    const int64_t columns = (int64_t)size[0];
    const int64_t rows = (int64_t)size[1];
    const size_t values = sole_length(dataset, grid->variable.id);
    if (columns < 2 || rows < 2 || (size_t)(columns * rows) != values) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s: z has %zu values for a grid of %g x %g; it must have one for each "
                        "node, and at least 2 x 2",
                        dataset->path, values, size[0], size[1]);
    }
    const double inset = offset != 0 ? 0.5 : 0;
    const double dx = (x[1] - x[0]) / (size[0] - 1 + 2 * inset);
    const double dy = (y[1] - y[0]) / (size[1] - 1 + 2 * inset);
    grid->flat_columns = columns;
    raster->fast_axis = grid->fast_axis = SIO_LONGITUDE;
    SIO_TRY(sio_raster_make_even_axis(raster, SIO_LONGITUDE, columns, x[0] + inset * dx, dx));
    return sio_raster_make_even_axis(raster, SIO_LATITUDE, rows, y[1] - inset * dy, -dy);
}

stencil_status sio_raster_open_netcdf(stencil_raster *raster)
{
    struct netcdf_grid *grid = calloc(1, sizeof *grid);
    if (!grid) {
        return SIO_OUT_OF_MEMORY(raster->path);
    }
    raster->source = grid;
    raster->read = read_line;
    raster->close = close_grid;
    raster->remark = grid->packing.remark;
    SIO_TRY(sio_dataset_open(raster->path, &grid->dataset));

    grid->variable = (struct variable){.name = "z", .rank = 1};
    const bool flat = nc_inq_varid(grid->dataset.id, "z", &grid->variable.id) == NC_NOERR &&
                      sole_dimension(&grid->dataset, grid->variable.id) >= 0 &&
                      nc_inq_varid(grid->dataset.id, "x_range", &(int){0}) == NC_NOERR;
    SIO_TRY(flat ? open_flat(raster, grid) : open_map(raster, grid));
    return convert_to_elevation(grid);
}
