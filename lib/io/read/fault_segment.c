#include "fault_segment.h"

#include <math.h>
#include <string.h>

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
    return value * (scale > 0 ? scale : sio_metres_per("km"));
}

bool sio_declares_segments(const struct sio_text *text, double *count)
{
    return find_setting(text->line, "fault_segments", count);
}

bool sio_starts_segment(const struct sio_text *text)
{
    double unused = 0;
    return find_setting(text->line, "dx", &unused) && find_setting(text->line, "nx", &unused);
}

stencil_status sio_segment_begin(struct sio_segment *segment, const struct sio_text *text)
{
    const char *line = text->line;
    *segment = (struct sio_segment){.line = text->place.line,
                                    .length = find_length(line, "dx"),
                                    .width = find_length(line, "dy")};
    double along = 0;
    double down = 0;
    if (segment->length <= 0 || segment->width <= 0 || !find_setting(line, "nx", &along) ||
        !find_setting(line, "ny", &down) || fmin(along, down) < 1 || fmax(along, down) > 1e9) {
        return SIO_MALFORMED(text, "a segment needs a positive nx, Dx, ny and Dy, as in "
                                   "\"nx= 19 Dx= 25.00 km ny= 10 Dy= 20.00 km\"");
    }
    segment->patches = along * down;
    return STENCIL_OK;
}

stencil_status sio_segment_read_corner(struct sio_segment *segment, struct sio_text *text)
{
    if (segment->corners == SIO_OUTLINE_CORNERS) {
        return STENCIL_OK;
    }
    double *corner = segment->outline[segment->corners++];
    SIO_TRY(sio_text_number(text, text->fields[0], "the longitude", &corner[0]));
    return sio_text_number(text, text->fields[1], "the latitude", &corner[1]);
}

stencil_status sio_segment_check_centroid(const struct sio_segment *segment,
                                          const struct sio_text *text, double longitude,
                                          double latitude)
{
    for (int i = 0; i < segment->corners; i++) {
        const double *corner = segment->outline[i];
        if (fabs(longitude - corner[0]) + fabs(latitude - corner[1]) < 1e-5) {
            return SIO_MALFORMED(text,
                                 "this patch is placed on a corner of its segment's boundary, so "
                                 "the positions cannot be centroids, as they must be");
        }
    }
    return STENCIL_OK;
}

stencil_status sio_segment_end(const struct sio_segment *segment, const struct sio_text *text)
{
    if (segment->patches != (double)segment->found && segment->line > 0) {
        return SIO_MALFORMED(text, "the segment on line %lld declares %g patches, but has %lld",
                             (long long)segment->line, segment->patches, (long long)segment->found);
    }
    return STENCIL_OK;
}
