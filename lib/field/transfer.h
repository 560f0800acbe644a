/* Moving boxes of a field to and from the host. */
#ifndef ST_FIELD_TRANSFER_H
#define ST_FIELD_TRANSFER_H

#include "field/field.h"
#include "field/host_array.h"

/* Transfers go in pieces of at most this many cells, which bounds the memory they take. */
enum { ST_TRANSFER_CELLS = 1 << 20 };

/* The type in which a field's values reach the host, where C has no halves. */
static inline stencil_type st_transfer_type(const stencil_field *field)
{
    return field->shape.type == STENCIL_F16 ? STENCIL_F32 : field->shape.type;
}

/* `box` lies within this rank's box and halo. */
stencil_status st_transfer(const stencil_field *field, int component, struct st_box box,
                           struct st_host_array array);

/* A new array of the first component over this rank's box, which the caller frees even after a
 * failure. */
stencil_status st_field_read_bytes(const stencil_field *field, uint8_t **bytes);

/* Collective. Moves the whole first component to, or from, a contiguous array on rank 0. */
stencil_status st_field_gather(const stencil_field *field, stencil_type type, void *data);
stencil_status st_field_scatter(stencil_field *field, stencil_type type, const void *data);

/* Collective. The value of one cell of the grid, on every rank. */
stencil_status st_field_probe(const stencil_field *field, int component, struct st_box cell,
                              double *value);

#endif
