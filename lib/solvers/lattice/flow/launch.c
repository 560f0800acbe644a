/* The host's half of kernels/solvers/lattice/flow/flow.cl. */
#include "solvers/lattice/flow/flow.h"

#include <string.h>

extern const char st_flow_cl[];

enum { MODEL_FIELDS = 2 };

/* `defines` may be NULL. */
static stencil_status get_variant(const struct flow *flow, const char *defines, const char *name,
                                  struct st_rule *rule)
{
    const bool is_plain =
        flow->smagorinsky == 0 && flow->qr == 0 && st_flow_speed(flow->state_force) == 0;
    return st_streaming_rule(
        &flow->solver, &flow->streaming,
        (struct st_source){st_flow_cl, .defines = defines, .is_plain = is_plain}, name, rule);
}

static stencil_status get_rule(const struct flow *flow, const char *name, struct st_rule *rule)
{
    return get_variant(flow, NULL, name, rule);
}

/* For a kernel that collides. The cumulant collision is mostly wanted with the fine rules, and
 * comes with them to spare a program. */
static stencil_status get_colliding_rule(const struct flow *flow, const char *name,
                                         struct st_rule *rule)
{
    bool is_fine = flow->distances || flow->moving_bodies > 0;
    for (int face = 0; face < FLOW_FACES; face++) {
        is_fine |=
            flow->stepped_faces[face] == FLOW_FAR || flow->stepped_faces[face] == FLOW_PRESSURE;
    }
    return get_variant(flow,
                       flow->collision == STENCIL_COLLISION_CUMULANT ? "-DFINE_RULES=1 -DCUMULANT=1"
                       : is_fine                                     ? "-DFINE_RULES=1"
                                                                     : NULL,
                       name, rule);
}

/* Runs a kernel whose own arguments are set on the state of `step`. It takes `count` more fields
 * after the model. */
static stencil_status run_at(const struct flow *flow, const struct st_rule *rule, int64_t step,
                             struct st_box box, int count, const stencil_field *const *fields)
{
    struct st_operand operands[MODEL_FIELDS + 2] = {st_operand(flow->streaming.populations, 0),
                                                    st_operand(flow->flags, 0)};
    for (int i = 0; i < count; i++) {
        operands[MODEL_FIELDS + i] = st_operand(fields[i], 0);
    }
    st_flow_push_settings(flow, rule, step);
    return st_rule_run(rule, box, MODEL_FIELDS + count, operands);
}

/* The same on all of the latest state. */
static stencil_status run(const struct flow *flow, const struct st_rule *rule, int count,
                          const stencil_field *const *fields)
{
    return run_at(flow, rule, flow->solver.stepper->steps, flow->solver.grid->box, count, fields);
}

static stencil_status run_plain(const struct flow *flow, const char *name, int count,
                                const stencil_field *const *fields)
{
    struct st_rule rule;
    ST_TRY(get_rule(flow, name, &rule));
    return run(flow, &rule, count, fields);
}

stencil_status st_flow_equilibrate(const struct flow *flow, const stencil_field *density,
                                   const stencil_field *velocity)
{
    struct st_rule rule;
    ST_TRY(get_colliding_rule(flow, "equilibrate", &rule));
    return run(flow, &rule, 2, (const stencil_field *[]){density, velocity});
}

stencil_status st_flow_find_speeds(const struct flow *flow, stencil_field *speeds,
                                   const stencil_field *velocity)
{
    return run_plain(flow, "find_speeds", 2, (const stencil_field *[]){speeds, velocity});
}

/* Keeps the velocity of the fluid cells, or of the solid ones, while the force on them changes. */
static stencil_status shift_momentum(const struct flow *flow, bool solids, const double *from,
                                     const double *to)
{
    const struct flow_vector j = {
        {(from[0] - to[0]) / 2, (from[1] - to[1]) / 2, (from[2] - to[2]) / 2}};
    if (j.of[0] == 0 && j.of[1] == 0 && j.of[2] == 0) {
        return STENCIL_OK;
    }
    struct st_rule rule;
    ST_TRY(get_rule(flow, "nudge", &rule));
    st_push_index(rule.kernel, solids);
    st_push_reals(&rule, &j, sizeof j);
    return run(flow, &rule, 0, NULL);
}

stencil_status st_flow_fill_solids(const struct flow *flow)
{
    return shift_momentum(flow, true, (double[3]){0}, flow->state_force);
}

stencil_status st_flow_calm(const struct flow *flow, const stencil_field *change)
{
    return run_plain(flow, "calm", 1, &change);
}

stencil_status st_flow_empty_solids(const struct flow *flow)
{
    return run_plain(flow, "empty_solids", 0, NULL);
}

stencil_status st_flow_find_walls(const struct flow *flow, const stencil_field *labels,
                                  const stencil_field *kept, const stencil_field *given)
{
    struct st_rule rule;
    ST_TRY(get_rule(flow, "find_walls", &rule));
    const struct st_operand operands[] = {st_operand(labels, 0), st_operand(kept, 0),
                                          st_operand(given, 0)};
    return st_rule_run(&rule, flow->solver.grid->box, ST_COUNT_OF(operands), operands);
}

stencil_status st_flow_report_averages(const struct flow *flow, int first, stencil_field *result)
{
    struct st_rule rule;
    ST_TRY(get_rule(flow, "report_averages", &rule));
    st_push_index(rule.kernel, first);
    st_push_index(rule.kernel, result->shape.components);
    const struct st_operand operands[] = {st_operand(result, 0), st_operand(flow->averages, 0)};
    return st_rule_run(&rule, flow->solver.grid->box, ST_COUNT_OF(operands), operands);
}

static stencil_status convert_bytes(const struct flow *flow, const char *name,
                                    const stencil_field *to, const stencil_field *from)
{
    struct st_rule rule;
    ST_TRY(get_rule(flow, name, &rule));
    const struct st_operand operands[] = {st_operand(to, 0), st_operand(from, 0)};
    return st_rule_run(&rule, flow->solver.grid->box, ST_COUNT_OF(operands), operands);
}

stencil_status st_flow_flag_cells(const struct flow *flow, const stencil_field *labels)
{
    return convert_bytes(flow, "flag_cells", flow->flags, labels);
}

stencil_status st_flow_find_surfaces(struct flow *flow)
{
    const stencil_grid *grid = flow->solver.grid;
    int32_t margins[2][3] = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MAX, INT32_MAX, INT32_MAX}};
    const struct st_bytes all = {0, sizeof margins};
    struct st_buffer *buffer = NULL;
    struct st_rule rule;
    ST_TRY(st_buffer_borrow(grid->context, all.size, &buffer));
    ST_TRY(st_buffer_write(buffer, all, margins));
    ST_TRY(get_rule(flow, "find_margins", &rule));
    st_push_buffer(rule.kernel, buffer);
    ST_TRY(run(flow, &rule, 0, NULL));
    ST_TRY(st_buffer_read(buffer, all, margins));
    for (int axis = 0; axis < 3; axis++) {
        flow->surfaces.low[axis] = grid->box.low[axis] + margins[0][axis];
        flow->surfaces.high[axis] = grid->box.high[axis] - margins[1][axis];
    }
    return STENCIL_OK;
}

stencil_status st_flow_label_cells(stencil_solver *solver, stencil_field *labels)
{
    return convert_bytes(flow_of(solver), "label_cells", labels, flow_of(solver)->flags);
}

static stencil_status run_with_choice(const struct flow *flow, const char *name, int choice,
                                      const stencil_field *field)
{
    struct st_rule rule;
    ST_TRY(get_rule(flow, name, &rule));
    st_push_index(rule.kernel, choice);
    return run(flow, &rule, 1, &field);
}

stencil_status st_flow_measure(const struct flow *flow, enum flow_measure what,
                               stencil_field *result)
{
    return run_with_choice(flow, "measure", (int)what, result);
}

stencil_status st_flow_convert(const struct flow *flow, stencil_field *wide, bool widens)
{
    return run_with_choice(flow, "convert_slots", widens, wide);
}

/* For a kernel that takes BODY_ARGUMENTS. */
static stencil_status run_with_bodies(const struct flow *flow, const struct st_rule *rule,
                                      int64_t step, struct st_box box)
{
    st_push_buffer(rule->kernel, flow->body_table);
    return run_at(flow, rule, step, box, 1, (const stencil_field *[]){flow->distances});
}

stencil_status st_flow_add_loads(const struct flow *flow, int64_t step, struct st_box box,
                                 const struct st_buffer *tallies, int64_t first)
{
    struct st_rule rule;
    ST_TRY(get_colliding_rule(flow, "add_loads", &rule));
    st_push_index(rule.kernel, st_is_local_step(&flow->streaming, step));
    st_push_buffer(rule.kernel, tallies);
    st_push_index(rule.kernel, first);
    return run_with_bodies(flow, &rule, step, st_box_intersect(box, flow->surfaces));
}

static stencil_status add_to_averages(const struct flow *flow, int64_t step, struct st_box box)
{
    const int64_t samples = st_flow_samples_before(flow, step + 1);
    if (samples == st_flow_samples_before(flow, step)) {
        return STENCIL_OK;
    }
    struct st_rule rule;
    ST_TRY(get_rule(flow, "add_to_averages", &rule));
    st_push_index(rule.kernel, st_is_local_step(&flow->streaming, step));
    st_push_real(&rule, 1 / (double)samples);
    return run_at(flow, &rule, step, box, 1, (const stencil_field *[]){flow->averages});
}

static stencil_status take_step(stencil_solver *solver, struct st_moment at, struct st_box box)
{
    const struct flow *flow = flow_of(solver);
    struct st_rule rule;
    ST_TRY(add_to_averages(flow, at.step, box));
    ST_TRY(get_colliding_rule(flow, "take_step", &rule));
    st_push_index(rule.kernel, st_is_local_step(&flow->streaming, at.step));
    st_push_alarm(solver, rule.kernel, at.step);
    return run_with_bodies(flow, &rule, at.step, box);
}

static int list_halos(stencil_solver *solver, struct st_moment at,
                      struct st_halo_update list[ST_MOST_HALO_UPDATES])
{
    return st_streaming_list_halos(&flow_of(solver)->streaming, at.step, list);
}

const struct st_pass st_flow_passes[] = {{take_step, list_halos}, {0}};

stencil_status st_flow_sample(stencil_solver *solver, struct st_moment at,
                              struct st_sampling sampling, struct st_box box)
{
    const struct flow *flow = flow_of(solver);
    const struct st_recorder *recorder = &solver->stepper->recorder;
    if (recorder->totals > 0) {
        ST_TRY(st_flow_add_loads(flow, at.step, box, sampling.table,
                                 st_recorder_first_tally(recorder, sampling)));
    }
    if (recorder->totals == recorder->count) {
        return STENCIL_OK;
    }
    struct st_rule rule;
    ST_TRY(get_rule(flow, "sample_gauges", &rule));
    st_push_index(rule.kernel, st_is_local_step(&flow->streaming, at.step));
    st_push_sampling(rule.kernel, sampling);
    st_flow_push_settings(flow, &rule, at.step);
    const struct st_operand operands[] = {st_operand(flow->streaming.populations, 0),
                                          st_operand(flow->flags, 0)};
    return st_rule_run_list(&rule, sampling.count, box, MODEL_FIELDS, operands);
}

static stencil_status settle(struct flow *flow)
{
    const int64_t step = flow->solver.stepper->steps;
    if (st_is_local_step(&flow->streaming, step)) {
        return STENCIL_OK;
    }
    return st_streaming_settled(&flow->streaming, step, run_plain(flow, "settle", 0, NULL));
}

static stencil_status adopt_faces(struct flow *flow)
{
    bool slip_changes = false;
    for (int face = 0; face < FLOW_FACES; face++) {
        slip_changes |= st_flow_is_mirror(flow->faces[face].kind) !=
                        st_flow_is_mirror(flow->stepped_faces[face]);
    }
    const stencil_status status = slip_changes ? settle(flow) : STENCIL_OK;
    for (int face = 0; face < FLOW_FACES; face++) {
        flow->stepped_faces[face] = flow->faces[face].kind;
    }
    return status;
}

/* A jump of the velocity by half the change of force would start a ripple that changes sign with
 * every cell and step, and that nothing damps. */
static stencil_status adopt_force(struct flow *flow)
{
    const double *old = flow->state_force;
    if (old[0] == flow->force[0] && old[1] == flow->force[1] && old[2] == flow->force[2]) {
        return STENCIL_OK;
    }
    ST_TRY(settle(flow));
    ST_TRY(shift_momentum(flow, false, old, flow->force));
    memcpy(flow->state_force, flow->force, sizeof flow->force);
    return STENCIL_OK;
}

stencil_status st_flow_start(stencil_solver *solver)
{
    struct flow *flow = flow_of(solver);
    flow->streaming.settled_at = 0;
    flow->knows_loads = false;
    flow->top_given_speed = flow->top_initial_speed;
    st_flow_end_watch(flow);
    return st_first_failure(adopt_faces(flow),
                            st_flow_set_leak(flow, 0)); /* for the loads at step 0 */
}

stencil_status st_flow_resume(stencil_solver *solver)
{
    struct flow *flow = flow_of(solver);
    flow->streaming.settled_at = solver->stepper->steps;
    memcpy(flow->state_force, flow->force, sizeof flow->force);
    ST_TRY(st_flow_recall_leak(flow));
    ST_TRY(adopt_faces(flow));
    return st_flow_empty_solids(flow); /* the saved run may have had others */
}

stencil_status st_flow_begin_chunk(stencil_solver *solver, struct st_chunk *chunk)
{
    struct flow *flow = flow_of(solver);
    chunk->sweep.period = flow->streaming.period;
    flow->knows_loads = false;
    st_flow_stop_for_leak(flow, chunk);
    st_flow_advise(flow);
    const stencil_status status = adopt_force(flow);
    return st_first_failure(status, adopt_faces(flow));
}

stencil_status st_flow_observe(stencil_solver *solver)
{
    struct flow *flow = flow_of(solver);
    flow->knows_loads = false;
    ST_TRY(settle(flow));
    ST_TRY(adopt_force(flow));
    struct st_rule rule;
    ST_TRY(get_rule(flow, "observe", &rule));
    st_push_alarm(&flow->solver, rule.kernel, solver->stepper->steps);
    return run(flow, &rule, 0, NULL);
}
