/* The links that cross periodic faces, faces at a pressure, and the borders between ranks. */
#include "solvers/lattice/rock/rock.h"

#include <stdlib.h>

/* This puts the two ends of a link on one rank side by side, and gives two ranks the same order. */
static int by_peer_and_link(const void *one, const void *other)
{
    const struct crossing *a = one;
    const struct crossing *b = other;
    return a->peer != b->peer ? a->peer - b->peer : (a->link > b->link) - (a->link < b->link);
}

static uint32_t slot_of(const struct rock *rock, struct crossing end)
{
    return rock->parts.start[end.population] + end.slot;
}

/* A link that a mirror turns back on itself has one end. */
static void list_swaps(struct rock *rock, const struct crossings *all, struct rock_swap *swaps)
{
    struct seams *seams = &rock->seams;
    for (int64_t k = 0; k < all->count; k++) {
        const struct crossing end = all->list[k];
        struct rock_swap swap = {slot_of(rock, end), slot_of(rock, end), end.sign};
        if (end.peer >= 0) {
            swap.other = (uint32_t)(rock->closed_slots + seams->remote++);
        } else if (k + 1 < all->count && all->list[k + 1].link == end.link) {
            swap.other = slot_of(rock, all->list[++k]);
            swap.sign *= all->list[k].sign;
        }
        swaps[seams->count++] = swap;
    }
}

static stencil_status list_messages(struct rock *rock, const struct crossing *remote)
{
    struct seams *seams = &rock->seams;
    struct st_comm *comm = rock->solver.grid->comm;
    seams->mail = st_allocate(2, seams->mailbox.size);
    seams->messages = st_allocate(2 * (int64_t)comm->size, sizeof *seams->messages);
    if (!seams->mail || !seams->messages) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int64_t first = 0, end = 0; first < seams->remote; first = end) {
        const int peer = remote[first].peer;
        while (end < seams->remote && remote[end].peer == peer) {
            end++;
        }
        char *out = seams->mail + st_rock_bytes_of(rock, first);
        const int64_t bytes = st_rock_bytes_of(rock, end - first);
        struct st_message *pair = seams->messages + seams->message_count;
        pair[0] = (struct st_message){peer, false, out + seams->mailbox.size, bytes};
        pair[1] = (struct st_message){peer, true, out, bytes};
        seams->message_count += 2;
    }
    return st_batch_create(comm, seams->message_count, &seams->batch);
}

stencil_status st_rock_join_seams(struct rock *rock, struct crossings *crossings)
{
    struct seams *seams = &rock->seams;
    if (crossings->count == 0) {
        return STENCIL_OK;
    }
    qsort(crossings->list, (size_t)crossings->count, sizeof *crossings->list, by_peer_and_link);
    struct rock_swap *swaps = st_allocate(crossings->count, sizeof *swaps);
    if (!swaps) {
        return STENCIL_ERROR_MEMORY;
    }
    list_swaps(rock, crossings, swaps);
    const stencil_status status = st_buffer_create_from(
        rock->solver.grid->context, seams->count * (int64_t)sizeof *swaps, swaps, &seams->swaps);
    free(swaps);
    if (status != STENCIL_OK || seams->remote == 0) {
        return status;
    }
    seams->mailbox = (struct st_bytes){st_rock_bytes_of(rock, rock->closed_slots),
                                       st_rock_bytes_of(rock, seams->remote)};
    rock->closed_slots += seams->remote;
    return list_messages(rock, crossings->list + crossings->count - seams->remote);
}

void st_rock_release_seams(struct rock *rock)
{
    if (st_batch_destroy(rock->solver.grid->comm, rock->seams.batch)) {
        free(rock->seams.mail);
    }
    free(rock->seams.messages);
    st_buffer_destroy(rock->seams.swaps);
}

int64_t st_rock_seam_bytes(const struct rock *rock)
{
    return rock->seams.count * (int64_t)sizeof(struct rock_swap) + 2 * rock->seams.mailbox.size;
}

static stencil_status swap_last(const struct rock *rock, struct st_buffer *slots, int64_t count)
{
    const struct seams *seams = &rock->seams;
    struct st_rule rule;
    ST_TRY(st_rock_rule(rock, "cross_seams", &rule));
    st_push_buffer(rule.kernel, seams->swaps);
    st_push_buffer(rule.kernel, slots);
    return st_rule_run(&rule, (struct st_box){{seams->count - count}, {seams->count, 1, 1}}, 0,
                       NULL);
}

stencil_status st_rock_cross_seams(struct rock *rock, struct st_buffer *slots,
                                   stencil_status status)
{
    const struct seams *seams = &rock->seams;
    struct st_comm *comm = rock->solver.grid->comm;
    if (status == STENCIL_OK && seams->count > 0) {
        status = swap_last(rock, slots, seams->count);
    }
    if (seams->remote == 0) {
        return status;
    }
    status = status == STENCIL_OK ? st_buffer_read(slots, seams->mailbox, seams->mail) : status;
    for (int i = 0; i < seams->message_count; i++) {
        status = st_first_failure(status, st_batch_post(comm, seams->batch, seams->messages[i]));
    }
    ST_TRY(st_first_failure(status, st_batch_complete(comm, seams->batch)));
    ST_TRY(st_buffer_write(slots, seams->mailbox, seams->mail + seams->mailbox.size));
    return swap_last(rock, slots, seams->remote);
}
