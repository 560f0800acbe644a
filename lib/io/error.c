#include "error.h"

#include <stdarg.h>
#include <stdio.h>

void sio_report(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)stencil_set_last_error(STENCIL_OK, length < 0 ? format : message);
}
