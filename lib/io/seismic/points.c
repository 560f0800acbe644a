/* Lists of sources or receivers: a row for each, under a header or as bare coordinates. */
#include "../read/text.h"
#include "../write/common.h"

#include <stencil/io_seismic.h>

#include <stdlib.h>
#include <string.h>

enum coordinate { X, Y, DEPTH, COORDINATES };

static const char *const coordinate_names[] = {"x", "y", "the depth"};

/* A column's key is perhaps an owner, then one of these stems, then perhaps a unit. */
static const char *const owners[] = {"", "source", "src", "shot", "s", "receiver", "rec", "r", "g"};
static const struct stem {
    const char *key;
    enum coordinate coordinate;
} stems[] = {{"x", X}, {"easting", X}, {"y", Y}, {"northing", Y}, {"z", DEPTH}, {"depth", DEPTH}};

struct stencil_points {
    int64_t count, capacity;
    double *positions;
};

struct header {
    struct column {
        int times; /* that the header names the coordinate */
        size_t index;
        double metres;
    } columns[COORDINATES];
    size_t count; /* of all its columns */
    int named;    /* how many coordinates it names */
    int64_t line; /* 0 if the file has no header */
    bool comment;
    bool has_other_place; /* it names a height or an angle, which we do not take */
};

struct reader {
    struct sio_text text;
    int axes;
    struct header header;
    bool in_table;
    double line_y;         /* in 2-D, where the first row puts the line */
    int64_t doubtful_line; /* the first whose mark may group thousands, or 0 */
    bool has_sure_mark;
    stencil_points *points;
};

/* What follows `prefix` in `text`, or NULL if that starts otherwise. */
static const char *after(const char *prefix, const char *text)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void name_column(struct header *header, const char *name, const char *next)
{
    const struct sio_key key = sio_key_of(name);
    const struct sio_key next_key = sio_key_of(next);
    for (size_t o = 0; o < sizeof owners / sizeof *owners; o++) {
        for (size_t s = 0; s < sizeof stems / sizeof *stems; s++) {
            const char *unit = after(stems[s].key, after(owners[o], key.text));
            unit = unit && !*unit ? next_key.text : unit;
            if (unit && (!*unit || sio_metres_per(unit) > 0)) {
                struct column *column = &header->columns[stems[s].coordinate];
                header->named += column->times == 0;
                *column = (struct column){column->times + 1, header->count,
                                          *unit ? sio_metres_per(unit) : 1};
            }
        }
    }
    header->has_other_place |= strstr(key.text, "elev") || after("height", key.text) ||
                               sio_is_among(key.text, "lon long longitude lat latitude");
    header->count++;
}

static struct header as_header(const struct sio_text *text)
{
    struct header header = {.line = text->place.line, .comment = text->comment};
    for (size_t i = 0; i < text->count; i++) {
        const char *unit = sio_text_unit_after(text, i);
        name_column(&header, text->fields[i], unit);
        i += *unit != '\0';
    }
    return header;
}

/* Without a header, the coordinates are all that a row holds, but for a name before them. */
static stencil_status imply_header(struct reader *reader)
{
    const struct sio_text *text = &reader->text;
    const size_t first = text->count > (size_t)reader->axes && !sio_is_number(text->fields[0]);
    if (text->count - first != (size_t)reader->axes) {
        return SIO_MALFORMED(text,
                             "the row has %zu numbers, and a point of this model %d; give just "
                             "those, or name the columns in a header such as id,%s",
                             text->count - first, reader->axes,
                             reader->axes == 2 ? "x,depth" : "x,y,depth");
    }
    reader->header = (struct header){.count = text->count};
    struct column *columns = reader->header.columns;
    columns[X] = (struct column){1, first, 1};
    columns[Y] = (struct column){reader->axes == 3, first + 1, 1};
    columns[DEPTH] = (struct column){1, text->count - 1, 1};
    return STENCIL_OK;
}

static stencil_status check_header(struct reader *reader)
{
    struct header *header = &reader->header;
    struct column *columns = header->columns;
    /* The last axis is depth, whatever it is called. Beside a height, y is a northing. */
    if (reader->axes == 2 && !columns[DEPTH].times && !header->has_other_place) {
        columns[DEPTH] = columns[Y];
        columns[Y].times = 0;
    }
    for (int i = 0; i < COORDINATES; i++) {
        if (columns[i].times > 1 || (columns[i].times == 0 && (i != Y || reader->axes == 3))) {
            return SIO_MALFORMED(&reader->text,
                                 "the header on line %lld has %d columns for %s; it needs one, as "
                                 "in %s",
                                 (long long)header->line, columns[i].times, coordinate_names[i],
                                 reader->axes == 2 ? "x_m,depth_m" : "x_m,y_m,depth_m");
        }
    }
    return STENCIL_OK;
}

static stencil_status append(struct reader *reader, const double place[COORDINATES])
{
    stencil_points *points = reader->points;
    if (points->count == points->capacity) {
        const int64_t capacity = 2 * points->capacity + 64;
        double *grown =
            realloc(points->positions, (size_t)(capacity * reader->axes) * sizeof *grown);
        if (!grown) {
            return SIO_OUT_OF_MEMORY(reader->text.path);
        }
        points->positions = grown;
        points->capacity = capacity;
    }
    double *position = points->positions + reader->axes * points->count++;
    position[0] = place[X];
    position[1] = place[Y];
    position[reader->axes - 1] = place[DEPTH];
    return STENCIL_OK;
}

/* Coordinates run into the thousands, and a spreadsheet groups those with the mark that does not go
 * with its separator: 1.250 between semicolons, and "1,250" between commas. */
static void note_mark(struct reader *reader, const char *number)
{
    const char *digits = number + strspn(number, "+-");
    const size_t whole = strspn(digits, "0123456789");
    const char mark = digits[whole];
    if (mark != '.' && mark != ',') {
        return;
    }
    const bool may_group = reader->text.separator == (mark == '.' ? ';' : ',') && whole >= 1 &&
                           whole <= 3 && *digits != '0' && strlen(digits + whole) == 4;
    reader->has_sure_mark |= !may_group;
    if (may_group && reader->doubtful_line == 0) {
        reader->doubtful_line = reader->text.place.line;
    }
}

static stencil_status read_point(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    const struct header *header = &reader->header;
    if (!reader->in_table) {
        SIO_TRY(header->line ? check_header(reader) : imply_header(reader));
        reader->in_table = true;
    }
    if (text->count > header->count || text->written < header->count) {
        return SIO_MALFORMED(text, "the row has %zu fields, but the %s has %zu", text->count,
                             header->line ? "header" : "first row", header->count);
    }
    if (sio_is_among(sio_key_of(text->fields[0]).text, "total totals sum")) {
        return SIO_MALFORMED(text, "a row of totals is no point; remove it");
    }
    double place[COORDINATES] = {0};
    for (int i = 0; i < COORDINATES; i++) {
        const struct column *column = &header->columns[i];
        if (column->times > 0) {
            SIO_TRY(
                sio_text_number(text, text->fields[column->index], coordinate_names[i], &place[i]));
            note_mark(reader, text->fields[column->index]);
            place[i] *= column->metres;
        }
    }
    reader->line_y = reader->points->count == 0 ? place[Y] : reader->line_y;
    if (reader->axes == 2 && place[Y] != reader->line_y) {
        return SIO_MALFORMED(text,
                             "y is %g here and %g above, but the model is 2-D; give x and the "
                             "depth alone",
                             place[Y], reader->line_y);
    }
    return append(reader, place);
}

/* Half a header is taken for a faulty one, or its columns would be read in a guessed order. A
 * comment must name the coordinates and little else, or it is a remark. */
static bool is_header(const struct header *header, int axes)
{
    const int known = header->named + header->has_other_place;
    if (header->comment) {
        return known >= 2 && header->count <= (size_t)known + 1;
    }
    return known >= 2 || (known == 1 && header->count <= (size_t)axes + 1);
}

/* Above the table, words with a stray number are a title. A first row with a slip in it is not. */
static bool is_title(const struct sio_text *text)
{
    size_t numeric = 0;
    for (size_t i = 0; i < text->count; i++) {
        const char *field = text->fields[i];
        numeric += sio_is_digit(field[strspn(field, "+-.")]);
    }
    if (numeric == 0 || text->separator != ' ') {
        return numeric == 0;
    }
    const bool lacks_x = sio_is_among(sio_key_of(text->fields[0]).text, "nan na inf null none");
    const bool is_like_a_row = lacks_x || sio_is_number(text->fields[0]) || strchr(text->line, ',');
    return 2 * numeric <= text->count && !(is_like_a_row && text->count <= 3);
}

static stencil_status read_line(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    size_t numbers = 0;
    for (size_t i = 0; i < text->count; i++) {
        numbers += sio_is_number(text->fields[i]);
    }
    /* A header after rows starts another table, as in files that were joined. A comment may merely
     * mention the columns, so it counts only above all else. */
    const struct header header = as_header(text);
    const bool has_plain_header = reader->header.line && !reader->header.comment;
    if (numbers == 0 && is_header(&header, reader->axes) &&
        (!text->comment || !(reader->in_table || has_plain_header))) {
        reader->header = header;
        reader->in_table = false;
        if (!text->comment && (text->separator == ',' || text->separator == ';')) {
            text->fixed_separator = text->separator;
        }
        return STENCIL_OK;
    }
    const bool is_above = !reader->in_table && !has_plain_header;
    return text->comment || (is_above && is_title(text)) ? STENCIL_OK : read_point(reader);
}

static stencil_status load(struct reader *reader, const char *path)
{
    struct sio_text *text = &reader->text;
    SIO_TRY(sio_text_open(path, text));
    SIO_TRY(sio_text_next_line(text));
    while (text->count > 0) {
        SIO_TRY(read_line(reader));
        SIO_TRY(sio_text_next_line(text));
    }
    if (reader->doubtful_line > 0 && !reader->has_sure_mark) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s, line %lld: a mark before three digits may group thousands; leave it "
                        "out, or write another number of decimals",
                        path, (long long)reader->doubtful_line);
    }
    if (reader->points->count == 0) {
        return SIO_MALFORMED(text, "the file ends without a point; it needs a row of %s for each",
                             reader->axes == 2 ? "x and depth" : "x, y and depth");
    }
    return STENCIL_OK;
}

stencil_status stencil_points_read(const char *path, int axes, stencil_points **points)
{
    SIO_NEED(points);
    *points = NULL;
    SIO_NEED(path);
    SIO_TRY(sio_check_choice(__func__, "axes", axes, 2, 3));
    struct reader reader = {.axes = axes, .points = calloc(1, sizeof **points)};
    const stencil_status status = reader.points ? load(&reader, path) : SIO_OUT_OF_MEMORY(path);
    sio_text_close(&reader.text);
    if (status == STENCIL_OK) {
        *points = reader.points;
    } else {
        stencil_points_destroy(reader.points);
    }
    return status;
}

void stencil_points_destroy(stencil_points *points)
{
    if (points) {
        free(points->positions);
        free(points);
    }
}

int64_t stencil_points_count(const stencil_points *points)
{
    return points ? points->count : 0;
}

const double *stencil_points_positions(const stencil_points *points)
{
    return points ? points->positions : NULL;
}
