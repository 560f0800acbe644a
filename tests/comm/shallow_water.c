/* Shallow water on many ranks against the same run in one process, bit for bit. */
#include "ranks.h"

#include <stdlib.h>

enum { GAUGES = 4, STEPS = 48 };
enum coast { COAST_ON_BORDERS, COAST_IN_ONE_CORNER };
enum edges { WALLS, OPEN, CHANNEL, TORUS };

/* Everything that the result may depend on. */
struct sea {
    stencil_grid *split; /* its boxes place the coast and the gauges */
    enum coast coast;
    enum edges edges;
    stencil_type type;
};

/* What it may not depend on. */
struct schedule {
    stencil_mapping mapping;
    stencil_layout layout;
    stencil_transport transport;
    int block_steps;
    int64_t allocation_limit;
};

struct outcome {
    uint64_t checksums[5];
    double gauges[GAUGES][STEPS + 1];
};

static const unsigned periodic_axes[] = {[WALLS] = 0, [OPEN] = 0, [CHANNEL] = 2, [TORUS] = 3};

static bool is_land(const struct sea *sea, const int64_t index[3])
{
    if (sea->coast == COAST_IN_ONE_CORNER) {
        return index[0] == 1 && index[1] == 1;
    }
    for (int owner = 0; owner < ranks; owner++) {
        const struct box box = rank_box(sea->split, owner);
        const int64_t x = index[0] - box.low[0];
        const int64_t y = index[1] - box.low[1];
        const bool squeeze_at_corner = x + y == -1 && x * y == 0;
        const bool squeeze_at_side = (x == -1 && y == 3) || (x == 0 && y == 4);
        const bool island_on_border = x >= 2 && x < 4 && y >= -1 && y < 1;
        if (squeeze_at_corner || squeeze_at_side || island_on_border) {
            return true;
        }
    }
    return false;
}

/* In the first or the last cell of a box, or as near to it as the coast allows. */
static void add_gauge(stencil_solver *solver, const struct sea *sea, int gauge)
{
    const int owner = sea->coast == COAST_ON_BORDERS ? (5 * gauge + 1) % ranks : 0;
    const struct box box = rank_box(sea->split, owner);
    int64_t index[3];
    box_index(box, gauge % 2 ? box_cells(box) - 1 : 0, index);
    while (is_land(sea, index)) {
        index[1] += gauge % 2 ? -1 : 1;
    }
    assert_ok(stencil_swe_add_gauge(solver, (double[]){(double)index[0], (double)index[1]}, NULL));
}

/* A field that holds `mean` plus noise of up to `noise`, and 0 on land. */
static stencil_field *make_noise(stencil_grid *grid, const struct sea *sea, stencil_layout layout,
                                 int components, double mean, double noise)
{
    const struct storage storage = {sea->type, components, layout, STENCIL_ROWS_ALIGNED, 0};
    struct mirror mirror = mirror_create(grid, storage);
    for (int64_t n = 0; n < box_cells(mirror.own); n++) {
        int64_t index[3];
        box_index(mirror.own, n, index);
        for (int c = 0; c < components; c++) {
            const double value = mean + noise * pattern(c + (int)(100 * noise), index) / 2048;
            *mirror_at(&mirror, c, index) = is_land(sea, index) ? 0 : value;
        }
    }
    mirror_upload(&mirror);
    free(mirror.values);
    return mirror.field;
}

static void set_edges(stencil_solver *solver, enum edges edges)
{
    if (edges == OPEN) {
        assert_ok(stencil_solver_set_open(solver, STENCIL_FACE_X_LOW, 13));
        assert_ok(stencil_solver_set_open(solver, STENCIL_FACE_X_HIGH, 0));
        assert_ok(stencil_solver_set_open(solver, STENCIL_FACE_Y_LOW, 3));
        assert_ok(stencil_swe_set_zero_gradient(solver, STENCIL_FACE_Y_HIGH));
    } else if (edges == CHANNEL) {
        assert_ok(stencil_swe_set_inlet(solver, STENCIL_FACE_X_LOW, 0.5));
        assert_ok(stencil_swe_set_level(solver, STENCIL_FACE_X_HIGH, -0.02));
    }
}

static stencil_solver *make_solver(stencil_grid *grid, const struct sea *sea, stencil_layout layout)
{
    stencil_field *depth = make_noise(grid, sea, layout, 1, 10, 2);
    stencil_field *surface = make_noise(grid, sea, layout, 1, 0, 0.1);
    stencil_field *flow = make_noise(grid, sea, layout, 2, 0, 0.05);
    stencil_solver *solver = NULL;
    assert_ok(stencil_swe_create(depth, &solver));
    assert_ok(stencil_swe_set_state(solver, surface, flow));
    assert_ok(stencil_swe_track_maxima(solver, 0.05));
    assert_ok(stencil_swe_set_force(solver, flow));
    assert_ok(stencil_swe_set_manning(solver, 0.03));
    assert_ok(stencil_swe_set_coriolis(solver, 0.01, 0));
    set_edges(solver, sea->edges);
    for (int gauge = 0; gauge < GAUGES; gauge++) {
        add_gauge(solver, sea, gauge);
    }
    stencil_field_destroy(depth);
    stencil_field_destroy(surface);
    stencil_field_destroy(flow);
    return solver;
}

/* Looks at the state after an odd and after an even number of steps. */
static struct outcome simulate(stencil_grid *grid, const struct sea *sea, struct schedule schedule)
{
    stencil_context *context = stencil_grid_context(grid);
    assert_ok(stencil_context_set_mapping(context, schedule.mapping));
    assert_ok(stencil_context_set_blocking(context, schedule.block_steps, 5));
    assert_ok(stencil_context_set_allocation_limit(context, schedule.allocation_limit));
    assert_ok(stencil_grid_set_transport(grid, schedule.transport));
    stencil_solver *solver = make_solver(grid, sea, schedule.layout);

    struct outcome outcome;
    assert_ok(stencil_solver_advance(solver, 21));
    assert_ok(stencil_solver_checksum(solver, &outcome.checksums[0]));
    outcome.checksums[1] = checksum_of_result(solver, "velocity");
    assert_ok(stencil_solver_advance(solver, 10));
    assert_ok(stencil_solver_advance(solver, STEPS - 31));
    outcome.checksums[2] = checksum_of_result(solver, "surface");
    outcome.checksums[3] = checksum_of_result(solver, "velocity");
    assert_ok(stencil_solver_checksum(solver, &outcome.checksums[4]));
    assert_ok(stencil_solver_finish(solver));
    for (int gauge = 0; gauge < GAUGES; gauge++) {
        assert_ok(stencil_solver_read_record(solver, gauge, 0, STEPS + 1, outcome.gauges[gauge]));
        assert_true(outcome.gauges[gauge][STEPS] != outcome.gauges[gauge][0]);
    }
    stencil_solver_destroy(solver);
    return outcome;
}

static struct sea make_sea(stencil_context *context, const int64_t size[3],
                           enum partition partition, enum coast coast, enum edges edges)
{
    stencil_grid *split = make_distributed_grid(context, size, periodic_axes[edges], partition);
    return (struct sea){split, coast, edges, STENCIL_F32};
}

/* Destroys the sea. */
static void compare(struct sea sea, struct schedule schedule)
{
    struct outcome expected = {0};
    if (rank == 0) {
        const struct box box = whole_box(sea.split);
        stencil_grid *whole =
            make_grid(stencil_grid_context(sea.split), (int64_t[3]){box.high[0], box.high[1]},
                      periodic_axes[sea.edges]);
        const struct schedule plain = {STENCIL_MAPPING_CELL, schedule.layout, .block_steps = 1};
        expected = simulate(whole, &sea, plain);
        stencil_grid_destroy(whole);
    }
    assert_ok(stencil_grid_broadcast(sea.split, 0, sizeof expected, &expected));
    const struct outcome actual = simulate(sea.split, &sea, schedule);
    assert_memory_equal(actual.gauges, expected.gauges, sizeof actual.gauges);
    assert_memory_equal(actual.checksums, expected.checksums, sizeof actual.checksums);
    stencil_grid_destroy(sea.split);
}

static void compare_schedules(stencil_context *context, enum edges edges)
{
    static const struct schedule schedules[] = {
        {STENCIL_MAPPING_CELL, STENCIL_SOA, STENCIL_TRANSPORT_STAGED, 1, 0},
        {STENCIL_MAPPING_ROW, STENCIL_SOA, STENCIL_TRANSPORT_DIRECT, 1, 0},
        {STENCIL_MAPPING_ROW, STENCIL_SOA, STENCIL_TRANSPORT_STAGED, 4, 0},
        {STENCIL_MAPPING_CELL, STENCIL_SOA, STENCIL_TRANSPORT_DIRECT, 3, 0},
    };
    for (int n = 0; n < COUNT(schedules); n++) {
        const enum partition partition = (n + edges) % PARTITIONS;
        compare(make_sea(context, (int64_t[3]){83, 47}, partition, COAST_ON_BORDERS, edges),
                schedules[n]);
    }
}

static void a_closed_basin_gives_the_same_bits(void **state)
{
    compare_schedules(*state, WALLS);
}

static void open_edges_and_sponges_give_the_same_bits(void **state)
{
    compare_schedules(*state, OPEN);
}

static void a_driven_channel_gives_the_same_bits(void **state)
{
    compare_schedules(*state, CHANNEL);
}

static void a_periodic_sea_gives_the_same_bits(void **state)
{
    compare_schedules(*state, TORUS);
}

static void ranks_without_land_or_gauges_give_the_same_bits(void **state)
{
    compare(make_sea(*state, (int64_t[3]){83, 47}, AUTOMATIC, COAST_IN_ONE_CORNER, OPEN),
            (struct schedule){.layout = STENCIL_SOA});
}

static void the_thinnest_strips_give_the_same_bits(void **state)
{
    compare(make_sea(*state, (int64_t[3]){8, 21}, STRIPS, COAST_IN_ONE_CORNER, TORUS),
            (struct schedule){STENCIL_MAPPING_ROW, STENCIL_SOA, .block_steps = 4});
}

static void slabs_give_the_same_bits(void **state)
{
    compare(make_sea(*state, (int64_t[3]){37, 211}, BRICKS, COAST_ON_BORDERS, CHANNEL),
            (struct schedule){STENCIL_MAPPING_ROW, STENCIL_SOA, .block_steps = 2,
                              .allocation_limit = 40000 + 3000 * rank});
}

static void double_precision_structures_give_the_same_bits(void **state)
{
    skip_unless_offered(STENCIL_F64);
    struct sea sea = make_sea(*state, (int64_t[3]){41, 37}, BRICKS, COAST_ON_BORDERS, TORUS);
    sea.type = STENCIL_F64;
    compare(sea, (struct schedule){STENCIL_MAPPING_CELL, STENCIL_AOS, .block_steps = 2});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(a_closed_basin_gives_the_same_bits),
        test_on_ranks(open_edges_and_sponges_give_the_same_bits),
        test_on_ranks(a_driven_channel_gives_the_same_bits),
        test_on_ranks(a_periodic_sea_gives_the_same_bits),
        test_on_ranks(ranks_without_land_or_gauges_give_the_same_bits),
        test_on_ranks(the_thinnest_strips_give_the_same_bits),
        test_on_ranks(slabs_give_the_same_bits),
        test_on_ranks(double_precision_structures_give_the_same_bits),
    };
    return run_on_ranks(tests);
}
