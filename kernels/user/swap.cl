/* Exchanging the values of two fields whose buffers must stay where they are. */

#include "../any_type.cl"

__kernel void swap(const long components, const struct st_box box, FIELD_ARGUMENT(a),
                   FIELD_ARGUMENT(b))
{
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        for (int c = 0; c < components; c++) {
            const vreal was_a = load_any(cells, FIELD(a), at, c);
            store_any(cells, FIELD(a), at, c, load_any(cells, FIELD(b), at, c));
            store_any(cells, FIELD(b), at, c, was_a);
        }
    }
}
