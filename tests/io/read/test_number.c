#include "support/check.h"
#include "support/random.h"

#include "io/base/scan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double value_of(const char *text)
{
    struct sio_number number;
    assert_true(sio_is_number(text));
    assert_that(sio_scan_number(text, &number));
    return number.value;
}

static void rounds_as_strtod_does(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        const double value = random_uniform(&seed, -1, 1) * pow(10, random_uniform(&seed, -30, 30));
        const int decimals = (int)random_integer(&seed, 0, 25);
        char text[128];
        assert_true(snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", decimals, value) > 0);
        assert_exactly(value_of(text), strtod(text, NULL));
    }
}

static void reads_every_spelling(void **state)
{
    (void)state;
    static const char *const spellings[] = {"-12.5",    "-12,5",     "-1.25D+01", "-.125d2",
                                            "-125.E-1", "-0012.500", "\u221212.5"};
    for (int i = 0; i < COUNT(spellings); i++) {
        assert_exactly(value_of(spellings[i]), -12.5);
    }
    assert_exactly(value_of("1e-99999999999999999999"), 0);
}

static void refuses_what_is_not_a_finite_number(void **state)
{
    (void)state;
    static const char *const words[] = {"",    "-",   ".",     "e5",    "1e",      "1,",   "0x10",
                                        "nan", "inf", "1e999", "1.2.3", "1,234.5", "35km", "--1"};
    for (int i = 0; i < COUNT(words); i++) {
        assert_false(sio_is_number(words[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_as_strtod_does),
        cmocka_unit_test(reads_every_spelling),
        cmocka_unit_test(refuses_what_is_not_a_finite_number),
    };
    return run_tap(tests, NULL, NULL);
}
