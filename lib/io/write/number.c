#include "number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The locale's only mark on these conversions is the radix, which may be several bytes long.
 * Replacing it afterwards cannot fail, as switching to a C locale can. */
static sio_number with_point(sio_number number, int length)
{
    if (length < 0 || (size_t)length >= sizeof number.text) {
        return (sio_number){"?"};
    }
    char *radix = number.text + strspn(number.text, "+-0123456789einfa");
    if (*radix) {
        const char *fraction = radix + strcspn(radix, "0123456789");
        *radix = '.';
        memmove(radix + 1, fraction, strlen(fraction) + 1);
    }
    return number;
}

sio_number sio_number_fixed(double value, int decimals)
{
    sio_number number = {""};
    const int length = snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
    return with_point(number, length);
}

sio_number sio_number_scientific(double value, int decimals)
{
    sio_number number = {""};
    const int length = snprintf(number.text, sizeof number.text, "%.*e", decimals, value);
    return with_point(number, length);
}

sio_number sio_number_general(double value, int digits)
{
    sio_number number = {""};
    const int length = snprintf(number.text, sizeof number.text, "%.*g", digits, value);
    return with_point(number, length);
}

sio_number sio_number_exact(double value, stencil_type type)
{
    const bool single = type == STENCIL_F32;
    const double wanted = single ? (double)(float)value : value;
    const int enough = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = single ? FLT_DIG : DBL_DIG; digits < enough; digits++) {
        /* Printed and parsed in one locale, so which one does not matter. */
        sio_number number = {""};
        const int length = snprintf(number.text, sizeof number.text, "%.*g", digits, wanted);
        if ((single ? (double)strtof(number.text, NULL) : strtod(number.text, NULL)) == wanted) {
            return with_point(number, length);
        }
    }
    return sio_number_general(wanted, enough);
}
