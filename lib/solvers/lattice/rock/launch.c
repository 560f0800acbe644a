/* The host's half of kernels/solvers/lattice/rock/rock.cl. */
#include "solvers/lattice/rock/rock.h"

#include <math.h>

extern const char st_rock_cl[];

stencil_status st_rock_rule(const struct rock *rock, const char *name, struct st_rule *rule)
{
    const stencil_solver *solver = &rock->solver;
    const struct st_source source = {st_rock_cl, .flushes_subnormals = true};
    return st_rule_get(solver->grid->context, source, solver->precision, solver->mapping, name,
                       rule);
}

/* With ROCK_ARGUMENTS pushed. */
static stencil_status rule_on_state(const struct rock *rock, const char *name, struct st_rule *rule)
{
    ST_TRY(st_rock_rule(rock, name, rule));
    struct rock_numbers numbers = {.tau = rock->tau, .per_tau = 1 / rock->tau};
    numbers.force[rock->axis] = 1;
    st_push_reals(rule, &numbers, sizeof numbers);
    st_push_buffer(rule->kernel, rock->blocks);
    st_push_buffer(rule->kernel, rock->closed);
    st_push(rule->kernel, &rock->parts, sizeof rock->parts);
    for (int d = 0; d < ROCK_DIRECTIONS; d++) {
        st_push_buffer(rule->kernel, rock->open[d ^ (rock->steps % 2)]);
    }
    return STENCIL_OK;
}

static struct st_box cells_of(const struct rock *rock)
{
    return (struct st_box){.high = {rock->cells, 1, 1}};
}

/* Collective. After a failure the state is of no use. */
static stencil_status conclude(struct rock *rock, stencil_status status)
{
    status = st_agree(rock->solver.grid->comm, status);
    if (status != STENCIL_OK) {
        rock->tau = 0;
        rock->has_result = false;
    }
    return status;
}

static void push_notes(const struct rock *rock, const struct st_rule *rule)
{
    st_push_buffer(rule->kernel, rock->notes);
    st_push_index(rule->kernel, rock->cells);
}

stencil_status st_rock_adjust(struct rock *rock, double tau, bool calms)
{
    const double old_tau = rock->tau;
    rock->tau = rock->solver.precision == STENCIL_F64 ? tau : (float)tau;
    if (rock->tau == old_tau && !calms) {
        return STENCIL_OK;
    }
    if (old_tau == 0) {
        rock->steps = 0;
        rock->course = (struct course){0};
    }
    rock->course.last_change = INFINITY;
    rock->course.stalls *= rock->tau == old_tau;
    struct st_rule rule;
    stencil_status status = rule_on_state(rock, "adjust", &rule);
    if (status == STENCIL_OK) {
        st_push_index(rule.kernel, old_tau == 0);
        st_push_real(&rule, old_tau == 0 ? rock->tau : old_tau);
        st_push_real(&rule, calms ? 0.5 : 0);
        push_notes(rock, &rule);
        status = st_rule_run(&rule, cells_of(rock), 0, NULL);
    }
    return conclude(rock, status);
}

static stencil_status collide(const struct rock *rock)
{
    struct st_rule rule;
    ST_TRY(rule_on_state(rock, "take_step", &rule));
    return st_rule_run(&rule, cells_of(rock), 0, NULL);
}

stencil_status st_rock_advance(struct rock *rock, int64_t steps)
{
    stencil_status status = STENCIL_OK;
    for (int64_t step = 0; step < steps; step++, rock->steps++) {
        status = status == STENCIL_OK ? collide(rock) : status;
        status = st_rock_cross_seams(rock, rock->closed, status);
    }
    return conclude(rock, status);
}

static stencil_status take_notes(const struct rock *rock, bool is_review)
{
    struct st_rule rule;
    ST_TRY(rule_on_state(rock, "take_notes", &rule));
    st_push_buffer(rule.kernel, rock->sent);
    st_push_index(rule.kernel, is_review);
    push_notes(rock, &rule);
    return st_rule_run(&rule, cells_of(rock), 0, NULL);
}

stencil_status st_rock_note_flow(const struct rock *rock)
{
    return rock->cells > 0 ? take_notes(rock, false) : STENCIL_OK;
}

/* To a reduction the notes are a field of one row. */
stencil_status st_rock_sum_notes(const struct rock *rock, enum rock_note note, double *sum)
{
    const struct st_view view = {0, {1}, rock->cells, st_rock_bytes_of(rock, 1)};
    struct st_slab slab = {cells_of(rock), view, .buffer = rock->notes};
    const stencil_field notes = {.grid = rock->solver.grid,
                                 .shape = {.type = rock->solver.precision},
                                 .storage = st_slab_operand(&slab, 0).storage};
    return st_part_sum((struct st_part){&notes, (int)note, slab.box}, sum);
}

stencil_status st_rock_review(struct rock *rock, struct review *review)
{
    const struct st_bytes all = {0, st_rock_bytes_of(rock, rock->closed_slots)};
    stencil_status status =
        all.size > 0 ? st_buffer_copy(rock->sent, rock->closed, all) : STENCIL_OK;
    status = st_rock_cross_seams(rock, rock->sent, status); /* which undoes the last crossing */
    status = status == STENCIL_OK ? take_notes(rock, true) : status;
    ST_TRY(st_agree(rock->solver.grid->comm, status));
    ST_TRY(st_rock_sum_notes(rock, ROCK_MOMENTUM, &review->momentum));
    ST_TRY(st_rock_sum_notes(rock, ROCK_SQUARE, &review->state));
    ST_TRY(st_rock_sum_notes(rock, ROCK_SCALAR, &review->change));
    review->state = sqrt(review->state);
    review->change = sqrt(review->change);
    return STENCIL_OK;
}
