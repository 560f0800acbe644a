/* The host's half of kernels/solvers/lattice/shallow_water/shallow_water.cl. */
#include "solvers/lattice/shallow_water/swe.h"

#include <stdlib.h>

extern const char st_shallow_water_cl[];

enum { MODEL_FIELDS = 6, MOST_FIELDS = MODEL_FIELDS + 2 };

static struct swe_switches switches_of(const struct swe *swe)
{
    const stencil_grid *grid = swe->water.solver.grid;
    struct swe_switches switches = {
        .first_row = grid->box.low[1] - WATER_ROW_MARGIN,
        .period = {swe->streaming.period[0], swe->streaming.period[1]},
        .has_forces = swe->force || swe->water.roughness > 0 || swe->water.coriolis != 0 ||
                      swe->water.rotation != 0,
        .has_force_field = swe->force != NULL,
        .tracks_maxima = swe->max_surface != NULL,
        .slips = !swe->no_slip,
        .walls = swe->walls,
    };
    for (int face = 0; face < SWE_FACES; face++) {
        switches.has_sponge |= swe->water.faces[face].sponge_cells > 0;
    }
    return switches;
}

static stencil_status get_rule(struct swe *swe, const char *name, struct st_rule *rule)
{
    ST_TRY(st_water_need_rows(&swe->water));
    const struct swe_switches on = switches_of(swe);
    const struct st_source source = {
        st_shallow_water_cl, .is_plain = !on.has_forces && !on.has_sponge && !on.tracks_maxima};
    return st_streaming_rule(&swe->water.solver, &swe->streaming, source, name, rule);
}

static void push_numbers(const struct swe *swe, const struct st_rule *rule)
{
    /* The survey runs before there is a time step, and needs none. */
    const double dt =
        swe->water.solver.stepper->time_step > 0 ? swe->water.solver.stepper->time_step : 1;
    const double speed = swe->water.solver.grid->spacing[0] / dt;
    const struct swe_numbers numbers = {
        .gravity = swe->water.gravity,
        .lattice_gravity = swe->water.gravity / (speed * speed),
        .lattice_speed = speed,
        .time_step = dt,
        .nonlinearity = swe->linear ? 0 : 1,
        .bgk_rate = swe->tau > 0 ? 1 / swe->tau : 0,
        .friction = dt * swe->water.gravity * swe->water.roughness * swe->water.roughness * speed,
        .arrival_threshold = swe->water.arrival_threshold,
    };
    st_push_reals(rule, &numbers, sizeof numbers);
}

/* Pushes MODEL_ARGUMENTS up to the box, and lists the fields that follow it. */
static void push_model(const struct swe *swe, const struct st_rule *rule,
                       struct st_operand *operands)
{
    push_numbers(swe, rule);
    const struct swe_switches switches = switches_of(swe);
    st_push(rule->kernel, &switches, sizeof switches);
    st_water_push_details(&swe->water, swe->water.faces, rule);
    st_push_buffer(rule->kernel, swe->water.rows);
    const stencil_field *fields[MODEL_FIELDS] = {
        swe->streaming.populations, swe->bed,          swe->force,
        swe->max_surface,           swe->arrival_time, swe->first_surface};
    for (int i = 0; i < MODEL_FIELDS; i++) {
        operands[i] = st_operand(fields[i], 0);
    }
}

/* Runs a kernel whose own arguments are set. `first` and `second` follow the model, if not NULL. */
static stencil_status run(const struct swe *swe, const struct st_rule *rule, struct st_box box,
                          const stencil_field *first, const stencil_field *second)
{
    struct st_operand operands[MOST_FIELDS];
    push_model(swe, rule, operands);
    operands[MODEL_FIELDS] = st_operand(first, 0);
    operands[MODEL_FIELDS + 1] = st_operand(second, 0);
    return st_rule_run(rule, box, MODEL_FIELDS + (first != NULL) + (second != NULL), operands);
}

static stencil_status run_plain(struct swe *swe, const char *name)
{
    struct st_rule rule;
    ST_TRY(get_rule(swe, name, &rule));
    return run(swe, &rule, swe->water.solver.grid->box, NULL, NULL);
}

stencil_status st_swe_copy_wet(struct swe *swe, struct st_operand to, const stencil_field *from,
                               const stencil_field *depth)
{
    struct st_rule rule;
    ST_TRY(get_rule(swe, "copy_wet", &rule));
    st_push_index(rule.kernel, from->shape.components);
    const struct st_operand operands[] = {to, st_operand(from, 0), st_operand(depth, 0)};
    return st_rule_run(&rule, swe->water.solver.grid->box, ST_COUNT_OF(operands), operands);
}

stencil_status st_swe_survey(struct swe *swe, enum swe_survey what, const stencil_field *initial,
                             stencil_field *result)
{
    struct st_rule rule;
    ST_TRY(get_rule(swe, "survey", &rule));
    st_push_index(rule.kernel, what);
    return run(swe, &rule, swe->water.solver.grid->box, result, initial);
}

stencil_status st_swe_measure(struct swe *swe, stencil_field *result)
{
    struct st_rule rule;
    ST_TRY(get_rule(swe, "measure", &rule));
    st_push_index(rule.kernel, result->shape.components);
    return run(swe, &rule, swe->water.solver.grid->box, result, NULL);
}

static int walls_of(const struct swe *swe)
{
    int walls = 0;
    for (int face = 0; face < SWE_FACES; face++) {
        walls |= (swe->water.faces[face].edge == SWE_WALL) << face;
    }
    return walls;
}

stencil_status st_swe_start(stencil_solver *solver)
{
    struct swe *swe = swe_of(solver);
    free(swe->own_depths);
    swe->own_depths = NULL;
    swe->walls = walls_of(swe);
    swe->streaming.settled_at = 0;
    return run_plain(swe, "start");
}

stencil_status st_swe_sample(stencil_solver *solver, struct st_moment at,
                             struct st_sampling sampling, struct st_box box)
{
    struct swe *swe = swe_of(solver);
    struct st_rule rule;
    ST_TRY(get_rule(swe, "sample_gauges", &rule));
    st_push_index(rule.kernel, st_is_local_step(&swe->streaming, at.step));
    st_push_sampling(rule.kernel, sampling);
    struct st_operand operands[MODEL_FIELDS];
    push_model(swe, &rule, operands);
    return st_rule_run_list(&rule, sampling.count, box, MODEL_FIELDS, operands);
}

static stencil_status run_at(const struct swe *swe, const struct st_rule *rule, struct st_moment at,
                             struct st_box box)
{
    st_push_real(rule, at.time);
    st_push_alarm(&swe->water.solver, rule->kernel, at.step);
    return run(swe, rule, box, NULL, NULL);
}

static stencil_status take_step(stencil_solver *solver, struct st_moment at, struct st_box box)
{
    struct swe *swe = swe_of(solver);
    struct st_rule rule;
    ST_TRY(get_rule(swe, "take_step", &rule));
    st_push_index(rule.kernel, st_is_local_step(&swe->streaming, at.step));
    return run_at(swe, &rule, at, box);
}

static int list_halos(stencil_solver *solver, struct st_moment at,
                      struct st_halo_update list[ST_MOST_HALO_UPDATES])
{
    return st_streaming_list_halos(&swe_of(solver)->streaming, at.step, list);
}

const struct st_pass st_swe_passes[] = {{take_step, list_halos}, {0}};

/* Collective. */
static stencil_status settle(struct swe *swe)
{
    const int64_t step = swe->water.solver.stepper->steps;
    return st_is_local_step(&swe->streaming, step)
               ? STENCIL_OK
               : st_streaming_settled(&swe->streaming, step, run_plain(swe, "settle"));
}

/* Populations that are glancing off a wall arrive before it is taken away. */
stencil_status st_swe_begin_chunk(stencil_solver *solver, struct st_chunk *chunk)
{
    struct swe *swe = swe_of(solver);
    chunk->sweep.period = swe->streaming.period;
    const stencil_status status = swe->walls == walls_of(swe) ? STENCIL_OK : settle(swe);
    swe->walls = walls_of(swe);
    return status;
}

stencil_status st_swe_observe(stencil_solver *solver)
{
    struct swe *swe = swe_of(solver);
    ST_TRY(settle(swe));
    struct st_rule rule;
    ST_TRY(get_rule(swe, "observe", &rule));
    return run_at(swe, &rule, st_present(solver), solver->grid->box);
}
