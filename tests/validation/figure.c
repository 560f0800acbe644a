#include "figure.h"

#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

void note_point(double x, double computed, double exact)
{
    if (getenv("STENCIL_TEST_POINTS")) {
        print_message("# point %.9g %.9g %.9g\n", x, computed, exact);
    }
}
