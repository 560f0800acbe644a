/* The programs fail as the library does: a status goes up the stack, and stencil_last_error holds
 * its text. */
#ifndef EXAMPLES_FAILURE_H
#define EXAMPLES_FAILURE_H

#include <stencil/status.h>

#include <stdint.h>

/* Makes the formatted text the latest error. An argument may be stencil_last_error() itself. */
__attribute__((format(printf, 1, 2))) void set_error(const char *format, ...);

/* Sets the error text and yields `status`. */
#define FAIL(status, ...) (set_error(__VA_ARGS__), (status))

/* The same for something that the user asked for and cannot have. */
#define REFUSE(...) FAIL(STENCIL_ERROR_ARGUMENT, __VA_ARGS__)

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const stencil_status tried_ = (call);                                                      \
        if (tried_ != STENCIL_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* The latest error without the name of the library call in front, which tells a user nothing. */
const char *error_text(void);

/* Allocates `count` zeros, which the caller frees. Fails if they do not fit. */
stencil_status allocate_reals(int64_t count, double **values);

#endif
