/* The host's half of kernels/poisson/sums.cl. In one process the sums stay on the device. */
#include "base/checked.h"
#include "base/clock.h"
#include "solvers/poisson/poisson.h"

#include <string.h>

void st_poisson_lap(struct poisson *poisson, stencil_poisson_part part)
{
    if (poisson->times) {
        st_poisson_note(poisson, st_context_finish(poisson->solver.grid->context));
        const double now = st_now();
        poisson->seconds[part] += now - poisson->lap_started;
        poisson->lap_started = now;
    }
}

static stencil_status add_partials(const struct poisson_room *room, struct st_range of_pass,
                                   bool continues, int slot)
{
    const struct st_rule *rule = &room->rules[POISSON_ADD_PARTIALS];
    st_kernel_seek(rule->kernel, 0);
    st_push_buffer(rule->kernel, room->partials);
    st_push_index(rule->kernel, of_pass.groups[0] * of_pass.groups[1] * of_pass.groups[2]);
    st_push_index(rule->kernel, continues);
    st_push_index(rule->kernel, (int64_t)slot * POISSON_SUMS);
    st_push_buffer(rule->kernel, room->scalars);
    return st_launch(rule->kernel, st_range_for_list(rule, 1));
}

void st_poisson_run_pass(struct poisson *poisson, struct poisson_pass *pass, struct st_box box)
{
    if (st_box_is_empty(box)) {
        return;
    }
    const struct st_rule *rule = pass->rule;
    bool continues = pass->first_argument > 0;
    if (!continues) {
        st_push_buffer(rule->kernel, poisson->room.partials);
        pass->first_argument = st_kernel_tell(rule->kernel);
    }
    struct st_box piece;
    while (
        st_bind_next_piece(rule, pass->first_argument, &box, pass->count, pass->operands, &piece)) {
        const struct st_range range = st_range_for_box(rule, piece, POISSON_MOST_GROUPS);
        st_poisson_note(poisson, st_launch(rule->kernel, range));
        st_poisson_lap(poisson, pass->part);
        st_poisson_note(poisson, add_partials(&poisson->room, range, continues, pass->slot));
        st_poisson_lap(poisson, STENCIL_POISSON_TIME_DOT);
        continues = true;
    }
}

static struct st_bytes bytes_of_slots(const struct poisson *poisson, int first, int count)
{
    const int64_t bytes = POISSON_SUMS * st_type_bytes(poisson->solver.precision);
    return (struct st_bytes){first * bytes, count * bytes};
}

static stencil_status read_slots(struct poisson *poisson, int first, int count)
{
    const struct st_bytes range = bytes_of_slots(poisson, first, count);
    if (poisson->solver.precision == STENCIL_F64) {
        return st_buffer_read(poisson->room.scalars, range, poisson->sums + first);
    }
    float narrow[POISSON_SLOTS][POISSON_SUMS];
    ST_TRY(st_buffer_read(poisson->room.scalars, range, narrow));
    for (int slot = 0; slot < count; slot++) {
        for (int sum = 0; sum < POISSON_SUMS; sum++) {
            poisson->sums[first + slot][sum] = narrow[slot][sum];
        }
    }
    return STENCIL_OK;
}

/* Every rank adds the same numbers in the same order, so all take the same decisions. */
static stencil_status add_over_ranks(struct poisson *poisson, double *sums)
{
    struct st_comm *comm = poisson->solver.grid->comm;
    int64_t(*of_ranks)[POISSON_SUMS_AND_FAILURE] = (void *)poisson->room.of_ranks;
    memcpy(of_ranks[comm->rank], sums, POISSON_SUMS * sizeof *sums);
    of_ranks[comm->rank][POISSON_SUMS] = poisson->trouble.status;
    ST_TRY(st_comm_all_gather(comm, POISSON_SUMS_AND_FAILURE, poisson->room.of_ranks));

    memset(sums, 0, POISSON_SUMS * sizeof *sums);
    for (int rank = 0; rank < comm->size; rank++) {
        if (of_ranks[rank][POISSON_SUMS] != STENCIL_OK) {
            return st_agree(comm, st_sticky_check(&poisson->trouble));
        }
        double terms[POISSON_SUMS];
        memcpy(terms, of_ranks[rank], sizeof terms);
        for (int sum = 0; sum < POISSON_SUMS; sum++) {
            sums[sum] += terms[sum];
        }
    }
    return STENCIL_OK;
}

void st_poisson_share_sums(struct poisson *poisson, int slot)
{
    if (poisson->solver.grid->comm->size == 1) {
        return;
    }
    st_poisson_note(poisson, read_slots(poisson, slot, 1));
    (void)st_sticky_keep(&poisson->shared_trouble, add_over_ranks(poisson, poisson->sums[slot]));
    union {
        double wide[POISSON_SUMS];
        float narrow[POISSON_SUMS];
    } total;
    st_store_reals(poisson->solver.precision, POISSON_SUMS, poisson->sums[slot], &total);
    st_poisson_note(
        poisson, st_buffer_write(poisson->room.scalars, bytes_of_slots(poisson, slot, 1), &total));
    st_poisson_lap(poisson, STENCIL_POISSON_TIME_DOT);
}

stencil_status st_poisson_fetch_sums(struct poisson *poisson)
{
    if (poisson->solver.grid->comm->size > 1) {
        return st_sticky_check(&poisson->shared_trouble);
    }
    st_poisson_note(poisson, read_slots(poisson, 0, POISSON_SLOTS));
    st_poisson_lap(poisson, STENCIL_POISSON_TIME_DOT);
    return st_sticky_check(&poisson->trouble);
}
