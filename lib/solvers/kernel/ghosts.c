/* The host's half of kernels/user/ghosts.cl.
 *
 * Ghosts are filled just before the launch that reads them, and only those that it reads, so the
 * sweep driver may have other parts of the grid at other steps. The axes take turns, and each
 * covers the ghosts of those before it. That fills the edges and the corners. */
#include "solvers/kernel/kernel.h"

#include <math.h>

extern const char st_ghosts_cl[];

/* The ghosts along one axis of one slab. */
struct job {
    const stencil_kernel *kernel;
    const struct st_binding *binding;
    const stencil_field *field;
    const struct st_slab *slab;
    struct st_box region;
    int axis;
};

/* Which axis of the grid takes `place`, when `axis` is turned to be z. */
static int turned_axis(int axis, int place)
{
    return place == 2 ? axis : place + (place >= axis);
}

static struct st_slab turned_slab(struct st_slab slab, int axis)
{
    const struct st_view view = slab.view;
    for (int place = 0; place < 3; place++) {
        slab.view.stride[place] = view.stride[turned_axis(axis, place)];
    }
    return slab;
}

static struct st_box turned_face(const struct job *job)
{
    struct st_box face = {{0, 0, 0}, {1, 1, 1}};
    for (int place = 0; place < 2; place++) {
        face.low[place] = job->region.low[turned_axis(job->axis, place)];
        face.high[place] = job->region.high[turned_axis(job->axis, place)];
    }
    return face;
}

static const struct st_boundary *boundary_of(const struct job *job, int component, int side)
{
    return st_boundary_of(job->binding, component, 2 * job->axis + side);
}

static bool are_alike(const struct job *job, int component, int other)
{
    for (int side = 0; side < 2; side++) {
        const struct st_condition a = boundary_of(job, component, side)->condition;
        const struct st_condition b = boundary_of(job, other, side)->condition;
        if (a.a != b.a || a.b != b.b || a.value != b.value || a.varies || b.varies) {
            return false;
        }
    }
    return true;
}

static stencil_status fill_components(const struct job *job, struct st_components components)
{
    const stencil_grid *grid = job->field->grid;
    const int axis = job->axis;
    const int64_t last = grid->whole.high[axis] - 1;
    struct st_ghost_places places = {
        .wall = {0, last},
        .depth = {-job->region.low[axis], job->region.high[axis] - 1 - last},
        .is_node_centred = grid->centring == STENCIL_NODE_CENTRED,
        .components = components.count};
    struct st_ghost_numbers numbers;
    struct st_slab slabs[3] = {turned_slab(*job->slab, axis)};
    bool has_work = false;
    for (int side = 0; side < 2; side++) {
        const struct st_boundary *boundary = boundary_of(job, components.first, side);
        const struct st_condition on = boundary->condition;
        const double larger = fmax(on.a, on.b / grid->spacing[axis]);
        numbers.a[side] = on.a / larger;
        numbers.b_over_spacing[side] = on.b / grid->spacing[axis] / larger;
        numbers.value[side] = on.value / larger;
        numbers.scale[side] = 1 / larger;
        slabs[1 + side] = on.varies ? turned_slab(boundary->table, axis) : (struct st_slab){0};
        has_work |= places.depth[side] >= (places.is_node_centred && on.b == 0 ? 0 : 1);
    }
    if (!has_work) {
        return STENCIL_OK;
    }
    struct st_rule rule;
    ST_TRY(st_rule_get(grid->context, (struct st_source){st_ghosts_cl, .flushes_subnormals = true},
                       job->field->shape.type, job->kernel->mapping, "fill_ghosts", &rule));
    st_push_reals(&rule, &numbers, sizeof numbers);
    st_push(rule.kernel, &places, sizeof places);
    const struct st_operand operands[] = {st_slab_operand(&slabs[0], components.first),
                                          st_slab_operand(&slabs[1], 0),
                                          st_slab_operand(&slabs[2], 0)};
    return st_rule_run(&rule, turned_face(job), ST_COUNT_OF(operands), operands);
}

/* Neighbouring components with the same conditions share a launch. */
static stencil_status fill_axis(const struct job *job)
{
    const int components = job->field->shape.components;
    for (int first = 0, end = 1; first < components; first = end++) {
        while (end < components && are_alike(job, first, end)) {
            end++;
        }
        ST_TRY(fill_components(job, (struct st_components){first, end - first}));
    }
    return STENCIL_OK;
}

static stencil_status fill_around(struct job job, struct st_box cells, int reach)
{
    const stencil_grid *grid = job.field->grid;
    const struct st_box wanted = st_held_box(grid, (struct st_shape){.halo = reach}, cells);
    job.region = wanted;
    for (int axis = 0; axis < 3; axis++) {
        if (!grid->periodic[axis]) {
            job.region.low[axis] = st_max(wanted.low[axis], 0);
            job.region.high[axis] = st_min(wanted.high[axis], grid->whole.high[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        job.axis = axis;
        job.region.low[axis] = wanted.low[axis];
        job.region.high[axis] = wanted.high[axis];
        ST_TRY(st_has_wall(grid, 2 * axis) ? fill_axis(&job) : STENCIL_OK);
    }
    return STENCIL_OK;
}

stencil_status st_fill_ghosts(const stencil_kernel *kernel, const struct st_binding *binding,
                              const stencil_field *field, struct st_box box, int reach)
{
    for (int n = 0; n < field->storage.count; n++) {
        const struct job job = {kernel, binding, field, .slab = &field->storage.slabs[n]};
        const struct st_box cells = st_box_intersect(box, job.slab->box);
        ST_TRY(st_box_is_empty(cells) ? STENCIL_OK : fill_around(job, cells, reach));
    }
    return STENCIL_OK;
}
