/* Fields of halves and of bytes. */
#include "support/mirror.h"

#include <math.h>

static const stencil_type narrow_types[] = {STENCIL_F16, STENCIL_U8};

/* Whole numbers that both types hold, halo included. Their squares are exact in fp32. */
static struct mirror mirror_of_small_numbers(stencil_grid *grid, struct storage storage)
{
    struct mirror mirror = mirror_create(grid, storage);
    const double offset = storage.type == STENCIL_F16 ? -100 : 0;
    for (int64_t n = 0; n < storage.components * box_cells(mirror.padded); n++) {
        mirror.values[n] = floor(pattern(0, (int64_t[]){n, 0, 0}) / 16) + 128 + offset;
    }
    mirror_upload(&mirror);
    return mirror;
}

static void check_reductions(const struct mirror *mirror)
{
    double sum = 0;
    double squares = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (int64_t n = 0; n < box_cells(mirror->own); n++) {
        const double value = *mirror_cell(mirror, 1, n);
        sum += value;
        squares += value * value;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    assert_exactly(reduced(mirror->field, 1, STENCIL_REDUCE_SUM), sum);
    assert_exactly(reduced(mirror->field, 1, STENCIL_REDUCE_NORM_2), sqrt(squares));
    assert_exactly(reduced(mirror->field, 1, STENCIL_REDUCE_MIN), least);
    assert_exactly(reduced(mirror->field, 1, STENCIL_REDUCE_MAX), most);
}

static void check_round_trip(const struct mirror *mirror)
{
    const uint64_t checksum = checksum_of(mirror->field);
    stencil_field *wide = make_field(stencil_field_grid(mirror->field), nth_storage(0, 2, 0));
    assert_ok(stencil_field_copy(wide, mirror->field));
    assert_ok(stencil_field_fill(mirror->field, STENCIL_ALL_COMPONENTS, 7));
    assert_exactly(reduced(mirror->field, 0, STENCIL_REDUCE_SUM),
                   7 * (double)box_cells(mirror->own));
    assert_that(checksum_of(mirror->field) != checksum);
    assert_ok(stencil_field_copy(mirror->field, wide));
    assert_mirrored(mirror);
    stencil_field_destroy(wide);
}

/* Along x alone the grid is periodic. */
static void check_exchange(const struct mirror *mirror)
{
    assert_ok(stencil_field_exchange_begin(mirror->field));
    assert_ok(stencil_field_exchange_end(mirror->field));
    const int64_t width = mirror->own.high[0];
    for (int c = 0; c < 2; c++) {
        for (int64_t n = 0; n < box_cells(mirror->own); n += width) {
            double *row = mirror_cell(mirror, c, n);
            row[-1] = row[width - 1];
            row[width] = row[0];
        }
    }
    assert_mirrored(mirror);
}

static void every_operation_works_in_every_storage(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[]){37, 3, 23}, 1);
    for (int n = 0; n < 2 * STORAGES; n++) {
        struct storage storage = nth_storage(n % STORAGES, 2, 1);
        storage.type = narrow_types[n % 2];
        const bool by_cells = n >= STORAGES;
        assert_ok(stencil_context_set_mapping(*state, by_cells ? STENCIL_MAPPING_CELL
                                                               : STENCIL_MAPPING_ROW));
        assert_ok(stencil_context_set_allocation_limit(*state, n % 3 ? 0 : 8192));
        struct mirror mirror = mirror_of_small_numbers(grid, storage);
        assert_int_equal(stencil_field_slabs(mirror.field) > 1, n % 3 == 0);
        assert_mirrored(&mirror);
        check_reductions(&mirror);
        check_round_trip(&mirror);
        check_exchange(&mirror);

        const uint64_t checksum = checksum_of(mirror.field);
        assert_ok(
            stencil_field_set_layout(mirror.field, STENCIL_SOA + STENCIL_AOS - storage.layout));
        assert_ok(stencil_field_set_halo(mirror.field, 0));
        assert_that(checksum_of(mirror.field) == checksum);
        mirror_destroy(&mirror);
    }
    assert_ok(stencil_context_set_allocation_limit(*state, 0));
    stencil_grid_destroy(grid);
}

struct rounding {
    double given, stored;
};

static void assert_stored(const stencil_field *field, struct rounding rounding, const char *how)
{
    double value = 0;
    assert_ok(stencil_field_probe(field, 0, (int64_t[]){0}, &value));
    if (value != rounding.stored && !(isnan(value) && isnan(rounding.stored))) {
        fail_with("%s turns %a into %a, not %a", how, rounding.given, value, rounding.stored);
    }
}

static void check_rounding(stencil_context *context, stencil_type type,
                           const struct rounding *cases, int count)
{
    stencil_grid *grid = make_grid(context, (int64_t[3]){1}, 0);
    stencil_field *wide = make_field(grid, nth_storage(1, 1, 0));
    stencil_field *narrow = NULL;
    assert_ok(stencil_field_create(grid, type, 1, STENCIL_SOA, &narrow));
    for (int n = 0; n < count; n++) {
        assert_ok(stencil_field_write(narrow, 0, STENCIL_F64, 1, &cases[n].given));
        assert_stored(narrow, cases[n], "writing");
        assert_ok(stencil_field_fill(narrow, 0, 99));
        assert_ok(stencil_field_fill(narrow, 0, cases[n].given));
        assert_stored(narrow, cases[n], "filling");
        assert_ok(stencil_field_fill(narrow, 0, 99));
        assert_ok(stencil_field_fill(wide, 0, cases[n].given));
        assert_ok(stencil_field_copy(narrow, wide));
        assert_stored(narrow, cases[n], "copying");
    }
    stencil_field_destroy(narrow);
    stencil_field_destroy(wide);
    stencil_grid_destroy(grid);
}

static void halves_round_to_nearest_even(void **state)
{
    const struct rounding cases[] = {
        {0.1, 0x1.998p-4},      {1 + 0x1p-11, 1},  {1 + 0x1.8p-10, 1 + 0x1p-9},
        {-0x1.4p-24, -0x1p-24}, {0x1p-26, 0},      {65519, 65504},
        {65520, INFINITY},      {-1e9, -INFINITY}, {NAN, NAN},
    };
    check_rounding(*state, STENCIL_F16, cases, COUNT(cases));
}

static void bytes_are_rounded_and_clamped(void **state)
{
    const struct rounding cases[] = {{0.4, 0},   {0.6, 1},        {2.5, 2}, {254.7, 255},
                                     {256, 255}, {INFINITY, 255}, {-1, 0},  {NAN, 0}};
    check_rounding(*state, STENCIL_U8, cases, COUNT(cases));
}

static void a_host_array_may_be_bytes_but_not_halves(void **state)
{
    const uint8_t bytes[] = {0, 1, 127, 128, 255};
    stencil_grid *grid = make_grid(*state, (int64_t[3]){COUNT(bytes)}, 0);
    for (stencil_type type = STENCIL_F32; type <= STENCIL_U8; type++) {
        stencil_field *field = NULL;
        uint8_t back[2 * COUNT(bytes)] = {0};
        assert_ok(stencil_field_create(grid, offered(type), 1, STENCIL_SOA, &field));
        assert_int_equal(stencil_field_type(field), offered(type));
        assert_ok(stencil_field_write(field, 0, STENCIL_U8, COUNT(bytes), bytes));
        assert_refused(stencil_field_write(field, 0, STENCIL_F16, COUNT(bytes), back),
                       STENCIL_ERROR_ARGUMENT, "STENCIL_F16", "STENCIL_F32");
        assert_refused(stencil_field_read(field, 0, STENCIL_F16, COUNT(bytes), back),
                       STENCIL_ERROR_ARGUMENT, "STENCIL_F16", "STENCIL_F32");
        assert_exactly(reduced(field, 0, STENCIL_REDUCE_SUM), 511);
        assert_ok(stencil_field_read(field, 0, STENCIL_U8, COUNT(bytes), back));
        assert_memory_equal(back, bytes, sizeof bytes);
        stencil_field_destroy(field);
    }
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_works_in_every_storage),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(bytes_are_rounded_and_clamped),
        cmocka_unit_test(a_host_array_may_be_bytes_but_not_halves),
    };
    return run_tap(tests, open_context, close_context);
}
