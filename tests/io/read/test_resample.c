#include "sample_files.h"
#include "support/random.h"

#include <fenv.h>
#include <math.h>

/* A raster of `columns` x `rows` nodes one degree apart, from `west` and `south`. */
static stencil_raster *tabulate(double (*height)(int longitude, int latitude), int west,
                                int columns, int south, int rows)
{
    FILE *file = begin_file();
    assert_true(fprintf(file, "ncols %d\nnrows %d\nxll %d\nyll %d\ncellsize 1\n", columns, rows,
                        west, south) > 0);
    for (int j = rows - 1; j >= 0; j--) {
        for (int i = 0; i < columns; i++) {
            /* Lines that have nothing to do with rows. */
            const char end = (i + j * columns) % 7 ? ' ' : '\n';
            assert_true(fprintf(file, "%.17g%c", height(west + i, south + j), end) > 0);
        }
    }
    stencil_raster *raster = NULL;
    assert_ok(stencil_raster_open(finish_file(file), &raster));
    return raster;
}

static double saddle(int x, int y)
{
    return 3 * x - 5 * y + x * y;
}

static double rough(int x, int y)
{
    uint64_t seed = (uint64_t)(x + 720) % 360 * 1000 + (uint64_t)(y + 90);
    return random_uniform(&seed, -6000, 500);
}

static void interpolation_is_exact_for_a_bilinear_surface(void **state)
{
    (void)state;
    stencil_raster *raster = tabulate(saddle, -10, 21, 20, 11);
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        const double x = random_uniform(&seed, -10, 10);
        const double y = random_uniform(&seed, 20, 30);
        assert_near(elevation_at(raster, x, y, i % 2), 3 * x - 5 * y + x * y, 1e-10);
    }
    stencil_raster_destroy(raster);
}

/* At 60 degrees a cell that is square on the ground is half as many degrees high as it is wide. */
static void a_coarse_cell_takes_the_mean(void **state)
{
    (void)state;
    stencil_raster *raster = tabulate(rough, 0, 20, 50, 20);
    double sum = 0;
    for (int y = 59; y <= 61; y++) {
        for (int x = 7; x <= 12; x++) {
            sum += rough(x, y);
        }
    }
    assert_near(elevation_at(raster, 9.5, 60, 6), sum / 18, 1e-9);
    stencil_raster_destroy(raster);
}

static void a_point_on_a_node_ignores_its_neighbours(void **state)
{
    (void)state;
    stencil_raster *raster = tabulate(saddle, -2, 5, -2, 5);
    assert_exactly(elevation_at(raster, 1e-12, -1e-12, 1), 0);
    stencil_raster_destroy(raster);
}

static void the_seam_of_a_global_file_is_invisible(void **state)
{
    (void)state;
    static const int layouts[][2] = {{0, 360}, {0, 361}, {-180, 360}, {-180, 361}, {20, 365}};
    for (int k = 0; k < COUNT(layouts); k++) {
        stencil_raster *raster = tabulate(rough, layouts[k][0], layouts[k][1], -1, 3);
        double extent[4];
        assert_ok(stencil_raster_get_extent(raster, extent));
        assert_exactly(extent[1], extent[0] + 360);
        for (int x = -360; x <= 360; x += 20) {
            const double both[] = {x - 0.25, x + 2};
            double found[2];
            assert_ok(stencil_raster_sample(raster, 2, both, 1, &(double){0}, 0, found));
            assert_near(found[0], 0.25 * rough(x - 1, 0) + 0.75 * rough(x, 0), 1e-9);
            assert_exactly(found[1], rough(x + 2, 0));
            double sum = 0;
            for (int y = -1; y <= 1; y++) {
                sum += rough(x - 1, y) + rough(x, y) + rough(x + 1, y);
            }
            assert_near(elevation_at(raster, x, 0, 3), sum / 9, 1e-9);
        }
        stencil_raster_destroy(raster);
    }
}

static void a_region_may_cross_the_date_line(void **state)
{
    (void)state;
    for (int west = -190; west <= 170; west += 360) {
        stencil_raster *raster = tabulate(rough, west, 21, 0, 2);
        assert_exactly(elevation_at(raster, 175, 1, 0), rough(175, 1));
        assert_exactly(elevation_at(raster, -175, 1, 0), rough(185, 1));
        assert_exactly(elevation_at(raster, 185, 1, 0), rough(185, 1));
        stencil_raster_destroy(raster);
    }
}

static void a_value_does_not_depend_on_its_company(void **state)
{
    (void)state;
    enum { SIDE = 13 };
    stencil_raster *raster = tabulate(rough, 0, 360, 30, 21);
    uint64_t seed = 2;
    assert_int_equal(feclearexcept(FE_ALL_EXCEPT), 0);
    for (int trial = 0; trial < 6; trial++) {
        const double cell = 1.3 * trial;
        double x[SIDE];
        double y[SIDE];
        double all[SIDE * SIDE];
        for (int i = 0; i < SIDE; i++) {
            x[i] = random_uniform(&seed, -15, 15);
            y[i] = random_uniform(&seed, 29.5, 50.5);
        }
        assert_ok(stencil_raster_sample(raster, SIDE, x, SIDE, y, cell, all));
        for (int i = 0; i < SIDE * SIDE; i++) {
            assert_exactly(elevation_at(raster, x[i % SIDE], y[i / SIDE], cell), all[i]);
        }
    }
    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    stencil_raster_destroy(raster);
}

static void the_extent_ends_half_a_spacing_out(void **state)
{
    (void)state;
    stencil_raster *raster = tabulate(saddle, 10, 3, 88, 3);
    double extent[4];
    assert_ok(stencil_raster_get_extent(raster, extent));
    assert_memory_equal(extent, ((double[]){9.5, 12.5, 87.5, 90}), sizeof extent);
    assert_exactly(elevation_at(raster, 9.5, 87.5, 0), saddle(10, 88));

    static const struct {
        double longitude, latitude, cell;
        const char *cause;
    } refused[] = {
        {9.4, 89, 0, "does not cover longitude 9.4: it has longitudes 9.5 to 12.5"},
        {11, 87, 0, "does not cover latitude 87"},
        {NAN, 89, 0, "longitude 0 is nan"},
        {11, 89, -1, "cell is -1"},
    };
    for (int i = 0; i < COUNT(refused); i++) {
        double untouched = 7;
        assert_refused(stencil_raster_sample(raster, 1, &refused[i].longitude, 1,
                                             &refused[i].latitude, refused[i].cell, &untouched),
                       STENCIL_ERROR_ARGUMENT, refused[i].cause);
        assert_exactly(untouched, 7);
    }
    assert_refused(stencil_raster_sample(raster, INT64_MAX, extent, 2, extent, 0, extent),
                   STENCIL_ERROR_ARGUMENT, "no array");
    assert_ok(stencil_raster_sample(raster, 0, NULL, 5, NULL, 0, NULL));
    stencil_raster_destroy(raster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpolation_is_exact_for_a_bilinear_surface),
        cmocka_unit_test(a_coarse_cell_takes_the_mean),
        cmocka_unit_test(a_point_on_a_node_ignores_its_neighbours),
        cmocka_unit_test(the_seam_of_a_global_file_is_invisible),
        cmocka_unit_test(a_region_may_cross_the_date_line),
        cmocka_unit_test(a_value_does_not_depend_on_its_company),
        cmocka_unit_test(the_extent_ends_half_a_spacing_out),
    };
    return run_tap(tests, create_scratch_file, remove_scratch_file);
}
