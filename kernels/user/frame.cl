/* The frame around the caller's cell body. The host replaces each #include <...> with text.
 *
 * The body is scalar, so everything here has one lane. In the row mapping it is the compiler that
 * makes vectors, out of the loop along x. Names that are in scope of the caller's start with st_.
 */

#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Warray-bounds"
#endif

#include "mirror.cl"

/* ST_RADIUS; ST_CELLS_PER_VECTOR, which is 1 in the cell mapping; ST_UNROLLS, unless the caller
 * sees to that; and for each field or scalar n:
 *     ST_FIELDS(X)         X(n, name, ST_INPUT or ST_OUTPUT, [] if it has several components)
 *     ST_SHAPES(X)         X(n, stride along x, bytes per element)
 *     ST_COMPONENTS_n(X)   X(n, 0), X(n, 1), ... as many as ST_COUNT_n
 *     ST_SCALARS(X)        X(n, name) */
#include <bindings>

typedef struct {
    long i, j, k;
    real x, y, z;
} st_cell;

typedef struct {
    long nx, ny, nz;
    real dx, dy, dz;
} st_grid;

/* Once all is inlined, the arrays have constant indices and the shapes are constants. */
typedef struct {
    field fields[ST_MOST_BOUND_FIELDS];
    int components[ST_MOST_BOUND_FIELDS];
    real *outputs[ST_MOST_BOUND_FIELDS]; /* the body's variables */
    real scalars[ST_MOST_SCALARS];
    real first_position[3];
    st_grid grid;
    long step;
    __global const struct st_ghost_numbers *row_ends;
    long ends_rows;
    bool is_node_centred;
    span at;
    int alarm;
} st_frame;

/* An access is checked by the compiler if its arguments are constants. If they are not, the check
 * is made at run time, unless unrolling makes them so, and a stray access goes to the cell itself.
 */
#if defined(__clang__) && defined(__has_attribute)
#if __has_attribute(diagnose_if)
#define ST_REFUSE_IF(condition, message) __attribute__((diagnose_if(condition, message, "error")))
#endif
#endif
#ifndef ST_REFUSE_IF
#define ST_REFUSE_IF(condition, message)
#endif

#define ST_TEXT_(text) #text
#define ST_TEXT(text) ST_TEXT_(text)
#define ST_EXCEEDS(offset, reach) ((offset) < -(reach) || (offset) > (reach))
#define ST_ANY_EXCEEDS(reach)                                                                      \
    (ST_EXCEEDS(dx, reach) || ST_EXCEEDS(dy, reach) || ST_EXCEEDS(dz, reach))

INLINE bool st_admit(st_frame *frame, int n, int line, bool is_too_far, int component)
{
    const bool strays = is_too_far || component < 0 || component >= frame->components[n];
    const int alarm = strays ? 1 + n + ST_MOST_BOUND_FIELDS * line : 0;
    frame->alarm = alarm > frame->alarm ? alarm : frame->alarm;
    return !strays;
}

INLINE int st_component(int component, int components)
    ST_REFUSE_IF(component < 0 || component >= components, "the field has no such component")
{
    return component;
}

INLINE int st_offset(int offset)
    ST_REFUSE_IF(ST_EXCEEDS(offset, ST_RADIUS),
                 "the offset is beyond the kernel's radius of " ST_TEXT(ST_RADIUS))
{
    return offset;
}

INLINE int st_no_offset(int offset)
    ST_REFUSE_IF(offset != 0, "the neighbours of an output cannot be used while it is being "
                              "written; read them from an input, and rotate the two")
{
    return offset;
}

INLINE real st_own(const st_frame *frame, int n, int component)
{
    return load_any(true, frame->fields[n], frame->at, component);
}

INLINE real st_input_at(st_frame *frame, int n, int line, int dx, int dy, int dz, int component)
{
    const bool is_fine = st_admit(frame, n, line, ST_ANY_EXCEEDS(ST_RADIUS), component);
    const span at = is_fine ? shifted(frame->at, dx, dy, dz) : frame->at;
    return load_any(true, frame->fields[n], at, is_fine ? component : 0);
}

INLINE real *st_output_at(st_frame *frame, int n, int line, int dx, int dy, int dz, int component)
{
    const bool is_fine = st_admit(frame, n, line, ST_ANY_EXCEEDS(0), component);
    return frame->outputs[n] + (is_fine ? component : 0);
}

INLINE void st_store(const st_frame *frame, int n)
{
    FOR_UNROLLED (component, 0, frame->components[n]) {
        store_any(true, frame->fields[n], frame->at, component, frame->outputs[n][component]);
    }
}

INLINE void st_body(st_frame *st_here);

#define ST_PARAMETERS(n, step, bytes)                                                              \
    , __global real *restrict data_##n, const struct st_view view_##n
#define ST_TAKE_FIELD(n, step, bytes)                                                              \
    frame.fields[n] = (field){data_##n, view_##n};                                                 \
    frame.fields[n].view.stride[0] = step;                                                         \
    frame.fields[n].view.element_bytes = bytes;                                                    \
    frame.fields[n].view.component = step > 1 ? 1 : view_##n.component;                            \
    frame.components[n] = ST_COUNT_##n;
#define ST_TAKE_SCALAR(n, name) frame.scalars[n] = numbers->scalars[n];

#if ST_CELLS_PER_VECTOR > 1

/* The start of this work-item's share of an axis, or of the next one's. */
INLINE long st_share(struct st_box box, int axis, int next)
{
    const long unit = axis == 0 ? ST_CELLS_PER_VECTOR : 1;
    const long units = (box.high[axis] - box.low[axis] + unit - 1) / unit;
    const long before = units * (long)(get_global_id(axis) + next) / (long)get_global_size(axis);
    return min(box.low[axis] + before * unit, box.high[axis]);
}

/* While a row is in the cache, its ghosts cost a fraction of what they would in another launch. */
INLINE void st_end_row(const st_frame *frame, int n, long y, long z)
{
    field row = frame->fields[n];
    row.view.origin += y * row.view.stride[1] + z * row.view.stride[2];
    row.view.stride[2] = row.view.stride[0];
    __global const struct st_ghost_numbers *numbers = &frame->row_ends[n];
#pragma unroll 1
    for (int side = 0; side < 2; side++) {
        const st_wall wall = {numbers->a[side],
                              numbers->b_over_spacing[side],
                              side * (frame->grid.nx - 1),
                              2 * side - 1,
                              ST_RADIUS,
                              frame->is_node_centred};
#pragma unroll 1
        for (int component = 0; component < frame->components[n]; component++) {
            st_fill_beyond(wall, row, (span){0, 0, 0, 1}, component, numbers->value[side]);
        }
    }
}

#define ST_INPUT_END_ROW(n)
#define ST_OUTPUT_END_ROW(n)                                                                       \
    if ((frame->ends_rows >> n) & 1) {                                                             \
        st_end_row(frame, n, y, z);                                                                \
    }
#define ST_END_ROW(n, name, role, brackets) role##_END_ROW(n)

INLINE void st_visit(st_frame *frame, struct st_box box)
{
    const struct st_box tile = {{st_share(box, 0, 0), st_share(box, 1, 0), st_share(box, 2, 0)},
                                {st_share(box, 0, 1), st_share(box, 1, 1), st_share(box, 2, 1)}};
    for (long z = tile.low[2]; z < tile.high[2]; z++) {
        for (long y = tile.low[1]; y < tile.high[1]; y++) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety) vectorize_width(ST_CELLS_PER_VECTOR) interleave_count(1)
#endif
            for (long x = tile.low[0]; x < tile.high[0]; x++) {
                frame->at = (span){x, y, z, x + 1};
                st_body(frame);
            }
            ST_FIELDS(ST_END_ROW)
        }
    }
}

#else

INLINE void st_visit(st_frame *frame, struct st_box box)
{
    FOR_EACH_SPAN (at, box) {
        frame->at = at;
        st_body(frame);
    }
}

#endif

__kernel void st_update(__global const struct st_body_numbers *restrict numbers,
                        __global int *restrict alarm, const struct st_body_counts counts,
                        const struct st_box box ST_SHAPES(ST_PARAMETERS))
{
    st_frame frame;
    ST_SHAPES(ST_TAKE_FIELD)
    ST_SCALARS(ST_TAKE_SCALAR)
    FOR_UNROLLED (axis, 0, 3) {
        frame.first_position[axis] = numbers->first_position[axis];
    }
    frame.grid = (st_grid){counts.size[0],      counts.size[1],      counts.size[2],
                           numbers->spacing[0], numbers->spacing[1], numbers->spacing[2]};
    frame.step = counts.step;
    frame.row_ends = numbers->row_ends;
    frame.ends_rows = counts.ends_rows;
    frame.is_node_centred = counts.is_node_centred;
    frame.alarm = 0;
    st_visit(&frame, box);
    if (frame.alarm != 0) {
        atomic_max(alarm, frame.alarm);
    }
}

INLINE st_cell st_locate(const st_frame *frame)
{
    const span at = frame->at;
    return (st_cell){at.x,
                     at.y,
                     at.z,
                     frame->first_position[0] + (real)at.x * frame->grid.dx,
                     frame->first_position[1] + (real)at.y * frame->grid.dy,
                     frame->first_position[2] + (real)at.z * frame->grid.dz};
}

/* A field's name is both a variable, which holds its own cell, and a macro that leads here. */
#define ST_INPUT_AT(n, dx, dy, dz, c)                                                              \
    st_input_at(st_here, n, __LINE__, st_offset(dx), st_offset(dy), st_offset(dz),                 \
                st_component(c, ST_COUNT_##n))
#define ST_OUTPUT_AT(n, dx, dy, dz, c)                                                             \
    (*st_output_at(st_here, n, __LINE__, st_no_offset(dx), st_no_offset(dy), st_no_offset(dz),     \
                   st_component(c, ST_COUNT_##n)))

#define ST_OWN(n, c) st_own(st_here, n, c)
#define ST_INPUT_DECLARE(n, name, brackets) const real name brackets = {ST_COMPONENTS_##n(ST_OWN)};
#define ST_OUTPUT_DECLARE(n, name, brackets)                                                       \
    real name brackets = {ST_COMPONENTS_##n(ST_OWN)};                                              \
    st_here->outputs[n] = (real *)&name;
#define ST_DECLARE_FIELD(n, name, role, brackets) role##_DECLARE(n, name, brackets)
#define ST_DECLARE_SCALAR(n, name) const real name = st_here->scalars[n];

#define ST_INPUT_STORE(n)
#define ST_OUTPUT_STORE(n) st_store(st_here, n);
#define ST_STORE_FIELD(n, name, role, brackets) role##_STORE(n)

/* Only a loop without loops inside becomes vectors, and PoCL unrolls none that it is not asked to.
 */
#if ST_UNROLLS && defined(__clang__)
#define for _Pragma("clang loop unroll(full)") for
#endif

#include <preamble>

/* Last in the file, so that a brace too few or too many spoils nothing else. */
INLINE void st_body(st_frame *st_here)
{
    const st_cell cell = st_locate(st_here);
    const st_grid grid = st_here->grid;
    const long step = st_here->step;
    {
/* Those macros. */
#include <names>
        ST_FIELDS(ST_DECLARE_FIELD)
        ST_SCALARS(ST_DECLARE_SCALAR)
#define return goto st_done
#include <body>
    st_done:
        ST_FIELDS(ST_STORE_FIELD)
    }
}
