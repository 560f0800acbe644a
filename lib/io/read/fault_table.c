/* Fault files. Both kinds are tables with a header that names the columns. A finite-fault model has
 * one table for each segment, under a comment that gives the size and the number of its patches. */
#include "fault_header.h"
#include "fault_segment.h"

#include <stencil/io_read.h>

#include <string.h>

struct reader {
    struct sio_text text;
    stencil_fault *fault;
    struct sio_fault_header header; /* the most likely line so far, until it is in use */
    bool header_in_use;
    struct sio_segment segment;
    double declared_segments;
    int64_t segments;
};

/* Checks the header, now that its first row has come. */
static stencil_status adopt_header(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    if (reader->header.named == 0) {
        return SIO_MALFORMED(text,
                             "no header names the columns; put one above the numbers, such as "
                             "lon_deg,lat_deg,top_depth_km,length_km,width_km,strike_deg,"
                             "dip_deg,rake_deg,slip_m");
    }
    const struct sio_place row = text->place;
    SIO_TRY(sio_text_return_to(text, reader->header.place)); /* for messages and the separator */
    SIO_TRY(sio_settle_fault_header(&reader->header, text, reader->segment.line > 0));
    sio_text_fix_separator(text);
    reader->header_in_use = true;
    return sio_text_return_to(text, row);
}

static stencil_status begin_segment(struct reader *reader)
{
    SIO_TRY(sio_segment_end(&reader->segment, &reader->text));
    SIO_TRY(sio_segment_begin(&reader->segment, &reader->text));
    reader->segments++;
    reader->header = (struct sio_fault_header){0};
    reader->header_in_use = false;
    reader->text.fixed_separator = 0;
    return STENCIL_OK;
}

static stencil_status read_patch(struct reader *reader)
{
    struct sio_text *text = &reader->text;
    const struct sio_fault_header *header = &reader->header;
    if (!reader->header_in_use) {
        SIO_TRY(adopt_header(reader));
    }
    if (!sio_text_has_fields(text, header->count)) {
        return SIO_MALFORMED(text, "the row has %zu fields, but the header on line %lld has %zu",
                             text->count, (long long)header->place.line, header->count);
    }
    double values[QUANTITIES] = {
        [LENGTH] = reader->segment.length, [WIDTH] = reader->segment.width};
    for (int i = 0; i < QUANTITIES; i++) {
        const struct sio_fault_column *column = &header->columns[i];
        if (column->times > 0) {
            SIO_TRY(sio_text_number(text, text->fields[column->index],
                                    sio_quantity_name((enum sio_quantity)i), &values[i]));
            values[i] *= column->scale;
        }
    }
    if (header->anchor == STENCIL_FAULT_CENTROID) {
        SIO_TRY(sio_segment_check_centroid(&reader->segment, text, values[LONGITUDE],
                                           values[LATITUDE]));
    }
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

/* A line that is not a row of the table: a segment, a header, a title or a comment. */
static stencil_status read_words(struct reader *reader)
{
    const struct sio_text *text = &reader->text;
    double segments = 0;
    if (sio_declares_segments(text, &segments)) {
        reader->declared_segments += segments;
        return STENCIL_OK;
    }
    if (sio_starts_segment(text)) {
        return begin_segment(reader);
    }
    /* A comment may describe the columns or hold an earlier header, so it loses a tie with a plain
     * line. A header after rows starts another table, as in files that were joined. */
    const struct sio_fault_header header = sio_as_fault_header(text);
    const struct sio_fault_header *best = &reader->header;
    if (header.named > best->named ||
        (header.named == best->named && (!header.comment || best->comment))) {
        reader->header = header;
        reader->header_in_use = false;
        return STENCIL_OK;
    }
    /* Under a header, words are a faulty row and not a title. */
    const bool in_table = reader->header_in_use || (sio_is_fault_header(best) && !best->comment);
    return in_table && !text->comment ? read_patch(reader) : STENCIL_OK;
}

static stencil_status read_line(struct reader *reader)
{
    const struct sio_text *text = &reader->text;
    const size_t numbers = text->comment ? 0 : sio_text_count_numbers(text);
    if (sio_patches_are_named(&reader->header)) {
        SIO_TRY(sio_text_check_comment(text, reader->header.count));
    }
    if (!sio_is_fault_header(&reader->header)) {
        /* Above the table only a row's worth of numbers is taken for one. */
        if (reader->segment.line > 0 && numbers == 3 && text->count == 3) {
            return sio_segment_read_corner(&reader->segment, &reader->text);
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
    SIO_TRY(sio_segment_end(&reader->segment, text));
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
