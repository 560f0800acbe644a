/* Filling, and copying from one element type to another. */

#include "any_type.cl"

__kernel void fill(const real value, const long components, const struct st_box box,
                   FIELD_ARGUMENT(to))
{
    FOR_EACH_SPAN (at, box) {
        for (int c = 0; c < components; c++) {
            store_any(cells_of(at), FIELD(to), at, c, (vreal)value);
        }
    }
}

__kernel void copy(const long components, const struct st_box box, FIELD_ARGUMENT(to),
                   FIELD_ARGUMENT(from))
{
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        for (int c = 0; c < components; c++) {
            store_any(cells, FIELD(to), at, c, load_any(cells, FIELD(from), at, c));
        }
    }
}
