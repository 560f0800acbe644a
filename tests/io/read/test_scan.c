/* Scans: raw bytes, and TIFF as libtiff writes it in the manner of ImageJ, tifffile and scanners.
 */
#include "sample_files.h"
#include "support/mirror.h"

#include <stencil/io_scan.h>

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { NX = 37, NY = 21, NZ = 3, VOXELS = NX * NY * NZ };
static const int64_t size[3] = {NX, NY, NZ};
static stencil_context *context;

static bool is_solid(int64_t x, int64_t y, int64_t z)
{
    return (x * x + 3 * y + 5 * z + x * y) % 7 > 1;
}

/* Loads all but a margin, which differs on each side. A `pores` of NULL leaves the default. */
static stencil_status load(const char *path, const int64_t *given, const double *pores)
{
    const int64_t corner[3] = {3, 2, 1};
    const struct box box = {.high = {NX - 4, NY - 2, NZ - 1}};
    stencil_grid *grid = make_grid(context, box.high, 0);
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    stencil_scan *scan = NULL;
    stencil_status status = stencil_scan_open(path, given, &scan);
    if (status == STENCIL_OK && pores) {
        assert_ok(stencil_scan_set_pores(scan, pores[0], pores[1]));
    }
    status = status == STENCIL_OK ? stencil_scan_load(scan, corner, solids) : status;
    uint8_t cells[VOXELS];
    assert_ok(stencil_field_read(solids, 0, STENCIL_U8, box_cells(box), cells));
    for (int64_t n = 0; n < box_cells(box); n++) {
        int64_t at[3];
        box_index(box, n, at);
        assert_int_equal(cells[n],
                         status == STENCIL_OK && is_solid(at[0] + 3, at[1] + 2, at[2] + 1));
    }
    stencil_scan_destroy(scan);
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
    return status;
}

/* Each phase has so many `shades`, from its first value on. */
static const char *raw_file(int pore, int solid, int shades)
{
    FILE *file = begin_file();
    for (int n = 0; n < VOXELS; n++) {
        const int first = is_solid(n % NX, n / NX % NY, n / NX / NY) ? solid : pore;
        assert_true(fputc(first + n % shades, file) != EOF);
    }
    return finish_file(file);
}

static void zero_is_a_pore_beside_any_one_solid(void **state)
{
    (void)state;
    assert_ok(load(raw_file(0, 1, 1), size, NULL));
    assert_ok(load(raw_file(0, 255, 1), size, NULL));
}

static void other_values_must_be_explained(void **state)
{
    (void)state;
    const stencil_status doubt = STENCIL_ERROR_STATE;
    assert_refused(load(raw_file(2, 1, 1), size, NULL), doubt, "no voxel is 0");
    assert_refused(load(raw_file(2, 1, 1), size, (double[]){3, 3}), doubt, "1 (");
    assert_ok(load(raw_file(2, 1, 1), size, (double[]){2, 2}));
    assert_refused(load(raw_file(0, 5, 2), size, NULL), doubt, "not segmented");
    assert_ok(load(raw_file(0, 5, 2), size, (double[]){0, 1}));
    assert_refused(load(raw_file(0, 150, 50), size, NULL), doubt, "more than 16 values");
    assert_refused(load(raw_file(0, 150, 50), size, (double[]){0, 0}), doubt, "not segmented");
    assert_ok(load(raw_file(0, 150, 50), size, (double[]){0, 100}));
}

static void a_length_that_does_not_fit_is_explained(void **state)
{
    (void)state;
    const struct {
        int length;
        const char *advice;
    } cases[] = {{2 * VOXELS, "16 bits"}, {VOXELS + 512, "header of 512"}, {VOXELS - 1, "whole"},
                 {4096, "16x16x16"},      {5 * NX * NY, "37x21x5"},        {0, "0 bytes"}};
    for (int i = 0; i < COUNT(cases); i++) {
        assert_int_equal(truncate(file_of(""), cases[i].length), 0);
        assert_refused(load(scratch_path(), size, NULL), STENCIL_ERROR_FORMAT, cases[i].advice);
    }
    assert_refused(load(raw_file(0, 1, 1), NULL, NULL), STENCIL_ERROR_ARGUMENT, "needs its size");
}

#if HAVE_TIFF
#include <tiffio.h>

/* Zeros give 8 bits in one strip a page, where 0 is black. */
struct style {
    const char *mode, *description, *software;
    int bits, format, compression, predictor, rows, tile, samples, pages;
    bool is_white, has_palette, has_thumbnails, is_ragged;
};

static void put_voxel(const struct style *style, unsigned char *row, size_t x)
{
    const size_t bits = (size_t)style->bits;
    if (bits < 8) {
        row[x * bits / 8] |= (unsigned char)(1 << (8 - bits - x * bits % 8));
    } else if (style->format == SAMPLEFORMAT_IEEEFP) {
        memcpy(row + 4 * x, &(float){0.5F}, sizeof(float));
    } else {
        row[x * bits / 8] = 200;
    }
}

static void write_blocks(TIFF *file, const struct style *style, int z)
{
    const int width = style->tile ? style->tile : NX;
    const int height = style->tile ? style->tile : style->rows;
    const int row_bytes = (width * style->bits * style->samples + 7) / 8;
    uint32_t number = 0;
    for (int y = 0; y < NY; y += height) {
        for (int x = 0; x < NX; x += width, number++) {
            unsigned char bytes[8 * NX * NY] = {0};
            const int rows = style->tile || y + height < NY ? height : NY - y;
            for (int n = 0; n < width * rows; n++) {
                if (is_solid(x + n % width, y + n / width, z)) {
                    put_voxel(style, &bytes[(size_t)(n / width * row_bytes)], (size_t)(n % width));
                }
            }
            assert_true((style->tile ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                            file, number, bytes, (tmsize_t)rows * row_bytes) > 0);
        }
    }
}

#define SET(tag, ...) assert_true(TIFFSetField(file, TIFFTAG_##tag, __VA_ARGS__))

static void write_page(TIFF *file, const struct style *style, int z, int subfile)
{
    SET(SUBFILETYPE, subfile);
    SET(IMAGEWIDTH, NX + (style->is_ragged && z == 2));
    SET(IMAGELENGTH, NY);
    SET(BITSPERSAMPLE, style->bits);
    SET(SAMPLESPERPIXEL, style->samples);
    SET(PLANARCONFIG, PLANARCONFIG_CONTIG);
    SET(SAMPLEFORMAT, style->format ? style->format : SAMPLEFORMAT_UINT);
    SET(COMPRESSION, style->compression ? style->compression : COMPRESSION_NONE);
    SET(PHOTOMETRIC, style->samples > 1   ? PHOTOMETRIC_RGB
                     : style->has_palette ? PHOTOMETRIC_PALETTE
                                          : !style->is_white);
    SET(XRESOLUTION, 0.25);
    SET(YRESOLUTION, 0.25);
    SET(IMAGEDESCRIPTION, style->description ? style->description : "");
    SET(SOFTWARE, style->software ? style->software : "");
    if (style->has_palette) {
        uint16_t shades[256] = {style->is_white ? UINT16_MAX : 0, [200] = 30000};
        SET(COLORMAP, shades, shades, shades);
    }
    if (style->predictor) {
        SET(PREDICTOR, style->predictor);
    }
    if (style->tile) {
        SET(TILEWIDTH, style->tile);
        SET(TILELENGTH, style->tile);
    } else {
        SET(ROWSPERSTRIP, style->rows);
    }
    write_blocks(file, style, z);
    assert_true(TIFFWriteDirectory(file));
}

static const char *tiff_file(struct style style)
{
    style.bits = style.bits ? style.bits : 8;
    style.rows = style.rows ? style.rows : NY;
    style.samples = style.samples ? style.samples : 1;
    TIFF *file = TIFFOpen(scratch_path(), style.mode ? style.mode : "w");
    assert_non_null(file);
    for (int z = 0; z < (style.pages ? style.pages : NZ); z++) {
        if (style.has_thumbnails) {
            write_page(file, &style, 9, FILETYPE_REDUCEDIMAGE);
        }
        write_page(file, &style, z, 0);
    }
    TIFFClose(file);
    return scratch_path();
}

static void every_style_of_tiff_gives_the_same_solids(void **state)
{
    (void)state;
    const struct style styles[] = {
        {.rows = 4, .description = "{\"shape\": [1, 3, 21, 37, 1]}"},
        {.mode = "wb8", .bits = 16, .tile = 16},
        {.bits = 1, .compression = COMPRESSION_CCITTFAX4},
        {.bits = 1, .tile = 16, .is_white = true, .software = "tifffile.py"},
        {.bits = 4, .compression = COMPRESSION_PACKBITS, .rows = 5},
        {.mode = "wb", .bits = 16, .compression = COMPRESSION_LZW, .predictor = 2},
        {.compression = COMPRESSION_ADOBE_DEFLATE, .tile = 32},
        {.bits = 32, .format = SAMPLEFORMAT_IEEEFP},
        {.bits = 64, .format = SAMPLEFORMAT_INT, .has_thumbnails = true},
        {.has_palette = true, .description = "ImageJ=1.54f\nimages=3\nchannels=3\n"},
    };
    for (int i = 0; i < COUNT(styles); i++) {
        assert_ok(load(tiff_file(styles[i]), i % 2 ? size : NULL, NULL));
    }
}

static void a_zero_that_is_not_black_must_be_explained(void **state)
{
    (void)state;
    for (int palette = 0; palette < 2; palette++) {
        const char *path = tiff_file((struct style){.is_white = true, .has_palette = palette});
        assert_refused(load(path, NULL, NULL), STENCIL_ERROR_STATE, "black");
        assert_ok(load(path, NULL, (double[]){0, 0}));
    }
}

/* One directory, and then all pages of 16 bits with the high byte first. */
static void a_large_stack_of_imagej_is_read_with_its_voxel_size(void **state)
{
    (void)state;
    static const char text[] = "ImageJ=1.54f\nimages=3\nslices=3\nunit=\\u00B5m\nspacing=2.5\n";
    enum { TEXT = 128, RATIO = 248, DATA = 256 };
    const uint16_t tags[][4] = {{256, 3, 1, NX},
                                {257, 3, 1, NY},
                                {258, 3, 1, 16},
                                {262, 3, 1, 1},
                                {270, 2, sizeof text, TEXT},
                                {273, 4, 1, DATA},
                                {279, 4, 1, 2 * NX * NY},
                                {282, 5, 1, RATIO},
                                {283, 5, 1, RATIO}};
    unsigned char bytes[DATA + 2 * VOXELS] = {
        'M', 'M', 0, '*', 0, 0, 0, 8, 0, COUNT(tags), [RATIO + 3] = 1, [RATIO + 7] = 4};
    for (int i = 0; i < COUNT(tags); i++) {
        const int places[] = {0, 2, 6, tags[i][1] == 3 ? 8 : 10};
        for (int j = 0; j < 4; j++) {
            bytes[10 + 12 * i + places[j]] = (unsigned char)(tags[i][j] >> 8);
            bytes[11 + 12 * i + places[j]] = (unsigned char)tags[i][j];
        }
    }
    memcpy(bytes + TEXT, text, sizeof text);
    for (int n = 0; n < VOXELS; n++) {
        bytes[DATA + 2 * n + 1] = is_solid(n % NX, n / NX % NY, n / NX / NY) ? 9 : 3;
    }
    FILE *file = begin_file();
    assert_int_equal(fwrite(bytes, 1, sizeof bytes, file), sizeof bytes);
    assert_ok(load(finish_file(file), size, (double[]){3, 3}));

    stencil_scan *scan = NULL;
    assert_ok(stencil_scan_open(scratch_path(), NULL, &scan));
    for (int axis = 0; axis < 3; axis++) {
        assert_true(fabs(stencil_scan_spacing(scan, axis) - (axis < 2 ? 4e-6 : 2.5e-6)) < 1e-12);
    }
    stencil_scan_destroy(scan);
    assert_int_equal(truncate(scratch_path(), sizeof bytes - 1), 0);
    assert_refused(load(scratch_path(), NULL, NULL), STENCIL_ERROR_FORMAT, "3 pages");
}

static void what_is_no_stack_of_slices_is_refused(void **state)
{
    (void)state;
    const stencil_status bad = STENCIL_ERROR_FORMAT;
    const char *hyperstacks[] = {"ImageJ=1.54f\nimages=4\nchannels=2\nslices=2\n",
                                 "{\"shape\": [2, 2, 21, 37]}",
                                 "<Pixels SizeC=\"1\" SizeT=\"2\" SizeZ=\"2\">"};
    assert_refused(load(tiff_file((struct style){.samples = 3}), NULL, NULL), bad, "colours");
    assert_refused(load(tiff_file((struct style){.bits = 24}), NULL, NULL), bad, "24 bits");
    assert_refused(load(tiff_file((struct style){.is_ragged = true}), NULL, NULL), bad, "38x21");
    assert_refused(load(tiff_file((struct style){.pages = 4}), size, NULL), bad, "37x21x4");
    assert_refused(load(tiff_file((struct style){.pages = 2}), NULL, NULL), STENCIL_ERROR_ARGUMENT,
                   "along z");
    for (int i = 0; i < COUNT(hyperstacks); i++) {
        const struct style style = {.pages = 4, .description = hyperstacks[i]};
        assert_refused(load(tiff_file(style), NULL, NULL), bad, "hyperstack");
    }
    assert_int_equal(truncate(tiff_file((struct style){.pages = 6}), (off_t)5 * NX * NY), 0);
    assert_refused(load(scratch_path(), NULL, NULL), bad, "cannot be read");
}

static void a_damaged_page_is_refused(void **state)
{
    (void)state;
    const char *path = tiff_file((struct style){.compression = COMPRESSION_ADOBE_DEFLATE});
    TIFF *tiff = TIFFOpen(path, "r");
    assert_true(tiff && TIFFSetDirectory(tiff, 1));
    const long start = (long)TIFFGetStrileOffset(tiff, 0);
    TIFFClose(tiff);
    FILE *file = fopen(path, "r+b");
    assert_true(file && fseek(file, start + 9, SEEK_SET) == 0 && fputs("damage", file) >= 0);
    assert_refused(load(finish_file(file), NULL, NULL), STENCIL_ERROR_FORMAT, "page 2");
}
#else
static void a_tiff_is_refused_without_libtiff(void **state)
{
    (void)state;
    assert_refused(load(file_of("II*"), NULL, NULL), STENCIL_ERROR_UNSUPPORTED, "libtiff");
}
#endif

static int set_up(void **state)
{
    return stencil_context_create(NULL, &context) || create_scratch_file(state);
}

static int tear_down(void **state)
{
    stencil_context_destroy(context);
    return remove_scratch_file(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_is_a_pore_beside_any_one_solid),
        cmocka_unit_test(other_values_must_be_explained),
        cmocka_unit_test(a_length_that_does_not_fit_is_explained),
#if HAVE_TIFF
        cmocka_unit_test(every_style_of_tiff_gives_the_same_solids),
        cmocka_unit_test(a_zero_that_is_not_black_must_be_explained),
        cmocka_unit_test(a_large_stack_of_imagej_is_read_with_its_voxel_size),
        cmocka_unit_test(what_is_no_stack_of_slices_is_refused),
        cmocka_unit_test(a_damaged_page_is_refused),
#else
        cmocka_unit_test(a_tiff_is_refused_without_libtiff),
#endif
    };
    return run_tap(tests, set_up, tear_down);
}
