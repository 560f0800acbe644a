#include "lineup.h"

#include <inttypes.h>

struct variant variant_from_flags(const struct program *program, const struct settings *settings,
                                  int64_t default_steps)
{
    const stencil_type type = settings->f16 ? STENCIL_F16 : program->precision;
    return (struct variant){.steps = settings->steps > 0 ? settings->steps : default_steps,
                            .storage = {type, program->layout, STENCIL_ROWS_ALIGNED},
                            .block_steps = (int)settings->block_steps,
                            .block_rows = settings->block_rows};
}

static stencil_status run_variant(void *data)
{
    const struct variant *v = data;
    TRY(stencil_context_set_blocking(stencil_grid_context(v->grid), v->block_steps, v->block_rows));
    const int64_t stride = v->after_step ? 1 : v->steps;
    for (int64_t taken = 0; taken < v->steps; taken += stride) {
        TRY(stencil_solver_advance(v->solver, stride));
        TRY(v->after_step ? v->after_step(v->solver) : STENCIL_OK);
    }
    return stencil_solver_finish(v->solver);
}

static stencil_status start_variant(stencil_context *context, struct variant *v)
{
    const int64_t held_before = stencil_context_memory_held(context);
    TRY(stencil_context_set_blocking(context, v->block_steps, v->block_rows));
    TRY(v->make_grid(v->problem, context, &v->grid));
    if (!v->isolated) {
        TRY(ranks_distribute(v->grid));
    }
    if (v->transport != STENCIL_TRANSPORT_AUTO) {
        TRY(stencil_grid_set_transport(v->grid, v->transport));
    }
    TRY(v->make_solver(v->problem, v->grid, v->storage, &v->solver));
    /* Some memory is taken only when the run starts. */
    TRY(run_variant(v));
    v->bytes_held = stencil_context_memory_held(context) - held_before;
    return STENCIL_OK;
}

stencil_status lineup_enter(const struct program *program, struct lineup *lineup, enum place place,
                            struct variant plan)
{
    if (place == UNBLOCKED) {
        plan.block_steps = 1;
    } else if (place == OTHER_LAYOUT) {
        plan.storage.layout = plan.storage.layout == STENCIL_SOA ? STENCIL_AOS : STENCIL_SOA;
    } else if (place == OTHER_ROWS) {
        plan.storage.rows = STENCIL_ROWS_PACKED;
    } else if (place == OTHER_TRANSPORT) {
        const bool is_staged =
            stencil_grid_transport(lineup->variants[MAIN].grid) == STENCIL_TRANSPORT_STAGED;
        plan.transport = is_staged ? STENCIL_TRANSPORT_DIRECT : STENCIL_TRANSPORT_STAGED;
    }
    plan.isolated = place == NO_EXCHANGE;
    lineup->variants[place] = plan;
    TRY(program_agree(program, start_variant(program->context, &lineup->variants[place])));
    const double work = (double)cells_in(lineup->variants[MAIN].grid) * (double)plan.steps;
    lineup->benchmarks[place] =
        (struct benchmark){run_variant, &lineup->variants[place], .work = work};
    return STENCIL_OK;
}

stencil_status lineup_enter_ceiling(const struct program *program, const struct settings *settings,
                                    struct lineup *lineup)
{
    return ceiling_create(program, settings->ceiling_mib, &lineup->benchmarks[CEILING],
                          &lineup->ceiling);
}

stencil_status lineup_race(const struct program *program, struct lineup *lineup, int rounds,
                           uint64_t *checksum)
{
    static const char *const changes[] = {"",        "blocking",  "layout",
                                          "padding", "transport", "reading"};
    TRY(race(program, lineup->benchmarks, BENCHMARKS, rounds));
    TRY(stencil_solver_checksum(lineup->variants[MAIN].solver, checksum));
    for (int place = MAIN + 1; place < NO_EXCHANGE; place++) {
        uint64_t other = *checksum;
        if (lineup->variants[place].solver) {
            TRY(stencil_solver_checksum(lineup->variants[place].solver, &other));
        }
        if (other != *checksum) {
            return FAIL(STENCIL_ERROR_STATE,
                        "wrong result: the %s changes the checksum from %016" PRIx64
                        " to %016" PRIx64,
                        changes[place], *checksum, other);
        }
    }
    return STENCIL_OK;
}

static void report_local(const struct lineup *lineup, struct result *result)
{
    const struct benchmark *c = lineup->benchmarks;
    if (c[UNBLOCKED].run) {
        result_add(result, "unblocked_mcells_per_s", "a step at a time, Mcells/s",
                   c[UNBLOCKED].rate / 1e6);
        result_add(result, "over_unblocked", "  blocked over it", c[MAIN].rate / c[UNBLOCKED].rate);
    }
    if (c[OTHER_LAYOUT].run) {
        const bool is_soa = lineup->variants[MAIN].storage.layout == STENCIL_SOA;
        const double soa = c[is_soa ? MAIN : OTHER_LAYOUT].rate;
        const double aos = c[is_soa ? OTHER_LAYOUT : MAIN].rate;
        result_add(result, "soa_mcells_per_s", "SoA, Mcells/s", soa / 1e6);
        result_add(result, "aos_mcells_per_s", "AoS, Mcells/s", aos / 1e6);
        result_add(result, "soa_over_aos", "  SoA over AoS", soa / aos);
    }
    if (c[OTHER_ROWS].run) {
        result_add(result, "packed_mcells_per_s", "packed rows, Mcells/s",
                   c[OTHER_ROWS].rate / 1e6);
        result_add(result, "aligned_over_packed", "  aligned over packed",
                   c[MAIN].rate / c[OTHER_ROWS].rate);
    }
}

static void report_distributed(const struct lineup *lineup, struct result *result)
{
    const struct benchmark *c = lineup->benchmarks;
    if (c[OTHER_TRANSPORT].run) {
        const bool is_staged =
            lineup->variants[OTHER_TRANSPORT].transport == STENCIL_TRANSPORT_DIRECT;
        result_add(result, "staged_mcells_per_s", "staged transport, Mcells/s",
                   c[is_staged ? MAIN : OTHER_TRANSPORT].rate / 1e6);
        result_add(result, "direct_mcells_per_s", "direct transport, Mcells/s",
                   c[is_staged ? OTHER_TRANSPORT : MAIN].rate / 1e6);
    }
    if (c[NO_EXCHANGE].run) {
        result_add(result, "no_exchange_mcells_per_s", "the same boxes without exchange, Mcells/s",
                   c[NO_EXCHANGE].rate / 1e6);
        result_add(result, "over_no_exchange", "  with exchange over it",
                   c[MAIN].rate / c[NO_EXCHANGE].rate);
    }
}

static void write_title(const struct variant *v, const char *name, struct result *result)
{
    char depth[24] = "";
    if (stencil_grid_axes(v->grid) == 3) {
        (void)snprintf(depth, sizeof depth, "x%" PRId64, stencil_grid_size(v->grid, 2));
    }
    (void)snprintf(result->title, sizeof result->title, "%s, %" PRId64 "x%" PRId64 "%s, f%d, %s",
                   name, stencil_grid_size(v->grid, 0), stencil_grid_size(v->grid, 1), depth,
                   8 * type_bytes(v->storage.type),
                   v->storage.layout == STENCIL_SOA ? "SoA" : "AoS");
}

stencil_status lineup_report(const struct lineup *lineup, const char *name, double sweep_bytes,
                             struct result *result)
{
    const struct variant *library = &lineup->variants[MAIN];
    int64_t low[3] = {0, 0, 0};
    int64_t high[3] = {1, 1, 1};
    TRY(stencil_grid_get_box(library->grid, stencil_grid_rank(library->grid), low, high));
    const int64_t own_cells = (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
    const double rate = lineup->benchmarks[MAIN].rate;
    const double ceiling = ceiling_rate(&lineup->benchmarks[CEILING]);

    write_title(library, name, result);
    result->cells = cells_in(library->grid);
    result->steps = stencil_solver_steps(library->solver);
    result->seconds = lineup->benchmarks[MAIN].total_seconds;
    result_add(result, "mcells_per_s", "the library, Mcells/s", rate / 1e6);
    result_add(result, "bytes_per_cell", "memory held, bytes per cell",
               (double)library->bytes_held / (double)own_cells);
    result_add(result, "ceiling_gb_per_s", "bandwidth ceiling, GB/s", ceiling / 1e9);
    result_add(result, "ceiling_fraction", "  the library's fraction of it",
               rate * sweep_bytes / ceiling);
    report_local(lineup, result);
    report_distributed(lineup, result);
    return STENCIL_OK;
}

void lineup_report_peer(const struct lineup *lineup, const char *name, double difference,
                        struct result *result)
{
    const struct benchmark *c = lineup->benchmarks;
    char label[FIGURE_TEXT];
    (void)snprintf(label, sizeof label, "%.50s, Mcells/s", name);
    result_add(result, "peer_mcells_per_s", label, c[PEER].rate / 1e6);
    result_add(result, "over_peer", "  the library over it", c[MAIN].rate / c[PEER].rate);
    result_add(result, "peer_difference", "  largest difference from its result", difference);
}

void lineup_destroy(struct lineup *lineup)
{
    for (int place = 0; place < VARIANTS; place++) {
        stencil_solver_destroy(lineup->variants[place].solver);
        stencil_grid_destroy(lineup->variants[place].grid);
    }
    ceiling_destroy(lineup->ceiling);
    *lineup = (struct lineup){0};
}

void widen_box(int axes, const int64_t *size, const int64_t *low, const int64_t *high,
               int64_t reach, int64_t *wide_low, int64_t *wide_high)
{
    for (int axis = 0; axis < axes; axis++) {
        wide_low[axis] = low[axis] > reach ? low[axis] - reach : 0;
        wide_high[axis] = high[axis] + reach < size[axis] ? high[axis] + reach : size[axis];
    }
}

int64_t diagonal_window(const int64_t size[3], int side, int halves, int64_t *low, int64_t *high)
{
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = size[axis] < side ? size[axis] : side;
        low[axis] = (size[axis] - extent) * halves / 2;
        high[axis] = low[axis] + extent;
        count *= extent;
    }
    return count;
}
