/* Connected pores, beside a walk through the whole sample and beside shapes whose answer is known.
 */
#include "ranks.h"
#include "support/random.h"

#include <string.h>

enum { GRAIN = 7, FILLED = 200, MOST_CELLS = 16384 };

struct sample {
    int64_t size[3];
    unsigned periodic;
    int axis;
    uint8_t cells[MOST_CELLS];
};

static struct box box_of(const struct sample *sample)
{
    const int64_t *size = sample->size;
    return (struct box){.high = {size[0], size[1] ? size[1] : 1, size[2] ? size[2] : 1}};
}

/* Returns the number of connected pores. */
static int64_t fill(stencil_context *context, struct sample *sample, enum partition partition)
{
    stencil_grid *grid = make_distributed_grid(context, sample->size, sample->periodic, partition);
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    const struct box box = whole_box(grid);
    const int64_t count = box_cells(box);
    int64_t pores = -1;
    int64_t connected = -1;
    assert_ok(
        stencil_field_scatter(solids, 0, box.low, box.high, 0, STENCIL_U8, count, sample->cells));
    assert_ok(stencil_field_fill_closed_pores(solids, sample->axis, FILLED, &pores, &connected));
    assert_ok(
        stencil_field_gather(solids, 0, box.low, box.high, 0, STENCIL_U8, count, sample->cells));
    assert_ok(stencil_grid_broadcast(grid, 0, count, sample->cells));
    int64_t tally[256] = {0};
    for (int64_t i = 0; i < count; i++) {
        tally[sample->cells[i]]++;
    }
    assert_int_equal(connected, tally[0]);
    assert_int_equal(pores, tally[0] + tally[FILLED]);
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
    return connected;
}

/* A walk keeps the place along the axis, unwrapped, at which it first came to each cell. */
struct walk {
    bool has_seen[MOST_CELLS];
    int64_t place[MOST_CELLS], queue[MOST_CELLS], count;
    bool winds;
};

static void step(const struct sample *sample, struct walk *walk, int64_t from, int face)
{
    const struct box box = box_of(sample);
    const int axis = face / 2;
    const int stride = face % 2 ? 1 : -1;
    int64_t at[3];
    box_index(box, from, at);
    at[axis] += stride;
    if (sample->periodic >> axis & 1) {
        at[axis] = (at[axis] + box.high[axis]) % box.high[axis];
    }
    const int64_t to = at[0] + box.high[0] * (at[1] + box.high[1] * at[2]);
    if (!box_holds(box, at) || sample->cells[to] != 0) {
        return;
    }
    const int64_t place = walk->place[from] + (axis == sample->axis ? stride : 0);
    if (!walk->has_seen[to]) {
        walk->has_seen[to] = true;
        walk->place[to] = place;
        walk->queue[walk->count++] = to;
    }
    walk->winds |= walk->place[to] != place;
}

static void fill_by_walking(struct sample *sample)
{
    static struct walk walk;
    memset(&walk, 0, sizeof walk);
    for (int64_t start = 0; start < box_cells(box_of(sample)); start++) {
        if (sample->cells[start] != 0 || walk.has_seen[start]) {
            continue;
        }
        walk.queue[0] = start;
        walk.count = 1;
        walk.has_seen[start] = true;
        walk.winds = false;
        int64_t least = 0;
        int64_t greatest = 0;
        for (int64_t i = 0; i < walk.count; i++) {
            const int64_t place = walk.place[walk.queue[i]];
            least = place < least ? place : least;
            greatest = place > greatest ? place : greatest;
            for (int face = 0; face < 6; face++) {
                step(sample, &walk, walk.queue[i], face);
            }
        }
        const bool spans = greatest - least + 1 == sample->size[sample->axis];
        const bool carries = sample->periodic >> sample->axis & 1 ? walk.winds : spans;
        for (int64_t i = 0; i < walk.count && !carries; i++) {
            sample->cells[walk.queue[i]] = FILLED;
        }
    }
}

/* Near the threshold of percolation, where networks are most tangled. The last two kinds are too
 * thin for bricks. */
static void random_samples_agree_with_a_walk(void **state)
{
    const struct {
        int64_t size[3];
        int axes;
        double porosity;
    } kinds[] = {
        {{17, 12, 9}, 3, 0.32}, {{40, 31}, 2, 0.6}, {{20, 1, 16}, 3, 0.6}, {{530, 4, 4}, 3, 0.999}};
    static struct sample sample;
    static struct sample expected;
    uint64_t seed = 1;
    int outcomes[2] = {0};
    for (int n = 0; n < (is_brief() || ranks > 3 ? 24 : 96); n++) {
        const int kind = n % COUNT(kinds);
        memcpy(sample.size, kinds[kind].size, sizeof sample.size);
        sample.periodic = (unsigned)random_integer(&seed, 0, 1 << kinds[kind].axes);
        sample.axis = (int)random_integer(&seed, 0, kinds[kind].axes);
        for (int i = 0; i < MOST_CELLS; i++) {
            sample.cells[i] = random_uniform(&seed, 0, 1) < kinds[kind].porosity ? 0 : GRAIN;
        }
        expected = sample;
        fill_by_walking(&expected);
        outcomes[fill(*state, &sample,
                      (enum partition)(n / COUNT(kinds) % (kind < 2 ? PARTITIONS : BRICKS))) > 0]++;
        assert_memory_equal(sample.cells, expected.cells, sizeof sample.cells);
    }
    assert_true(outcomes[0] > 0 && outcomes[1] > 0);
}

/* Along x, in a plane of 8 by 8 whose pores are the dots. */
static int64_t connected_in(stencil_context *context, unsigned periodic, const char *picture)
{
    static struct sample sample = {.size = {8, 8}};
    sample.periodic = periodic;
    for (int i = 0; i < 64; i++) {
        sample.cells[i] = picture[i] == '.' ? 0 : GRAIN;
    }
    return fill(context, &sample, AUTOMATIC);
}

static void an_edge_is_no_opening(void **state)
{
    const char *picture = "########"
                          "....####"
                          "####...."
                          "########"
                          "########"
                          "########"
                          "########"
                          "########";
    assert_int_equal(connected_in(*state, 0, picture), 0);
}

static void touching_both_periodic_faces_is_not_winding(void **state)
{
    const char *picture = "########"
                          "....####"
                          "###.####"
                          "###....."
                          "########"
                          "...#####"
                          "########"
                          "#####...";
    assert_int_equal(connected_in(*state, 0, picture), 10);
    assert_int_equal(connected_in(*state, 1, picture), 0);
}

static void a_channel_may_close_after_two_turns(void **state)
{
    const char *picture = "..######"
                          "#.######"
                          "#.....##"
                          "#####.##"
                          "..###..."
                          "#.######"
                          "#.....##"
                          "#####.##";
    char closed[65];
    memcpy(closed, picture, sizeof closed);
    closed[5] = closed[6] = closed[7] = '.';
    assert_int_equal(connected_in(*state, 3, picture), 0);
    assert_int_equal(connected_in(*state, 1, closed), 0);
    assert_int_equal(connected_in(*state, 3, closed), 24);
}

static void wrong_arguments_are_refused(void **state)
{
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){8, 8}, 0, AUTOMATIC);
    stencil_field *real = scalar_field(grid, STENCIL_F32);
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    const stencil_status refused = STENCIL_ERROR_ARGUMENT;
    assert_all_refused(stencil_field_fill_closed_pores(real, 0, 1, NULL, NULL), refused, "U8");
    assert_all_refused(stencil_field_fill_closed_pores(solids, 2, 1, NULL, NULL), refused, "axis");
    assert_all_refused(stencil_field_fill_closed_pores(solids, 0, 0, NULL, NULL), refused, "label");
    if (ranks > 1) {
        assert_all_refused(stencil_field_fill_closed_pores(solids, rank == 1, 1, NULL, NULL),
                           refused, "disagree");
    }
    stencil_field_destroy(solids);
    stencil_field_destroy(real);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(random_samples_agree_with_a_walk),
        test_on_ranks(an_edge_is_no_opening),
        test_on_ranks(touching_both_periodic_faces_is_not_winding),
        test_on_ranks(a_channel_may_close_after_two_turns),
        test_on_ranks(wrong_arguments_are_refused),
    };
    return run_on_ranks(tests);
}
