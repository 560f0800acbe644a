#include "sample_files.h"

#include <math.h>
#include <stdlib.h>

#define NAMES "lon_deg,lat_deg,top_depth_km,length_km,width_km,strike_deg,dip_deg,rake_deg,slip_m"
#define ROW "-72.5,-35.25,35,450,100,16,14,104,1.5"

#define SEGMENT "#Fault_segment= 1 nx(Along-strike)= 1 Dx= 450.00 km ny(downdip)= 1 Dy= 100.00km\n"
#define OUTLINE "#Lon. Lat. Depth\n -73.5 -37 22.9\n -72.4 -33.2 22.9\n"
#define TABLE "#Lat. Lon. depth slip rake strike dip t_rup\n -35.25 -72.5 35 150 104 16 14 0.3E+1\n"

/* Fails unless `text` reads as `copies` of the patch of ROW. */
static void assert_reads(const char *text, stencil_fault_anchor anchor, int copies)
{
    stencil_fault *expected = NULL;
    stencil_fault *fault = NULL;
    assert_ok(stencil_fault_create(&expected));
    assert_ok(stencil_fault_add_patch(expected, anchor, -72.5, -35.25, 35e3, 450e3, 100e3, 16, 14,
                                      104, 1.5));
    assert_ok(stencil_fault_read(file_of(text), &fault));
    assert_int_equal(stencil_fault_patches(fault), copies);
    const double longitudes[] = {-72.5, -71.5};
    const double latitudes[] = {-35, -33.5};
    double wanted[2];
    double found[2];
    assert_ok(stencil_fault_get_uplift(expected, 2, longitudes, latitudes, wanted));
    assert_ok(stencil_fault_get_uplift(fault, 2, longitudes, latitudes, found));
    for (int i = 0; i < 2; i++) {
        assert_near(found[i], copies * wanted[i], 1e-12);
    }
    stencil_fault_destroy(expected);
    stencil_fault_destroy(fault);
}

static void reads_tables_as_people_save_them(void **state)
{
    (void)state;
    static const char *const texts[] = {
        NAMES "\n" ROW "\n",
        "\xEF\xBB\xBF" NAMES "\r\n" ROW,
        NAMES "\r" ROW "\r\x1A",
        "Maule 2010; slip and dip from the USGS,,\n\n,,,\n" NAMES ",,\n# first try\n" ROW ",,\n\n",
        "# " NAMES "\n" ROW " # a remark\n",
        NAMES "\n#slip_m,rake_deg,dip_deg,strike_deg,width_km,length_km,top_depth_km,lat,lon\n" ROW,
        "Lon;Lat;Top depth (km);Length (km);Width (km);Strike;Dip;Rake;Slip (m)\n"
        "-72,5;-35,25;35;450;100;16;14;104;1,5\n",
        "Name\tLongitude\tLatitude\tTop depth km\tLength km\tWidth km\tStrike\tDip\tRake\tSlip m\n"
        "Main shock\t-72,5\t-35,25\t35\t450\t100\t16\t14\t104\t1,5\n",
        "SLIP [cm]  LAT  LON  DIP  RAKE  STRIKE  WIDTH (m)  LENGTH_KM  DEPTH_TOP_M\n"
        "1.5D+02  -35.25 \t 287.5  14  104  16  1d5  450.  35000\n",
        "note," NAMES ",source\n\"the \"\"big\"\" one, 2010\"," ROW ",USGS; early\n",
    };
    for (int i = 0; i < COUNT(texts); i++) {
        assert_reads(texts[i], STENCIL_FAULT_TOP_CENTRE, 1);
    }
    assert_reads("lon,lat,centroid_depth_km,length_km,width_km,strike,dip,rake,slip_m\n" ROW,
                 STENCIL_FAULT_CENTROID, 1);
}

static void joined_tables_keep_their_own_headers(void **state)
{
    (void)state;
    assert_reads(NAMES "\n" ROW "\n\xEF\xBB\xBF" NAMES "\n" ROW, STENCIL_FAULT_TOP_CENTRE, 2);
    assert_reads("#" NAMES "\n" ROW "\n"
                 "#lat,lon,top_depth_km,length_km,width_km,strike,dip,rake,slip_cm\n"
                 "-35.25,-72.5,35,450,100,16,14,104,150\n",
                 STENCIL_FAULT_TOP_CENTRE, 2);
}

static void reads_finite_fault_models(void **state)
{
    (void)state;
    assert_reads(SEGMENT OUTLINE TABLE, STENCIL_FAULT_CENTROID, 1);
    assert_reads("#Total number of fault_segments= 2\n" SEGMENT OUTLINE TABLE SEGMENT TABLE,
                 STENCIL_FAULT_CENTROID, 2);
}

static void names_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"", "line 1", "without a patch"},
        {ROW, "line 1", "no header"},
        {NAMES ",slip_cm\n" ROW ",1", "line 1", "2 columns give the slip"},
        {"lon,lat,top_depth_km,length_km,width_km,strike,dip,slip_m\n1,2,3,4,5,6,7,8", "line 1",
         "no column gives the rake"},
        {"lon,lat,top_depth_km,length,width_km,strike,dip,rake,slip_m\n" ROW, "line 1",
         "length has no unit"},
        {"\nlon,lat,depth_km,length_km,width_km,strike,dip,rake,slip_m\n" ROW, "line 2",
         "top_depth_km or centroid_depth_km"},
        {NAMES "\n-72,5,-35,25,35,450,100,16,14,104,15", "line 2", "11 fields"},
        {NAMES ",time\n" ROW, "line 2", "9 fields"},
        {NAMES "\n" ROW "\n#N/A,1,35,450,100,16,14,104,1", "line 3", "longitude is \"#N/A\""},
        {NAMES "\n-72,,35,450,100,16,14,104,1", "line 2", "latitude is empty"},
        {NAMES "\ndeg,deg,km,km,km,deg,deg,deg,m\n" ROW, "line 2", "longitude is \"deg\""},
        {NAMES "\n-72.5,-35,35,\"1,200\",100,16,14,104,1", "line 2", "decimal mark"},
        {NAMES "\n-72,-35,35,\"1,200\",100,16,14,104,1", "line 2", "may group thousands"},
        {"id," NAMES "\n#1," ROW "\nB," ROW, "line 2", "a row named \"#1\""},
        {NAMES "\n-35,142,35,450,100,16,14,104,1", "line 2", "latitude is 142"},
        {SEGMENT TABLE " -35 -72 35 150 104 16 14 0", "line 4", "declares 1 patches, but has 2"},
        {"#Total number of fault_segments= 2\n" SEGMENT TABLE, "line 4", "declares 2 segments"},
        {SEGMENT "#Lon. Lat. Depth\n-72.5 -35.25 35\n" TABLE, "line 5", "cannot be centroids"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        stencil_fault *fault = NULL;
        assert_refused(stencil_fault_read(file_of(cases[i][0]), &fault), STENCIL_ERROR_FORMAT,
                       scratch_path(), cases[i][1], cases[i][2]);
        assert_null(fault);
    }
}

static void refuses_what_is_not_a_text_file(void **state)
{
    (void)state;
    stencil_fault *fault = NULL;
    FILE *file = begin_file();
    assert_int_equal(fwrite("\xFF\xFEl\0o\0n\0", 1, 8, file), 8);
    assert_refused(stencil_fault_read(finish_file(file), &fault), STENCIL_ERROR_FORMAT, "UTF-16");
    assert_refused(stencil_fault_read("absent.csv", &fault), STENCIL_ERROR_FILE, "absent.csv");
    assert_refused(stencil_fault_read(".", &fault), STENCIL_ERROR_FILE, "directory");
    assert_refused(stencil_fault_read(NULL, &fault), STENCIL_ERROR_ARGUMENT, "path is NULL");
}

static double next_number(FILE *file)
{
    char word[64];
    assert_int_equal(fscanf(file, "%63s", word), 1);
    return strtod(word, NULL);
}

/* GeoClaw's file has nine header lines, each a value and a name, and then ten frames of 25 x 25
 * points from 140 E, 41 N. The last frame is the final displacement. */
static void tohoku_agrees_with_geoclaw(void **state)
{
    (void)state;
    stencil_fault *fault = NULL;
    assert_ok(stencil_fault_read(published("tsunami/tohoku_ucsb.txt"), &fault));
    assert_int_equal(stencil_fault_patches(fault), 190);
    FILE *file = fopen(published("tsunami/tohoku_test_data.tt3"), "r");
    assert_that(file);
    for (int i = 0; i < 9 * 2 + 9 * 25 * 25; i++) {
        next_number(file);
    }
    double error = 0;
    double norm = 0;
    for (int row = 0; row < 25; row++) {
        for (int column = 0; column < 25; column++) {
            const double theirs = next_number(file);
            double ours = 0;
            assert_ok(stencil_fault_get_uplift(fault, 1, &(double){140 + column / 4.0},
                                               &(double){41 - row / 4.0}, &ours));
            error = hypot(error, ours - theirs);
            norm = hypot(norm, theirs);
        }
    }
    print_message("# relative L2 difference from GeoClaw: %.2e\n", error / norm);
    assert_near(error / norm, 0, 5e-3);
    assert_int_equal(fclose(file), 0);
    stencil_fault_destroy(fault);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_tables_as_people_save_them),
        cmocka_unit_test(joined_tables_keep_their_own_headers),
        cmocka_unit_test(reads_finite_fault_models),
        cmocka_unit_test(names_the_line_and_the_cause),
        cmocka_unit_test(refuses_what_is_not_a_text_file),
        cmocka_unit_test(tohoku_agrees_with_geoclaw),
    };
    return run_tap(tests, create_scratch_file, remove_scratch_file);
}
