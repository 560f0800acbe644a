/* Fields of more than 2^31 cells, which take about 9 GB. */
#include "support/mirror.h"

#include <math.h>

static void set_cell(stencil_field *field, const int64_t index[3], double value)
{
    const int64_t high[] = {index[0] + 1, index[1] + 1, index[2] + 1};
    assert_ok(stencil_field_write_box(field, 0, index, high, NULL, STENCIL_F64, 1, &value));
}

static void check_size(stencil_context *context, const int64_t size[3])
{
    if (stencil_device_memory(stencil_context_device(context)) < INT64_C(10) << 30) {
        skip_because("the device has less than 10 GiB");
        return;
    }
    stencil_grid *grid = make_grid(context, size, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 1, 0));
    const int64_t cells = box_cells(whole_box(grid));
    const int64_t wrap = INT64_C(1) << 31;
    int64_t last[3];
    int64_t alias[3];
    box_index(whole_box(grid), cells - 1, last);
    box_index(whole_box(grid), cells - 1 - wrap, alias);

    assert_ok(stencil_field_fill(field, 0, 1));
    set_cell(field, last, -3);
    double value = NAN;
    assert_ok(stencil_field_probe(field, 0, last, &value));
    assert_exactly(value, -3);
    for (stencil_mapping mapping = STENCIL_MAPPING_CELL; mapping <= STENCIL_MAPPING_ROW;
         mapping++) {
        assert_ok(stencil_context_set_mapping(context, mapping));
        assert_exactly(reduced(field, 0, STENCIL_REDUCE_SUM), (double)(cells - 4));
        assert_exactly(reduced(field, 0, STENCIL_REDUCE_MIN), -3);
    }

    /* The same values, with the odd one 2^31 cells earlier. */
    const uint64_t checksum = checksum_of(field);
    set_cell(field, last, 1);
    set_cell(field, alias, -3);
    assert_int_not_equal(checksum_of(field), checksum);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

static void an_index_exceeds_31_bits(void **state)
{
    check_size(*state, (int64_t[3]){(INT64_C(1) << 31) + 1001});
}

static void a_product_of_indices_exceeds_31_bits(void **state)
{
    check_size(*state, (int64_t[3]){1291, 1291, 1291});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_exceeds_31_bits),
        cmocka_unit_test(a_product_of_indices_exceeds_31_bits),
    };
    return run_tap(tests, open_context, close_context);
}
