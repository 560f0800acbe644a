#include "error.h"

#include <locale.h>
#include <stdio.h>

static _Thread_local const char *current_call = "libstencil-io";

fenv_t sio_enter(const char *call)
{
    current_call = call;
    fenv_t hosts_mode;
    (void)fegetenv(&hosts_mode);
    (void)fesetenv(FE_DFL_ENV);
    return hosts_mode;
}

void sio_leave(const fenv_t *hosts_mode)
{
    (void)fesetenv(hosts_mode);
}

const char *sio_call(void)
{
    return current_call;
}

void sio_vformat(char *text, size_t size, const char *format, va_list arguments)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t callers = uselocale(plain);
    if (vsnprintf(text, size, format, arguments) < 0) {
        (void)snprintf(text, size, "%s", format);
    }
    if (plain) {
        (void)uselocale(callers);
        freelocale(plain);
    }
}

void sio_format(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sio_vformat(text, size, format, arguments);
    va_end(arguments);
}

void sio_report(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    sio_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)stencil_set_last_error(STENCIL_OK, message);
}

stencil_status sio_check_choice(const char *call, const char *name, int value, int first, int last)
{
    if (value < first || value > last) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: %s is %d; choose from %d to %d", call, name,
                        value, first, last);
    }
    return STENCIL_OK;
}
