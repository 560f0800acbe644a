#include "figure.h"

#include "support/check.h"

#include <math.h>
#include <stdio.h>

void accept_figure(double value, double limit, const char *format, ...)
{
    char name[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    print_message("# %s: %.3g (limit %.3g)\n", name, value, limit);
    if (!(fabs(value) <= limit)) {
        fail_with("%s is %g, beyond its limit of %g", name, value, limit);
    }
}
