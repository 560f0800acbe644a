/* A line of a fault file, seen as the names of its columns. */
#ifndef SIO_READ_FAULT_HEADER_H
#define SIO_READ_FAULT_HEADER_H

#include "../base/text.h"

enum sio_quantity {
    LONGITUDE,
    LATITUDE,
    DEPTH,
    LENGTH,
    WIDTH,
    STRIKE,
    DIP,
    RAKE,
    SLIP,
    QUANTITIES
};

struct sio_fault_header {
    struct sio_fault_column {
        int times; /* that the header names the quantity */
        size_t index;
        double scale; /* to metres or degrees; 0 if the unit is unknown */
    } columns[QUANTITIES];
    size_t count; /* of all its columns, known or not */
    int named;    /* how many are known */
    int anchor;   /* a stencil_fault_anchor, once the header is settled */
    struct sio_place place;
    bool comment;
};

/* As messages call it. */
const char *sio_quantity_name(enum sio_quantity quantity);

/* What the current line would say as a header. */
struct sio_fault_header sio_as_fault_header(const struct sio_text *text);

/* Whether it names too many columns to be a title that happens to mention a few. */
bool sio_is_fault_header(const struct sio_fault_header *header);

/* Whether it is one, and its first column is none of the quantities. */
bool sio_patches_are_named(const struct sio_fault_header *header);

/* Refuses a header that leaves something in doubt, after filling in what a segment of a
 * finite-fault model implies. `text` is at the header's line. */
stencil_status sio_settle_fault_header(struct sio_fault_header *header, const struct sio_text *text,
                                       bool in_segment);

#endif
