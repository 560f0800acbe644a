/* The parts of examples/common that no command line reaches in full. */
#include "support/check.h"

#include "flags.h"
#include "json.h"

#include <math.h>
#include <stdlib.h>

static void sizes_have_one_to_three_axes(void **state)
{
    (void)state;
    struct size size;
    const struct flag flag = {.target = &size};
    assert_ok(parse_size(&flag, "7"));
    assert_true(size.axes == 1 && size.cells[0] == 7 && size.cells[1] == 1 && size.cells[2] == 1);
    assert_ok(parse_size(&flag, "5000000000x3x2"));
    assert_true(size.axes == 3 && size.cells[0] == 5000000000 && size.cells[2] == 2);

    const char *const bad[] = {"",   "0",   "4x",      "x4",  "4x0",
                               "-4", "4.5", "1x2x3x4", "4 x", "99999999999999999999"};
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_refused(parse_size(&flag, bad[i]), STENCIL_ERROR_ARGUMENT, "NXxNY");
        assert_int_equal(size.axes, 3);
    }
}

static void json_stays_valid_whatever_it_is_given(void **state)
{
    (void)state;
    char *text = NULL;
    size_t length = 0;
    struct json json = {.stream = open_memstream(&text, &length)};
    assert_non_null(json.stream);

    json_begin_object(&json, NULL);
    json_string(&json, "escaped", "\"\\\n");
    json_string(&json, "valid", "\xc3\xad\xf0\x9f\x8c\x8a");
    json_string(&json, "overlong, surrogate, cut", "\xc0\x80 \xed\xa0\x80 \xe2\x82");
    json_begin_array(&json, "reals");
    json_real(&json, NULL, 0.1);
    json_real(&json, NULL, 0.1 + 0.2);
    json_real(&json, NULL, NAN);
    json_real(&json, NULL, -INFINITY);
    json_end_array(&json);
    json_begin_array(&json, "empty");
    json_end_array(&json);
    json_end_object(&json);

    assert_int_equal(fclose(json.stream), 0);
    assert_string_equal(text, "{\n"
                              "  \"escaped\": \"\\\"\\\\\\u000a\",\n"
                              "  \"valid\": \"\xc3\xad\xf0\x9f\x8c\x8a\",\n"
                              "  \"overlong, surrogate, cut\": "
                              "\"\\ufffd\\ufffd \\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\",\n"
                              "  \"reals\": [\n"
                              "    0.1,\n"
                              "    0.30000000000000004,\n"
                              "    null,\n"
                              "    null\n"
                              "  ],\n"
                              "  \"empty\": []\n"
                              "}\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_have_one_to_three_axes),
        cmocka_unit_test(json_stays_valid_whatever_it_is_given),
    };
    return run_tap(tests, NULL, NULL);
}
