/* Lists of points, as people and spreadsheets write them. */
#include "segy_files.h"

static void assert_points(const char *text, int axes, const double *expected)
{
    stencil_points *points;
    assert_ok(stencil_points_read(file_of(text), axes, &points));
    if (stencil_points_count(points) != 2) {
        fail_with("%lld points in: %s", (long long)stencil_points_count(points), text);
    }
    for (int i = 0; i < 2 * axes; i++) {
        assert_near(stencil_points_positions(points)[i], expected[i], 1e-9);
    }
    stencil_points_destroy(points);
}

static void every_spelling_gives_the_same_line(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "100,20\n-250.5,30\n",
        "100 20\r\n\r\n-250,5\t30",
        "100, 20 # the first\n-250.5, 30\n",
        "100.000;20.000\n-250.5;30\n",
        "R1 100 20\nR2 -250.5 30\n",
        "x,y\n100,20\n-250.5,30\n",
        "Line 7\n2024 survey of the bay\ndepth (m);id;X (km)\n20;1;0,1\n30;2;-0,2505\n",
        "# x and z of the hydrophones\n100 20\n-250.5 30\n",
        "# depth x\n20 100\n# x z\n30 -250.5\n",
        "rec_z [cm] rec_x [m]\n2000 100\n3000 -250.5\n",
        "name,x,y,z\n\"a, b\",100,7,20\n,-250.5,7,30\n",
        "2010 survey\nLine,7,\nHydrophones, 2 of them\nx,z\n100,20\n-250.5,30\n",
        "# in km\nname,x_km,z_m\n# 1,5,5\nR1,0.1,20\nR2,-0.2505,30\n",
        "x,z\n#5,5\n100,20\n-250.5,30\n",
        "x,z\n100,20\nz,x\n30,-250.5\n",
    };
    for (int i = 0; i < COUNT(texts); i++) {
        assert_points(texts[i], 2, (double[]){100, 20, -250.5, 30});
    }
}

static void a_point_in_3d_has_three_coordinates(void **state)
{
    (void)state;
    const double expected[] = {1, 2, 3, 4, 5, 6};
    assert_points("1,2,3\n4,5,6\n", 3, expected);
    assert_points("Northing,Easting,Depth\n2,1,3\n5,4,6\n", 3, expected);
}

static void a_long_list_keeps_its_order(void **state)
{
    (void)state;
    FILE *file = begin_file();
    for (int i = 0; i < 1000; i++) {
        assert_that(fprintf(file, "%d %d\n", 2 * i, 2 * i + 1) > 0);
    }
    stencil_points *points;
    assert_ok(stencil_points_read(finish_file(file), 2, &points));
    assert_int_equal(stencil_points_count(points), 1000);
    for (int i = 0; i < 2000; i++) {
        assert_exactly(stencil_points_positions(points)[i], i);
    }
    stencil_points_destroy(points);
}

static void faulty_lists_are_refused_with_the_line(void **state)
{
    (void)state;
    static const struct {
        int axes;
        const char *text, *cause;
    } faults[] = {
        {2, "", "without a point"},
        {2, "x,z\n", "without a point"},
        {2, "1,100,20\n", "line 1: the row has 3 numbers"},
        {3, "100,20\n", "line 1: the row has 2 numbers"},
        {2, "100,20\n200\n", "line 2: the row has 1 fields"},
        {2, "100,2O\n200,20\n", "line 1: the depth is \"2O\""},
        {2, "1OO,20\n200,20\n", "line 1"},
        {2, "nan 20\n200 20\n", "line 1: x is \"nan\""},
        {2, "25;40\n1.250;40\n", "line 2: a mark before three digits"},
        {2, "x,z\n\"1,250\",40\n", "line 2: a mark before three digits"},
        {2, "x\tz\n1,250\t40\n", "line 2: a mark before three digits"},
        {2, "name,x,z\nA,1,2\n#2,3,4\n", "line 3: this may be a comment, or a row named \"#2\""},
        {3, "x y z (km)\n1 2 3\n", "x has no unit, and line 1"},
        {3, "# x y z in km\n1 2 3\n", "x has no unit, and line 1"},
        {2, "Units: feet\nx_m,z\n1,2\n", "the depth has no unit, and line 1"},
        {2, "x,z\n# km,km\n1,2\n", "x has no unit, and line 2"},
        {2, "x (yd),z (yd)\n1,2\n", "0 columns for x"},
        {2, "x [yd] z [yd]\n1 2\n", "0 columns for x"},
        {2, "about 100,20\n200,20\n", "line 1"},
        {2, "1 250;40\n25;125\n", "line 1: x is \"1 250\""},
        {2, "A,1,2\nB,3,4\nTotal,4,6\n", "line 3: a row of totals"},
        {2, "100m,20m\n200,20\n", "line 1"},
        {2, "R1,100,?\nR2,200,20\n", "line 1"},
        {2, "x,z\n100,20\nend,of it\n", "line 3: x is \"end\""},
        {2, "x,z\n,20\n", "line 2: x is empty"},
        {2, "x,z,depth\n1,2,3\n", "2 columns for the depth"},
        {2, "x,y,elevation\n1,2,3\n", "0 columns for the depth"},
        {2, "x,z (s)\n1,2\n", "0 columns for the depth"},
        {2, "lon,lat\n1,2\n", "0 columns for x"},
        {3, "x,z\n1,2\n", "0 columns for y"},
        {2, "x,y,z\n1,2,3\n4,5,6\n", "line 3: y is 5 here and 2 above"},
    };
    stencil_points *points;
    for (int i = 0; i < COUNT(faults); i++) {
        assert_refused(stencil_points_read(file_of(faults[i].text), faults[i].axes, &points),
                       STENCIL_ERROR_FORMAT, scratch_path(), faults[i].cause);
        assert_null(points);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_line),
        cmocka_unit_test(a_point_in_3d_has_three_coordinates),
        cmocka_unit_test(a_long_list_keeps_its_order),
        cmocka_unit_test(faulty_lists_are_refused_with_the_line),
    };
    return run_tap(tests, create_scratch_file, remove_scratch_file);
}
