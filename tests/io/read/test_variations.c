/* Every ordinary variation of a text file, alone and all at once, through every text reader. */
#include "sample_files.h"

#include <stencil/io_mesh.h>

#include <ctype.h>
#include <string.h>

enum variation {
    CRLF = 1 << 0,
    BYTE_ORDER_MARK = 1 << 1,
    TABS = 1 << 2,
    DECIMAL_COMMAS = 1 << 3,
    SEMICOLONS = 1 << 4, /* with decimal commas */
    COMMENTS = 1 << 5,
    BLANK_LINES = 1 << 6,
    TITLE = 1 << 7,
    CAPITALS = 1 << 8,
    D_EXPONENTS = 1 << 9,
    NO_LAST_NEWLINE = 1 << 10,
    ALL = (1 << 11) - 1
};

enum { FIGURES = 8 };

/* Reads a file, and gives figures that depend on every number in it. */
typedef void reader(const char *path, double *figures);

static void put(FILE *file, const char *text, bool wanted)
{
    assert_that(!wanted || fputs(text, file) >= 0);
}

static int respell(const char *c, int variations)
{
    if (*c == ' ' || *c == ',') {
        const int plain = variations & DECIMAL_COMMAS ? ' ' : *c;
        const int blank = variations & TABS ? '\t' : plain;
        return variations & SEMICOLONS ? ';' : blank;
    }
    if (*c == '.' && variations & (DECIMAL_COMMAS | SEMICOLONS)) {
        return ',';
    }
    if (*c == 'e' && c[1] == '+' && variations & D_EXPONENTS) {
        return 'D';
    }
    return variations & CAPITALS ? toupper(*c) : *c;
}

static const char *vary(const char *clean, int variations)
{
    const char *newline = variations & CRLF ? "\r\n" : "\n";
    FILE *file = begin_file();
    put(file, "\xEF\xBB\xBF", variations & BYTE_ORDER_MARK);
    put(file, "2010 survey, 2nd draft", variations & TITLE);
    put(file, newline, variations & (TITLE | BLANK_LINES));
    for (const char *c = clean; *c; c++) {
        if (*c != '\n') {
            assert_that(fputc(respell(c, variations), file) != EOF);
            continue;
        }
        put(file, " # checked; 1,5 or 2.5?", variations & COMMENTS);
        if (c[1] || !(variations & NO_LAST_NEWLINE)) {
            put(file, newline, true);
            put(file, "# 1 2 3", variations & COMMENTS);
            put(file, newline, variations & COMMENTS);
            put(file, newline, variations & BLANK_LINES);
        }
    }
    return finish_file(file);
}

static void check_variations(reader *read, const char *clean, int possible)
{
    double expected[FIGURES] = {0};
    read(file_of(clean), expected);
    for (int one = 1; one <= ALL + 1; one *= 2) {
        const int variations = (one > ALL ? ALL : one) & possible;
        double found[FIGURES] = {0};
        read(vary(clean, variations), found);
        for (int i = 0; i < FIGURES; i++) {
            if (found[i] != expected[i]) {
                fail_with("variations %#x turn %g into %g", variations, expected[i], found[i]);
            }
        }
    }
}

static void read_fault(const char *path, double *figures)
{
    stencil_fault *fault = NULL;
    assert_ok(stencil_fault_read(path, &fault));
    assert_ok(stencil_fault_get_extent(fault, figures));
    assert_ok(stencil_fault_get_uplift(fault, 1, &(double){-73}, &(double){-36}, figures + 4));
    stencil_fault_destroy(fault);
}

static void read_points(const char *path, double *figures)
{
    stencil_points *points = NULL;
    assert_ok(stencil_points_read(path, STENCIL_POINTS_X_Y_DEPTH, &points));
    assert_int_equal(stencil_points_count(points), 2);
    assert_ok(stencil_points_get_position(points, 0, figures));
    assert_ok(stencil_points_get_position(points, 1, figures + 3));
    stencil_points_destroy(points);
}

static void read_gauges(const char *path, double *figures)
{
    stencil_points *points = NULL;
    assert_ok(stencil_points_read(path, STENCIL_POINTS_LON_LAT, &points));
    assert_string_equal(stencil_points_name(points, 1), "32412");
    assert_ok(stencil_points_get_position(points, 0, figures));
    assert_ok(stencil_points_get_position(points, 1, figures + 2));
    stencil_points_destroy(points);
}

static void read_raster(const char *path, double *figures)
{
    stencil_raster *raster = NULL;
    assert_ok(stencil_raster_open(path, &raster));
    assert_ok(stencil_raster_get_extent(raster, figures));
    assert_ok(stencil_raster_sample(raster, 2, figures, 2, figures + 2, 0, figures + 4));
    stencil_raster_destroy(raster);
}

static void read_scenario(const char *path, double *figures)
{
    stencil_scenario *scenario = NULL;
    assert_ok(stencil_scenario_open(path, &scenario));
    assert_ok(stencil_scenario_read(scenario, (int64_t[]){0, 0}, (int64_t[]){2, 1}, figures,
                                    figures + 2));
    figures[4] = stencil_scenario_spacing(scenario);
    stencil_scenario_destroy(scenario);
}

static void read_stl(const char *path, double *figures)
{
    stencil_mesh *mesh = NULL;
    assert_ok(stencil_mesh_read(path, &mesh));
    assert_ok(stencil_mesh_get_bounds(mesh, figures, figures + 3));
    stencil_mesh_destroy(mesh);
}

static void faults(void **state)
{
    (void)state;
    check_variations(read_fault,
                     "lon,lat,top_depth_km,length_km,width_km,strike,dip,rake,slip_m\n"
                     "-72.5,-35.25,35,4.5e+2,100,16,14,104,1.5\n-73,-37,5,50,10,6,24,90,2\n",
                     ALL);
}

static void receivers(void **state)
{
    (void)state;
    check_variations(read_points, "name,x,y,depth\nA,1.25e+3,300,7.5\nB,1275,-3,8\n", ALL);
    check_variations(read_points, "1.25e+3 300 7.5\n1275 -3 8\n", ALL & ~TITLE);
}

static void gauges(void **state)
{
    (void)state;
    check_variations(read_gauges, "name,lat,lon\nA,-3.6e+1,-73.25\n32412,-17.975,274\n", ALL);
}

static void ascii_grids(void **state)
{
    (void)state;
    check_variations(read_raster,
                     "ncols 2\nnrows 2\nxllcorner -72.25\nyllcorner 3\ncellsize 0.5\n"
                     "nodata_value -1\n-4.12e+3 -310.5\n-9999 12\n",
                     ALL);
    check_variations(read_raster,
                     "2 mx\n2 my\n-72.25 xlower\n3 ylower\n0.5 0.25 cellsize\n"
                     "-4.12e+3\n-310.5\n-999\n12\n",
                     ALL);
}

static void scenarios(void **state)
{
    (void)state;
    check_variations(read_scenario, "2 1 2.5\n0.5 1.0e+2 2\n40 101.25 1\n", ALL);
}

static void solids(void **state)
{
    (void)state;
    check_variations(read_stl,
                     "solid a\nfacet normal 0 0 1\nouter loop\nvertex -1.5 0 0\nvertex 2.5e+1 0 3\n"
                     "vertex 0 0.25 0\nendloop\nendfacet\nendsolid a\n",
                     ALL & ~SEMICOLONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults),      cmocka_unit_test(receivers), cmocka_unit_test(gauges),
        cmocka_unit_test(ascii_grids), cmocka_unit_test(scenarios), cmocka_unit_test(solids),
    };
    return run_tap(tests, create_scratch_file, remove_scratch_file);
}
