/* The part of test_calls.c that is about libstencil-io. */
#include "calls.h"

#include <stencil/io.h>

#include <math.h>

static const int64_t origin[3] = {0};
static const int64_t corner[3] = {1, 1, 1};
static double values[8];

static void checkpoints(void)
{
    stencil_checkpoint *saved = NULL;
    CHECK(stencil_checkpoint_write, among(STEPPING, SEA), need("saved.nc"), 1,
          need((const char *[]){need("own")}), need(corner),
          need((const double *[]){need(values)}));
    CHECK(stencil_checkpoint_open, need(world.plane), need("saved.nc"), output(&saved));
    CHECK(stencil_checkpoint_get_length, need(saved), need("own"), need(&(int64_t){0}));
    CHECK(stencil_checkpoint_read_array, need(saved), need("own"), 1, need(values));
    CHECK(stencil_checkpoint_allow_changes, need(saved), need("tau"));
    YIELDS_TEXT(stencil_checkpoint_description, NULL);
    CHECK(stencil_checkpoint_restore, need(saved), need(world.solvers[SEA]));
    for (int kind = COAST; kind < KINDS; kind++) {
        assert_int_not_equal(stencil_checkpoint_restore(saved, world.solvers[kind]), STENCIL_OK);
    }
    stencil_checkpoint_destroy(saved);
    IGNORES_NULL(stencil_checkpoint_destroy);
    YIELDS(stencil_checkpoint_steps, 0, NULL);
    YIELDS(stencil_checkpoint_time, 0, NULL);
    YIELDS(stencil_checkpoint_time_step, 0, NULL);
}

static void runs(void)
{
    stencil_solver *sea = world.solvers[SEA];
    stencil_run *run = NULL;
    CHECK(stencil_run_create, among(STEPPING, SEA), NULL, output(&run));
    CHECK(stencil_run_resume, need(run));
    CHECK(stencil_run_set_checkpoint_interval, need(run), 1, real(1));
    CHECK(stencil_run_set_wall_time, need(run), real(0));
    CHECK(stencil_run_set_output, need(run), NULL, NULL);
    CHECK(stencil_run_set_progress, need(run), NULL, NULL);
    CHECK(stencil_run_set_save, need(run), NULL, NULL);
    CHECK(stencil_run_to_step, need(run), stencil_solver_steps(sea), 0);
    CHECK(stencil_run_to_time, need(run), real(stencil_solver_time(sea)), real(0));
    stencil_run_destroy(run);
    IGNORES_NULL(stencil_run_destroy);
    YIELDS(stencil_run_checkpoint, NULL, NULL);
}

static void netcdf_files(void)
{
    const double depths[ROWS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    stencil_netcdf *file = NULL;
    CHECK(stencil_netcdf_create, need(world.plane), need("first.nc"), output(&file));
    CHECK(stencil_netcdf_set_axis, need(file), 1, need("y"), "m", ROWS, depths);
    CHECK(stencil_netcdf_define, need(file), need("p"), STENCIL_NETCDF_SERIES, STENCIL_F32, NULL,
          NULL);
    CHECK(stencil_netcdf_set_valid_range, need(file), need("p"), real(0), 5);
    CHECK(stencil_netcdf_set_text, need(file), NULL, need("title"), need("text"));
    CHECK(stencil_netcdf_set_number, need(file), NULL, need("number"), NAN);
    CHECK(stencil_netcdf_add_time, need(file), real(0));
    CHECK(stencil_netcdf_write, need(file), need("p"), need(fitting(world.scalar)), 0,
          fitting(world.speed));
    assert_ok(stencil_netcdf_close(file));
    assert_ok(stencil_netcdf_create(world.plane, "second.nc", &file));
    assert_ok(stencil_netcdf_define(file, "p", STENCIL_NETCDF_SERIES, STENCIL_F32, NULL, NULL));
    CHECK(stencil_netcdf_copy_series, need(file), need("first.nc"), or_nan(1));
    assert_ok(stencil_netcdf_close(file));
    YIELDS(stencil_netcdf_close, STENCIL_OK, NULL);
}

static void map_files(void)
{
    stencil_map *map = NULL;
    stencil_grid *grid = NULL;
    stencil_field *field = NULL;
    stencil_netcdf *file = NULL;
    assert_ok(stencil_map_create_mercator((double[]){0, 10, 0, 10}, 1, &map));
    assert_ok(stencil_grid_create_on_map(world.context, map, &grid));
    assert_ok(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    assert_ok(stencil_netcdf_create(grid, "map.nc", &file));
    CHECK(stencil_netcdf_set_map, need(file), need(map));
    assert_ok(stencil_netcdf_close(file));
#if HAVE_GDAL
    CHECK(stencil_geotiff_write, need(map), need("map.tif"), need(fitting(field)), 0,
          fitting(field), or_nan(0), or_nan(1), NULL, NULL);
#else
    assert_refused(stencil_geotiff_write(map, "map.tif", field, 0, NULL, 0, 1, NULL, NULL),
                   STENCIL_ERROR_UNSUPPORTED, "GDAL");
#endif
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    stencil_map_destroy(map);
}

static void vtk_files(void)
{
    stencil_vtk *series = NULL;
    CHECK(stencil_vtk_create, need(world.plane), need("u.pvd"), output(&series));
    CHECK(stencil_vtk_write, need(series), real(0), 1, need((const char *[]){need("u")}),
          need((const stencil_field *[]){need(fitting(world.scalar))}), &(double){real(1)},
          &(double){real(0)});
    stencil_vtk_destroy(series);
    CHECK(stencil_vtk_reopen, need(world.plane), need("u.pvd"), or_nan(1), output(&series));
    stencil_vtk_destroy(series);
    IGNORES_NULL(stencil_vtk_destroy);
    CHECK(stencil_field_sample, need(world.scalar), 0, need(origin), need(corner), need(corner),
          STENCIL_SAMPLING_MEAN, 1, need(values));
}

static void tables(void)
{
    stencil_csv *table = NULL;
    CHECK(stencil_csv_create, need("table.csv"), output(&table));
    CHECK(stencil_csv_add_text, need(table), need("text"));
    CHECK(stencil_csv_add_number, need(table), STENCIL_F32, INFINITY);
    CHECK(stencil_csv_end_row, need(table));
    CHECK(stencil_csv_flush, need(table));
    assert_ok(stencil_csv_close(table));
    CHECK(stencil_csv_reopen, need("table.csv"), 1, output(&table));
    assert_ok(stencil_csv_close(table));
    YIELDS(stencil_csv_close, STENCIL_OK, NULL);
}

static void pictures(void)
{
    const double image[4] = {0, 1, NAN, INFINITY};
    stencil_picture *page = NULL;
    CHECK(stencil_picture_create, NULL, output(&page));
    CHECK(stencil_picture_set_size, need(page), 240, 240);
    CHECK(stencil_picture_set_axis, need(page), STENCIL_PICTURE_X, STENCIL_SCALE_LINEAR, NULL);
    CHECK(stencil_picture_set_range, need(page), STENCIL_PICTURE_X, real(0), real(1));
    CHECK(stencil_picture_set_stretch, need(page), true);
    CHECK(stencil_picture_set_stacked, need(page), true);
    CHECK(stencil_picture_set_scale_bar, need(page), real(1));
    CHECK(stencil_picture_set_image, need(page), 2, 2, need(image), REALS(0, 1, 0, 1),
          STENCIL_COLOURS_GREY);
    CHECK(stencil_picture_set_backdrop, need(page), 4, need(image));
    CHECK(stencil_picture_set_land, need(page), 4, need(image));
    CHECK(stencil_picture_set_ground, need(page), 4, need(image), NULL);
    CHECK(stencil_picture_add_outline, need(page), NULL, REALS(0, 1, 0, 1));
    CHECK(stencil_picture_set_contours, need(page), 4, need(image), real(0.5), NULL);
    CHECK(stencil_picture_add_line, need(page), NULL, STENCIL_LINE_SOLID, 4, need(image),
          need(image));
    CHECK(stencil_picture_add_marker, need(page), NULL, STENCIL_MARKER_DOT, real(0), real(0));
    CHECK(stencil_picture_write, need(page), need("picture.png"));
    stencil_picture_destroy(page);
    IGNORES_NULL(stencil_picture_destroy);
}

static void shots(void)
{
    stencil_shots *file = NULL;
    CHECK(stencil_shots_create, need("shots.sgy"), NULL, 1, real(0.002), output(&file));
    CHECK(stencil_shots_add, need(file), 2, REALS(0, 0), 1, REALS(5, 0), REALS(1));
    assert_ok(stencil_shots_close(file));
    CHECK(stencil_shots_reopen, need("shots.sgy"), 1, 1, real(0.002), output(&file));
    assert_ok(stencil_shots_close(file));
    YIELDS(stencil_shots_close, STENCIL_OK, NULL);
}

void writers(void **state)
{
    (void)state;
    checkpoints();
    runs();
    netcdf_files();
    map_files();
    vtk_files();
    tables();
    pictures();
    shots();
}

static void ocean_over(stencil_raster *raster)
{
    stencil_map *map = NULL;
    stencil_grid *grid = NULL;
    stencil_ocean *ocean = NULL;
    CHECK(stencil_map_create_over_raster, need(raster), NULL, real(0), output(&map));
    assert_ok(stencil_grid_create_on_map(world.context, map, &grid));
    assert_ok(stencil_ocean_create(map, &ocean));
    stencil_field *depth = make_field(grid, nth_storage(0, 1, 0));
    stencil_field *surface = make_field(grid, nth_storage(0, 1, 0));
    CHECK(stencil_ocean_fill_from_raster, need(ocean), need(depth), need(surface), need(raster));
    stencil_map_destroy(map);

    assert_ok(stencil_map_create_mercator((double[]){0, 10, 0, 10}, 1, &map));
    stencil_ocean_destroy(ocean);
    assert_ok(stencil_ocean_create(map, &ocean));
    assert_refused(stencil_ocean_fill_from_raster(ocean, depth, surface, raster),
                   STENCIL_ERROR_ARGUMENT, "does not hold");
    stencil_field_destroy(surface);
    stencil_field_destroy(depth);
    stencil_ocean_destroy(ocean);
    stencil_grid_destroy(grid);
    stencil_map_destroy(map);
}

static void rasters(void)
{
    stencil_raster *raster = NULL;
    CHECK(stencil_raster_open_as, need(SEEDS "/raster/seed0"), NULL, NULL, "m",
          STENCIL_RASTER_POSITIVE_UP, output(&raster));
    stencil_raster_destroy(raster);
    CHECK(stencil_raster_open, need(SEEDS "/raster/seed0"), output(&raster));
    CHECK(stencil_raster_set_gaps_are_land, need(raster), false);
    CHECK(stencil_raster_get_extent, need(raster), need(values));
    CHECK(stencil_raster_sample, need(raster), 1, REALS(-72), 1, REALS(-36), real(0), need(values));
    CHECK(stencil_mosaic_sample, 1, need(&raster), 1, REALS(-72), 1, REALS(-36), real(0),
          need(values));
    ocean_over(raster);
    stencil_raster_destroy(raster);
    IGNORES_NULL(stencil_raster_destroy);
    YIELDS(stencil_raster_spacing, 0, NULL, 0);
}

static void text_files(void)
{
    stencil_scenario *scenario = NULL;
    CHECK(stencil_scenario_open, need(SEEDS "/scenario/seed0"), output(&scenario));
    CHECK(stencil_scenario_read, need(scenario), need(origin), need(corner), NULL, NULL);
    stencil_scenario_destroy(scenario);
    IGNORES_NULL(stencil_scenario_destroy);
    YIELDS(stencil_scenario_size, 0, NULL, 0);
    YIELDS(stencil_scenario_origin, 0, NULL, 0);
    YIELDS(stencil_scenario_spacing, 0, NULL);
    YIELDS(stencil_scenario_sea_level, 0, NULL);

    stencil_points *series = NULL;
    CHECK(stencil_points_read_series, need(SEEDS "/series/seed0"), output(&series));
    stencil_points_destroy(series);

    stencil_fault *fault = NULL;
    CHECK(stencil_fault_read, need(SEEDS "/fault/seed0"), output(&fault));
    stencil_fault_destroy(fault);

    stencil_faultfile *file = NULL;
    CHECK(stencil_faultfile_create, need(SEEDS "/fault/seed3"), output(&file));
    CHECK(stencil_faultfile_set_anchor, need(file), STENCIL_FAULT_SIFT);
    CHECK(stencil_faultfile_set_units, need(file), need("length=km,width=km,slip=m"));
    CHECK(stencil_faultfile_choose, need(file), need("a1"), real(2));
    CHECK(stencil_fault_read_from, need(file), output(&fault));
    stencil_fault_destroy(fault);
    stencil_faultfile_destroy(file);
    IGNORES_NULL(stencil_faultfile_destroy);
    YIELDS(stencil_faultfile_format, NULL, NULL);
    YIELDS(stencil_faultfile_moment, 0, NULL);

    stencil_points *points = NULL;
    CHECK(stencil_points_read, need(SEEDS "/points/seed1"), STENCIL_POINTS_X_DEPTH,
          output(&points));
    CHECK(stencil_points_get_position, need(points), 0, need((double[2]){0}));
    stencil_points_destroy(points);
    IGNORES_NULL(stencil_points_destroy);
    YIELDS(stencil_points_name, NULL, NULL, 0);
    YIELDS(stencil_points_shot, NULL, NULL, 0);
    YIELDS(stencil_points_count, 0, NULL);
}

static void scans(void)
{
    stencil_scan *scan = NULL;
    stencil_grid *grid = make_grid(world.context, (int64_t[]){2, 3, 4}, 0);
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    CHECK(stencil_scan_open, need(SEEDS "/scan/seed0"), need((int64_t[]){2, 3, 4}), output(&scan));
    CHECK(stencil_scan_set_pores, need(scan), or_nan(0), or_nan(0));
    CHECK(stencil_scan_read, need(scan), need(origin), need(corner), need(values));
    CHECK(stencil_scan_load, need(scan), NULL, need(solids));
    assert_refused(stencil_scan_load(scan, NULL, world.mask), STENCIL_ERROR_ARGUMENT, "2 axes");
    stencil_scan_destroy(scan);
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
    IGNORES_NULL(stencil_scan_destroy);
    YIELDS(stencil_scan_size, 0, NULL, 0);
    YIELDS(stencil_scan_spacing, 0, NULL, 0);
}

static void models(void)
{
    stencil_model *model = NULL;
    stencil_grid *grid = make_grid(world.context, (int64_t[]){2, 3, 4}, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 1, 0));
    CHECK(stencil_model_open, need(SEEDS "/model/seed4"), STENCIL_MODEL_VELOCITY, 3,
          need((int64_t[]){2, 3, 4}), STENCIL_MODEL_ZYX, output(&model));
    CHECK(stencil_model_set_unit, need(model), real(1));
    CHECK(stencil_model_read, need(model), need(origin), need(corner), need(values));
    CHECK(stencil_model_load, need(model), need(field));
    assert_refused(stencil_model_load(model, world.density), STENCIL_ERROR_ARGUMENT, "grid");
    stencil_model_destroy(model);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    IGNORES_NULL(stencil_model_destroy);
    YIELDS_TEXT(stencil_model_format, NULL);
    YIELDS(stencil_model_axes, 0, NULL);
    YIELDS(stencil_model_size, 0, NULL, 0);
    YIELDS(stencil_model_spacing, 0, NULL, 0);
    YIELDS(stencil_model_origin, 0, NULL, 0);
    YIELDS(stencil_model_is_reversed, false, NULL, 0);
    YIELDS(stencil_model_may_be_in_feet, false, NULL, 0);
}

static void traces(void)
{
    stencil_segy *file = NULL;
    CHECK(stencil_segy_open, need(SEEDS "/segy/seed0"), output(&file));
    CHECK(stencil_segy_read, need(file), 0, 0, 1, need(values));
    CHECK(stencil_segy_get_positions, need(file), 0, need(values), need(values + 3));
    stencil_segy_destroy(file);
    IGNORES_NULL(stencil_segy_destroy);
    YIELDS(stencil_segy_traces, 0, NULL);
    YIELDS(stencil_segy_samples, 0, NULL);
    YIELDS(stencil_segy_interval, 0, NULL);
    YIELDS(stencil_segy_delay, 0, NULL);
}

static void meshes(void)
{
    stencil_mesh *mesh = NULL;
    CHECK(stencil_mesh_read, need(SEEDS "/stl/seed0"), output(&mesh));
    CHECK(stencil_mesh_get_bounds, need(mesh), need(values), need(values + 3));
    CHECK(stencil_mesh_scale, need(mesh), real(2));
    CHECK(stencil_mesh_rotate, need(mesh), 0, real(10));
    CHECK(stencil_mesh_translate, need(mesh), REALS(1, 1, 1));
    CHECK(stencil_mesh_get_thin_share, need(mesh), real(0.1), need(values));
    CHECK(stencil_mesh_voxelise, need(mesh), 1, need(world.labels));
    assert_refused(stencil_mesh_voxelise(mesh, 1, world.mask), STENCIL_ERROR_ARGUMENT, "3 axes");
    CHECK(stencil_mesh_get_frontal_area, need(mesh), real(0), need(values));
    stencil_field *distances = NULL;
    assert_ok(stencil_field_create(stencil_field_grid(world.labels), STENCIL_F32, 1, STENCIL_SOA,
                                   &distances));
    CHECK(stencil_mesh_add_distances, need(mesh), need(distances));
    stencil_field_destroy(distances);
    stencil_mesh_destroy(mesh);
    IGNORES_NULL(stencil_mesh_destroy);
    YIELDS(stencil_mesh_triangles, 0, NULL);
    YIELDS(stencil_mesh_open_edges, 0, NULL);
}

void readers(void **state)
{
    (void)state;
    rasters();
    text_files();
    scans();
    models();
    traces();
    meshes();
}
