/* Moving boxes of a field to and from the host. */
#ifndef ST_GRID_TRANSFER_H
#define ST_GRID_TRANSFER_H

#include "grid/field.h"

/* Transfers go in pieces of at most this many cells, which bounds the memory they take. */
enum { ST_TRANSFER_CELLS = 1 << 20 };

/* A host array, indexed by global cell. Exactly one of the pointers is set: `from` when values flow
 * from the array to the field, `to` when they flow into the array. */
struct st_host_array {
    const void *from;
    void *to;
    stencil_type type;
    struct st_view view;
};

/* The type in which a field's values reach the host, where C has no halves. */
static inline stencil_type st_transfer_type(const stencil_field *field)
{
    return field->shape.type == STENCIL_F16 ? STENCIL_F32 : field->shape.type;
}

/* The view of a contiguous array that holds `box`. */
struct st_view st_dense_view(struct st_box box);

/* Copies `box` between two host arrays, converting the type. */
void st_host_copy(struct st_box box, struct st_host_array to, struct st_host_array from);

/* Refuses an array that is missing, of no known type, or of fewer than `needed` elements. */
stencil_status st_check_host_array(struct st_host_array array, int64_t count, int64_t needed);

/* `box` lies within this rank's box and halo. */
stencil_status st_transfer(const stencil_field *field, int component, struct st_box box,
                           struct st_host_array array);

/* Collective. The value of one cell of the grid, on every rank. */
stencil_status st_field_probe(const stencil_field *field, int component, struct st_box cell,
                              double *value);

#endif
