/* Shallow water: a swell among islands, over an uneven bed, with open edges. */
#include "bench.h"
#include "ceiling.h"

#include "reference/swe_reference.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A box of the sea. It ends in open edges, whether or not the sea does. */
struct sea {
    struct swe_problem problem; /* first, so that sea_cell finds the rest */
    int64_t low[2];
    int64_t whole[2];
};

/* One way of running the library. */
struct variant {
    struct sea sea;
    struct swe_storage storage;
    bool distributed;
    stencil_transport transport;
    int block_steps;
    int64_t block_rows;
    int64_t steps;

    stencil_context *context;
    stencil_grid *grid;
    stencil_solver *solver;
    int64_t bytes_held;
};

struct reference {
    struct sea sea;
    const struct swe_reference_methods *methods;
    struct swe_reference *state;
    int64_t steps;
};

enum contestants {
    MAIN,
    UNBLOCKED,
    OTHER_LAYOUT,
    OTHER_TRANSPORT,
    NO_EXCHANGE,
    VARIANTS,
    REFERENCE = VARIANTS,
    CEILING,
    CONTESTANTS = CEILING + CEILING_CONTESTANTS
};

struct bench {
    struct variant variants[VARIANTS];
    struct reference reference;
    struct ceiling *ceiling;
    struct contestant contestants[CONTESTANTS];
};

/* Three islands cover 3% of the sea. The surface is nowhere flat, so no value is ever denormal. */
static struct swe_cell sea_cell(const struct swe_problem *problem, int64_t column, int64_t row)
{
    static const double islands[3][3] = {{0.3, 0.35, 0.08}, {0.53, 0.52, 0.03}, {0.75, 0.7, 0.05}};
    const struct sea *sea = (const struct sea *)problem;
    const double x = (double)(sea->low[0] + column);
    const double y = (double)(sea->low[1] + row);
    double depth = 3500 + 500 * sin(0.021 * x) * cos(0.017 * y);
    for (int i = 0; i < 3; i++) {
        const double east = x / (double)sea->whole[0] - islands[i][0];
        const double north = y / (double)sea->whole[1] - islands[i][1];
        const double offshore = sqrt(east * east + north * north) / islands[i][2] - 1;
        depth = offshore < 0 ? -1 : fmin(depth, 200 + 5000 * offshore);
    }
    return (struct swe_cell){depth, .surface = 0.2 + 0.5 * sin(0.05 * x) * sin(0.04 * y + 1)};
}

static struct sea sea_box(const int64_t *whole, const int64_t *low, const int64_t *high)
{
    struct sea sea = {.problem = {.size = {high[0] - low[0], high[1] - low[1]},
                                  .spacing = 2000,
                                  .time_step = 7, /* C^2 = 0.48 at the deepest */
                                  .cell = sea_cell},
                      .low = {low[0], low[1]},
                      .whole = {whole[0], whole[1]}};
    for (int face = 0; face < 4; face++) {
        sea.problem.edges[face].kind = SWE_OPEN;
    }
    return sea;
}

static stencil_status run_variant(void *data)
{
    const struct variant *v = data;
    TRY(stencil_context_set_blocking(v->context, v->block_steps, v->block_rows));
    TRY(stencil_solver_advance(v->solver, v->steps));
    return stencil_solver_finish(v->solver);
}

static stencil_status run_reference(void *data)
{
    const struct reference *reference = data;
    reference->methods->advance(reference->state, reference->steps);
    return STENCIL_OK;
}

static stencil_status start_variant(struct variant *v)
{
    const int64_t held_before = stencil_context_memory_held(v->context);
    TRY(stencil_context_set_blocking(v->context, v->block_steps, v->block_rows));
    TRY(swe_problem_grid(&v->sea.problem, v->context, &v->grid));
    if (v->distributed) {
        TRY(ranks_distribute(v->grid));
    }
    if (v->transport != STENCIL_TRANSPORT_AUTO) {
        TRY(stencil_grid_set_transport(v->grid, v->transport));
    }
    TRY(swe_problem_solver(&v->sea.problem, v->grid, v->storage, &v->solver));
    /* Some memory is taken only when the run starts. */
    TRY(run_variant(v));
    v->bytes_held = stencil_context_memory_held(v->context) - held_before;
    return STENCIL_OK;
}

static stencil_status enter(const struct program *program, struct bench *bench,
                            enum contestants place, struct variant variant)
{
    const double cells = (double)variant.sea.whole[0] * (double)variant.sea.whole[1];
    bench->variants[place] = variant;
    bench->contestants[place] = (struct contestant){run_variant, &bench->variants[place],
                                                    .work = cells * (double)variant.steps};
    return program_agree(program, start_variant(&bench->variants[place]));
}

static stencil_status start_reference(struct reference *reference, struct sea sea,
                                      const struct variant *like)
{
    *reference = (struct reference){sea, swe_reference_for(like->storage.type), NULL, like->steps};
    reference->state = reference->methods->create(&reference->sea.problem);
    if (!reference->state) {
        return FAIL(STENCIL_ERROR_MEMORY,
                    "no host memory for a reference of %" PRId64 "x%" PRId64
                    " cells; give a smaller --size, or --alone",
                    sea.problem.size[0], sea.problem.size[1]);
    }
    return STENCIL_OK;
}

static stencil_status enter_local_peers(const struct program *program, struct bench *bench,
                                        struct variant plan)
{
    struct variant unblocked = plan;
    unblocked.block_steps = 1;
    TRY(enter(program, bench, UNBLOCKED, unblocked));

    struct variant other = plan;
    other.storage.layout = plan.storage.layout == STENCIL_SOA ? STENCIL_AOS : STENCIL_SOA;
    TRY(enter(program, bench, OTHER_LAYOUT, other));

    TRY(start_reference(&bench->reference, plan.sea, &plan));
    /* The reference is credited with its extra sweep, which a longer run would not notice. */
    const double work = bench->contestants[MAIN].work * (1 + 1 / (double)plan.steps);
    bench->contestants[REFERENCE] =
        (struct contestant){run_reference, &bench->reference, .work = work};
    return run_reference(&bench->reference);
}

static stencil_status enter_distributed_peers(const struct program *program, struct bench *bench,
                                              struct variant plan)
{
    const stencil_grid *grid = bench->variants[MAIN].grid;
    struct variant other = plan;
    other.transport = stencil_grid_transport(grid) == STENCIL_TRANSPORT_STAGED
                          ? STENCIL_TRANSPORT_DIRECT
                          : STENCIL_TRANSPORT_STAGED;
    TRY(enter(program, bench, OTHER_TRANSPORT, other));

    int64_t low[2];
    int64_t high[2];
    TRY(stencil_grid_get_box(grid, program->rank, low, high));
    struct variant isolated = plan;
    isolated.sea = sea_box(plan.sea.whole, low, high);
    isolated.distributed = false;
    return enter(program, bench, NO_EXCHANGE, isolated);
}

static stencil_status enter_all(const struct program *program, const struct settings *settings,
                                struct bench *bench)
{
    int64_t whole[2] = {2000, 2000};
    if (settings->size.axes > 0) {
        whole[0] = settings->size.cells[0];
        whole[1] = settings->size.cells[settings->size.axes - 1];
    }
    const struct variant plan = {
        .sea = sea_box(whole, (const int64_t[]){0, 0}, whole),
        .storage = {program->precision, program->layout, STENCIL_ROWS_ALIGNED},
        .distributed = true,
        .block_steps = (int)settings->block_steps,
        .block_rows = settings->block_rows,
        .steps = settings->steps > 0 ? settings->steps : 48,
        .context = program->context};
    TRY(enter(program, bench, MAIN, plan));
    if (!settings->alone) {
        TRY(program->ranks > 1 ? enter_distributed_peers(program, bench, plan)
                               : enter_local_peers(program, bench, plan));
    }
    return ceiling_create(program, &bench->contestants[CEILING], &bench->ceiling);
}

static stencil_status check_same_bits(const struct bench *bench, uint64_t *checksum)
{
    static const char *const changes[] = {"", "blocking", "layout", "transport"};
    TRY(stencil_solver_checksum(bench->variants[MAIN].solver, checksum));
    for (int place = UNBLOCKED; place <= OTHER_TRANSPORT; place++) {
        uint64_t other = *checksum;
        if (bench->variants[place].solver) {
            TRY(stencil_solver_checksum(bench->variants[place].solver, &other));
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

/* A reference that did not race covers what can reach [low, high) in the steps taken. */
static stencil_status catch_up(struct bench *bench, const int64_t *low, const int64_t *high)
{
    const struct variant *library = &bench->variants[MAIN];
    const int64_t steps = stencil_solver_steps(library->solver);
    int64_t outer_low[2];
    int64_t outer_high[2];
    for (int axis = 0; axis < 2; axis++) {
        const int64_t size = library->sea.whole[axis];
        outer_low[axis] = low[axis] > steps + 1 ? low[axis] - steps - 1 : 0;
        outer_high[axis] = high[axis] + steps + 1 < size ? high[axis] + steps + 1 : size;
    }
    TRY(start_reference(&bench->reference, sea_box(library->sea.whole, outer_low, outer_high),
                        library));
    bench->reference.steps = steps;
    return run_reference(&bench->reference);
}

static stencil_status compare(struct bench *bench, const int64_t *low, const int64_t *high,
                              const double *surface, double *difference)
{
    const struct reference *reference = &bench->reference;
    if (!reference->state) {
        TRY(catch_up(bench, low, high));
    }
    /* Rounding errors of a surface near 1 m add up as in a random walk. */
    const struct variant *library = &bench->variants[MAIN];
    const double epsilon = library->storage.type == STENCIL_F32 ? FLT_EPSILON : DBL_EPSILON;
    const double limit = 100 * epsilon * sqrt((double)stencil_solver_steps(library->solver));
    for (int64_t y = low[1]; y < high[1]; y++) {
        for (int64_t x = low[0]; x < high[0]; x++) {
            const struct swe_sample expected = reference->methods->sample(
                reference->state, x - reference->sea.low[0], y - reference->sea.low[1]);
            const double error = fabs(*surface++ - expected.surface);
            if (!(error <= limit)) {
                return FAIL(STENCIL_ERROR_STATE,
                            "wrong result: the surface at (%" PRId64 ", %" PRId64
                            ") is %g m from the reference's; the limit is %g",
                            x, y, error, limit);
            }
            *difference = fmax(*difference, error);
        }
    }
    return STENCIL_OK;
}

/* Compares every cell if the reference raced, and else the middle, where rank borders meet. */
static stencil_status check_surface(const struct program *program, struct bench *bench,
                                    double *difference)
{
    enum { WINDOW = 128 };
    const struct variant *library = &bench->variants[MAIN];
    int64_t low[2];
    int64_t high[2];
    for (int axis = 0; axis < 2; axis++) {
        const int64_t size = library->sea.whole[axis];
        low[axis] = bench->reference.state || size < WINDOW ? 0 : (size - WINDOW) / 2;
        high[axis] = size - low[axis];
    }
    const int64_t count = (high[0] - low[0]) * (high[1] - low[1]);
    double *surface = calloc((size_t)count, sizeof *surface);
    stencil_status status =
        program_agree(program, surface ? STENCIL_OK : FAIL(STENCIL_ERROR_MEMORY, "out of memory"));
    stencil_field *field = NULL;
    if (status == STENCIL_OK) {
        status = stencil_solver_get_field(library->solver, "surface", &field);
    }
    if (status == STENCIL_OK) {
        status = stencil_field_gather(field, 0, low, high, 0, STENCIL_F64, count, surface);
    }
    if (status == STENCIL_OK && surface && program->rank == 0) {
        status = compare(bench, low, high, surface, difference);
    }
    stencil_field_destroy(field);
    free(surface);
    return program_agree(program, status);
}

static void report_local_peers(const struct bench *bench, struct result *result)
{
    const struct contestant *c = bench->contestants;
    const bool is_soa = bench->variants[MAIN].storage.layout == STENCIL_SOA;
    const double soa = c[is_soa ? MAIN : OTHER_LAYOUT].rate;
    const double aos = c[is_soa ? OTHER_LAYOUT : MAIN].rate;
    result_add(result, "reference_mcells_per_s", "plain C (" REFERENCE_BUILD "), Mcells/s",
               c[REFERENCE].rate / 1e6);
    result_add(result, "over_reference", "  the library over it", c[MAIN].rate / c[REFERENCE].rate);
    result_add(result, "unblocked_mcells_per_s", "a step at a time, Mcells/s",
               c[UNBLOCKED].rate / 1e6);
    result_add(result, "over_unblocked", "  blocked over it", c[MAIN].rate / c[UNBLOCKED].rate);
    result_add(result, "soa_mcells_per_s", "SoA, Mcells/s", soa / 1e6);
    result_add(result, "aos_mcells_per_s", "AoS, Mcells/s", aos / 1e6);
    result_add(result, "soa_over_aos", "  SoA over AoS", soa / aos);
}

static void report_distributed_peers(const struct bench *bench, struct result *result)
{
    const struct contestant *c = bench->contestants;
    const bool is_staged = bench->variants[OTHER_TRANSPORT].transport == STENCIL_TRANSPORT_DIRECT;
    result_add(result, "staged_mcells_per_s", "staged transport, Mcells/s",
               c[is_staged ? MAIN : OTHER_TRANSPORT].rate / 1e6);
    result_add(result, "direct_mcells_per_s", "direct transport, Mcells/s",
               c[is_staged ? OTHER_TRANSPORT : MAIN].rate / 1e6);
    result_add(result, "no_exchange_mcells_per_s", "the same boxes without exchange, Mcells/s",
               c[NO_EXCHANGE].rate / 1e6);
    result_add(result, "over_no_exchange", "  with exchange over it",
               c[MAIN].rate / c[NO_EXCHANGE].rate);
}

static stencil_status report(const struct program *program, const struct bench *bench,
                             struct result *result)
{
    const struct variant *library = &bench->variants[MAIN];
    int64_t low[2];
    int64_t high[2];
    TRY(stencil_grid_get_box(library->grid, program->rank, low, high));
    const double own_cells = (double)((high[0] - low[0]) * (high[1] - low[1]));
    /* A plain sweep reads and writes nine populations, and reads a depth and a byte of flags. */
    const double sweep_bytes = 19 * (library->storage.type == STENCIL_F32 ? 4 : 8) + 1;
    const double rate = bench->contestants[MAIN].rate;
    const double ceiling = ceiling_rate(&bench->contestants[CEILING]);

    (void)snprintf(result->title, sizeof result->title,
                   "Shallow water, %" PRId64 "x%" PRId64 ", %s, %s", library->sea.whole[0],
                   library->sea.whole[1], program->precision == STENCIL_F32 ? "f32" : "f64",
                   program->layout == STENCIL_SOA ? "SoA" : "AoS");
    result->cells = library->sea.whole[0] * library->sea.whole[1];
    result->steps = stencil_solver_steps(library->solver);
    result->seconds = bench->contestants[MAIN].total_seconds;
    result_add(result, "mcells_per_s", "the library, Mcells/s", rate / 1e6);
    result_add(result, "bytes_per_cell", "memory held, bytes per cell",
               (double)library->bytes_held / own_cells);
    result_add(result, "ceiling_gb_per_s", "bandwidth ceiling, GB/s", ceiling / 1e9);
    result_add(result, "ceiling_fraction", "  the library's fraction of it",
               rate * sweep_bytes / ceiling);
    if (bench->contestants[REFERENCE].run) {
        report_local_peers(bench, result);
    }
    if (bench->contestants[NO_EXCHANGE].run) {
        report_distributed_peers(bench, result);
    }
    return STENCIL_OK;
}

static stencil_status measure(const struct program *program, const struct settings *settings,
                              struct bench *bench, struct result *result)
{
    double difference = 0;
    TRY(enter_all(program, settings, bench));
    TRY(race(program, bench->contestants, CONTESTANTS, (int)settings->rounds));
    TRY(check_same_bits(bench, &result->checksum));
    TRY(check_surface(program, bench, &difference));
    TRY(report(program, bench, result));
    result_add(result, "difference_m", "largest difference from plain C, m", difference);
    return STENCIL_OK;
}

stencil_status bench_swe(struct program *program, const struct settings *settings,
                         struct result *result)
{
    if (settings->size.axes > 2) {
        return REFUSE("--size has %d axes, and shallow water has 2; give NX or NXxNY",
                      settings->size.axes);
    }
    if (settings->f16) {
        return REFUSE("shallow water has no f16 storage; leave --storage out");
    }
    struct bench bench = {0};
    const stencil_status status = measure(program, settings, &bench, result);
    for (int place = 0; place < VARIANTS; place++) {
        stencil_solver_destroy(bench.variants[place].solver);
        stencil_grid_destroy(bench.variants[place].grid);
    }
    if (bench.reference.state) {
        bench.reference.methods->destroy(bench.reference.state);
    }
    ceiling_destroy(bench.ceiling);
    return status;
}
