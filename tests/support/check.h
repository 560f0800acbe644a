/* cmocka, with assertions for statuses and for floating-point values. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <stencil/field.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Fails the test with a printf-style message. Unlike fail_msg it is known not to return. */
#define fail_with(...) check_fail(__FILE__, __LINE__, __VA_ARGS__)

/* Fails unless `condition` holds. The analyser can rely on it afterwards, unlike on assert_true. */
#define assert_that(condition) ((condition) ? (void)0 : fail_with("%s is false", #condition))

/* Fails, showing stencil_last_error, unless `call` returns STENCIL_OK. */
#define assert_ok(call) check_ok((call), #call, __FILE__, __LINE__)

/* Fails unless `call` returns `status` and its message holds each of the strings that follow. */
#define assert_refused(call, status, ...)                                                          \
    check_refused((call), (status), (const char *const[]){__VA_ARGS__, NULL}, #call, __FILE__,     \
                  __LINE__)

/* Fails unless |actual - expected| <= tolerance, in double precision. A NaN always fails. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

/* Fails unless the two are the same number or the same infinity. */
#define assert_exactly(actual, expected) assert_near(actual, expected, 0.0)

/* Ends the test as skipped. cmocka 1.1.5 reports its own skip() as "not ok", which Meson counts as
 * a failure, so this gives the result itself and turns cmocka's line into a comment. */
#define skip_because(reason)                                                                       \
    (print_message("ok # SKIP %s\n# ", (reason)), _skip(__FILE__, __LINE__))

/* True where STENCIL_TEST_BRIEF is set, as it is under the sanitizers. They watch only the host, so
 * a test may then thin out cases that differ only in their numbers or in the kernel that runs. */
bool is_brief(void);

/* `type`, but fp32 in place of fp64 if the default device has none. */
stencil_type offered(stencil_type type);

/* For a test that means nothing in another precision. Whatever starts a solver calls this. */
void skip_unless_offered(stencil_type type);

/* Runs an array of CMUnitTest, speaking TAP. The result is main's exit status. */
#define run_tap(tests, setup, teardown)                                                            \
    (cmocka_set_message_output(CM_OUTPUT_TAP), cmocka_run_group_tests(tests, setup, teardown) != 0)

/* Switches LC_NUMERIC to a locale with a decimal comma, if one could be made. The test then
 * `depends` on comma_locale. */
bool use_decimal_comma(void);

/* Zeroed memory for `count` elements, to be freed by the caller. Fails the test if there is none.
 */
__attribute__((returns_nonnull)) void *allocate(int64_t count, size_t size);

__attribute__((noreturn, format(printf, 3, 4))) void check_fail(const char *file, int line,
                                                                const char *format, ...);
void check_refused(stencil_status actual, stencil_status expected, const char *const *fragments,
                   const char *call, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *expression,
                const char *file, int line);

static inline void check_ok(stencil_status status, const char *call, const char *file, int line)
{
    if (status != STENCIL_OK) {
        check_fail(file, line, "%s: %s: %s", call, stencil_status_name(status),
                   stencil_last_error());
    }
}

#endif
