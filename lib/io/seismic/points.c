/* Lists of sources or receivers: a row for each, under a header or as bare coordinates. */
#include "point_header.h"

#include "../write/common.h"

#include <stencil/io_seismic.h>

#include <stdlib.h>
#include <string.h>

static const char *const coordinate_names[] = {"x", "y", "the depth"};

struct stencil_points {
    int64_t count, capacity;
    double *positions;
};

struct reader {
    struct sio_text text;
    int axes;
    struct sio_point_header header;
    bool in_table;
    double line_y;      /* in 2-D, where the first row puts the line */
    int64_t titles_end; /* the line of a header that no row comes before, or 0 */
    int64_t unit_line;  /* the latest that speaks of a unit other than metres, or 0 */
    stencil_points *points;
};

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
    reader->header = (struct sio_point_header){.count = text->count};
    struct sio_point_column *columns = reader->header.columns;
    columns[X] = (struct sio_point_column){1, first, 0};
    columns[Y] = (struct sio_point_column){reader->axes == 3, first + 1, 0};
    columns[DEPTH] = (struct sio_point_column){1, text->count - 1, 0};
    return STENCIL_OK;
}

static stencil_status check_header(struct reader *reader)
{
    struct sio_point_header *header = &reader->header;
    struct sio_point_column *columns = header->columns;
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

/* Metres are the default only in a file that speaks of no other unit. */
static stencil_status check_units(const struct reader *reader)
{
    int64_t unit_line = reader->unit_line;
    int bare = COORDINATES;
    for (int i = COORDINATES - 1; i >= 0; i--) {
        const struct sio_point_column *column = &reader->header.columns[i];
        if (column->times > 0 && column->metres == 0) {
            bare = i;
        } else if (column->times > 0 && column->metres != 1) {
            unit_line = reader->header.line;
        }
    }
    if (unit_line > 0 && bare < COORDINATES) {
        return SIO_MALFORMED(&reader->text,
                             "%s has no unit, and line %lld speaks of one that is not metres; give "
                             "each column its own, in a header such as x_km,depth_m",
                             coordinate_names[bare], (long long)unit_line);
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

static stencil_status read_point(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    const struct sio_point_header *header = &reader->header;
    if (!reader->in_table) {
        SIO_TRY(header->line ? check_header(reader) : imply_header(reader));
        SIO_TRY(check_units(reader));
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
        const struct sio_point_column *column = &header->columns[i];
        if (column->times > 0) {
            SIO_TRY(
                sio_text_number(text, text->fields[column->index], coordinate_names[i], &place[i]));
            place[i] *= column->metres > 0 ? column->metres : 1;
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

/* As in "x y z in km", "units: ft" or "km,km,km". */
static bool states_other_unit(const struct sio_text *text)
{
    for (size_t i = 1; i < text->count; i++) {
        const struct sio_key before = sio_key_of(text->fields[i - 1]);
        const double metres = sio_metres_per(sio_key_of(text->fields[i]).text);
        if (metres > 0 && metres != 1 &&
            (sio_is_among(before.text, "in unit units") || sio_metres_per(before.text) > 0)) {
            return true;
        }
    }
    return false;
}

/* All that is above a header is a title, whatever it looks like, unless a row comes first. */
static stencil_status find_titles(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    size_t numbers = 0;
    do {
        SIO_TRY(sio_text_next_row(text));
        numbers = sio_text_count_numbers(text);
        reader->titles_end =
            numbers == 0 && sio_as_point_header(text).named >= 2 ? text->place.line : 0;
    } while (text->count > 0 && numbers < (size_t)reader->axes && reader->titles_end == 0);
    return sio_text_return_to(text, (struct sio_place){.line = 1});
}

static stencil_status read_line(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    const size_t numbers = sio_text_count_numbers(text);
    if (!reader->in_table && states_other_unit(text)) {
        reader->unit_line = text->place.line;
    }
    if (text->place.line < reader->titles_end) {
        return STENCIL_OK;
    }
    if (sio_points_are_named(&reader->header)) {
        SIO_TRY(sio_text_check_comment(text, reader->header.count));
    }
    /* A header after rows starts another table, as in files that were joined. A comment may merely
     * mention the columns, so it counts only above all else. */
    const struct sio_point_header header = sio_as_point_header(text);
    const bool has_plain_header = reader->header.line && !reader->header.comment;
    if (numbers == 0 && sio_is_point_header(&header, reader->axes) &&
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
    SIO_TRY(find_titles(reader));
    while (text->count > 0) {
        SIO_TRY(read_line(reader));
        SIO_TRY(sio_text_next_line(text));
    }
    SIO_TRY(sio_text_check_mark(text));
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
