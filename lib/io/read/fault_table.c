/* Fault files. Both kinds are tables with a header that names the columns. A finite-fault model has
 * one table for each segment, under a comment that gives the size and the number of its patches. */
#include <stencil/io_read.h>

#include "../base/text.h"

#include <math.h>
#include <string.h>

enum quantity { LONGITUDE, LATITUDE, DEPTH, LENGTH, WIDTH, STRIKE, DIP, RAKE, SLIP, QUANTITIES };

enum { ANY_ANCHOR = -1, OUTLINE_CORNERS = 4 };

static const struct {
    const char *what;
    const char *example; /* of a column's name */
    double in_segment;   /* metres in the unit that finite-fault models imply; 0 for an angle */
} quantities[QUANTITIES] = {
    [LONGITUDE] = {"the longitude", "lon_deg", 0},
    [LATITUDE] = {"the latitude", "lat_deg", 0},
    [DEPTH] = {"the depth", "top_depth_km or centroid_depth_km", 1e3},
    [LENGTH] = {"the length", "length_km", 1e3},
    [WIDTH] = {"the width", "width_km", 1e3},
    [STRIKE] = {"the strike", "strike_deg", 0},
    [DIP] = {"the dip", "dip_deg", 0},
    [RAKE] = {"the rake", "rake_deg", 0},
    [SLIP] = {"the slip", "slip_m", 1e-2},
};

/* A column's key is one of these stems and then a unit. */
static const struct stem {
    const char *key;
    enum quantity quantity;
    int anchor;
} stems[] = {
    {"lon", LONGITUDE, ANY_ANCHOR},
    {"long", LONGITUDE, ANY_ANCHOR},
    {"longitude", LONGITUDE, ANY_ANCHOR},
    {"lat", LATITUDE, ANY_ANCHOR},
    {"latitude", LATITUDE, ANY_ANCHOR},
    {"depth", DEPTH, ANY_ANCHOR},
    {"topdepth", DEPTH, STENCIL_FAULT_TOP_CENTRE},
    {"depthtop", DEPTH, STENCIL_FAULT_TOP_CENTRE},
    {"centroiddepth", DEPTH, STENCIL_FAULT_CENTROID},
    {"depthcentroid", DEPTH, STENCIL_FAULT_CENTROID},
    {"length", LENGTH, ANY_ANCHOR},
    {"width", WIDTH, ANY_ANCHOR},
    {"strike", STRIKE, ANY_ANCHOR},
    {"dip", DIP, ANY_ANCHOR},
    {"rake", RAKE, ANY_ANCHOR},
    {"slip", SLIP, ANY_ANCHOR},
};

struct header {
    struct column {
        int times; /* that the header names the quantity */
        size_t index;
        double scale; /* to metres or degrees; 0 if the unit is unknown */
    } columns[QUANTITIES];
    size_t count; /* of all its columns, known or not */
    int named;    /* how many are known */
    int anchor;
    struct sio_place place;
    bool comment;
};

struct segment {
    int64_t line; /* 0 outside a finite-fault model */
    double length, width;
    double patches; /* as declared */
    int64_t found;
    double outline[OUTLINE_CORNERS][2];
    int corners;
};

struct reader {
    struct sio_text text;
    stencil_fault *fault;
    struct header header; /* the most likely line so far, until it is in use */
    bool header_in_use;
    struct segment segment;
    double declared_segments;
    int64_t segments;
};

/* The factor from `unit` to metres or degrees; 0 if none is given; -1 if it is not a unit. */
static double scale_of(enum quantity quantity, const char *unit)
{
    if (quantities[quantity].in_segment == 0) {
        return !*unit || sio_is_among(unit, "deg degree degrees") ? 1 : -1;
    }
    const double metres = sio_metres_per(unit);
    return *unit && metres == 0 ? -1 : metres;
}

static void name_column(struct header *header, const char *name, const char *unit)
{
    const struct sio_key key = sio_key_of(name);
    const struct sio_key unit_key = sio_key_of(unit);
    for (size_t k = 0; k < sizeof stems / sizeof *stems; k++) {
        const size_t length = strlen(stems[k].key);
        if (strncmp(key.text, stems[k].key, length) != 0) {
            continue;
        }
        const double scale =
            scale_of(stems[k].quantity, key.text[length] ? key.text + length : unit_key.text);
        if (scale >= 0) {
            struct column *column = &header->columns[stems[k].quantity];
            header->named += column->times == 0;
            *column = (struct column){column->times + 1, header->count, scale};
            header->anchor = stems[k].quantity == DEPTH ? stems[k].anchor : header->anchor;
        }
    }
    header->count++;
}

static struct header as_header(const struct sio_text *text)
{
    struct header header = {.anchor = ANY_ANCHOR, .place = text->place, .comment = text->comment};
    for (size_t i = 0; i < text->count; i++) {
        const char *unit = sio_text_unit_after(text, i);
        name_column(&header, text->fields[i], unit);
        i += *unit != '\0';
    }
    return header;
}

/* Whether it names too many columns to be a title that happens to mention a few. */
static bool is_convincing(const struct header *header)
{
    return header->named > QUANTITIES / 2;
}

static stencil_status settle_column(struct reader *reader, enum quantity quantity)
{
    struct column *column = &reader->header.columns[quantity];
    const bool in_segment = reader->segment.line > 0;
    const char *what = quantities[quantity].what;
    const char *example = quantities[quantity].example;
    if (column->times > 1) {
        return SIO_MALFORMED(&reader->text, "%d columns give %s; keep one", column->times, what);
    }
    if (column->times == 0 && !(in_segment && (quantity == LENGTH || quantity == WIDTH))) {
        return SIO_MALFORMED(&reader->text, "no column gives %s; name one %s", what, example);
    }
    if (column->scale == 0 && !in_segment) {
        return SIO_MALFORMED(&reader->text, "%s has no unit; put it in the name, as in %s", what,
                             example);
    }
    column->scale = column->scale == 0 ? quantities[quantity].in_segment : column->scale;
    return STENCIL_OK;
}

/* Checks the header, now that its first row has come, and fills in what a segment implies. */
static stencil_status adopt_header(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    struct header *header = &reader->header;
    if (header->named == 0) {
        return SIO_MALFORMED(text,
                             "no header names the columns; put one above the numbers, such as "
                             "lon_deg,lat_deg,top_depth_km,length_km,width_km,strike_deg,"
                             "dip_deg,rake_deg,slip_m");
    }
    const struct sio_place row = text->place;
    SIO_TRY(sio_text_return_to(text, header->place)); /* for the messages and the separator */
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        SIO_TRY(settle_column(reader, (enum quantity)quantity));
    }
    if (header->anchor == ANY_ANCHOR && reader->segment.line == 0) {
        return SIO_MALFORMED(text, "the depth does not say which point of a patch is meant; name "
                                   "it top_depth_km or centroid_depth_km");
    }
    header->anchor = header->anchor == ANY_ANCHOR ? STENCIL_FAULT_CENTROID : header->anchor;
    if (!header->comment && (text->separator == ',' || text->separator == ';')) {
        text->fixed_separator = text->separator;
    }
    reader->header_in_use = true;
    return sio_text_return_to(text, row);
}

/* Finds `key` at the start of a word, and reads the number after the next "=". Returns what
 * follows that number, or NULL. */
static const char *find_setting(const char *line, const char *key, double *value)
{
    for (const char *word = line; *word; word++) {
        size_t same = 0;
        while (key[same] && sio_lower(word[same]) == key[same]) {
            same++;
        }
        if (!key[same] && (word == line || strchr(" \t,;\"", word[-1]))) {
            const char *equals = strchr(word, '=');
            struct sio_number number = {0};
            const char *end =
                equals ? sio_scan_number(equals + 1 + strspn(equals + 1, " \t,;"), &number) : NULL;
            *value = number.value;
            return end;
        }
    }
    return NULL;
}

/* A setting such as "Dx= 25.00 km" in metres, or 0. */
static double find_length(const char *line, const char *key)
{
    double value = 0;
    const char *rest = find_setting(line, key, &value);
    if (!rest) {
        return 0;
    }
    char unit[16] = {0};
    rest += strspn(rest, " \t,;");
    const size_t length = strcspn(rest, " \t,;");
    memcpy(unit, rest, length < sizeof unit ? length : 0);
    const double scale = sio_metres_per(sio_key_of(unit).text);
    return value * (scale > 0 ? scale : quantities[LENGTH].in_segment);
}

static stencil_status end_segment(const struct reader *reader)
{
    const struct segment *segment = &reader->segment;
    if (segment->line > 0 && segment->patches != (double)segment->found) {
        return SIO_MALFORMED(&reader->text,
                             "the segment on line %lld declares %g patches, but has %lld",
                             (long long)segment->line, segment->patches, (long long)segment->found);
    }
    return STENCIL_OK;
}

/* "Fault_segment= 1 nx(Along-strike)= 19 Dx= 25.00 km ny(downdip)= 10 Dy= 20.00 km" */
static stencil_status begin_segment(struct reader *reader)
{
    const char *line = reader->text.line;
    SIO_TRY(end_segment(reader));
    struct segment segment = {.line = reader->text.place.line,
                              .length = find_length(line, "dx"),
                              .width = find_length(line, "dy")};
    double along = 0;
    double down = 0;
    if (segment.length <= 0 || segment.width <= 0 || !find_setting(line, "nx", &along) ||
        !find_setting(line, "ny", &down) || fmin(along, down) < 1 || fmax(along, down) > 1e9) {
        return SIO_MALFORMED(&reader->text, "a segment needs a positive nx, Dx, ny and Dy, as in "
                                            "\"nx= 19 Dx= 25.00 km ny= 10 Dy= 20.00 km\"");
    }
    segment.patches = along * down;
    reader->segment = segment;
    reader->segments++;
    reader->header = (struct header){0};
    reader->header_in_use = false;
    reader->text.fixed_separator = 0;
    return STENCIL_OK;
}

static stencil_status read_outline_corner(struct reader *reader)
{
    struct segment *segment = &reader->segment;
    for (int axis = 0; axis < 2 && segment->corners < OUTLINE_CORNERS; axis++) {
        SIO_TRY(sio_text_number(&reader->text, reader->text.fields[axis], quantities[axis].what,
                                &segment->outline[segment->corners][axis]));
    }
    segment->corners += segment->corners < OUTLINE_CORNERS;
    return STENCIL_OK;
}

/* Some inversion codes write this layout with a corner of each patch in place of its centroid. */
static stencil_status check_centroid(const struct reader *reader, const double *values)
{
    for (int i = 0; i < reader->segment.corners; i++) {
        const double *corner = reader->segment.outline[i];
        if (reader->header.anchor == STENCIL_FAULT_CENTROID &&
            fabs(values[LONGITUDE] - corner[0]) + fabs(values[LATITUDE] - corner[1]) < 1e-5) {
            return SIO_MALFORMED(&reader->text,
                                 "this patch is placed on a corner of its segment's boundary, so "
                                 "the positions cannot be centroids, as they must be");
        }
    }
    return STENCIL_OK;
}

static stencil_status read_patch(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    const struct header *header = &reader->header;
    if (!reader->header_in_use) {
        SIO_TRY(adopt_header(reader));
    }
    if (text->count > header->count || text->written < header->count) {
        return SIO_MALFORMED(text, "the row has %zu fields, but the header on line %lld has %zu",
                             text->count, (long long)header->place.line, header->count);
    }
    double values[QUANTITIES] = {
        [LENGTH] = reader->segment.length, [WIDTH] = reader->segment.width};
    for (int i = 0; i < QUANTITIES; i++) {
        const struct column *column = &header->columns[i];
        if (column->times > 0) {
            SIO_TRY(
                sio_text_number(text, text->fields[column->index], quantities[i].what, &values[i]));
            values[i] *= column->scale;
        }
    }
    SIO_TRY(check_centroid(reader, values));
    reader->segment.found++;
    const stencil_status status = stencil_fault_add_patch(
        reader->fault, (stencil_fault_anchor)header->anchor, values[LONGITUDE], values[LATITUDE],
        values[DEPTH], values[LENGTH], values[WIDTH], values[STRIKE], values[DIP], values[RAKE],
        values[SLIP]);
    if (status == STENCIL_ERROR_ARGUMENT) {
        const char *cause = strchr(stencil_last_error(), ' '); /* after the call's name */
        return SIO_MALFORMED(text, "%s", cause ? cause + 1 : stencil_last_error());
    }
    return status;
}

static bool starts_with_names(const struct header *header)
{
    for (int i = 0; i < QUANTITIES; i++) {
        if (header->columns[i].times > 0 && header->columns[i].index == 0) {
            return false;
        }
    }
    return is_convincing(header);
}

/* A line that is not a row of the table: a segment, a header, a title or a comment. */
static stencil_status read_words(struct reader *reader)
{
    const struct sio_text *text = &reader->text;
    double value = 0;
    if (find_setting(text->line, "fault_segments", &value)) {
        reader->declared_segments += value;
        return STENCIL_OK;
    }
    if (find_setting(text->line, "dx", &value) && find_setting(text->line, "nx", &value)) {
        return begin_segment(reader);
    }
    /* A comment may describe the columns or hold an earlier header, so it loses a tie with a plain
     * line. A header after rows starts another table, as in files that were joined. */
    const struct header header = as_header(text);
    const struct header *best = &reader->header;
    if (header.named > best->named ||
        (header.named == best->named && (!header.comment || best->comment))) {
        reader->header = header;
        reader->header_in_use = false;
        return STENCIL_OK;
    }
    /* Under a header, words are a faulty row and not a title. */
    const bool in_table = reader->header_in_use || (is_convincing(best) && !best->comment);
    return in_table && !text->comment ? read_patch(reader) : STENCIL_OK;
}

static stencil_status read_line(struct reader *reader)
{
    const struct sio_text *text = &reader->text;
    const size_t numbers = text->comment ? 0 : sio_text_count_numbers(text);
    if (starts_with_names(&reader->header)) {
        SIO_TRY(sio_text_check_comment(text, reader->header.count));
    }
    if (!is_convincing(&reader->header)) {
        /* Above the table only a row's worth of numbers is taken for one. */
        if (reader->segment.line > 0 && numbers == 3 && text->count == 3) {
            return read_outline_corner(reader);
        }
        if (numbers < QUANTITIES - 2) {
            return read_words(reader);
        }
    } else if (numbers == 0) {
        return read_words(reader);
    }
    return read_patch(reader);
}

static stencil_status load(struct reader *reader, const char *path)
{
    struct sio_text *text = &reader->text;
    SIO_TRY(sio_text_open(path, text));
    SIO_TRY(stencil_fault_create(&reader->fault));
    SIO_TRY(sio_text_next_line(text));
    while (text->count > 0) {
        SIO_TRY(read_line(reader));
        SIO_TRY(sio_text_next_line(text));
    }
    SIO_TRY(end_segment(reader));
    if (reader->declared_segments > (double)reader->segments) {
        return SIO_MALFORMED(text, "the file declares %g segments, but has %lld",
                             reader->declared_segments, (long long)reader->segments);
    }
    if (stencil_fault_patches(reader->fault) == 0) {
        return SIO_MALFORMED(text, "the file ends without a patch; it needs a header that names "
                                   "the columns, and a row of numbers for each patch");
    }
    return sio_text_check_mark(text);
}

stencil_status stencil_fault_read(const char *path, stencil_fault **fault)
{
    SIO_ENTER();
    SIO_NEED(fault);
    *fault = NULL;
    SIO_NEED(path);
    struct reader reader = {.fault = NULL};
    const stencil_status status = load(&reader, path);
    sio_text_close(&reader.text);
    if (status == STENCIL_OK) {
        *fault = reader.fault;
    } else {
        stencil_fault_destroy(reader.fault);
    }
    return status;
}
