#include "point_header.h"

#include <string.h>

/* A column's key is perhaps an owner, then one of these stems, then perhaps a unit. */
static const char *const owners[] = {"", "source", "src", "shot", "s", "receiver", "rec", "r", "g"};
static const struct stem {
    const char *key;
    enum sio_coordinate coordinate;
} stems[] = {{"x", X}, {"easting", X}, {"y", Y}, {"northing", Y}, {"z", DEPTH}, {"depth", DEPTH}};

/* What follows `prefix` in `text`, or NULL if that starts otherwise. */
static const char *after(const char *prefix, const char *text)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void name_column(struct sio_point_header *header, const char *name, const char *next)
{
    const struct sio_key key = sio_key_of(name);
    const struct sio_key next_key = sio_key_of(next);
    const int named = header->named;
    for (size_t o = 0; o < sizeof owners / sizeof *owners; o++) {
        for (size_t s = 0; s < sizeof stems / sizeof *stems; s++) {
            const char *unit = after(stems[s].key, after(owners[o], key.text));
            unit = unit && !*unit ? next_key.text : unit;
            if (unit && (!*unit || sio_metres_per(unit) > 0)) {
                struct sio_point_column *column = &header->columns[stems[s].coordinate];
                header->named += column->times == 0;
                *column = (struct sio_point_column){column->times + 1, header->count,
                                                    sio_metres_per(unit)};
            }
        }
    }
    char stem[16] = {0}; /* the "x" of "x (yd)" */
    const size_t length = strcspn(name, "([");
    memcpy(stem, name, length < sizeof stem ? length : 0);
    header->has_other_place |=
        header->named == named && sio_is_among(sio_key_of(stem).text, "x y z");
    header->has_other_place |= strstr(key.text, "elev") || after("height", key.text) ||
                               sio_is_among(key.text, "lon long longitude lat latitude");
    header->count++;
}

struct sio_point_header sio_as_point_header(const struct sio_text *text)
{
    struct sio_point_header header = {.line = text->place.line, .comment = text->comment};
    for (size_t i = 0; i < text->count; i++) {
        const char *unit = sio_text_unit_after(text, i);
        name_column(&header, text->fields[i], unit);
        i += *unit != '\0';
    }
    return header;
}

/* Half a header is taken for a faulty one, or its columns would be read in a guessed order. A
 * comment must name the coordinates and little else, or it is a remark. */
bool sio_is_point_header(const struct sio_point_header *header, int axes)
{
    const int known = header->named + header->has_other_place;
    if (header->comment) {
        return known >= 2 && header->count <= (size_t)known + 1;
    }
    return known >= 2 || (known == 1 && header->count <= (size_t)axes + 1);
}

bool sio_points_are_named(const struct sio_point_header *header)
{
    for (int i = 0; i < COORDINATES; i++) {
        if (header->columns[i].times > 0 && header->columns[i].index == 0) {
            return false;
        }
    }
    return header->count > 0;
}
