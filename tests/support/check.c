#include "support/check.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_brief(void)
{
    return getenv("STENCIL_TEST_BRIEF") != NULL;
}

static bool has_f64(void)
{
    static enum { UNKNOWN, NO, YES } answer;
    if (answer == UNKNOWN) {
        stencil_context *context = NULL;
        assert_ok(stencil_context_create(NULL, &context));
        answer = stencil_device_has_f64(stencil_context_device(context)) ? YES : NO;
        stencil_context_destroy(context);
    }
    return answer == YES;
}

stencil_type offered(stencil_type type)
{
    return type == STENCIL_F64 && !has_f64() ? STENCIL_F32 : type;
}

void skip_unless_offered(stencil_type type)
{
    if (offered(type) != type) {
        skip_because("the device has no fp64");
    }
}

void check_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error("%s:%d: ", file, line);
    vprint_error(format, arguments);
    print_error("\n");
    va_end(arguments);
    _fail(file, line);
    abort();
}

void check_refused(stencil_status actual, stencil_status expected, const char *const *fragments,
                   const char *call, const char *file, int line)
{
    const char *message = actual == STENCIL_OK ? "" : stencil_last_error();
    if (actual != expected) {
        check_fail(file, line, "%s gave '%s', not '%s'. %s", call, stencil_status_name(actual),
                   stencil_status_name(expected), message);
    }
    for (; *fragments; fragments++) {
        if (!strstr(message, *fragments)) {
            check_fail(file, line, "%s: '%s' is missing from '%s'", call, *fragments, message);
        }
    }
}

void check_near(double actual, double expected, double tolerance, const char *expression,
                const char *file, int line)
{
    if (!(actual == expected || fabs(actual - expected) <= tolerance)) {
        check_fail(file, line, "%s is %.17g, not %.17g within %g", expression, actual, expected,
                   tolerance);
    }
}

void *allocate(int64_t count, size_t size)
{
    void *memory = calloc(count > 0 ? (size_t)count : 1, size);
    if (!memory) {
        fail_with("no memory for %" PRId64 " elements of %zu bytes", count, size);
    }
    return memory;
}

bool use_decimal_comma(void)
{
    return setenv("LOCPATH", LOCALE_FOLDER, 1) == 0 && setlocale(LC_NUMERIC, "comma");
}
