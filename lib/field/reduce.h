/* Reductions over the whole grid. All are collective, and block. */
#ifndef ST_FIELD_REDUCE_H
#define ST_FIELD_REDUCE_H

#include "field/field.h"

/* Both ends are NaN if any value is. */
stencil_status st_field_range(const stencil_field *field, struct st_interval *range);

/* The first cell with a component that is `value` or NaN, which must exist. */
stencil_status st_field_find(const stencil_field *field, double value, int64_t cell[3]);

/* Refuses the field, called `name`, for its first cell that holds `value`, which breaks `rule`. */
stencil_status st_field_refuse_value(const stencil_field *field, const char *name, double value,
                                     const char *rule);

/* Refuses a NaN or an infinity, naming the cell and calling the field `name`. */
stencil_status st_field_check_finite(const stencil_field *field, const char *name,
                                     struct st_interval *range);

/* One component of a field, in a box of this rank's cells. On some ranks that may be empty. */
struct st_part {
    const stencil_field *field;
    int component;
    struct st_box box;
};

/* As for a whole field. */
stencil_status st_part_range(struct st_part part, struct st_interval *range);
stencil_status st_part_sum(struct st_part part, double *sum);
stencil_status st_part_refuse_value(struct st_part part, const char *name, double value,
                                    const char *rule);

/* The sum, and the Euclidean norm, of all components. */
stencil_status st_field_sum(const stencil_field *field, double *sum);
stencil_status st_field_norm(const stencil_field *field, double *norm);

stencil_status st_field_checksum(const stencil_field *field, uint64_t *checksum);

#endif
