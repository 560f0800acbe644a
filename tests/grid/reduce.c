/* Reductions, dot products and checksums. */
#include "shapes.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

static const stencil_status ARGUMENT = STENCIL_ERROR_ARGUMENT;
static const int ALL = STENCIL_ALL_COMPONENTS;

static double rounded_product(stencil_type type, double a, double b)
{
    return type == STENCIL_F32 ? (double)(float)(a * b) : a * b;
}

static double dot(const stencil_field *a, const stencil_field *b, int component)
{
    double result = 0;
    assert_ok(stencil_field_dot(a, b, component, &result));
    return result;
}

/* The pattern's sums are exact on the host, so the device has no room to differ. */
static void check_components(const struct mirror *mirror, int first, int last, int component)
{
    const stencil_field *field = mirror->field;
    double sum = 0;
    double absolute = 0;
    double squares = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (int c = first; c <= last; c++) {
        for (int64_t n = 0; n < box_cells(mirror->own); n++) {
            const double value = *mirror_cell(mirror, c, n);
            sum += value;
            absolute += fabs(value);
            squares += rounded_product(stencil_field_type(field), value, value);
            least = fmin(least, value);
            most = fmax(most, value);
        }
    }
    assert_exactly(reduced(field, component, STENCIL_REDUCE_SUM), sum);
    assert_exactly(reduced(field, component, STENCIL_REDUCE_MIN), least);
    assert_exactly(reduced(field, component, STENCIL_REDUCE_MAX), most);
    assert_exactly(reduced(field, component, STENCIL_REDUCE_NORM_1), absolute);
    assert_exactly(reduced(field, component, STENCIL_REDUCE_NORM_2), sqrt(squares));
    assert_exactly(reduced(field, component, STENCIL_REDUCE_NORM_MAX), fmax(most, -least));
}

static void check_reductions(struct mirror *mirror)
{
    const int last = stencil_field_components(mirror->field) - 1;
    check_components(mirror, last, last, last);
    check_components(mirror, 0, last, ALL);
}

static void reductions_match_the_host_and_skip_halo_and_padding(void **state)
{
    for_each_field(*state, 0, check_reductions);
}

static void check_dot(struct mirror *a)
{
    const stencil_type type = stencil_field_type(a->field);
    const int components = stencil_field_components(a->field);
    const struct storage storage = {type, components, STENCIL_AOS, STENCIL_ROWS_ALIGNED, 1};
    struct mirror b = mirror_create(stencil_field_grid(a->field), storage);
    double all = 0;
    double last = 0;
    for (int c = 0; c < components; c++) {
        last = 0;
        for (int64_t n = 0; n < box_cells(b.own); n++) {
            *mirror_cell(&b, c, n) = pattern(c, (int64_t[]){n, 7, 7});
            last += rounded_product(type, *mirror_cell(a, c, n), *mirror_cell(&b, c, n));
        }
        all += last;
    }
    mirror_upload(&b);
    assert_exactly(dot(a->field, b.field, components - 1), last);
    assert_exactly(dot(b.field, a->field, ALL), all);
    mirror_destroy(&b);
}

static void dot_products_match_the_host_across_storages(void **state)
{
    for_each_field(*state, 0, check_dot);
}

static void check_checksum(struct mirror *mirror)
{
    const struct storage plain = {stencil_field_type(mirror->field),
                                  stencil_field_components(mirror->field), STENCIL_SOA,
                                  STENCIL_ROWS_PACKED, 0};
    stencil_grid *grid = stencil_field_grid(mirror->field);
    stencil_context *context = stencil_grid_context(grid);
    const stencil_mapping mapping = stencil_context_mapping(context);
    const uint64_t checksum = checksum_of(mirror->field);

    assert_ok(stencil_context_set_allocation_limit(context, 0));
    assert_ok(stencil_context_set_mapping(context, STENCIL_MAPPING_CELL));
    struct mirror twin = mirror_create(grid, plain);
    assert_int_equal(checksum_of(twin.field), checksum);
    mirror_destroy(&twin);
    assert_ok(stencil_context_set_mapping(context, mapping));

    double *last = mirror_cell(mirror, plain.components - 1, box_cells(mirror->own) - 1);
    *last = plain.type == STENCIL_F32 ? nextafterf((float)*last, 1e9f) : nextafter(*last, 1e9);
    mirror_upload(mirror);
    assert_int_not_equal(checksum_of(mirror->field), checksum);
}

static void checksums_ignore_storage_and_notice_one_bit(void **state)
{
    for_each_field(*state, 0, check_checksum);
}

static void checksums_notice_position_and_the_sign_of_zero(void **state)
{
    enum { CELLS = 2 * 3 * 2, SLOTS = 2 * CELLS };
    stencil_grid *grid = make_grid(*state, (int64_t[3]){2, 3, 2}, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 2, 0));
    uint64_t seen[SLOTS + 1];
    for (int slot = 0; slot <= SLOTS; slot++) {
        float values[SLOTS + 1] = {0};
        values[slot] = -0.0f;
        assert_ok(stencil_field_write(field, 0, STENCIL_F32, CELLS, values));
        assert_ok(stencil_field_write(field, 1, STENCIL_F32, CELLS, values + CELLS));
        seen[slot] = checksum_of(field);
        for (int earlier = 0; earlier < slot; earlier++) {
            assert_int_not_equal(seen[slot], seen[earlier]);
        }
    }
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

/* A few values, and what each of the six reductions makes of them among zeros. */
struct extreme {
    double values[3];
    double sum, min, max, norm_1, norm_2, norm_max;
};

static void check_extreme(stencil_field *field, const struct extreme *extreme)
{
    /* In a vector's lanes, in a later work-group, and in a row's remainder. */
    const int64_t places[][2] = {{1, 0}, {20, 17}, {36, 30}};
    assert_ok(stencil_field_fill(field, 0, 0));
    for (int n = 0; n < COUNT(places); n++) {
        const int64_t high[] = {places[n][0] + 1, places[n][1] + 1};
        assert_ok(stencil_field_write_box(field, 0, places[n], high, NULL, STENCIL_F64, 1,
                                          &extreme->values[n]));
    }
    const double expected[] = {extreme->sum,    extreme->min,    extreme->max,
                               extreme->norm_1, extreme->norm_2, extreme->norm_max};
    for (int n = 0; n < COUNT(expected); n++) {
        const double actual = reduced(field, 0, STENCIL_REDUCE_SUM + n);
        if (isnan(expected[n]) ? !isnan(actual) : actual != expected[n]) {
            fail_with("reduction %d of %a, %a, %a in type %d is %a, not %a", STENCIL_REDUCE_SUM + n,
                      extreme->values[0], extreme->values[1], extreme->values[2],
                      stencil_field_type(field), actual, expected[n]);
        }
    }
}

/* `scale` is a power of two that multiplies the values, and so every result. */
static void check_extremes(stencil_context *context, stencil_type type, struct extreme extreme,
                           double scale)
{
    const struct extreme scaled = {
        {extreme.values[0] * scale, extreme.values[1] * scale, extreme.values[2] * scale},
        extreme.sum * scale,
        extreme.min * scale,
        extreme.max * scale,
        extreme.norm_1 * scale,
        extreme.norm_2 * scale,
        extreme.norm_max * scale,
    };
    stencil_grid *grid = make_grid(context, (int64_t[3]){37, 31}, 0);
    for (stencil_mapping mapping = STENCIL_MAPPING_CELL; mapping <= STENCIL_MAPPING_ROW;
         mapping++) {
        assert_ok(stencil_context_set_mapping(context, mapping));
        stencil_field *field = NULL;
        assert_ok(stencil_field_create(grid, type, 1, STENCIL_SOA, &field));
        check_extreme(field, &scaled);
        stencil_field_destroy(field);
    }
    stencil_grid_destroy(grid);
}

static void check_both_types(stencil_context *context, struct extreme extreme)
{
    check_extremes(context, STENCIL_F32, extreme, 1);
    check_extremes(context, offered(STENCIL_F64), extreme, 1);
}

static void a_small_term_survives_the_cancellation_of_large_ones(void **state)
{
    const double big = 0x1p80;
    check_both_types(*state,
                     (struct extreme){{big, 3, -big}, 3, -big, big, 2 * big, sqrt(2) * big, big});
}

/* The squares of these values are out of the type's range, though the norm is not. */
static void huge_and_tiny_values_keep_their_digits(void **state)
{
    const struct extreme triple = {{3, -12, 4}, -5, -12, 4, 19, 13, 12};
    check_extremes(*state, STENCIL_F32, triple, 0x1p124);
    check_extremes(*state, STENCIL_F32, triple, 0x1p-126);
    skip_unless_offered(STENCIL_F64);
    check_extremes(*state, STENCIL_F64, triple, 0x1p1019);
    check_extremes(*state, STENCIL_F64, triple, 0x1p-1022);
    check_extremes(*state, STENCIL_F64, triple, 0x1p-1060);
}

static void a_sum_overflows_only_if_its_result_does(void **state)
{
    check_extremes(*state, STENCIL_F32, (struct extreme){{1, 1, 1}, 3, 0, 1, 3, sqrt(3), 1},
                   0x1p127);
    skip_unless_offered(STENCIL_F64);
    const double x = 0x1p1023;
    check_extremes(*state, STENCIL_F64,
                   (struct extreme){{x, x, -x}, x, -x, x, INFINITY, sqrt(3) * x, x}, 1);
}

static void zeros_reduce_to_zero(void **state)
{
    check_both_types(*state, (struct extreme){{0, -0.0, 0}, 0, 0, 0, 0, 0, 0});
}

static void infinities_follow_ieee_arithmetic(void **state)
{
    const double inf = INFINITY;
    check_both_types(*state, (struct extreme){{1, inf, -2}, inf, -2, inf, inf, inf, inf});
    check_both_types(*state, (struct extreme){{1, 2, -inf}, -inf, -inf, 2, inf, inf, inf});
    check_both_types(*state, (struct extreme){{inf, 1, -inf}, NAN, -inf, inf, inf, inf, inf});
}

static void a_nan_anywhere_gives_nan(void **state)
{
    for (int n = 0; n < 3; n++) {
        struct extreme extreme = {{INFINITY, 1, -1}, NAN, NAN, NAN, NAN, NAN, NAN};
        extreme.values[n] = n == 1 ? -NAN : NAN;
        check_both_types(*state, extreme);
    }
}

/* Each value meets its negative somewhere else, so that only the one in the middle remains. */
static void a_long_sum_is_exact(void **state)
{
    enum { CELLS = 1021 * 257 };
    stencil_grid *grid = make_grid(*state, (int64_t[3]){1021, 257}, 0);
    double *values = allocate(CELLS, sizeof *values);
    uint64_t seed = 2;
    for (int n = 0; n < CELLS / 2; n++) {
        values[n] = ldexp(random_uniform(&seed, 1, 2), (int)random_integer(&seed, -12, 12));
        values[CELLS - 1 - n] = -values[n];
    }
    values[CELLS / 2] = 0x1p-60;
    for (int n = 0; n < 4; n++) {
        assert_ok(stencil_context_set_mapping(*state, STENCIL_MAPPING_CELL + n / 2));
        stencil_field *field = make_field(grid, nth_storage(n % 2, 1, 0));
        assert_ok(stencil_field_write(field, 0, STENCIL_F64, CELLS, values));
        assert_exactly(reduced(field, 0, STENCIL_REDUCE_SUM), 0x1p-60);
        stencil_field_destroy(field);
    }
    free(values);
    stencil_grid_destroy(grid);
}

static void dot_products_handle_extreme_values(void **state)
{
    static const struct {
        double a[3], b[3], dot;
    } cases[] = {
        {{0x1p40, 1, 0x1p40}, {0x1p40, 3, -0x1p40}, 3},
        {{0x1p100, 0x1p-100, 0}, {0x1p-100, 0x1p101, 0x1p120}, 3},
        {{INFINITY, 1, 1}, {-1, 1, 1}, -INFINITY},
        {{INFINITY, 1, 1}, {0, 1, 1}, NAN},
        {{1, 0, 1}, {1, NAN, 1}, NAN},
    };
    stencil_grid *grid = make_grid(*state, (int64_t[3]){3}, 0);
    for (int n = 0; n < 2 * COUNT(cases); n++) {
        stencil_field *a = make_field(grid, nth_storage(n % 2, 1, 0));
        stencil_field *b = make_field(grid, nth_storage(n % 2, 1, 0));
        assert_ok(stencil_field_write(a, 0, STENCIL_F64, 3, cases[n / 2].a));
        assert_ok(stencil_field_write(b, 0, STENCIL_F64, 3, cases[n / 2].b));
        if (isnan(cases[n / 2].dot)) {
            assert_true(isnan(dot(a, b, 0)));
        } else {
            assert_exactly(dot(a, b, 0), cases[n / 2].dot);
        }
        stencil_field_destroy(a);
        stencil_field_destroy(b);
    }
    stencil_grid_destroy(grid);
}

static void bad_reductions_are_refused(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){5}, 0);
    stencil_grid *other = make_grid(*state, (int64_t[3]){6}, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 2, 0));
    stencil_field *unlike[] = {
        make_field(other, nth_storage(0, 2, 0)),
        make_field(grid, (struct storage){STENCIL_F16, 2, STENCIL_SOA, STENCIL_ROWS_ALIGNED, 0}),
        make_field(grid, nth_storage(0, 3, 0))};
    const char *const differences[] = {"grid", "type", "components"};
    double result = 0;
    assert_refused(stencil_field_reduce(field, 2, STENCIL_REDUCE_SUM, &result), ARGUMENT,
                   "component");
    assert_refused(stencil_field_reduce(field, 0, 7, &result), ARGUMENT, "7");
    assert_refused(stencil_field_reduce(field, 0, STENCIL_REDUCE_SUM, NULL), ARGUMENT, "NULL");
    assert_refused(stencil_field_checksum(field, NULL), ARGUMENT, "NULL");
    assert_refused(stencil_field_dot(field, NULL, 0, &result), ARGUMENT, "NULL");
    assert_refused(stencil_field_dot(field, field, -2, &result), ARGUMENT, "-2");
    for (int n = 0; n < COUNT(differences); n++) {
        assert_refused(stencil_field_dot(field, unlike[n], 0, &result), ARGUMENT, differences[n]);
        stencil_field_destroy(unlike[n]);
    }
    stencil_field_destroy(field);
    stencil_grid_destroy(other);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_match_the_host_and_skip_halo_and_padding),
        cmocka_unit_test(dot_products_match_the_host_across_storages),
        cmocka_unit_test(checksums_ignore_storage_and_notice_one_bit),
        cmocka_unit_test(checksums_notice_position_and_the_sign_of_zero),
        cmocka_unit_test(a_small_term_survives_the_cancellation_of_large_ones),
        cmocka_unit_test(huge_and_tiny_values_keep_their_digits),
        cmocka_unit_test(a_sum_overflows_only_if_its_result_does),
        cmocka_unit_test(zeros_reduce_to_zero),
        cmocka_unit_test(infinities_follow_ieee_arithmetic),
        cmocka_unit_test(a_nan_anywhere_gives_nan),
        cmocka_unit_test(a_long_sum_is_exact),
        cmocka_unit_test(dot_products_handle_extreme_values),
        cmocka_unit_test(bad_reductions_are_refused),
    };
    return run_tap(tests, open_context, close_context);
}
