/* A field: values on a grid, held on the device. */
#ifndef STENCIL_FIELD_H
#define STENCIL_FIELD_H

#include <stencil/grid.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One or more components for each cell of a grid. */
typedef struct stencil_field stencil_field;

/* The type of the elements of a field or of a host array. */
typedef enum stencil_type {
    STENCIL_F32 = 1, /* float */
    STENCIL_F64 = 2, /* double */
    STENCIL_F16 = 3, /* IEEE half precision, on the device only; arithmetic on it is fp32 */
    STENCIL_U8 = 4   /* uint8_t, for masks; other values are rounded and clamped to 0 to 255 */
} stencil_type;

/* The order of cells and components in device memory. */
typedef enum stencil_layout {
    STENCIL_SOA = 1, /* each component is an array of its own */
    STENCIL_AOS = 2  /* the components of a cell are adjacent */
} stencil_layout;

/* How the rows along x follow each other in device memory. */
typedef enum stencil_row_layout {
    STENCIL_ROWS_ALIGNED = 1, /* rows are padded, so that each starts on a cache line */
    STENCIL_ROWS_PACKED = 2   /* no padding */
} stencil_row_layout;

/* Collective. Creates a field of zeros with 1 to 64 components per cell, aligned rows and no halo.
 * It may be larger than the device's largest single allocation. */
STENCIL_API stencil_status stencil_field_create(stencil_grid *grid, stencil_type type,
                                                int components, stencil_layout layout,
                                                stencil_field **field);

/* Frees the field, once nothing else holds it. */
STENCIL_API void stencil_field_destroy(stencil_field *field);

/* Collective. Each moves the values to new storage, and needs room for both while it does. Halos
 * restart as zeros. Refused for a solver's state and for a field that wraps the caller's buffer. */
STENCIL_API stencil_status stencil_field_set_layout(stencil_field *field, stencil_layout layout);
STENCIL_API stencil_status stencil_field_set_row_layout(stencil_field *field,
                                                        stencil_row_layout rows);

/* Collective. The same for a halo of `width` layers of cells around this rank's box, along each
 * axis of the grid. */
STENCIL_API stencil_status stencil_field_set_halo(stencil_field *field, int width);

/* The field's grid, borrowed. */
STENCIL_API stencil_grid *stencil_field_grid(const stencil_field *field);

/* How the field is stored now. */
STENCIL_API stencil_type stencil_field_type(const stencil_field *field);
STENCIL_API int stencil_field_components(const stencil_field *field);
STENCIL_API stencil_layout stencil_field_layout(const stencil_field *field);
STENCIL_API stencil_row_layout stencil_field_row_layout(const stencil_field *field);
STENCIL_API int stencil_field_halo(const stencil_field *field);

/* Transfers block, and convert between the field's type and the host array's `type`.
 * `count` is the length of the host array, in elements. */

/* One component over this rank's box, x fastest. `count` must equal the cells in that box. */
STENCIL_API stencil_status stencil_field_write(stencil_field *field, int component,
                                               stencil_type type, int64_t count, const void *data);
STENCIL_API stencil_status stencil_field_read(const stencil_field *field, int component,
                                              stencil_type type, int64_t count, void *data);

/* One component over [low, high), which must lie within this rank's box and its halo. `data` points
 * at the value for `low`, and `strides` gives the positive step along each axis in elements (NULL:
 * contiguous), so an array with ghost cells of its own needs no repacking. */
STENCIL_API stencil_status stencil_field_write_box(stencil_field *field, int component,
                                                   const int64_t low[], const int64_t high[],
                                                   const int64_t strides[], stencil_type type,
                                                   int64_t count, const void *data);
STENCIL_API stencil_status stencil_field_read_box(const stencil_field *field, int component,
                                                  const int64_t low[], const int64_t high[],
                                                  const int64_t strides[], stencil_type type,
                                                  int64_t count, void *data);

/* Collective. Moves one component over any box of the grid to, or from, a contiguous array on rank
 * `root`. The other ranks' `count` and `data` are ignored. */
STENCIL_API stencil_status stencil_field_gather(const stencil_field *field, int component,
                                                const int64_t low[], const int64_t high[], int root,
                                                stencil_type type, int64_t count, void *data);
STENCIL_API stencil_status stencil_field_scatter(stencil_field *field, int component,
                                                 const int64_t low[], const int64_t high[],
                                                 int root, stencil_type type, int64_t count,
                                                 const void *data);

/* Collective. The value at `index`, on every rank. Blocks. */
STENCIL_API stencil_status stencil_field_probe(const stencil_field *field, int component,
                                               const int64_t index[], double *value);

/* Collective. Gives every rank the values at `count` positions, linear along each axis. Every rank
 * passes the same `positions`: in metres, an entry per axis for one after another. They reach to
 * the walls, so half a cell beyond the values of a cell-centred grid, and wrap round a periodic
 * axis. Blocks. */
STENCIL_API stencil_status stencil_field_interpolate(const stencil_field *field, int component,
                                                     int64_t count, const double positions[],
                                                     double values[]);

/* Where a call below takes a component, this stands for all of them. */
enum stencil_components { STENCIL_ALL_COMPONENTS = -1 };

/* Sets this rank's cells, but not the halo, to `value`. */
STENCIL_API stencil_status stencil_field_fill(stencil_field *field, int component, double value);

/* Copies this rank's cells, but not the halo. The fields share a grid and a number of components,
 * and may differ in type, layout, rows and halo. */
STENCIL_API stencil_status stencil_field_copy(stencil_field *to, const stencil_field *from);

/* Multiplies this rank's cells, but not the halo, by `a`. The arithmetic is fp64 for a field of
 * that type and otherwise fp32, in which `a` must be finite. */
STENCIL_API stencil_status stencil_field_scale(stencil_field *field, int component, double a);

/* Adds a x to y in this rank's cells, but not the halo, for any two fields that stencil_field_copy
 * takes. x may be y. The arithmetic is fp64 if either field is and otherwise fp32, in which `a`
 * must be finite. The product is rounded before it is added. */
STENCIL_API stencil_status stencil_field_axpy(stencil_field *y, int component, double a,
                                              const stencil_field *x);

/* Collective. Fills the halo, edges and corners included, from the cells that it mirrors on other
 * ranks and across periodic faces. Halo cells beyond any other face keep their values. Between
 * begin and end the messages travel, and the caller may work on anything but that halo. Begin
 * waits for no other rank, so it leaves a failure of the device or of MPI for end to report.
 * Destroying the field in between abandons the memory of messages that still travel. */
STENCIL_API stencil_status stencil_field_exchange_begin(stencil_field *field);
STENCIL_API stencil_status stencil_field_exchange_end(stencil_field *field);

/* Ways to reduce a field to one number. */
typedef enum stencil_reduction {
    STENCIL_REDUCE_SUM = 1, /* not weighted by cell volume */
    STENCIL_REDUCE_MIN = 2,
    STENCIL_REDUCE_MAX = 3,
    STENCIL_REDUCE_NORM_1 = 4,  /* sum of |v|, not weighted by cell volume */
    STENCIL_REDUCE_NORM_2 = 5,  /* square root of the sum of v^2, not weighted by cell volume */
    STENCIL_REDUCE_NORM_MAX = 6 /* largest |v| */
} stencil_reduction;

/* Collective. Reduces over the whole grid, on the device, and blocks. Sums are accumulated in fixed
 * point, to 90 bits or more below the largest term, so they do not depend on layout or rank count.
 * Squares and products are first rounded to the field's type. A NaN anywhere gives NaN. */
STENCIL_API stencil_status stencil_field_reduce(const stencil_field *field, int component,
                                                stencil_reduction reduction, double *result);

/* Collective. The sum of a b, for fields of one grid, type and number of components. Blocks. */
STENCIL_API stencil_status stencil_field_dot(const stencil_field *a, const stencil_field *b,
                                             int component, double *result);

/* Collective. A hash of every value's bits and position that does not depend on layout, rows, halo
 * or rank count. Blocks. */
STENCIL_API stencil_status stencil_field_checksum(const stencil_field *field, uint64_t *checksum);

/* Collective. `solids` is one STENCIL_U8 component, 0 in pores. Sets to `label`, from 1 to 255, the
 * pores that can carry no flow along `axis`: those whose network does not join its two faces, or
 * does not wind round it if it is periodic. Pores join through the faces of their cells, also
 * across the grid's periodic faces; an edge or a corner is no opening. `pores` gets the number of
 * cells that were 0, and `connected` those that still are: none if the sample does not percolate.
 * Either may be NULL. Blocks. */
STENCIL_API stencil_status stencil_field_fill_closed_pores(stencil_field *solids, int axis,
                                                           int label, int64_t *pores,
                                                           int64_t *connected);

#ifdef __cplusplus
}
#endif

#endif
