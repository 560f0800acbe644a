/* Numbers as text, with a decimal point whatever the caller's locale. */
#ifndef SIO_WRITE_NUMBER_H
#define SIO_WRITE_NUMBER_H

#include <stencil/field.h>

typedef struct sio_number {
    char text[40];
} sio_number;

/* As "%.*f", "%.*e" and "%.*g". A number that is too long for the text comes out as "?". */
sio_number sio_number_fixed(double value, int decimals);
sio_number sio_number_scientific(double value, int decimals);
sio_number sio_number_general(double value, int digits);

/* As "%g", with enough digits to read back as the same `type`. */
sio_number sio_number_exact(double value, stencil_type type);

#endif
