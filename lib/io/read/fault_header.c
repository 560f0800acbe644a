#include "fault_header.h"

#include <stencil/fault.h>

#include <string.h>

enum { ANY_ANCHOR = -1 };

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
    enum sio_quantity quantity;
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

const char *sio_quantity_name(enum sio_quantity quantity)
{
    return quantities[quantity].what;
}

/* The factor from `unit` to metres or degrees; 0 if none is given; -1 if it is not a unit. */
static double scale_of(enum sio_quantity quantity, const char *unit)
{
    if (quantities[quantity].in_segment == 0) {
        return !*unit || sio_is_among(unit, "deg degree degrees") ? 1 : -1;
    }
    const double metres = sio_metres_per(unit);
    return *unit && metres == 0 ? -1 : metres;
}

static void name_column(struct sio_fault_header *header, const char *name, const char *unit)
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
            struct sio_fault_column *column = &header->columns[stems[k].quantity];
            header->named += column->times == 0;
            *column = (struct sio_fault_column){column->times + 1, header->count, scale};
            header->anchor = stems[k].quantity == DEPTH ? stems[k].anchor : header->anchor;
        }
    }
    header->count++;
}

struct sio_fault_header sio_as_fault_header(const struct sio_text *text)
{
    struct sio_fault_header header = {
        .anchor = ANY_ANCHOR, .place = text->place, .comment = text->comment};
    for (size_t i = 0; i < text->count; i++) {
        const char *unit = sio_text_unit_after(text, i);
        name_column(&header, text->fields[i], unit);
        i += *unit != '\0';
    }
    return header;
}

bool sio_is_fault_header(const struct sio_fault_header *header)
{
    return header->named > QUANTITIES / 2;
}

bool sio_patches_are_named(const struct sio_fault_header *header)
{
    for (int i = 0; i < QUANTITIES; i++) {
        if (header->columns[i].times > 0 && header->columns[i].index == 0) {
            return false;
        }
    }
    return sio_is_fault_header(header);
}

static stencil_status settle_column(struct sio_fault_column *column, enum sio_quantity quantity,
                                    const struct sio_text *text, bool in_segment)
{
    const char *what = quantities[quantity].what;
    const char *example = quantities[quantity].example;
    if (column->times > 1) {
        return SIO_MALFORMED(text, "%d columns give %s; keep one", column->times, what);
    }
    if (column->times == 0 && !(in_segment && (quantity == LENGTH || quantity == WIDTH))) {
        return SIO_MALFORMED(text, "no column gives %s; name one %s", what, example);
    }
    if (column->scale == 0 && !in_segment) {
        return SIO_MALFORMED(text, "%s has no unit; put it in the name, as in %s", what, example);
    }
    column->scale = column->scale == 0 ? quantities[quantity].in_segment : column->scale;
    return STENCIL_OK;
}

stencil_status sio_settle_fault_header(struct sio_fault_header *header, const struct sio_text *text,
                                       bool in_segment)
{
    for (int i = 0; i < QUANTITIES; i++) {
        SIO_TRY(settle_column(&header->columns[i], (enum sio_quantity)i, text, in_segment));
    }
    if (header->anchor == ANY_ANCHOR && !in_segment) {
        return SIO_MALFORMED(text, "the depth does not say which point of a patch is meant; name "
                                   "it top_depth_km or centroid_depth_km");
    }
    header->anchor = header->anchor == ANY_ANCHOR ? STENCIL_FAULT_CENTROID : header->anchor;
    return STENCIL_OK;
}
