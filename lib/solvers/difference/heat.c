/* The heat solver's two schemes, and explicit steps with a diffusivity. */
#include "solvers/difference/heat.h"

#include "solvers/difference/spectrum.h"
#include "solvers/poisson/poisson.h"

#include <float.h>
#include <math.h>

extern const char st_heat_cl[], st_heat_fused_cl[];

/* A part mixes fast materials with slow ones, and beside implicit steps remainders cost nothing. */
static bool always_carries(const struct heat *heat)
{
    return heat->part.terms || heat->tolerance > 0;
}

/* Rounding can err the same way at every step, as a source would, until the slowest mode has
 * carried that off. It must be small beside the differences in temperature, and beside the true
 * source. */
static stencil_status find_loss(struct st_levels *levels, struct st_interval range, double steps,
                                double *share)
{
    const stencil_solver *solver = &levels->solver;
    const struct heat *heat = st_heat_of(&levels->solver);
    const double decay = solver->stepper->time_step * st_levels_coefficients(levels).least *
                         levels->lowest_eigenvalue;
    const double memory = 1 / fmax(decay, 1 / steps);
    const double of_source = heat->strongest_source * solver->stepper->time_step * memory;
    const double signal = fmin(range.greatest - range.least, of_source > 0 ? of_source : INFINITY);
    *share =
        always_carries(heat) ? INFINITY : st_rounding_in(range) * memory / fmax(signal, FLT_MIN);
    return STENCIL_OK;
}

static stencil_status check_needs_no_part(const struct heat *heat)
{
    bool convects = heat->transfer > 0;
    for (int face = 0; face < ST_FACES; face++) {
        convects |= heat->levels.solver.conditions.on[face].transfer > 0;
    }
    const bool is_uneven = st_count_uneven_axes(heat->levels.solver.grid) > 0;
    if (convects || heat->power || is_uneven) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "for %s the heat solver needs a conductivity and a capacity in place of the "
                       "diffusivity; give them with stencil_heat_set_part",
                       convects      ? "convection"
                       : heat->power ? "a power"
                                     : "an uneven grid");
    }
    return STENCIL_OK;
}

/* The first implicit step is one that resolves every mode. */
static stencil_status find_time_steps(stencil_solver *solver, struct st_time_steps *steps)
{
    struct heat *heat = st_heat_of(solver);
    ST_TRY(heat->part.terms ? st_heat_renew_terms(heat) : check_needs_no_part(heat));
    const double diffusivity = st_levels_coefficients(&heat->levels).greatest;
    const double rate =
        heat->part.terms ? heat->part.fastest_rate : diffusivity * st_greatest_eigenvalue(solver);
    ST_REQUIRE(!heat->part.terms || rate > 0,
               "no heat can flow anywhere in the part; check its conductivity and its mask");
    const double limit = 2 / rate;
    /* At the limit itself, a checkerboard would never fade. */
    *steps = (struct st_time_steps){
        0.8 * limit, heat->tolerance > 0 ? st_greatest_scale(solver->precision) : limit};
    return st_check_time_scale(solver, limit);
}

enum { MOST_OPERANDS = 6 };

/* Pushes what the two kernels that take steps have in common, and lists their fields, of which the
 * conductance is the last. Returns their number. */
static int push_pass(const struct heat *heat, const struct st_rule *rule, struct st_moment at,
                     struct st_operand operands[MOST_OPERANDS])
{
    const stencil_solver *solver = &heat->levels.solver;
    st_push_real(rule, at.time_step);
    st_push_alarm(solver, rule->kernel, at.step + at.steps);
    st_operator_push(solver, rule, at.time_step * (heat->levels.medium ? 1 : heat->levels.uniform));
    struct st_operand *next = st_levels_list(&heat->levels, at.turn + 1, operands);
    next = st_levels_list(&heat->levels, at.turn, next);
    *next++ = st_operand(heat->source, 0);
    *next++ = st_operand(heat->levels.medium, 0);
    return (int)(next - operands);
}

static stencil_status launch_step(struct heat *heat, struct st_moment at, struct st_box box)
{
    struct st_rule rule;
    const bool is_plain = !heat->source && !heat->levels.medium;
    ST_TRY(st_levels_rule(&heat->levels, st_marching(&heat->levels.solver, st_heat_cl, is_plain),
                          "take_step", &rule));
    struct st_operand operands[MOST_OPERANDS];
    const int count = push_pass(heat, &rule, at, operands);
    return st_rule_run(&rule, box, count, operands);
}

/* By a step into the second level, which is free between steps. A source or a flux can keep a field
 * moving at one rate, which rounds the same way each time, and in layers a fast one can hide a
 * slow one. */
static stencil_status find_pace(struct st_levels *levels, double *pace)
{
    struct heat *heat = st_heat_of(&levels->solver);
    const stencil_grid *grid = levels->solver.grid;
    *pace = 0;
    if (always_carries(heat) || heat->source || levels->medium || levels->lowest_eigenvalue == 0) {
        return STENCIL_OK;
    }
    struct st_moment next = st_present(&levels->solver);
    next.steps = 1;
    const stencil_status status = st_levels_refresh(&levels->solver, true);
    ST_TRY(
        st_agree(grid->comm, status == STENCIL_OK ? launch_step(heat, next, grid->box) : status));
    double before = 0;
    double after = 0;
    ST_TRY(st_field_sum(levels->fields[0], &before));
    ST_TRY(st_field_sum(levels->fields[1], &after));
    *pace = fabs(after - before) / (double)st_box_cells(grid->whole);
    return STENCIL_OK;
}

static stencil_status get_fused_rule(const struct heat *heat, struct st_rule *rule)
{
    const struct st_source source = {st_heat_fused_cl, .is_plain = !heat->source};
    return st_levels_rule(&heat->levels, source, "take_steps", rule);
}

/* Those that a work-group carries through the steps, with its margins. */
static int64_t fused_columns(const struct st_rule *rule)
{
    return rule->lanes > 1 ? FD_ROW_BYTES / st_type_bytes(rule->type)
                           : st_size_for_list(rule, 1).group_size;
}

/* Each tile repeats some of its neighbours' work, so tiles are as tall as leaves enough of them. */
static struct st_tiling fused_tiles(const struct st_rule *rule, struct st_box box, int64_t steps)
{
    enum { TILES_PER_UNIT = 16, HEIGHT_PER_STEP = 16 };
    const int64_t strip = fused_columns(rule) - 2 * st_round_up(steps, rule->lanes);
    const int64_t strips = st_divide_up(st_box_extent(box, 0), strip);
    const int64_t bands =
        st_divide_up((int64_t)TILES_PER_UNIT * rule->traits->compute_units, strips);
    const int64_t height =
        st_max(st_divide_up(st_box_extent(box, 1), bands), HEIGHT_PER_STEP * steps);
    return (struct st_tiling){
        box, {st_round_up(st_divide_up(st_box_extent(box, 0), strips), rule->lanes), height, 1}};
}

static stencil_status launch_fused(struct heat *heat, struct st_moment at, struct st_box box)
{
    struct st_rule rule;
    ST_TRY(get_fused_rule(heat, &rule));
    if (fused_columns(&rule) <= 2 * at.steps) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the device's work-groups are too small to fuse steps of the heat equation; "
                       "set a blocking of 1 step");
    }
    const struct st_tiling tiles = fused_tiles(&rule, box, at.steps);
    st_push_index(rule.kernel, at.steps);
    st_push_index(rule.kernel, tiles.extent[0]);
    st_push_index(rule.kernel, tiles.extent[1]);
    struct st_operand operands[MOST_OPERANDS];
    const int count = push_pass(heat, &rule, at, operands);
    return st_rule_run_tiles(&rule, tiles, count - 1, operands);
}

/* On this rank. */
static int64_t most_steps_per_launch(const struct heat *heat)
{
    const stencil_solver *solver = &heat->levels.solver;
    const struct st_traits *traits = st_context_traits(solver->grid->context);
    const int64_t reach = st_levels_reach(&heat->levels);
    bool fuses = solver->grid->axes < 3 && !st_heat_conductance(heat);
    for (int face = 0; face < ST_FACES; face++) {
        /* Values that vary along a face are known for this rank's cells, but not for its halo. */
        fuses = fuses && !(solver->conditions.on[face].varies && reach != ST_TOO_LARGE);
    }
    /* A source has a halo only where the temperature has seams. */
    fuses = fuses && !(heat->source && heat->source->storage.count > 1 && reach == ST_TOO_LARGE);
    /* The rows that the row mapping keeps would not fit a GPU's private memory, and in a small
     * group the cell mapping's margins would leave no columns. */
    const bool has_columns = traits->group_items / 4 >= FD_CELL_STEPS;
    fuses = fuses && (solver->mapping == STENCIL_MAPPING_CELL ? has_columns : traits->is_cpu);
    const int64_t most = fuses ? st_min(reach, st_most_fused_steps(solver->mapping)) : 1;
    return traits->block_steps > 0 ? st_min(most, traits->block_steps) : most;
}

static stencil_status begin_chunk(stencil_solver *solver, struct st_chunk *chunk)
{
    /* On a small grid it is the launches that cost, and the fused kernel needs none for walls. */
    enum { SMALL_GRID = 1 << 14 };
    struct heat *heat = st_heat_of(solver);
    chunk->steps_per_launch = most_steps_per_launch(heat);
    ST_TRY(st_levels_review_chunk(solver, chunk));
    if (chunk->steps_per_launch > 1 && !st_make_room_to_fuse(solver, chunk)) {
        chunk->steps_per_launch = 1;
    }
    chunk->sweep.stays_unblocked = heat->fuses =
        chunk->steps_per_launch > 1 &&
        (chunk->steps > 1 || st_box_cells(solver->grid->whole) < SMALL_GRID);
    return st_levels_refresh(solver, !heat->fuses || solver->stepper->recorder.count > 0);
}

static stencil_status take_steps(stencil_solver *solver, struct st_moment at, struct st_box box)
{
    struct heat *heat = st_heat_of(solver);
    return heat->part.terms ? st_heat_step_part(solver, at, box)
                            : (heat->fuses ? launch_fused : launch_step)(heat, at, box);
}

static const struct st_setting settings[] = {
    {"diffusivity", ST_AT(struct st_levels, uniform), ST_POSITIVE, .unit = " m^2/s"},
    {"convection coefficient", ST_AT(struct heat, transfer), ST_NOT_NEGATIVE, .unit = " W/(m^2 K)"},
    {"convection ambient", .at = ST_AT(struct heat, ambient)},
    {"boundary convection", ST_EACH(stencil_solver, conditions.on, .transfer), .is_per_face = true},
    {"tolerance", ST_AT(struct heat, tolerance), ST_NOT_NEGATIVE,
     .advice = ", and 0 for explicit steps"},
    {0}};

static const struct st_resource resources[] = {
    ST_LEVELS_RESOURCES("temperature", NULL, "temperature_remainder", NULL, "diffusivity"),
    {"source", ST_AT(struct heat, source), ST_INPUT},
    {"power", ST_AT(struct heat, power), ST_INPUT},
    {"conductivity", ST_AT(struct heat, part.conductivity), ST_INPUT},
    {"capacity", ST_AT(struct heat, part.capacity), ST_INPUT},
    {"mask", ST_AT(struct heat, part.mask), ST_INPUT},
    {.at = ST_AT(struct heat, part.terms)},
    {.at = ST_AT(struct heat, tables)},
    {0}};

static const struct st_quantity quantities[] = {{"temperature", .components = 1}, {0}};

/* What the two schemes have in common. */
#define HEAT_SCHEME                                                                                \
    .quantities = quantities,                                                                      \
    .blow_up_advice = "a temperature is not finite; check what was written to the field, the "     \
                      "source and the boundary values",                                            \
    .has_free_step = true, .find_time_steps = find_time_steps,                                     \
    .check_state = st_levels_check_finite, .start = st_levels_start, .sample = st_heat_sample,     \
    ST_LEVELS_SCHEME

const struct st_levels_method st_heat_method = {
    {"heat", sizeof(struct heat), settings, resources, .release = st_heat_release_implicit,
     .takes_uneven_grids = true},
    {.passes = (const struct st_pass[]){{take_steps, st_levels_list_halos}, {0}},
     .stability_rule = "diffusivity dt / spacing^2, summed over the axes, may be 1/2 at most, and "
                       "less with a Robin wall or convection; implicit steps have no such limit",
     .begin_chunk = begin_chunk,
     HEAT_SCHEME},
    find_loss,
    find_pace};

const struct st_scheme st_implicit_heat_scheme = {
    .passes = (const struct st_pass[]){{st_heat_add_rise, st_levels_list_halos}, {0}},
    .stability_rule = "the range of the precision",
    .try_step = st_heat_try_step,
    .begin_chunk = st_levels_begin_chunk,
    HEAT_SCHEME};
