/* Moving values between the host and a field. */
#include "shapes.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

static const stencil_status ARGUMENT = STENCIL_ERROR_ARGUMENT;
static const double UNTOUCHED = 12345;
static uint64_t seed = 1;

/* A host array of either type that holds a box, and ends with the box's last element. */
struct array {
    stencil_type type;
    struct box box;
    int64_t strides[3];
    int64_t count;
    void *data;
};

static double get(const struct array *array, int64_t at)
{
    return array->type == STENCIL_F32 ? ((float *)array->data)[at] : ((double *)array->data)[at];
}

static void set(const struct array *array, int64_t at, double value)
{
    if (array->type == STENCIL_F32) {
        ((float *)array->data)[at] = (float)value;
    } else {
        ((double *)array->data)[at] = value;
    }
}

/* With `scrambled`, the axes come in any order and there are gaps along each. */
static struct array make_array(struct box box, bool scrambled)
{
    struct array array = {random_bits(&seed) & 1 ? STENCIL_F32 : STENCIL_F64, box, .count = 1};
    const int64_t fastest = scrambled ? random_integer(&seed, 0, 3) : 0;
    int64_t stride = scrambled ? random_integer(&seed, 1, 3) : 1;
    for (int n = 0; n < 3; n++) {
        const int64_t axis = (fastest + n) % 3;
        const int64_t extent = box.high[axis] - box.low[axis];
        array.strides[axis] = stride;
        array.count += (extent - 1) * stride;
        stride *= extent + (scrambled ? random_integer(&seed, 0, 3) : 0);
    }
    array.data = allocate(array.count, array.type == STENCIL_F32 ? sizeof(float) : sizeof(double));
    for (int64_t at = 0; at < array.count; at++) {
        set(&array, at, UNTOUCHED);
    }
    return array;
}

/* Where cell `n` of the box lies in the array, and in the mirror. */
static int64_t locate(const struct array *array, int64_t n, const struct mirror *mirror,
                      int component, double **mirrored)
{
    int64_t index[3];
    box_index(array->box, n, index);
    *mirrored = mirror_at(mirror, component, index);
    int64_t at = 0;
    for (int axis = 0; axis < 3; axis++) {
        at += (index[axis] - array->box.low[axis]) * array->strides[axis];
    }
    return at;
}

/* Puts new values into both the array and the mirror. */
static void invent(const struct array *array, const struct mirror *mirror, int component)
{
    for (int64_t n = 0; n < box_cells(array->box); n++) {
        double *mirrored = NULL;
        const int64_t at = locate(array, n, mirror, component, &mirrored);
        *mirrored = (double)random_integer(&seed, -9999, 9999);
        set(array, at, *mirrored);
    }
}

/* Checks that the array holds the mirror's values and nothing else, and blanks it. */
static void verify(const struct array *array, const struct mirror *mirror, int component)
{
    for (int64_t n = 0; n < box_cells(array->box); n++) {
        double *mirrored = NULL;
        const int64_t at = locate(array, n, mirror, component, &mirrored);
        assert_exactly(get(array, at), *mirrored);
        set(array, at, UNTOUCHED);
    }
    for (int64_t at = 0; at < array->count; at++) {
        assert_exactly(get(array, at), UNTOUCHED);
    }
}

static int any_component(const struct mirror *mirror)
{
    return (int)random_integer(&seed, 0, stencil_field_components(mirror->field));
}

static void check_whole(struct mirror *mirror)
{
    const int c = any_component(mirror);
    const struct array a = make_array(mirror->own, false);
    assert_ok(stencil_field_read(mirror->field, c, a.type, a.count, a.data));
    verify(&a, mirror, c);
    invent(&a, mirror, c);
    assert_ok(stencil_field_write(mirror->field, c, a.type, a.count, a.data));
    free(a.data);
    assert_mirrored(mirror);
}

static void a_whole_component_moves_in_either_type(void **state)
{
    for_each_field(*state, 0, check_whole);
}

static void check_boxes(struct mirror *mirror)
{
    for (int n = 0; n < 4; n++) {
        const int c = any_component(mirror);
        const struct array a = make_array(random_box(mirror->padded, &seed), true);
        assert_ok(stencil_field_read_box(mirror->field, c, a.box.low, a.box.high, a.strides, a.type,
                                         a.count, a.data));
        verify(&a, mirror, c);
        invent(&a, mirror, c);
        assert_ok(stencil_field_write_box(mirror->field, c, a.box.low, a.box.high, a.strides,
                                          a.type, a.count, a.data));
        free(a.data);
    }
    assert_mirrored(mirror);
}

static void strided_boxes_touch_only_their_own_elements(void **state)
{
    for_each_field(*state, 0, check_boxes);
}

static void check_gather(struct mirror *mirror)
{
    const int c = any_component(mirror);
    const struct array a = make_array(random_box(mirror->own, &seed), false);
    const struct box box = a.box;
    assert_ok(
        stencil_field_gather(mirror->field, c, box.low, box.high, 0, a.type, a.count, a.data));
    verify(&a, mirror, c);
    invent(&a, mirror, c);
    assert_ok(
        stencil_field_scatter(mirror->field, c, box.low, box.high, 0, a.type, a.count, a.data));
    free(a.data);
    assert_mirrored(mirror);
}

static void gather_and_scatter_work_in_one_process(void **state)
{
    for_each_field(*state, 0, check_gather);
}

static void check_probes(struct mirror *mirror)
{
    const int64_t cells = box_cells(mirror->own);
    const int64_t probed[] = {0, random_integer(&seed, 0, cells), cells - 1};
    for (int n = 0; n < COUNT(probed); n++) {
        const int c = any_component(mirror);
        int64_t index[3];
        double value = NAN;
        box_index(mirror->own, probed[n], index);
        assert_ok(stencil_field_probe(mirror->field, c, index, &value));
        assert_exactly(value, pattern(c, index));
    }
}

static void probes_find_their_cell(void **state)
{
    for_each_field(*state, 0, check_probes);
}

static void conversion_rounds_to_nearest_and_keeps_special_values(void **state)
{
    const double values[] = {0.1, 1 + 0x1p-24, 1 + 0x1.8p-23, -0.0, 0x1p-140, -INFINITY, NAN};
    const float rounded[] = {0.1f, 1, 1 + 0x1p-22f, -0.0f, 0x1p-140f, -INFINITY, NAN};
    float floats[COUNT(values)];
    double doubles[COUNT(values)];
    stencil_grid *grid = make_grid(*state, (int64_t[3]){COUNT(values)}, 0);
    for (int n = 0; n < 2; n++) {
        stencil_field *field = make_field(grid, nth_storage(n, 1, 0));
        assert_ok(stencil_field_write(field, 0, STENCIL_F64, COUNT(values), values));
        assert_ok(stencil_field_read(field, 0, STENCIL_F32, COUNT(values), floats));
        assert_memory_equal(floats, rounded, sizeof floats);
        if (stencil_field_type(field) == STENCIL_F64) {
            assert_ok(stencil_field_read(field, 0, STENCIL_F64, COUNT(values), doubles));
            assert_memory_equal(doubles, values, sizeof doubles);
        }
        stencil_field_destroy(field);
    }
    stencil_grid_destroy(grid);
}

/* Both directions must refuse the box, with `fragment` in the message. */
static void refuse_box(stencil_field *field, struct box box, const int64_t *strides, int64_t count,
                       const char *fragment)
{
    double data[64] = {0};
    assert_refused(
        stencil_field_write_box(field, 0, box.low, box.high, strides, STENCIL_F64, count, data),
        ARGUMENT, "stencil_field_write_box", fragment);
    assert_refused(
        stencil_field_read_box(field, 0, box.low, box.high, strides, STENCIL_F64, count, data),
        ARGUMENT, "stencil_field_read_box", fragment);
    assert_memory_equal(data, (double[64]){0}, sizeof data);
}

static void refused_transfers_change_nothing(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){7, 5}, 0);
    struct mirror mirror = mirror_create(grid, nth_storage(0, 2, 1));
    stencil_field *field = mirror.field;
    const struct box own = mirror.own;
    const struct box padded = mirror.padded;
    double data[64] = {0};

    assert_refused(stencil_field_write(field, 0, STENCIL_F64, 34, data), ARGUMENT, "34", "35");
    assert_refused(stencil_field_read(field, 0, STENCIL_F64, 36, data), ARGUMENT, "36", "35");
    assert_refused(stencil_field_write(field, 2, STENCIL_F64, 35, data), ARGUMENT, "component");
    assert_refused(stencil_field_write(field, STENCIL_ALL_COMPONENTS, STENCIL_F64, 35, data),
                   ARGUMENT, "-1");
    assert_refused(stencil_field_write(field, 0, 9, 35, data), ARGUMENT, "9");
    assert_refused(stencil_field_write(field, 0, STENCIL_F64, 35, NULL), ARGUMENT, "NULL");
    assert_refused(stencil_field_read_box(field, 0, NULL, own.high, NULL, STENCIL_F64, 35, data),
                   ARGUMENT, "NULL");

    refuse_box(field, (struct box){{-2, 0}, {1, 1}}, NULL, 64, "-2");
    refuse_box(field, (struct box){{0, 0}, {9, 1}}, NULL, 64, "9");
    refuse_box(field, (struct box){{4, 0}, {3, 1}}, NULL, 64, "4");
    refuse_box(field, (struct box){{INT64_MIN, 0}, {INT64_MAX, 1}}, NULL, 64, "9223372036854775");
    refuse_box(field, own, NULL, 34, "35");
    refuse_box(field, own, (int64_t[]){1, 10}, 46, "47");
    refuse_box(field, own, (int64_t[]){1, -7}, 64, "-7");
    refuse_box(field, own, (int64_t[]){0, 7}, 64, "stride");
    assert_int_not_equal(stencil_field_write_box(field, 0, own.low, own.high,
                                                 (int64_t[]){1, INT64_MAX / 2}, STENCIL_F64, 64,
                                                 data),
                         STENCIL_OK);

    assert_refused(
        stencil_field_scatter(field, 0, padded.low, padded.high, 0, STENCIL_F64, 63, data),
        ARGUMENT, "-1");
    assert_refused(stencil_field_scatter(field, 0, own.low, own.high, 3, STENCIL_F64, 35, data),
                   ARGUMENT, "3");
    assert_refused(stencil_field_gather(field, 0, own.low, own.high, 0, STENCIL_F64, 34, data),
                   ARGUMENT, "34", "35");
    assert_refused(stencil_field_probe(field, 0, (int64_t[]){7, 0}, data), ARGUMENT, "7");
    assert_refused(stencil_field_probe(field, 0, (int64_t[]){0, INT64_MAX}, data), ARGUMENT,
                   "9223372036854775807");
    assert_refused(stencil_field_probe(field, 0, own.low, NULL), ARGUMENT, "NULL");

    assert_mirrored(&mirror);
    mirror_destroy(&mirror);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_component_moves_in_either_type),
        cmocka_unit_test(strided_boxes_touch_only_their_own_elements),
        cmocka_unit_test(gather_and_scatter_work_in_one_process),
        cmocka_unit_test(probes_find_their_cell),
        cmocka_unit_test(conversion_rounds_to_nearest_and_keeps_special_values),
        cmocka_unit_test(refused_transfers_change_nothing),
    };
    return run_tap(tests, open_context, close_context);
}
