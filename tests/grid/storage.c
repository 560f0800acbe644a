/* Creating fields, changing their storage, filling and copying. */
#include "shapes.h"

static const stencil_status ARGUMENT = STENCIL_ERROR_ARGUMENT;

static void expect_zeros(const struct mirror *mirror, bool halo_only)
{
    for (int c = 0; c < stencil_field_components(mirror->field); c++) {
        for (int64_t n = 0; n < box_cells(mirror->padded); n++) {
            int64_t index[3];
            box_index(mirror->padded, n, index);
            if (!halo_only || !box_holds(mirror->own, index)) {
                *mirror_at(mirror, c, index) = 0;
            }
        }
    }
}

static void a_new_field_reports_its_storage(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){5, 3}, 0);
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(grid, offered(STENCIL_F64), 3, STENCIL_AOS, &field));
    assert_ptr_equal(stencil_field_grid(field), grid);
    assert_int_equal(stencil_field_type(field), offered(STENCIL_F64));
    assert_int_equal(stencil_field_components(field), 3);
    assert_int_equal(stencil_field_layout(field), STENCIL_AOS);
    assert_int_equal(stencil_field_row_layout(field), STENCIL_ROWS_ALIGNED);
    assert_int_equal(stencil_field_halo(field), 0);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

/* The new field is likely to get the memory of the poisoned one that was just freed. */
static void check_zeros(struct mirror *mirror)
{
    stencil_field *old = mirror->field;
    stencil_grid *grid = stencil_field_grid(old);
    const struct storage storage = {stencil_field_type(old), stencil_field_components(old),
                                    stencil_field_layout(old), stencil_field_row_layout(old),
                                    stencil_field_halo(old)};
    stencil_field_destroy(old);
    mirror->field = make_field(grid, storage);
    expect_zeros(mirror, false);
    assert_mirrored(mirror);
}

static void a_new_field_holds_zeros(void **state)
{
    for_each_field(*state, 0, check_zeros);
}

static void check_conversions(struct mirror *mirror)
{
    stencil_field *field = mirror->field;
    const bool soa = stencil_field_layout(field) == STENCIL_SOA;
    const bool packed = stencil_field_row_layout(field) == STENCIL_ROWS_PACKED;
    const int halo = stencil_field_halo(field);
    expect_zeros(mirror, true);

    assert_ok(stencil_field_set_layout(field, soa ? STENCIL_AOS : STENCIL_SOA));
    assert_int_equal(stencil_field_layout(field), soa ? STENCIL_AOS : STENCIL_SOA);
    assert_mirrored(mirror);
    assert_ok(
        stencil_field_set_row_layout(field, packed ? STENCIL_ROWS_ALIGNED : STENCIL_ROWS_PACKED));
    assert_int_equal(stencil_field_row_layout(field),
                     packed ? STENCIL_ROWS_ALIGNED : STENCIL_ROWS_PACKED);
    assert_mirrored(mirror);
    assert_ok(stencil_field_set_halo(field, halo + 1));
    assert_int_equal(stencil_field_halo(field), halo + 1);
    assert_mirrored(mirror);
}

static void changing_storage_keeps_the_values_and_clears_the_halo(void **state)
{
    for_each_field(*state, 0, check_conversions);
}

static void check_fill(struct mirror *mirror)
{
    const int components = stencil_field_components(mirror->field);
    const double tenth = stencil_field_type(mirror->field) == STENCIL_F32 ? (double)0.1f : 0.1;
    assert_ok(stencil_field_fill(mirror->field, components - 1, 0.1));
    for (int64_t n = 0; n < box_cells(mirror->own); n++) {
        *mirror_cell(mirror, components - 1, n) = tenth;
    }
    assert_mirrored(mirror);

    assert_ok(stencil_field_fill(mirror->field, STENCIL_ALL_COMPONENTS, -7));
    for (int c = 0; c < components; c++) {
        for (int64_t n = 0; n < box_cells(mirror->own); n++) {
            *mirror_cell(mirror, c, n) = -7;
        }
    }
    assert_mirrored(mirror);
}

static void fill_sets_the_chosen_components_and_spares_the_halo(void **state)
{
    for_each_field(*state, 0, check_fill);
}

static void check_copies(struct mirror *from)
{
    const int components = stencil_field_components(from->field);
    for (int n = 0; n < STORAGES / 2; n++) {
        struct mirror to =
            mirror_create(stencil_field_grid(from->field), nth_storage(n, components, n % 3));
        assert_ok(stencil_field_fill(to.field, STENCIL_ALL_COMPONENTS, 0.5));
        assert_ok(stencil_field_copy(to.field, from->field));
        assert_mirrored(&to);
        mirror_destroy(&to);
    }
    assert_ok(stencil_field_copy(from->field, from->field));
    assert_mirrored(from);
}

static void copy_converts_between_any_two_storages_and_spares_the_halo(void **state)
{
    for_each_field(*state, 0, check_copies);
}

static void memory_is_accounted_for(void **state)
{
    const int64_t before = stencil_context_memory_held(*state);
    stencil_grid *grid = make_grid(*state, (int64_t[3]){101, 100}, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 2, 0));
    const int64_t aligned = stencil_context_memory_held(*state) - before;
    assert_ok(stencil_field_set_row_layout(field, STENCIL_ROWS_PACKED));
    const int64_t packed = stencil_context_memory_held(*state) - before;
    assert_in_range(packed, 101 * 100 * 2 * 4, aligned - 1);
    /* A GPU's lines are twice as long, and pad a row of 101 to 128 in place of 112. */
    const bool on_cpu =
        stencil_device_hardware(stencil_context_device(*state)) == STENCIL_HARDWARE_CPU;
    assert_in_range(aligned, packed, on_cpu ? packed * 5 / 4 : packed * 7 / 5);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    assert_int_equal(stencil_context_memory_held(*state), before);
}

static void bad_fields_are_refused(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){5, 3}, 0);
    stencil_field *field = *state;
    assert_refused(stencil_field_create(grid, STENCIL_F32, 65, STENCIL_SOA, &field), ARGUMENT,
                   "stencil_field_create", "65", "64");
    assert_null(field);
    assert_refused(stencil_field_create(grid, STENCIL_F32, 0, STENCIL_SOA, &field), ARGUMENT, "0");
    assert_refused(stencil_field_create(grid, 7, 1, STENCIL_SOA, &field), ARGUMENT, "7");
    assert_refused(stencil_field_create(grid, STENCIL_F32, 1, 8, &field), ARGUMENT, "8");
    assert_refused(stencil_field_create(NULL, STENCIL_F32, 1, STENCIL_SOA, &field), ARGUMENT,
                   "NULL");
    assert_refused(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, NULL), ARGUMENT, "NULL");
    /* None of these was a field, so the grid can still be set up. */
    assert_ok(stencil_grid_set_periodic(grid, 0, true));
    stencil_grid_destroy(grid);
}

static void sizes_that_overflow_or_do_not_fit_are_refused(void **state)
{
    const int64_t one = 1;
    const int64_t sizes[][3] = {
        {one << 40},           {one << 20, one << 20},    {one << 20, one << 20, one << 16},
        {one << 56},           {1, one << 28, one << 28}, {INT64_MAX},
        {3, INT64_MAX / 3, 1},
    };
    const int64_t before = stencil_context_memory_held(*state);
    for (int n = 0; n < COUNT(sizes); n++) {
        stencil_grid *grid = NULL;
        stencil_field *field = NULL;
        const int axes = 1 + (sizes[n][1] != 0) + (sizes[n][2] != 0);
        stencil_status status = stencil_grid_create(*state, axes, sizes[n], NULL, &grid);
        if (status == STENCIL_OK) {
            status = stencil_field_create(grid, offered(STENCIL_F64), 64, STENCIL_SOA, &field);
        }
        assert_refused(status, STENCIL_ERROR_MEMORY, "_create");
        assert_null(field);
        stencil_grid_destroy(grid);
        assert_int_equal(stencil_context_memory_held(*state), before);
    }
}

static void refused_changes_leave_the_field_as_it_was(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){50, 3}, 0);
    stencil_grid *twin = make_grid(*state, (int64_t[3]){50, 4}, 0);
    struct mirror mirror = mirror_create(grid, nth_storage(0, 2, 1));
    stencil_field *field = mirror.field;
    stencil_field *wider = make_field(grid, nth_storage(0, 3, 0));
    stencil_field *foreign = make_field(twin, nth_storage(0, 2, 0));

    assert_refused(stencil_field_set_layout(field, 7), ARGUMENT, "7");
    assert_refused(stencil_field_set_row_layout(field, 8), ARGUMENT, "8");
    assert_refused(stencil_field_set_halo(field, -1), ARGUMENT, "-1");
    assert_int_not_equal(stencil_field_set_halo(field, INT32_MAX), STENCIL_OK);
    assert_refused(stencil_field_fill(field, 2, 1), ARGUMENT, "component", "2");
    assert_refused(stencil_field_fill(field, -2, 1), ARGUMENT, "-2");
    assert_refused(stencil_field_copy(field, wider), ARGUMENT, "2", "3");
    assert_refused(stencil_field_copy(field, foreign), ARGUMENT, "grid");
    assert_refused(stencil_field_copy(field, NULL), ARGUMENT, "NULL");

    /* Not even one row fits. */
    assert_ok(stencil_context_set_allocation_limit(*state, 100));
    assert_refused(stencil_field_set_layout(field, STENCIL_AOS), STENCIL_ERROR_MEMORY, "100");
    assert_ok(stencil_context_set_allocation_limit(*state, 0));

    assert_int_equal(stencil_field_layout(field), STENCIL_SOA);
    assert_int_equal(stencil_field_halo(field), 1);
    assert_mirrored(&mirror);
    stencil_field_destroy(foreign);
    stencil_field_destroy(wider);
    mirror_destroy(&mirror);
    stencil_grid_destroy(twin);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_field_reports_its_storage),
        cmocka_unit_test(a_new_field_holds_zeros),
        cmocka_unit_test(changing_storage_keeps_the_values_and_clears_the_halo),
        cmocka_unit_test(fill_sets_the_chosen_components_and_spares_the_halo),
        cmocka_unit_test(copy_converts_between_any_two_storages_and_spares_the_halo),
        cmocka_unit_test(memory_is_accounted_for),
        cmocka_unit_test(bad_fields_are_refused),
        cmocka_unit_test(sizes_that_overflow_or_do_not_fit_are_refused),
        cmocka_unit_test(refused_changes_leave_the_field_as_it_was),
    };
    return run_tap(tests, open_context, close_context);
}
