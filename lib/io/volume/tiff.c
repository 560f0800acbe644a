/* Stacks of TIFF pages, through libtiff. */
#include "../base/scan.h"
#include "volume.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <tiffio.h>

/* A tile may overhang a small page by this much. Beyond it, a header is not believed. */
enum { LONGEST_OVERHANG = 1024, LONGEST_SIDE = 1 << 20 };

struct sio_tiff {
    TIFF *file;
    uint64_t *pages; /* where their directories are */
    int64_t count, capacity;
    char error[256]; /* the first, since this was emptied */
};

/* What all pages must share. */
struct page {
    uint32_t width, height;
    struct sio_voxel voxel;
    bool shows_zero_lit;
};

__attribute__((format(printf, 4, 0))) static int
keep_error(TIFF *file, void *user, const char *module, const char *format, va_list arguments)
{
    (void)file, (void)module;
    struct sio_tiff *tiff = user;
    if (tiff && !*tiff->error) {
        sio_vformat(tiff->error, sizeof tiff->error, format, arguments);
    }
    return 1;
}

static stencil_status blame_page(const stencil_scan *scan, int64_t z)
{
    return SIO_BAD_SCAN(scan,
                        "page %" PRId64 " cannot be read (%s); check that the file is whole, or "
                        "save it again without compression",
                        z + 1, *scan->tiff->error ? scan->tiff->error : "it is cut short");
}

static int short_tag(TIFF *file, uint32_t tag, uint16_t otherwise)
{
    (void)TIFFGetField(file, tag, &otherwise);
    return otherwise;
}

static uint32_t long_tag(TIFF *file, uint32_t tag, uint32_t otherwise)
{
    (void)TIFFGetField(file, tag, &otherwise);
    return otherwise;
}

static const char *text_tag(TIFF *file, uint32_t tag)
{
    const char *text = NULL;
    return TIFFGetField(file, tag, &text) && text ? text : "";
}

static bool shows_zero_lit(TIFF *file, int bits)
{
    const int shades = short_tag(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    uint16_t *red, *green, *blue; /* NOLINT(readability-isolate-declaration) */
    if (shades == PHOTOMETRIC_PALETTE &&
        TIFFGetField(file, TIFFTAG_COLORMAP, &red, &green, &blue)) {
        return red[0] || green[0] || blue[0];
    }
    /* tifffile marks every array of booleans so, and stores False as 0. */
    const bool is_mask = bits == 1 && strstr(text_tag(file, TIFFTAG_SOFTWARE), "tifffile");
    return shades == PHOTOMETRIC_MINISWHITE && !is_mask;
}

static stencil_status describe_page(const stencil_scan *scan, struct page *page)
{
    TIFF *file = scan->tiff->file;
    const int bits = short_tag(file, TIFFTAG_BITSPERSAMPLE, 1);
    const int format = short_tag(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const int samples = short_tag(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    if (samples != 1 || long_tag(file, TIFFTAG_IMAGEDEPTH, 1) != 1) {
        return SIO_BAD_SCAN(scan,
                            "its pages have %s; save it in grey, with a page for each slice (in "
                            "ImageJ, as 8-bit; in tifffile, with photometric='minisblack')",
                            samples != 1 ? "colours or several channels" : "several slices each");
    }
    const int fewest_bits[] = {
        [SAMPLEFORMAT_UINT] = 1, [SAMPLEFORMAT_INT] = 8, [SAMPLEFORMAT_IEEEFP] = 32};
    if (format < SAMPLEFORMAT_UINT || format > SAMPLEFORMAT_IEEEFP || bits < fewest_bits[format] ||
        bits > 64 || (bits & (bits - 1)) != 0) {
        return SIO_BAD_SCAN(scan, "its voxels have %d bits in sample format %d; save it as 8-bit",
                            bits, format);
    }
    *page = (struct page){long_tag(file, TIFFTAG_IMAGEWIDTH, 0),
                          long_tag(file, TIFFTAG_IMAGELENGTH, 0),
                          {(enum sio_voxel_kind)(SIO_UNSIGNED + format - SAMPLEFORMAT_UINT), bits},
                          shows_zero_lit(file, bits)};
    if (page->width - 1 >= LONGEST_SIDE || page->height - 1 >= LONGEST_SIDE) {
        return SIO_BAD_SCAN(scan, "a page is %" PRIu32 "x%" PRIu32 "; a side must be from 1 to %d",
                            page->width, page->height, LONGEST_SIDE);
    }
    return STENCIL_OK;
}

static stencil_status add_page(stencil_scan *scan)
{
    struct sio_tiff *tiff = scan->tiff;
    struct page page;
    SIO_TRY(describe_page(scan, &page));
    if (tiff->count == 0) {
        scan->size[0] = page.width;
        scan->size[1] = page.height;
        scan->voxel = page.voxel;
        scan->shows_zero_lit = page.shows_zero_lit;
    }
    if (page.width != scan->size[0] || page.height != scan->size[1] ||
        page.voxel.bits != scan->voxel.bits || page.voxel.kind != scan->voxel.kind) {
        return SIO_BAD_SCAN(scan,
                            "page %" PRId64 " is %" PRIu32 "x%" PRIu32 " of %d bits, and the first "
                            "%" PRId64 "x%" PRId64 " of %d; all must be of one size and type",
                            tiff->count + 1, page.width, page.height, page.voxel.bits,
                            scan->size[0], scan->size[1], scan->voxel.bits);
    }
    if (tiff->count == tiff->capacity) {
        tiff->capacity = 2 * tiff->capacity + 256;
        uint64_t *pages = realloc(tiff->pages, (size_t)tiff->capacity * sizeof *pages);
        if (!pages) {
            return SIO_OUT_OF_MEMORY(scan->path);
        }
        tiff->pages = pages;
    }
    tiff->pages[tiff->count++] = TIFFCurrentDirOffset(tiff->file);
    return STENCIL_OK;
}

/* Thumbnails and the levels of a pyramid are passed over. */
static stencil_status list_pages(stencil_scan *scan)
{
    TIFF *file = scan->tiff->file;
    for (;;) {
        if (!(long_tag(file, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK))) {
            SIO_TRY(add_page(scan));
        }
        if (TIFFLastDirectory(file)) {
            break;
        }
        if (!TIFFReadDirectory(file)) {
            return blame_page(scan, scan->tiff->count);
        }
    }
    scan->size[2] = scan->tiff->count;
    return scan->size[2] > 0 ? STENCIL_OK : SIO_BAD_SCAN(scan, "%s", "it has only thumbnails");
}

static double number_after(const char *description, const char *key, double otherwise)
{
    const char *found = strstr(description, key);
    struct sio_number number;
    return found && sio_scan_number(found + strlen(key), &number) ? number.value : otherwise;
}

/* Inches and centimetres are left out, since those are mostly a printer's dots. */
static void read_spacing(stencil_scan *scan, const char *description)
{
    static const struct {
        const char *line;
        double metres;
    } units[] = {{"\nunit=nm", 1e-9},       {"\nunit=um", 1e-6},        {"\nunit=micro", 1e-6},
                 {"\nunit=\\u00B5m", 1e-6}, {"\nunit=\xC2\xB5m", 1e-6}, {"\nunit=mm", 1e-3}};
    float per_unit[2] = {0};
    (void)TIFFGetField(scan->tiff->file, TIFFTAG_XRESOLUTION, &per_unit[0]);
    (void)TIFFGetField(scan->tiff->file, TIFFTAG_YRESOLUTION, &per_unit[1]);
    const double sides[] = {1 / (double)per_unit[0], 1 / (double)per_unit[1],
                            number_after(description, "\nspacing=", 1)};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        for (int axis = 0; axis < 3 && strstr(description, units[i].line); axis++) {
            scan->spacing[axis] = isfinite(sides[axis]) ? fabs(sides[axis]) * units[i].metres : 0;
        }
    }
}

static void swap_bytes(void *bytes, int64_t voxels, int bits)
{
    if (bits == 16) {
        TIFFSwabArrayOfShort(bytes, voxels);
    } else if (bits == 32) {
        TIFFSwabArrayOfLong(bytes, voxels);
    } else if (bits == 64) {
        TIFFSwabArrayOfLong8(bytes, voxels);
    }
}

/* Above 4 GiB ImageJ writes one directory and all `pages` in a row, and tifffile can too. */
static stencil_status take_pages_in_a_row(stencil_scan *scan, double pages)
{
    TIFF *file = scan->tiff->file;
    const double start = (double)TIFFGetStrileOffset(file, 0);
    const double page_bytes = (double)(sio_row_bytes(scan->voxel, scan->size[0]) * scan->size[1]);
    if (scan->size[2] > 1 || pages < 1 || TIFFIsTiled(file) ||
        short_tag(file, TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE ||
        start + pages * page_bytes > (double)scan->length) {
        return SIO_BAD_SCAN(scan,
                            "its description speaks of %g pages, which it does not hold; check "
                            "that the file is whole",
                            pages);
    }
    scan->size[2] = (int64_t)pages;
    scan->start = (int64_t)start;
    scan->swap = TIFFIsByteSwapped(file) ? swap_bytes : NULL;
    sio_tiff_close(scan->tiff);
    scan->tiff = NULL;
    return STENCIL_OK;
}

/* The axes that the pages run through, in the words of ImageJ, OME or tifffile. */
static int count_stacked_axes(const char *description)
{
    static const char *const keys[] = {
        "\nchannels=", "\nslices=", "\nframes=", " SizeC=\"", " SizeZ=\"", " SizeT=\""};
    int axes = 0;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        axes += number_after(description, keys[i], 1) > 1;
    }
    const char *shape = sio_after_any(description, "{\"shape\":");
    if (shape) {
        axes = -2; /* those of a page */
        for (struct sio_key side = sio_next_word(&shape); sio_is_digit(*side.text);
             side = sio_next_word(&shape)) {
            axes += strcmp(side.text, "1") != 0;
        }
    }
    return axes;
}

static stencil_status read_description(stencil_scan *scan)
{
    TIFF *file = scan->tiff->file;
    if (!TIFFSetSubDirectory(file, scan->tiff->pages[0])) {
        return blame_page(scan, 0);
    }
    const char *description = text_tag(file, TIFFTAG_IMAGEDESCRIPTION);
    if (count_stacked_axes(description) > 1) {
        return SIO_BAD_SCAN(scan, "%s", "it is a hyperstack; save one channel at one time");
    }
    double pages = 0;
    if (sio_after_any(description, "ImageJ=")) {
        read_spacing(scan, description);
        pages = number_after(description, "\nimages=", 0);
    } else if (strstr(description, "\"truncated\": true")) {
        pages = number_after(description, "\"shape\": [", 0);
    }
    return pages > (double)scan->size[2] ? take_pages_in_a_row(scan, pages) : STENCIL_OK;
}

stencil_status sio_tiff_open(stencil_scan *scan)
{
    scan->tiff = calloc(1, sizeof *scan->tiff);
    TIFFOpenOptions *options = scan->tiff ? TIFFOpenOptionsAlloc() : NULL;
    if (!options) {
        return SIO_OUT_OF_MEMORY(scan->path);
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, scan->tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_error, NULL);
    /* Not mapped, since a file that shrinks would then be a signal. */
    scan->tiff->file = TIFFOpenExt(scan->path, "rm", options);
    TIFFOpenOptionsFree(options);
    SIO_TRY(scan->tiff->file ? list_pages(scan) : blame_page(scan, 0));
    return read_description(scan);
}

void sio_tiff_close(struct sio_tiff *tiff)
{
    if (tiff) {
        if (tiff->file) {
            TIFFClose(tiff->file);
        }
        free(tiff->pages);
        free(tiff);
    }
}

/* A strip is a tile as wide as the page, but the last one does not overhang. */
static bool read_block(const stencil_scan *scan, sio_box *block, unsigned char *bytes)
{
    TIFF *file = scan->tiff->file;
    const uint32_t x = (uint32_t)block->low[0];
    const uint32_t y = (uint32_t)block->low[1];
    block->high[1] = block->high[1] < scan->size[1] ? block->high[1] : scan->size[1];
    const tmsize_t count = sio_row_bytes(scan->voxel, block->high[0] - x) * (block->high[1] - y);
    const tmsize_t got =
        TIFFIsTiled(file) ? TIFFReadEncodedTile(file, TIFFComputeTile(file, x, y, 0, 0), bytes, -1)
                          : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, y, 0), bytes, count);
    return got >= count && !*scan->tiff->error;
}

stencil_status sio_tiff_read(const stencil_scan *scan, const sio_box *wanted, double *values)
{
    TIFF *file = scan->tiff->file;
    const int64_t z = wanted->low[2];
    if (!TIFFSetSubDirectory(file, scan->tiff->pages[z])) {
        return blame_page(scan, z);
    }
    *scan->tiff->error = '\0';
    const int64_t rows = long_tag(file, TIFFTAG_ROWSPERSTRIP, UINT32_MAX);
    int64_t width = scan->size[0];
    int64_t height = rows < scan->size[1] ? rows : scan->size[1];
    if (TIFFIsTiled(file)) {
        width = long_tag(file, TIFFTAG_TILEWIDTH, 0);
        height = long_tag(file, TIFFTAG_TILELENGTH, 0);
    }
    if (width < 1 || height < 1 || width > scan->size[0] + LONGEST_OVERHANG ||
        height > scan->size[1] + LONGEST_OVERHANG ||
        (TIFFIsTiled(file) && TIFFTileSize(file) != sio_row_bytes(scan->voxel, width) * height)) {
        return SIO_BAD_SCAN(scan, "the tiles of page %" PRId64 " do not fit it; save it in strips",
                            z + 1);
    }
    unsigned char *bytes = calloc((size_t)height, (size_t)sio_row_bytes(scan->voxel, width));
    stencil_status status = bytes ? STENCIL_OK : SIO_OUT_OF_MEMORY(scan->path);
    for (int64_t y = wanted->low[1] / height * height; y < wanted->high[1]; y += height) {
        for (int64_t x = wanted->low[0] / width * width;
             x < wanted->high[0] && status == STENCIL_OK; x += width) {
            sio_box block = {{x, y, z}, {x + width, y + height, z + 1}};
            status = read_block(scan, &block, bytes) ? STENCIL_OK : blame_page(scan, z);
            sio_unpack_block(scan->voxel, &block, bytes, wanted, values);
        }
    }
    free(bytes);
    return status;
}
