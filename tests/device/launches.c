/* The shapes of launches, and the tuner that tries others. Device 0 is a CPU and 1 a GPU. */
#include "support/driver.h"
#include "support/mirror.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct disguise devices[] = {{"plain", CL_DEVICE_TYPE_CPU, .integrated = true},
                                          {"wide", CL_DEVICE_TYPE_GPU, .integrated = false}};
static bool is_disguised;
static char folder[] = "tuning-XXXXXX";

static struct {
    int launches, verdicts;
    int64_t most_items;
    uint64_t group_widths; /* a bit for each, as they are powers of two */
} seen;

static void note_launch(const size_t *global, const size_t *local)
{
    const int64_t items = (int64_t)(global[0] * global[1] * global[2]);
    seen.launches++;
    seen.most_items = items > seen.most_items ? items : seen.most_items;
    seen.group_widths |= local[0];
}

static void note_verdict(stencil_log_level level, const char *message, void *user)
{
    (void)user;
    seen.verdicts += level == STENCIL_LOG_INFO && strstr(message, "tuned") == message;
}

static stencil_context *open_device(const char *spec, stencil_mapping mapping)
{
    if (!is_disguised) {
        skip_because("PoCL is not installed");
    }
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(spec, &context));
    assert_ok(stencil_context_set_mapping(context, mapping));
    assert_ok(stencil_context_set_log(context, note_verdict, NULL));
    memset(&seen, 0, sizeof seen);
    return context;
}

static bool allows_only_rows(stencil_context *context)
{
    cl_device_id id = NULL;
    size_t extents[3] = {0};
    assert_int_equal(clGetCommandQueueInfo(stencil_context_queue(context), CL_QUEUE_DEVICE,
                                           sizeof(cl_device_id), &id, NULL),
                     CL_SUCCESS);
    assert_int_equal(
        clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, NULL),
        CL_SUCCESS);
    return extents[1] == 1;
}

static void narrow_boxes_keep_most_work_items_busy(void **state)
{
    (void)state;
    static const int64_t sizes[][3] = {{1, 15, 31}, {7, 61}, {130, 31}, {1000}};
    stencil_context *context = open_device("gpu", STENCIL_MAPPING_CELL);
    for (int n = 0; n < COUNT(sizes); n++) {
        stencil_grid *grid = make_grid(context, sizes[n], 0);
        const int64_t cells = box_cells(whole_box(grid));
        stencil_field *field = make_field(
            grid, (struct storage){STENCIL_F32, 1, STENCIL_SOA, .rows = STENCIL_ROWS_PACKED});
        double sum = 0;
        seen.most_items = 0;
        assert_ok(stencil_field_fill(field, 0, 3));
        assert_that(allows_only_rows(context) || 4 * seen.most_items <= 5 * cells);
        assert_ok(stencil_field_reduce(field, 0, STENCIL_REDUCE_SUM, &sum));
        assert_exactly(sum, 3.0 * (double)cells);
        stencil_field_destroy(field);
        stencil_grid_destroy(grid);
    }
    stencil_context_destroy(context);
}

/* Ripples on a pond, in a context of their own. */
static uint64_t run_wave(stencil_mapping mapping, bool tunes)
{
    enum { SIDE = 128, CELLS = SIDE * SIDE, STEPS = 700 };
    stencil_context *context = open_device("cpu", mapping);
    assert_ok(stencil_context_set_tuning(context, tunes));
    stencil_grid *grid = make_grid(context, (int64_t[3]){SIDE, SIDE}, 0);
    stencil_field *field = NULL;
    static double ripples[CELLS];
    for (int n = 0; n < CELLS; n++) {
        ripples[n] = pattern(0, (int64_t[]){n % SIDE, n / SIDE, 0});
    }
    assert_ok(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    assert_ok(stencil_field_write(field, 0, STENCIL_F64, CELLS, ripples));
    stencil_solver *solver = NULL;
    uint64_t checksum = 0;
    assert_ok(stencil_wave_create(field, NULL, 1, &solver));
    assert_ok(stencil_solver_advance(solver, 3));
    assert_ok(stencil_solver_advance(solver, STEPS));
    assert_ok(stencil_solver_checksum(solver, &checksum));
    stencil_solver_destroy(solver);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return checksum;
}

/* The folder holds one result of the tuner, and no program. */
static void treat_entry(int (*treat)(const char *path))
{
    char wildcard[64];
    glob_t found = {0};
    (void)snprintf(wildcard, sizeof wildcard, "%s/stencil/*", folder);
    assert_int_equal(glob(wildcard, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    assert_int_equal(treat(found.gl_pathv[0]), 0);
    globfree(&found);
}

static int spoil(const char *path)
{
    return truncate(path, 5);
}

static void tuned_blocks_give_the_same_bits_and_are_remembered(void **state)
{
    (void)state;
    const uint64_t plain = run_wave(STENCIL_MAPPING_ROW, false);
    const int launches = seen.launches;
    assert_int_equal(seen.verdicts, 0);
    assert_int_equal(run_wave(STENCIL_MAPPING_ROW, true), plain);
    assert_int_equal(seen.verdicts, 1);
    assert_int_not_equal(seen.launches, launches);

    assert_int_equal(run_wave(STENCIL_MAPPING_ROW, true), plain);
    assert_int_equal(seen.verdicts, 0);
    treat_entry(spoil);
    assert_int_equal(run_wave(STENCIL_MAPPING_ROW, true), plain);
    assert_int_equal(seen.verdicts, 1);
    treat_entry(remove);
}

static void tuned_groups_give_the_same_bits(void **state)
{
    (void)state;
    const uint64_t plain = run_wave(STENCIL_MAPPING_CELL, false);
    const uint64_t widths = seen.group_widths;
    assert_int_equal(run_wave(STENCIL_MAPPING_CELL, true), plain);
    assert_int_equal(seen.verdicts, 1);
    assert_int_not_equal(seen.group_widths, widths);
    treat_entry(remove);
}

static void the_variable_is_checked(void **state)
{
    (void)state;
    stencil_context *context = NULL;
    assert_int_equal(setenv("STENCIL_TUNE", "yes", 1), 0);
    assert_refused(stencil_context_create(NULL, &context), STENCIL_ERROR_ARGUMENT, "STENCIL_TUNE");
    assert_int_equal(unsetenv("STENCIL_TUNE"), 0);
    assert_refused(stencil_context_set_tuning(NULL, true), STENCIL_ERROR_ARGUMENT, "NULL");
}

static int set_up(void **state)
{
    (void)state;
    is_disguised = wear_disguises(devices, COUNT(devices));
    driver.on_launch = note_launch;
    driver.cache_bytes = 128 << 10; /* so that a small grid is cut into tiles */
    return !mkdtemp(folder) || setenv("XDG_CACHE_HOME", folder, 1) || unsetenv("STENCIL_CACHE_DIR");
}

static int tear_down(void **state)
{
    (void)state;
    char inner[64];
    (void)snprintf(inner, sizeof inner, "%s/stencil", folder);
    (void)rmdir(inner);
    return rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_boxes_keep_most_work_items_busy),
        cmocka_unit_test(tuned_blocks_give_the_same_bits_and_are_remembered),
        cmocka_unit_test(tuned_groups_give_the_same_bits),
        cmocka_unit_test(the_variable_is_checked),
    };
    return run_tap(tests, set_up, tear_down);
}
