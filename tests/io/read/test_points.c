/* Lists of points, as people and spreadsheets write them. */
#include "sample_files.h"

#include <locale.h>

#define PLANE STENCIL_POINTS_X_Y
#define GLOBE STENCIL_POINTS_LON_LAT
#define LINE STENCIL_POINTS_X_DEPTH
#define SPACE STENCIL_POINTS_X_Y_DEPTH

static void assert_points(const char *text, stencil_points_kind kind, const double *expected)
{
    stencil_points *points;
    assert_ok(stencil_points_read(file_of(text), kind, &points));
    if (stencil_points_count(points) != 2) {
        fail_with("%lld points in: %s", (long long)stencil_points_count(points), text);
    }
    const int axes = kind == SPACE ? 3 : 2;
    double positions[6];
    assert_ok(stencil_points_get_position(points, 0, positions));
    assert_ok(stencil_points_get_position(points, 1, positions + axes));
    for (int i = 0; i < 2 * axes; i++) {
        assert_near(positions[i], expected[i], 1e-9);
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
        "# depth x\n20 100\n# z_m x_m\n30 -250.5\n",
        "z x\n20 100\n# x z\n30 -250.5\n",
        "rec_z [cm] rec_x [m]\n2000 100\n3000 -250.5\n",
        "name,x,y,z\n\"a, b\",100,7,20\n,-250.5,7,30\n",
        "2010 survey\nLine,7,\nHydrophones, 2 of them\nx,z\n100,20\n-250.5,30\n",
        "# in km\nname,x_km,z_m\n# 1,5,5\nR1,0.1,20\nR2,-0.2505,30\n",
        "x,z\n#5,5\n100,20\n-250.5,30\n",
        "x,z\n100,20\nz,x\n30,-250.5\n",
    };
    for (int i = 0; i < COUNT(texts); i++) {
        assert_points(texts[i], LINE, (double[]){100, 20, -250.5, 30});
    }
}

static void a_point_in_3d_has_three_coordinates(void **state)
{
    (void)state;
    const double expected[] = {1, 2, 3, 4, 5, 6};
    assert_points("1,2,3\n4,5,6\n", SPACE, expected);
    assert_points("Northing,Easting,Depth\n2,1,3\n5,4,6\n", SPACE, expected);
}

static void every_spelling_gives_the_same_gauges(void **state)
{
    (void)state;
    static const struct {
        stencil_points_kind kind;
        const char *text, *first, *second;
    } lists[] = {
        {GLOBE, "-72.5 -36\n287.25 18\n", "", ""},
        {GLOBE, "\"San Antonio\" -72.5 -36\n32412 287.25 18\n", "San Antonio", "32412"},
        {GLOBE, "San Antonio\t-72,5\t-36\r\nB\t287,25\t18", "San Antonio", "B"},
        {GLOBE,
         "Buoys of 27 2 2010 in km of water\nLatitude (\u00b0N);Longitude (\u00b0E);ID;Depth (m)\n"
         "-36;-72,5;7;4000\n18;287,25;8;n/a\n",
         "7", "8"},
        {GLOBE, "id,lat_deg,lon_deg,Station name\n1,-36,-72.5,=A\n2,18,287.25,\n", "=A", ""},
        {GLOBE, "San\u00a0Antonio;-72.500;-36.000\nB;287.250;18.000\n", "San Antonio", "B"},
        {GLOBE, "A,\u221272.5,\u221236\nB,287.25,18\n", "A", "B"},
        {GLOBE, "Buoys off the coast\nA -72.5 -36\nB 287.25 18\n", "A", "B"},
        {GLOBE, "# lat lon\n-36 -72.5\n18 287.25\n", "", ""},
        {GLOBE, "Puerto,x,y\nA,-72.5,-36\nB,287.25,18\n", "A", "B"},
        {GLOBE, "depth,lon,lat\n9,-72.5,-36\n9,287.25,18\n", "", ""},
        {PLANE, "gauge,y,x,depth\nA,-36,-72.5,9\nB,18,287.25,9\n", "A", "B"},
        {PLANE, "x_km y_m\n-0.0725 -36\n0.28725 18\n", "", ""},
    };
    for (int i = 0; i < COUNT(lists); i++) {
        assert_points(lists[i].text, lists[i].kind, (double[]){-72.5, -36, 287.25, 18});
        stencil_points *points;
        assert_ok(stencil_points_read(scratch_path(), lists[i].kind, &points));
        assert_string_equal(stencil_points_name(points, 0), lists[i].first);
        assert_string_equal(stencil_points_name(points, 1), lists[i].second);
        assert_null(stencil_points_name(points, 2));
        stencil_points_destroy(points);
    }
}

static void a_long_list_keeps_its_order(void **state)
{
    (void)state;
    FILE *file = begin_file();
    for (int i = 0; i < 1000; i++) {
        assert_that(fprintf(file, "%d %d\n", 2 * i, 2 * i + 1) > 0);
    }
    stencil_points *points;
    assert_ok(stencil_points_read(finish_file(file), LINE, &points));
    assert_int_equal(stencil_points_count(points), 1000);
    double position[2];
    for (int i = 0; i < 1000; i++) {
        assert_ok(stencil_points_get_position(points, i, position));
        assert_exactly(position[0], 2 * i);
        assert_exactly(position[1], 2 * i + 1);
    }
    assert_refused(stencil_points_get_position(points, -1, position), STENCIL_ERROR_ARGUMENT, "-1");
    assert_refused(stencil_points_get_position(points, 1000, position), STENCIL_ERROR_ARGUMENT,
                   "1000", "999");
    stencil_points_destroy(points);
}

static void faulty_lists_are_refused_with_the_line(void **state)
{
    (void)state;
    static const struct {
        stencil_points_kind kind;
        const char *text, *cause;
    } faults[] = {
        {LINE, "", "without a point"},
        {LINE, "x,z\n", "without a point"},
        {LINE, "1,100,20\n", "line 1: the row has 3 fields"},
        {SPACE, "100,20\n", "line 1: the row has 2 fields"},
        {LINE, "100,20\n200\n", "line 2: the row has 1 fields"},
        {LINE, "100,2O\n200,20\n", "line 1: the depth is \"2O\""},
        {LINE, "1OO,20\n200,20\n", "line 1"},
        {LINE, "nan 20\n200 20\n", "line 1: x is \"nan\""},
        {LINE, "25;40\n1.250;40\n", "line 2: a mark before three digits"},
        {LINE, "x,z\n\"1,250\",40\n", "line 2: a mark before three digits"},
        {LINE, "x\tz\n1,250\t40\n", "line 2: a mark before three digits"},
        {LINE, "name,x,z\nA,1,2\n#2,3,4\n", "line 3: this may be a comment, or a row named \"#2\""},
        {SPACE, "x y z (km)\n1 2 3\n", "x has no unit, and line 1"},
        {SPACE, "# x y z in km\n1 2 3\n", "x has no unit, and line 1"},
        {LINE, "Units: feet\nx_m,z\n1,2\n", "the depth has no unit, and line 1"},
        {LINE, "x,z\n# km,km\n1,2\n", "x has no unit, and line 2"},
        {LINE, "x (yd),z (yd)\n1,2\n", "0 columns for x"},
        {LINE, "x [yd] z [yd]\n1 2\n", "0 columns for x"},
        {LINE, "about 100,20\n200,20\n", "line 1"},
        {LINE, "1 250;40\n25;125\n", "line 1: x is \"1 250\""},
        {LINE, "A,1,2\nB,3,4\nTotal,4,6\n", "line 3: a row of totals"},
        {LINE, "100m,20m\n200,20\n", "line 1"},
        {LINE, "R1,100,?\nR2,200,20\n", "line 1"},
        {LINE, "x,z\n100,20\nend,of it\n", "line 3: x is \"end\""},
        {LINE, "x,z\n,20\n", "line 2: x is empty"},
        {LINE, "x,z,depth\n1,2,3\n", "2 columns for the depth"},
        {LINE, "x,y,elevation\n1,2,3\n", "0 columns for the depth"},
        {LINE, "x,z (s)\n1,2\n", "0 columns for the depth"},
        {LINE, "lon,lat\n1,2\n", "0 columns for x"},
        {SPACE, "x,z\n1,2\n", "0 columns for y"},
        {LINE, "x,y,z\n1,2,3\n4,5,6\n", "line 3: y is 5 here and 2 above"},
        {LINE, "Line A 100 20\nB 200 20\n", "line 1: the row has 4 fields"},
        {LINE, "# the columns are depth and x\n20 100\n", "line 1 names the coordinates"},
        {PLANE, "name,lon,lat\nA,1,2\n", "0 columns for x"},
        {GLOBE, "name,x_m,y_m\nA,1,2\n", "0 columns for the longitude"},
        {GLOBE, "name,lon (W),lat (S)\nA,72,36\n", "0 columns for the longitude east"},
        {GLOBE, "name,Lon\u00b0W,Lat\u00b0S\nA,72,36\n", "0 columns for the longitude east"},
        {GLOBE, "# name lon_w lat_s\nA 72 36\n", "0 columns for the longitude east"},
        {GLOBE, "name,lon,lat\nA,72.5W,36S\n", "line 2: the longitude east is \"72.5W\""},
        {GLOBE, "A -33 151\n", "line 1: longitude -33 and latitude 151"},
        {GLOBE, "32412 -86.4 -18\n", "line 1: the row has 3 fields"},
        {GLOBE, "Puerto de San Antonio -71.7 -33.6\nArica -70.4 -18.5\n", "line 1: the row has 6"},
        {GLOBE, "-71.7 -33.6 San Antonio\n-70.4 -18.5\n", "line 1: the row has 4"},
        {GLOBE, "# columns: name lat lon\nA -36 -72\n", "line 1 names the coordinates"},
        {GLOBE, "Ort;Breite;Laenge\nA;-36;-72\n", "line 1 has a word for each column"},
        {GLOBE, "# nombre latitud longitud\nA -36 -72\n", "0 columns for the longitude"},
        {GLOBE, "# buoy_lat buoy_lon\n-36 -72\n", "0 columns for the longitude"},
        {GLOBE, "# lon lat\n-72 -36\n# lat lon\n-36 -72\n", "line 3: this comment gives"},
        {PLANE, "1 2\n# x_km y_km\n1 2\n", "line 2: this comment gives"},
    };
    stencil_points *points;
    for (int i = 0; i < COUNT(faults); i++) {
        assert_refused(stencil_points_read(file_of(faults[i].text), faults[i].kind, &points),
                       STENCIL_ERROR_FORMAT, scratch_path(), faults[i].cause);
        assert_null(points);
    }
}

static void a_message_quotes_numbers_alike_in_any_locale(void **state)
{
    (void)state;
    const char *path = file_of("lon,lat\n-72.5,135.25\n");
    if (!use_decimal_comma()) {
        skip_because("no locale with a decimal comma could be made");
        return;
    }
    stencil_points *points = NULL;
    const stencil_status status = stencil_points_read(path, STENCIL_POINTS_LON_LAT, &points);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_refused(status, STENCIL_ERROR_FORMAT, "-72.5 and latitude 135.25");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_line),
        cmocka_unit_test(a_point_in_3d_has_three_coordinates),
        cmocka_unit_test(every_spelling_gives_the_same_gauges),
        cmocka_unit_test(a_long_list_keeps_its_order),
        cmocka_unit_test(faulty_lists_are_refused_with_the_line),
        cmocka_unit_test(a_message_quotes_numbers_alike_in_any_locale),
    };
    return run_tap(tests, create_scratch_file, remove_scratch_file);
}
