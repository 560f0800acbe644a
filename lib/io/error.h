/* Error reporting for libstencil-io, which sees only the core's public API. */
#ifndef SIO_ERROR_H
#define SIO_ERROR_H

#include <stencil/status.h>

/* Makes the formatted text the thread's latest error. */
__attribute__((format(printf, 1, 2))) void sio_report(const char *format, ...);

/* Reports and yields `status`. As a macro it lets the analyser see which status comes back. */
#define SIO_FAIL(status, ...) (sio_report(__VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define SIO_TRY(call)                                                                              \
    do {                                                                                           \
        const stencil_status tried_ = (call);                                                      \
        if (tried_ != STENCIL_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* Returns from the calling function if the argument `pointer` is NULL. */
#define SIO_NEED(pointer)                                                                          \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer);         \
        }                                                                                          \
    } while (0)

#endif
