#include "launch/launch.h"

#include "base/checked.h"
#include "base/error.h"
#include "kernels/launch/columns.h"

#include <string.h>

enum {
    /* NVIDIA's limit along y and z. */
    MOST_GROUPS_PER_AXIS = 65535,
    /* Waking another thread of a CPU costs about as much as updating this many cells. */
    FEWEST_CELLS_TO_SHARE = 16384,
    /* A launch ends with threads waiting for its last tile, so tiles are small. */
    TILES_PER_UNIT = 32,
    FEWEST_CELLS_PER_TILE = 1024
};

stencil_status st_rule_get(stencil_context *context, struct st_source source, stencil_type type,
                           stencil_mapping mapping, const char *name, struct st_rule *rule)
{
    type = st_real_type(type);
    const int bytes = (int)st_type_bytes(type);
    rule->traits = st_context_traits(context);
    rule->type = type;
    rule->lanes = mapping == STENCIL_MAPPING_ROW ? rule->traits->vector_bytes / bytes : 1;
    const bool by_cells = rule->lanes == 1;
    rule->column_axis = by_cells ? source.column_axis : 0;
    static const char *const columns[] = {"", " -DCOLUMN_AXIS=1", " -DCOLUMN_AXIS=2"};
    char options[264];
    st_format(options, sizeof options,
              "-cl-std=CL1.2%s -DREAL=%s -DREAL_BYTES=%d -DLANES=%d%s%s%s%s %s",
              source.is_callers ? "" : " -w", type == STENCIL_F64 ? "double" : "float", bytes,
              source.is_callers ? 1 : rule->lanes,
              by_cells && !rule->traits->has_huge_field ? " -DOFFSET=int" : "",
              columns[rule->column_axis], by_cells && source.is_plain ? " -DIS_PLAIN=1" : "",
              source.flushes_subnormals ? " -cl-denorms-are-zero" : "",
              source.defines ? source.defines : "");
    return st_kernel_get(context, source.text, options, name, &rule->kernel);
}

void st_push_reals(const struct st_rule *rule, const void *numbers, size_t size)
{
    /* A struct that is too large arrives cut short, and the driver refuses its size. */
    enum { MOST_REALS = 32 };
    const int64_t count = st_min((int64_t)(size / sizeof(double)), MOST_REALS);
    double values[MOST_REALS];
    union {
        double wide[MOST_REALS];
        float narrow[MOST_REALS];
    } converted;
    memcpy(values, numbers, (size_t)count * sizeof *values);
    st_store_reals(rule->type, count, values, &converted);
    st_push(rule->kernel, &converted, (size_t)(count * st_type_bytes(rule->type)));
}

void st_push_real(const struct st_rule *rule, double value)
{
    st_push_reals(rule, &value, sizeof value);
}

void st_push_details(const struct st_rule *rule, const void *details, size_t size,
                     size_t first_real)
{
    union {
        double wide[ST_MOST_CONSTANT_BYTES / sizeof(double)];
        float narrow[ST_MOST_CONSTANT_BYTES / sizeof(float)];
    } given, converted;
    /* The device layer refuses a struct that is too large. */
    if (size <= sizeof given) {
        memcpy(&given, details, size);
        memcpy(&converted, details, size);
        const size_t first = first_real / sizeof(double);
        st_store_reals(rule->type, (int64_t)(size / sizeof(double) - first), given.wide + first,
                       converted.wide + first);
    }
    st_push_constants(rule->kernel, &converted, size);
}

static int64_t halved_to_fit(int64_t size, int64_t limit)
{
    while (size > limit) {
        size /= 2;
    }
    return size;
}

/* For groups that are one row of work-items. */
static int64_t group_size(const struct st_rule *rule)
{
    const struct st_group_limits *limits = st_kernel_group_limits(rule->kernel);
    return rule->lanes > 1 ? 1
                           : halved_to_fit(ST_MAX_GROUP, st_min(limits->items, limits->extent[0]));
}

/* The work-items that `box` takes, as a box: see kernels/launch/columns.h. */
static struct st_box items_for(const struct st_rule *rule, struct st_box box)
{
    const int axis = rule->column_axis;
    if (axis > 0) {
        const int length = ST_COLUMN_BYTES / (int)st_type_bytes(rule->type);
        const int64_t whole =
            st_whole_columns((int)st_box_extent(box, 0), (int)st_box_extent(box, 1),
                             (int)st_box_extent(box, 2), axis, length);
        box.high[axis] -= whole * (length - 1);
        box.high[1] += axis == 2 && whole > 0 ? 2 * (length - 1) : 0;
    }
    return box;
}

/* Whether groups of half the `width` would leave fewer work-items idle in a row of `cells`. Short
 * of a warp or a wavefront they also break up its accesses, which pays only for a narrow box. */
static bool is_too_wide(int64_t width, int64_t cells, int64_t multiple)
{
    const int64_t idle = st_round_up(cells, width) - cells;
    return width / 2 >= cells || (width > multiple && 8 * idle > cells);
}

/* Work-items that a row of the box has no cells for go to the next rows, and then planes. */
static void shape_group(const struct st_rule *rule, struct st_box box, int64_t group[3])
{
    const struct st_group_limits *limits = st_kernel_group_limits(rule->kernel);
    const struct st_group_shape wish = rule->traits->group;
    int64_t left = halved_to_fit(wish.items > 0 ? wish.items : ST_MAX_GROUP, limits->items);
    const int64_t room = halved_to_fit(left, limits->extent[1] * limits->extent[2]);
    group[0] = halved_to_fit(left, limits->extent[0]);
    while (group[0] > left / room &&
           (group[0] * wish.rows > left ||
            is_too_wide(group[0], st_box_extent(box, 0), limits->multiple))) {
        group[0] /= 2;
    }
    for (int axis = 1; axis < 3; axis++) {
        left /= group[axis - 1];
        group[axis] =
            halved_to_fit(left, st_min(limits->extent[axis], 2 * st_box_extent(box, axis) - 1));
    }
}

static int64_t tiles_for(const struct st_rule *rule, int64_t cells)
{
    const int64_t units = rule->traits->compute_units;
    if (units == 1 || cells < FEWEST_CELLS_TO_SHARE) {
        return 1;
    }
    return st_min(cells / FEWEST_CELLS_PER_TILE, TILES_PER_UNIT * units);
}

struct st_launch_size st_size_for_list(const struct st_rule *rule, int64_t count)
{
    const int64_t size = group_size(rule);
    const int64_t groups = rule->lanes > 1 ? tiles_for(rule, count) : st_divide_up(count, size);
    return (struct st_launch_size){{st_clamp(groups, 1, INT32_MAX / size), 1, 1}, size};
}

struct st_launch_size st_size_for_box(const struct st_rule *rule, struct st_box box,
                                      int64_t most_groups)
{
    struct st_launch_size size = {.group_size = group_size(rule)};
    const bool rows = rule->lanes > 1;
    box = items_for(rule, box);
    int64_t left = rows ? st_min(most_groups, tiles_for(rule, st_box_cells(box))) : most_groups;
    /* Tiles are cut from the slowest axis, to keep rows whole. Cells are covered from the fastest,
     * to keep neighbouring groups on neighbouring memory. */
    for (int turn = 0; turn < 3; turn++) {
        const int axis = rows ? 2 - turn : turn;
        const int64_t per_group = axis == 0 ? size.group_size * rule->lanes : 1;
        const int64_t wanted = st_divide_up(st_box_extent(box, axis), per_group);
        size.groups[axis] = st_min(st_min(wanted, left), MOST_GROUPS_PER_AXIS);
        left /= size.groups[axis];
    }
    return size;
}

/* The slab that holds the low end of `box`. The outermost slabs also answer for the halo. */
static int slab_at(const struct st_operand *operand, struct st_box box)
{
    const struct st_storage *storage = &operand->storage;
    const int axis = storage->axis;
    const int64_t offset = box.low[axis] - operand->shift[axis] - storage->slabs[0].box.low[axis];
    return (int)st_clamp(offset / storage->thickness, 0, storage->count - 1);
}

struct st_slab st_operand_slab(struct st_operand operand, struct st_box piece)
{
    struct st_slab slab = {0};
    if (operand.storage.count > 0) {
        slab = operand.storage.slabs[slab_at(&operand, piece)];
        slab.view.origin += operand.component * slab.view.component;
        for (int axis = 0; axis < 3; axis++) {
            slab.view.origin -= operand.shift[axis] * slab.view.stride[axis];
        }
    }
    return slab;
}

bool st_next_piece(struct st_box *rest, int count, const struct st_operand *operands,
                   struct st_box *piece)
{
    if (st_box_is_empty(*rest)) {
        return false;
    }
    *piece = *rest;
    int axis = 0;
    for (int i = 0; i < count; i++) {
        const struct st_storage *storage = &operands[i].storage;
        const int slab = storage->count > 1 ? slab_at(&operands[i], *piece) : 0;
        if (slab + 1 < storage->count) {
            axis = storage->axis;
            piece->high[axis] = st_min(piece->high[axis], storage->slabs[slab].box.high[axis] +
                                                              operands[i].shift[axis]);
        }
    }
    rest->low[axis] = piece->high[axis];
    return true;
}

void st_bind_piece(const struct st_rule *rule, int first, struct st_box piece, int count,
                   const struct st_operand *operands)
{
    st_kernel_seek(rule->kernel, first);
    st_push(rule->kernel, &piece, sizeof piece);
    for (int i = 0; i < count; i++) {
        const struct st_slab slab = st_operand_slab(operands[i], piece);
        st_push_buffer(rule->kernel, slab.buffer);
        if (!operands[i].omits_view) {
            st_push(rule->kernel, &slab.view, sizeof slab.view);
        }
    }
}

bool st_bind_next_piece(const struct st_rule *rule, int first, struct st_box *rest, int count,
                        const struct st_operand *operands, struct st_box *piece)
{
    const bool is_left = st_next_piece(rest, count, operands, piece);
    if (is_left) {
        st_bind_piece(rule, first, *piece, count, operands);
    }
    return is_left;
}

/* A driver for a CPU may compile a kernel anew for every shape of group, so there it gets one. */
static stencil_status launch_on(const struct st_rule *rule, struct st_box box)
{
    if (rule->lanes > 1 || (rule->traits->is_cpu && rule->traits->group.items == 0)) {
        return st_launch(rule->kernel, st_size_for_box(rule, box, ST_TOO_LARGE));
    }
    int64_t group[3];
    int64_t groups[3];
    box = items_for(rule, box);
    shape_group(rule, box, group);
    for (int axis = 0; axis < 3; axis++) {
        groups[axis] = st_divide_up(st_box_extent(box, axis), group[axis]);
    }
    return st_launch_shaped(rule->kernel, groups, group);
}

struct st_tiling st_launches_for(const struct st_rule *rule, struct st_box box)
{
    enum { MOST = MOST_GROUPS_PER_AXIS - ST_SPARE_ROWS };
    return rule->lanes > 1 ? st_tiling_by_cells(box, ST_TOO_LARGE)
                           : (struct st_tiling){box, {MOST * group_size(rule), MOST, MOST}};
}

stencil_status st_rule_run(const struct st_rule *rule, struct st_box box, int count,
                           const struct st_operand *operands)
{
    const int first = st_kernel_tell(rule->kernel);
    const struct st_tiling launches = st_launches_for(rule, box);
    for (int64_t i = 0; i < st_tiling_count(&launches); i++) {
        struct st_box rest = st_tile(&launches, i);
        struct st_box piece;
        while (st_bind_next_piece(rule, first, &rest, count, operands, &piece)) {
            ST_TRY(launch_on(rule, piece));
        }
    }
    return STENCIL_OK;
}

stencil_status st_rule_run_tiles(const struct st_rule *rule, struct st_tiling tiles, int count,
                                 const struct st_operand *operands)
{
    const int first = st_kernel_tell(rule->kernel);
    struct st_box piece;
    while (st_bind_next_piece(rule, first, &tiles.box, count, operands, &piece)) {
        struct st_launch_size size = {.group_size = group_size(rule)};
        for (int axis = 0; axis < 3; axis++) {
            size.groups[axis] = st_divide_up(st_box_extent(piece, axis), tiles.extent[axis]);
        }
        ST_TRY(st_launch(rule->kernel, size));
    }
    return STENCIL_OK;
}

stencil_status st_rule_run_list(const struct st_rule *rule, int64_t items, struct st_box box,
                                int count, const struct st_operand *operands)
{
    const int first = st_kernel_tell(rule->kernel);
    struct st_box piece;
    while (st_bind_next_piece(rule, first, &box, count, operands, &piece)) {
        ST_TRY(st_launch(rule->kernel, st_size_for_list(rule, items)));
    }
    return STENCIL_OK;
}
