/* Tutorial 3: write results. A wave runs round an island, and goes into a netCDF file, a series for
 * ParaView, a table and a picture.
 *
 *     cc 03-output.c $(pkg-config --cflags --libs stencil-io) -lm && ./a.out
 */
#include "check.h"

#include <stencil/io.h>
#include <stencil/stencil.h>

#include <math.h>

enum { NX = 300, NY = 200, CELLS = NX * NY, SNAPSHOTS = 4, STEPS_BETWEEN = 60 };
static const double cell = 100; /* m */

/* A sea 50 m deep around a conical island, with a hump of water to the west of it. */
static stencil_solver *make_sea(stencil_field *depth)
{
    static double depths[NY][NX];
    static double hump[NY][NX];
    for (int j = 0; j < NY; j++) {
        for (int i = 0; i < NX; i++) {
            depths[j][i] = fmin(50, 2.5 * (hypot(i - 170, j - 100) - 15));
            hump[j][i] = 0.5 * exp(-pow(hypot(i - 80, j - 100) / 10, 2));
        }
    }
    stencil_field *surface;
    stencil_solver *sea;
    check(stencil_field_create(stencil_field_grid(depth), STENCIL_F32, 1, STENCIL_SOA, &surface));
    check(stencil_field_write(surface, 0, STENCIL_F64, CELLS, hump));
    check(stencil_field_write(depth, 0, STENCIL_F64, CELLS, depths));
    check(stencil_swe_create(depth, &sea));
    check(stencil_swe_set_state(sea, surface, NULL));
    for (stencil_face face = STENCIL_FACE_X_LOW; face <= STENCIL_FACE_Y_HIGH; face++) {
        check(stencil_solver_set_open(sea, face, 20));
    }
    stencil_field_destroy(surface);
    return sea;
}

/* On many ranks these calls stay as they are: all ranks make them, and rank 0 writes. */
static void run_with_snapshots(stencil_solver *sea, const stencil_field *depth)
{
    stencil_grid *grid = stencil_solver_grid(sea);
    stencil_netcdf *file;
    stencil_vtk *series;
    check(stencil_netcdf_create(grid, "island.nc", &file));
    check(stencil_netcdf_define(file, "surface", STENCIL_NETCDF_SERIES, STENCIL_F32, "m", NULL));
    check(stencil_vtk_create(grid, "island.pvd", &series));

    for (int n = 0; n < SNAPSHOTS; n++) {
        stencil_field *surface;
        check(stencil_solver_advance(sea, STEPS_BETWEEN));
        check(stencil_solver_get_field(sea, "surface", &surface));
        const double time = stencil_solver_time(sea);
        check(stencil_netcdf_add_time(file, time));
        check(stencil_netcdf_write(file, "surface", surface, 0, depth)); /* depth masks the land */
        check(stencil_vtk_write(series, time, 1, (const char *[]){"surface"},
                                (const stencil_field *[]){surface}, NULL, NULL));
        stencil_field_destroy(surface);
    }
    check(stencil_netcdf_close(file));
    stencil_vtk_destroy(series);
}

static void write_gauge(stencil_solver *sea, int gauge)
{
    enum { SAMPLES = SNAPSHOTS * STEPS_BETWEEN + 1 };
    double heights[SAMPLES];
    double dt;
    check(stencil_solver_read_record(sea, gauge, 0, SAMPLES, heights));
    check(stencil_solver_get_time_step(sea, &dt));

    stencil_csv *table;
    check(stencil_csv_create("island.csv", &table));
    check(stencil_csv_add_text(table, "time_s"));
    check(stencil_csv_add_text(table, "surface_m"));
    for (int n = 0; n < SAMPLES; n++) {
        check(stencil_csv_end_row(table));
        check(stencil_csv_add_number(table, STENCIL_F64, n * dt));
        check(stencil_csv_add_number(table, STENCIL_F32, heights[n]));
    }
    check(stencil_csv_close(table));
}

static void draw(stencil_solver *sea, const stencil_field *depth)
{
    static double heights[CELLS];
    static double elevation[CELLS];
    stencil_field *surface;
    check(stencil_solver_get_field(sea, "surface", &surface));
    check(stencil_field_read(surface, 0, STENCIL_F64, CELLS, heights));
    check(stencil_field_read(depth, 0, STENCIL_F64, CELLS, elevation));
    stencil_field_destroy(surface);
    for (int n = 0; n < CELLS; n++) {
        elevation[n] = -elevation[n];
    }

    const double edges[] = {0, NX * cell / 1000, 0, NY * cell / 1000};
    stencil_picture *map;
    check(stencil_picture_create("A wave meets an island", &map));
    check(stencil_picture_set_size(map, 750, 500));
    check(stencil_picture_set_axis(map, STENCIL_PICTURE_X, STENCIL_SCALE_LINEAR, "x (km)"));
    check(stencil_picture_set_axis(map, STENCIL_PICTURE_Y, STENCIL_SCALE_LINEAR, "y (km)"));
    check(stencil_picture_set_axis(map, STENCIL_PICTURE_COLOUR, STENCIL_SCALE_LINEAR, "m"));
    check(stencil_picture_set_image(map, NX, NY, heights, edges, STENCIL_COLOURS_DIVERGING));
    check(stencil_picture_set_land(map, CELLS, elevation));
    check(stencil_picture_write(map, "island.png"));
    stencil_picture_destroy(map);
}

int main(void)
{
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *depth;
    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, NY}, (double[]){cell, cell}, &grid));
    check(stencil_grid_set_centring(grid, STENCIL_CENTRING_CELL));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &depth));

    int gauge;
    stencil_solver *sea = make_sea(depth);
    check(stencil_swe_add_gauge(sea, (double[]){13050, 10050}, &gauge));
    run_with_snapshots(sea, depth);
    write_gauge(sea, gauge);
    draw(sea, depth);
    printf("after %.0f s: island.nc, island.pvd, island.csv, island.png\n",
           stencil_solver_time(sea));

    stencil_solver_destroy(sea);
    stencil_field_destroy(depth);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return 0;
}
