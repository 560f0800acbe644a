#include "grid/exchange.h"

#include "base/checked.h"
#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>

extern const char st_exchange_cl[];

enum { PACK, UNPACK, MERGE, KERNELS };

/* A side's tables on the device, and the room for its messages. */
struct side {
    struct st_buffer **runs; /* per slab; NULL where there are none */
    struct st_buffer *values;
    struct st_buffer *pinned;
    char *staged; /* the pinned memory, for the elements that are not local */
};

/* One end of the exchange that is under way. */
struct end {
    int side;
    struct st_buffer *values;
    char *host; /* where MPI finds the elements that are not local */
};

struct st_exchange {
    const stencil_field *field;
    struct st_comm *comm;
    struct st_rule rules[KERNELS];
    struct st_halo_side plan[ST_SIDES];
    struct side sides[ST_SIDES];
    struct st_buffer *returned; /* laid out as the owned side, whose values it is compared with */
    struct st_batch *batch;     /* NULL if no other rank is involved */

    enum st_flow flow;
    struct end out, in;
    struct st_fence *packed;
    struct st_sticky failure;
};

static int64_t bytes_of(const struct st_exchange *exchange, int64_t elements)
{
    return elements * st_type_bytes(exchange->field->shape.type);
}

static struct st_bytes remote_bytes(const struct st_exchange *exchange, int side)
{
    const struct st_halo_side *plan = &exchange->plan[side];
    return (struct st_bytes){bytes_of(exchange, plan->local),
                             bytes_of(exchange, plan->length - plan->local)};
}

static stencil_status equip_side(struct st_exchange *exchange, int which)
{
    stencil_context *context = exchange->field->grid->context;
    const struct st_halo_side *plan = &exchange->plan[which];
    struct side *side = &exchange->sides[which];
    side->runs = st_allocate(plan->slabs, sizeof(struct st_buffer *));
    if (!side->runs) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int slab = 0; slab < plan->slabs; slab++) {
        const struct st_run_list *list = &plan->in_slab[slab];
        if (list->count > 0) {
            ST_TRY(st_buffer_create_from(context, list->count * (int64_t)sizeof *list->runs,
                                         list->runs, &side->runs[slab]));
        }
    }
    for (int64_t i = 0; i < plan->segment_count; i++) {
        const int64_t bytes = bytes_of(exchange, plan->segments[i].length);
        if (bytes > ST_LONGEST_MESSAGE) {
            return ST_FAIL(STENCIL_ERROR_MEMORY,
                           "a halo message of %" PRId64
                           " bytes is above MPI's limit of %d; use more ranks or a thinner halo",
                           bytes, ST_LONGEST_MESSAGE);
        }
    }
    /* The direct transport falls back on this memory if the device fails. */
    if (plan->segment_count > 0) {
        void *host = NULL;
        ST_TRY(st_buffer_create_pinned(context, remote_bytes(exchange, which).size, &side->pinned,
                                       &host));
        side->staged = host;
    }
    const bool is_used = which == ST_OWNED || exchange->batch;
    return is_used ? st_buffer_create(context, bytes_of(exchange, plan->length), &side->values)
                   : STENCIL_OK;
}

static bool is_idle(const struct st_exchange *exchange)
{
    return exchange->plan[ST_OWNED].length == 0 && exchange->plan[ST_HALO].length == 0;
}

static stencil_status get_rule(const stencil_field *field, stencil_type real, const char *name,
                               struct st_rule *rule)
{
    static const char *const elements[] = {[STENCIL_F32] = "-DELEMENT=uint",
                                           [STENCIL_F64] = "-DELEMENT=ulong",
                                           [STENCIL_F16] = "-DELEMENT=ushort",
                                           [STENCIL_U8] = "-DELEMENT=uchar"};
    const struct st_source source = {st_exchange_cl, .defines = elements[field->shape.type]};
    stencil_context *context = field->grid->context;
    return st_rule_get(context, source, real, st_context_traits(context)->mapping, name, rule);
}

static stencil_status get_rules(struct st_exchange *exchange)
{
    static const char *const names[KERNELS] = {"pack", "unpack", "merge"};
    for (int i = 0; i < KERNELS; i++) {
        ST_TRY(get_rule(exchange->field, STENCIL_F32, names[i], &exchange->rules[i]));
    }
    return STENCIL_OK;
}

static stencil_status equip(struct st_exchange *exchange, bool returns)
{
    const stencil_grid *grid = exchange->field->grid;
    const struct st_halo_side *plan = exchange->plan;
    ST_TRY(get_rules(exchange));
    const int64_t messages = plan[ST_OWNED].segment_count + plan[ST_HALO].segment_count;
    if (messages > 0) {
        ST_TRY(st_batch_create(grid->comm, (int)messages, &exchange->batch));
    }
    ST_TRY(equip_side(exchange, ST_OWNED));
    ST_TRY(equip_side(exchange, ST_HALO));
    return returns ? st_buffer_create(grid->context, bytes_of(exchange, plan[ST_OWNED].length),
                                      &exchange->returned)
                   : STENCIL_OK;
}

static stencil_status set_up(struct st_exchange *exchange, const struct st_halo_filter *filter,
                             bool returns, int64_t *thickness)
{
    thickness[exchange->comm->rank] = exchange->field->storage.thickness;
    ST_TRY(st_comm_all_gather(exchange->comm, 1, thickness));
    ST_TRY(st_halo_plan(exchange->field, thickness, filter, exchange->plan));
    return is_idle(exchange) ? STENCIL_OK : equip(exchange, returns);
}

stencil_status st_exchange_create(const stencil_field *field, const struct st_halo_filter *filter,
                                  bool returns, struct st_exchange **exchange)
{
    struct st_comm *comm = field->grid->comm;
    struct st_exchange *made = st_allocate(1, sizeof *made);
    int64_t *thickness = st_allocate(comm->size, sizeof *thickness);
    stencil_status status = st_agree(comm, made && thickness ? STENCIL_OK : STENCIL_ERROR_MEMORY);
    if (status == STENCIL_OK) {
        made->field = field;
        made->comm = comm;
        status = st_agree(comm, set_up(made, filter, returns, thickness));
    }
    free(thickness);
    if (status != STENCIL_OK) {
        st_exchange_destroy(made);
        return status;
    }
    *exchange = made;
    return STENCIL_OK;
}

static void release_buffers(struct st_exchange *exchange)
{
    for (int which = 0; which < ST_SIDES; which++) {
        struct side *side = &exchange->sides[which];
        for (int slab = 0; side->runs && slab < exchange->plan[which].slabs; slab++) {
            st_buffer_destroy(side->runs[slab]);
        }
        st_buffer_destroy(side->values);
        st_buffer_destroy(side->pinned);
    }
    st_buffer_destroy(exchange->returned);
}

void st_exchange_destroy(struct st_exchange *exchange)
{
    if (!exchange) {
        return;
    }
    /* Destroying must not wait for another rank, so memory that MPI may yet use is abandoned. */
    if (st_batch_destroy(exchange->comm, exchange->batch)) {
        release_buffers(exchange);
    }
    for (int which = 0; which < ST_SIDES; which++) {
        free(exchange->sides[which].runs);
        st_halo_side_release(&exchange->plan[which]);
    }
    free(exchange);
}

/* Runs a kernel of exchange.cl between each slab and the values at `end`. */
static stencil_status run_kernel(const struct st_exchange *exchange, int which, struct end end)
{
    const struct st_rule *rule = &exchange->rules[which];
    const struct st_halo_side *plan = &exchange->plan[end.side];
    for (int slab = 0; slab < plan->slabs; slab++) {
        const int64_t runs = plan->in_slab[slab].count;
        if (runs == 0) {
            continue;
        }
        st_kernel_seek(rule->kernel, 0);
        st_push_buffer(rule->kernel, exchange->sides[end.side].runs[slab]);
        st_push_index(rule->kernel, runs);
        st_push_buffer(rule->kernel, exchange->field->storage.slabs[slab].buffer);
        st_push_buffer(rule->kernel, end.values);
        if (which == MERGE) {
            st_push_buffer(rule->kernel, exchange->sides[ST_OWNED].values);
        }
        struct st_range range = st_range_for_list(rule, plan->length / plan->slabs);
        range.groups[0] = st_min(range.groups[0], runs);
        ST_TRY(st_launch(rule->kernel, range));
    }
    return STENCIL_OK;
}

/* Several halos may mirror one cell, so each box of them has a launch of its own. */
static stencil_status add_halos(const struct st_exchange *exchange)
{
    const stencil_field *field = exchange->field;
    const struct st_halo_side *plan = &exchange->plan[ST_OWNED];
    if (is_idle(exchange)) {
        return STENCIL_OK;
    }
    struct st_rule rule;
    ST_TRY(get_rule(field, field->shape.type, "add", &rule));
    for (int slab = 0; slab < plan->slabs; slab++) {
        const struct st_run_list *list = &plan->in_slab[slab];
        for (int64_t box = 0; box < list->boxes; box++) {
            const int64_t first = box > 0 ? list->box_ends[box - 1] : 0;
            const int64_t runs = list->box_ends[box] - first;
            if (runs == 0) {
                continue;
            }
            st_kernel_seek(rule.kernel, 0);
            st_push_buffer(rule.kernel, exchange->sides[ST_OWNED].runs[slab]);
            st_push_index(rule.kernel, first);
            st_push_index(rule.kernel, runs);
            st_push_buffer(rule.kernel, field->storage.slabs[slab].buffer);
            st_push_buffer(rule.kernel, exchange->in.values);
            struct st_range range = st_range_for_list(&rule, runs * list->runs[first].length);
            range.groups[0] = st_min(range.groups[0], runs);
            ST_TRY(st_launch(rule.kernel, range));
        }
    }
    return STENCIL_OK;
}

static bool is_direct(const struct st_exchange *exchange)
{
    return exchange->field->grid->transport == STENCIL_TRANSPORT_DIRECT;
}

static stencil_status map_end(const struct st_exchange *exchange, struct end *end,
                              enum st_access access)
{
    const struct st_bytes range = remote_bytes(exchange, end->side);
    void *host = NULL;
    if (range.size > 0) {
        ST_TRY(st_buffer_map(end->values, range, access, &host));
        end->host = host;
    }
    return STENCIL_OK;
}

static stencil_status queue_for_host(struct st_exchange *exchange)
{
    const struct st_bytes local = {0, bytes_of(exchange, exchange->plan[ST_OWNED].local)};
    const struct st_bytes outgoing = remote_bytes(exchange, exchange->out.side);
    if (local.size > 0) {
        ST_TRY(st_buffer_copy(exchange->in.values, exchange->out.values, local));
    }
    if (is_direct(exchange)) {
        ST_TRY(map_end(exchange, &exchange->out, ST_FOR_READING));
        ST_TRY(map_end(exchange, &exchange->in, ST_FOR_OVERWRITING));
    } else if (outgoing.size > 0) {
        return st_buffer_read_aside(exchange->out.values, outgoing, exchange->out.host,
                                    &exchange->packed);
    }
    return st_fence_place(exchange->field->grid->context, &exchange->packed);
}

/* With no other rank involved, both ends are one buffer. */
static void choose_ends(struct st_exchange *exchange, enum st_flow flow)
{
    const struct side *owned = &exchange->sides[ST_OWNED];
    const struct side *halo = &exchange->sides[ST_HALO];
    const struct end at_owner = {ST_OWNED, flow == ST_FILL ? owned->values : exchange->returned,
                                 owned->staged};
    const struct end at_halo = {ST_HALO, exchange->batch ? halo->values : at_owner.values,
                                halo->staged};
    exchange->flow = flow;
    exchange->out = flow == ST_FILL ? at_owner : at_halo;
    exchange->in = flow == ST_FILL ? at_halo : at_owner;
}

void st_exchange_pack(struct st_exchange *exchange, enum st_flow flow)
{
    choose_ends(exchange, flow);
    if (exchange->failure.status != STENCIL_OK) {
        return; /* the buffers may still be mapped, and then no kernel may touch them */
    }
    stencil_status status = run_kernel(exchange, PACK, exchange->out);
    if (status == STENCIL_OK && exchange->batch) {
        status = queue_for_host(exchange);
    }
    (void)st_sticky_keep(&exchange->failure, status);
}

static stencil_status post_end(const struct st_exchange *exchange, struct end end, bool outgoing)
{
    const struct st_halo_side *plan = &exchange->plan[end.side];
    for (int64_t i = 0; i < plan->segment_count; i++) {
        const struct st_segment segment = plan->segments[i];
        char *data = end.host + bytes_of(exchange, segment.offset - plan->local);
        ST_TRY(st_batch_post(
            exchange->comm, exchange->batch,
            (struct st_message){segment.peer, outgoing, data, bytes_of(exchange, segment.length)}));
    }
    return STENCIL_OK;
}

void st_exchange_send(struct st_exchange *exchange)
{
    if (!exchange->batch) {
        return;
    }
    stencil_context *context = exchange->field->grid->context;
    (void)st_sticky_keep(&exchange->failure, st_context_flush(context));
    (void)st_sticky_keep(&exchange->failure, st_fence_pass(context, &exchange->packed));
    if (exchange->failure.status != STENCIL_OK) {
        /* What a failed device has mapped may not be there. */
        choose_ends(exchange, exchange->flow);
    }
    (void)st_sticky_keep(&exchange->failure, post_end(exchange, exchange->in, false));
    (void)st_sticky_keep(&exchange->failure, post_end(exchange, exchange->out, true));
}

static stencil_status receive(struct st_exchange *exchange)
{
    ST_TRY(st_batch_complete(exchange->comm, exchange->batch));
    if (is_direct(exchange)) {
        ST_TRY(st_buffer_unmap(exchange->out.values));
        return st_buffer_unmap(exchange->in.values);
    }
    const struct st_bytes incoming = remote_bytes(exchange, exchange->in.side);
    return incoming.size > 0
               ? st_buffer_write_aside(exchange->in.values, incoming, exchange->in.host)
               : STENCIL_OK;
}

stencil_status st_exchange_finish(struct st_exchange *exchange)
{
    if (exchange->batch) {
        (void)st_sticky_keep(&exchange->failure, receive(exchange));
    }
    ST_TRY(st_sticky_check(&exchange->failure));
    if (exchange->flow == ST_ADD) {
        return add_halos(exchange);
    }
    return run_kernel(exchange, exchange->flow == ST_FILL ? UNPACK : MERGE, exchange->in);
}

stencil_status st_exchange_run(struct st_exchange *exchange, enum st_flow flow)
{
    st_exchange_pack(exchange, flow);
    st_exchange_send(exchange);
    return st_exchange_finish(exchange);
}

stencil_status st_field_fill_halo(const stencil_field *field)
{
    struct st_exchange *exchange = NULL;
    ST_TRY(st_exchange_create(field, NULL, false, &exchange));
    const stencil_status status = st_exchange_run(exchange, ST_FILL);
    st_exchange_destroy(exchange);
    return st_agree(field->grid->comm, status);
}

stencil_status stencil_field_exchange_begin(stencil_field *field)
{
    ST_ENTER();
    ST_NEED(field);
    if (field->exchanging) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "an exchange is already under way; call stencil_field_exchange_end first");
    }
    if (field->shape.halo > 0 && !field->exchange) {
        return ST_FAIL(
            STENCIL_ERROR_STATE,
            "the field is part of a solver's state, and the solver looks after its halo");
    }
    field->exchanging = true;
    if (field->exchange) {
        st_exchange_pack(field->exchange, ST_FILL);
        st_exchange_send(field->exchange);
    }
    return STENCIL_OK;
}

stencil_status stencil_field_exchange_end(stencil_field *field)
{
    ST_ENTER();
    ST_NEED(field);
    if (!field->exchanging) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "no exchange is under way; call stencil_field_exchange_begin first");
    }
    field->exchanging = false;
    return field->exchange ? st_agree(field->grid->comm, st_exchange_finish(field->exchange))
                           : STENCIL_OK;
}
