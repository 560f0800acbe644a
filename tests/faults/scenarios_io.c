/* The scenarios of libstencil-io. They write into the working folder, and read the fuzzers' seeds.
 */
#include "scenarios.h"

#include <stencil/io.h>

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const int64_t plane[3] = {19, 13};
static const struct contents rock = {1500, 400, 2000, NULL};

/* Without stdio, whose calls would be made to fail. */
static void note_file(struct test_run *run, const char *path)
{
    const int file = run->team->rank == 0 ? open(path, O_RDONLY) : -1;
    if (file >= 0) {
        char bytes[4096];
        for (ssize_t size = 0; (size = read(file, bytes, sizeof bytes)) > 0;) {
            note(run, bytes, (size_t)size);
        }
        (void)close(file);
        (void)unlink(path);
    }
}

static void checkpoint(struct test_run *run)
{
    stencil_grid *grid = grid_of(run, plane, 0);
    stencil_field *depth = field_of(run, grid, STENCIL_F32, 1, VALUES(40, 8, 0));
    stencil_solver *sea = NULL;
    TOGETHER(stencil_swe_create(depth, &sea));
    keep(run, SOLVER, sea);
    ALONE(stencil_swe_set_inlet(sea, STENCIL_FACE_X_LOW, 0.1));
    TOGETHER(stencil_swe_add_gauge(sea, (double[]){0, 10}, NULL));
    TOGETHER(stencil_solver_advance(sea, 1));
    const double *own = (double[]){1, NAN};
    TOGETHER(
        stencil_checkpoint_write(sea, "saved.nc", 1, (const char *[]){"own"}, &(int64_t){2}, &own));

    stencil_checkpoint *saved = NULL;
    double values[4] = {0};
    TOGETHER(stencil_checkpoint_open(grid, "saved.nc", &saved));
    TOGETHER(stencil_checkpoint_read_array(saved, "own", 2, values));
    TOGETHER(stencil_checkpoint_restore(saved, sea));
    stencil_checkpoint_destroy(saved);
    TOGETHER(stencil_solver_read_record(sea, 0, 0, 2, values + 2));
    note(run, values, sizeof values);
    note_state(run, sea);
}

static stencil_netcdf *series_file(struct test_run *run, stencil_grid *grid, const char *path)
{
    stencil_netcdf *file = NULL;
    TOGETHER(stencil_netcdf_create(grid, path, &file));
    TOGETHER(stencil_netcdf_set_axis(file, 1, "depth", "m", plane[1], NULL));
    TOGETHER(stencil_netcdf_define(file, "p", STENCIL_NETCDF_SERIES, STENCIL_F32, "Pa", NULL));
    return file;
}

static void netcdf(struct test_run *run)
{
    stencil_grid *grid = grid_of(run, plane, 0);
    stencil_field *velocity = field_of(run, grid, STENCIL_F32, 1, rock);
    stencil_field *holed = field_of(run, grid, STENCIL_F32, 1, VALUES(1, 1, NAN));
    stencil_netcdf *file = series_file(run, grid, "first.nc");
    TOGETHER(stencil_netcdf_set_valid_range(file, "p", 0, INFINITY));
    TOGETHER(stencil_netcdf_add_time(file, 0));
    TOGETHER(stencil_netcdf_write(file, "p", holed, 0, holed));
    ONCE(stencil_netcdf_close(file));

    file = series_file(run, grid, "second.nc");
    TOGETHER(stencil_netcdf_copy_series(file, "first.nc", 1));
    TOGETHER(stencil_netcdf_define(file, "vp", STENCIL_NETCDF_STATIC, STENCIL_F32, "m/s", "speed"));
    TOGETHER(stencil_netcdf_set_text(file, NULL, "title", "rock"));
    TOGETHER(stencil_netcdf_write(file, "vp", velocity, 0, NULL));
    ONCE(stencil_netcdf_close(file));

    stencil_model *model = NULL;
    ALONE(stencil_model_open("second.nc", STENCIL_MODEL_VELOCITY, 0, NULL, STENCIL_MODEL_ZYX,
                             &model));
    TOGETHER(stencil_model_load(model, holed));
    stencil_model_destroy(model);
    note_field(run, holed);
}

static void maps(struct test_run *run)
{
    stencil_map *map = NULL;
    stencil_grid *grid = NULL;
    ALONE(stencil_map_create_mercator((double[]){178, 182, 0, 3}, 0.25, &map));
    ALONE(stencil_map_set_margin(map, 1));
    ALONE(stencil_grid_create_on_map(run->context, map, &grid));
    keep(run, GRID, grid);
    if (run->setting.distribute) {
        TOGETHER(run->setting.distribute(grid));
    }
    stencil_netcdf *file = NULL;
    TOGETHER(stencil_netcdf_create(grid, "map.nc", &file));
    TOGETHER(stencil_netcdf_set_map(file, map));
    TOGETHER(stencil_netcdf_define(file, "h", STENCIL_NETCDF_STATIC, STENCIL_F32, "m", NULL));
    ONCE(stencil_netcdf_close(file));
#if HAVE_GDAL
    const stencil_field *holed = field_of(run, grid, STENCIL_F32, 1, VALUES(1, 1, NAN));
    TOGETHER(stencil_geotiff_write(map, "map.tif", holed, 0, holed, 0, INFINITY, "m", NULL));
    note_file(run, "map.tif");
#endif
    stencil_map_destroy(map);
}

static void vtk(struct test_run *run)
{
    stencil_grid *grid = grid_of(run, plane, 0);
    const stencil_field *field = field_of(run, grid, STENCIL_F32, 2, VALUES(1, 1, NAN));
    const char *name = "u";
    stencil_vtk *series = NULL;
    TOGETHER(stencil_vtk_create(grid, "u.pvd", &series));
    TOGETHER(stencil_vtk_write(series, 0, 1, &name, &field, NULL, NULL));
    stencil_vtk_destroy(series);
    TOGETHER(stencil_vtk_reopen(grid, "u.pvd", 1, &series));
    TOGETHER(stencil_vtk_write(series, 1, 1, &name, &field, &(double){2}, &(double){1}));
    stencil_vtk_destroy(series);
    note_file(run, "u.pvd");
    note_file(run, "u_000001.vti");

    double values[6] = {0};
    TOGETHER(stencil_field_sample(field, 1, NULL, NULL, (int64_t[]){3, 2}, STENCIL_SAMPLING_MEAN, 6,
                                  values));
    note(run, values, sizeof values);
}

const struct entry *const io_scenarios[] = {
    SCENARIO(checkpoint), SCENARIO(netcdf), SCENARIO(maps), SCENARIO(vtk), NULL,
};

static void tables(struct test_run *run)
{
    stencil_csv *table = NULL;
    ALONE(stencil_csv_create("table.csv", &table));
    ALONE(stencil_csv_add_text(table, "=a,b"));
    ALONE(stencil_csv_add_number(table, STENCIL_F32, NAN));
    ONCE(stencil_csv_close(table));
    ALONE(stencil_csv_reopen("table.csv", 1, &table));
    ALONE(stencil_csv_add_number(table, STENCIL_F32, 1e300));
    ALONE(stencil_csv_add_number(table, STENCIL_F64, 0.1));
    ONCE(stencil_csv_close(table));
    note_file(run, "table.csv");
}

static void shots(struct test_run *run)
{
    const double place[] = {10, 20};
    double trace[] = {0, 1, 1e-300};
    stencil_shots *file = NULL;
    ALONE(stencil_shots_create("shots.sgy", "a survey", 3, 0.002, &file));
    ALONE(stencil_shots_add(file, 2, place, 1, place, trace));
    ONCE(stencil_shots_close(file));
    ALONE(stencil_shots_reopen("shots.sgy", 1, 3, 0.002, &file));
    ALONE(stencil_shots_add(file, 2, place, 1, place, trace));
    ONCE(stencil_shots_close(file));

    stencil_segy *traces = NULL;
    ALONE(stencil_segy_open("shots.sgy", &traces));
    ALONE(stencil_segy_read(traces, 1, 0, 3, trace));
    stencil_segy_destroy(traces);
    note(run, trace, sizeof trace);
    note_file(run, "shots.sgy");
}

static void picture(struct test_run *run)
{
    const double values[] = {0, 1, 2, 3, NAN, 5, 6, 7, 8, 9, 10, 11};
    const double land[] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, 5};
    stencil_picture *page = NULL;
    ALONE(stencil_picture_create("Title\nsubtitle", &page));
    ALONE(stencil_picture_set_size(page, 240, 240));
    ALONE(stencil_picture_set_axis(page, STENCIL_PICTURE_COLOUR, STENCIL_SCALE_LOG, "m"));
    ALONE(stencil_picture_set_image(page, 4, 3, values, (double[]){0, 4, 0, 3},
                                    STENCIL_COLOURS_HEAT));
    ALONE(stencil_picture_set_backdrop(page, 12, values));
    ALONE(stencil_picture_set_land(page, 12, land));
    ALONE(stencil_picture_set_ground(page, 12, land, "shore"));
    ALONE(stencil_picture_add_outline(page, "nest", (double[]){1, 2, 1, 2}));
    ALONE(stencil_picture_set_contours(page, 12, values, 4, " h"));
    ALONE(stencil_picture_add_line(page, "line", STENCIL_LINE_DASHED, 6, values, values + 1));
    ALONE(stencil_picture_add_marker(page, "place", STENCIL_MARKER_STAR, 1, 1));
    ALONE(stencil_picture_write(page, "picture.png"));
    stencil_picture_destroy(page);
    note_file(run, "picture.png");
}

struct path {
    char text[sizeof SEEDS + 32];
};

static struct path seed(const char *kind, int number)
{
    struct path path;
    (void)snprintf(path.text, sizeof path.text, SEEDS "/%s/seed%d", kind, number);
    return path;
}

static void rasters(struct test_run *run)
{
    for (int n = 0; n < (HAVE_GDAL ? 9 : 5); n++) {
        stencil_raster *raster = NULL;
        double extent[4] = {0};
        double elevation[3] = {0};
        ALONE(stencil_raster_open(seed("raster", n).text, &raster));
        ALONE(stencil_raster_get_extent(raster, extent));
        const double x = (2 * extent[0] + extent[1]) / 3;
        const double y = (2 * extent[2] + extent[3]) / 3;
        ALONE(stencil_raster_sample(raster, 1, &x, 1, &y, 0, &elevation[0]));
        ALONE(stencil_raster_sample(raster, 1, &x, 1, &y, 0.6, &elevation[1]));
        if (n == 0) {
            ALONE(stencil_mosaic_sample(1, &raster, 1, &x, 1, &y, 0.6, &elevation[2]));
        }
        stencil_raster_destroy(raster);
        note(run, elevation, sizeof elevation);
    }
}

static void scans(struct test_run *run)
{
    const int64_t size[3] = {2, 3, 4};
    stencil_field *solids = field_of(run, grid_of(run, size, 0), STENCIL_U8, 1, uneven(0, 0));
    for (int n = 0; n < (HAVE_TIFF ? 4 : 1); n++) {
        stencil_scan *scan = NULL;
        ALONE(stencil_scan_open(seed("scan", n).text, size, &scan));
        TOGETHER(stencil_scan_load(scan, NULL, solids));
        stencil_scan_destroy(scan);
        note_field(run, solids);
    }
}

static void models(struct test_run *run)
{
    static const int valid[] = {0, 3, 4};
    for (int i = 0; i < 3; i++) {
        const int n = valid[i];
        const bool is_raw = n == 4;
        stencil_model *model = NULL;
        double values[8] = {0};
        ALONE(stencil_model_open(seed("model", n).text, STENCIL_MODEL_VELOCITY, 3,
                                 is_raw ? (int64_t[]){2, 3, 4} : NULL, STENCIL_MODEL_ZYX, &model));
        ALONE(stencil_model_set_unit(model, 1));
        ALONE(stencil_model_read(model, (int64_t[3]){0}, (int64_t[]){2, 2, 2}, values));
        stencil_model_destroy(model);
        note(run, values, sizeof values);
    }
}

static void text_files(struct test_run *run)
{
    static const char *const sources[] = {"fault", "fsp", "dtopo"};
    for (int n = 0; n < 9; n++) {
        stencil_fault *fault = NULL;
        double extent[4] = {0};
        ALONE(stencil_fault_read(seed(sources[n / 3], n % 3).text, &fault));
        ALONE(stencil_fault_get_extent(fault, extent));
        stencil_fault_destroy(fault);
        note(run, extent, sizeof extent);
    }
    stencil_points *series = NULL;
    ALONE(stencil_points_read_series(seed("series", 0).text, &series));
    stencil_points_destroy(series);
    stencil_faultfile *file = NULL;
    ALONE(stencil_faultfile_create(seed("fault", 4).text, &file));
    ALONE(stencil_faultfile_choose(file, "a1", 2));
    stencil_faultfile_destroy(file);
    for (int n = 0; n < 2; n++) {
        stencil_points *points = NULL;
        ALONE(stencil_points_read(seed("points", 1 + n).text,
                                  n == 0 ? STENCIL_POINTS_X_DEPTH : STENCIL_POINTS_LON_LAT,
                                  &points));
        double last[2] = {0};
        ALONE(stencil_points_get_position(points, stencil_points_count(points) - 1, last));
        note(run, last, sizeof last);
        stencil_points_destroy(points);

        stencil_scenario *scenario = NULL;
        double depth[2] = {0};
        ALONE(stencil_scenario_open(seed("scenario", n).text, &scenario));
        ALONE(stencil_scenario_read(scenario, (int64_t[2]){0}, (int64_t[]){1, 2}, depth, NULL));
        stencil_scenario_destroy(scenario);
        note(run, depth, sizeof depth);
    }
}

static void meshes(struct test_run *run)
{
    stencil_field *labels =
        field_of(run, grid_of(run, (int64_t[3]){5, 7, 9}, 0), STENCIL_U8, 1, uneven(0, 0));
    stencil_field *distances =
        field_of(run, grid_of(run, (int64_t[3]){5, 7, 9}, 0), STENCIL_F32, 1, uneven(0, 0));
    for (int n = 0; n < 2; n++) {
        stencil_mesh *mesh = NULL;
        double share = 0;
        ALONE(stencil_mesh_read(seed("stl", n).text, &mesh));
        ALONE(stencil_mesh_scale(mesh, 30));
        ALONE(stencil_mesh_rotate(mesh, 2, 10 * n));
        if (n == 0) {
            ALONE(stencil_mesh_get_thin_share(mesh, 5, &share));
        } else {
            ALONE(stencil_mesh_add_distances(mesh, distances));
            ALONE(stencil_mesh_get_frontal_area(mesh, 0, &share));
        }
        ALONE(stencil_mesh_voxelise(mesh, 1 + n, labels));
        stencil_mesh_destroy(mesh);
        note(run, &share, sizeof share);
    }
    note_field(run, labels);
    note_field(run, distances);
}

const struct entry *const file_scenarios[] = {
    SCENARIO(tables),  SCENARIO(shots),  SCENARIO(picture),
    SCENARIO(rasters), SCENARIO(models), SCENARIO(text_files),
    SCENARIO(meshes),  SCENARIO(scans),  NULL,
};
