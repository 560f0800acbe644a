/* Filling and copying. */

#include "sweep.cl"

__kernel void fill(const real value, const long components, const struct st_box box,
                   FIELD_ARGUMENT(to))
{
    FOR_EACH_SPAN (at, box) {
        for (int c = 0; c < components; c++) {
            store(cells_of(at), FIELD(to), at, c, (vreal)value);
        }
    }
}

__kernel void copy(const long components, const struct st_box box, FIELD_ARGUMENT(to),
                   FIELD_ARGUMENT(from))
{
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        for (int c = 0; c < components; c++) {
            store(cells, FIELD(to), at, c, load(cells, FIELD(from), at, c));
        }
    }
}

#if REAL_BYTES == 8

__kernel void widen(const long components, const struct st_box box, FIELD_ARGUMENT(to),
                    __global const float *from, const struct st_view from_view)
{
    FOR_EACH_SPAN (at, box) {
        for (int c = 0; c < components; c++) {
            for (int lane = 0; lane < length_of(at); lane++) {
                const span cell = shifted(at, lane, 0, 0);
                *address(FIELD(to), cell, c) = (double)from[element(from_view, cell, c)];
            }
        }
    }
}

__kernel void narrow(const long components, const struct st_box box, __global float *to,
                     const struct st_view to_view, FIELD_ARGUMENT(from))
{
    FOR_EACH_SPAN (at, box) {
        for (int c = 0; c < components; c++) {
            for (int lane = 0; lane < length_of(at); lane++) {
                const span cell = shifted(at, lane, 0, 0);
                to[element(to_view, cell, c)] = (float)*address(FIELD(from), cell, c);
            }
        }
    }
}

#endif
