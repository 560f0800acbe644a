/* How failures travel: a status goes up the stack, and its text waits in thread-local storage. */
#ifndef ST_BASE_ERROR_H
#define ST_BASE_ERROR_H

#include "base/text.h"

#include <stencil/status.h>

#include <fenv.h>

enum { ST_MESSAGE_SIZE = 2048 };

/* Starts a public call, and names it for later messages. Library code therefore never calls a
 * public function that can fail.
 *
 * Until the call returns, the thread is in the default floating-point mode. The host's traps would
 * fire in a driver's compiler and in any test of a NaN, and a CPU driver's threads inherit the mode
 * of the thread that starts them. */
#define ST_ENTER()                                                                                 \
    __attribute__((cleanup(st_leave), unused)) const struct st_caller caller_ = st_enter(__func__)

/* What a public call puts back. It may have come from a callback, within another call. */
struct st_caller {
    fenv_t mode;
    const char *call;
};

struct st_caller st_enter(const char *call);
void st_leave(const struct st_caller *caller);

/* Makes the current call's name and the formatted text the thread's latest error. */
__attribute__((format(printf, 1, 2))) void st_report(const char *format, ...);

/* Reports and yields `status`. As a macro it lets the analyser see which status comes back. */
#define ST_FAIL(status, ...) (st_report(__VA_ARGS__), (stencil_status)(status))

/* Returns from the calling function if `call` fails. */
#define ST_TRY(call)                                                                               \
    do {                                                                                           \
        const stencil_status tried_ = (call);                                                      \
        if (tried_ != STENCIL_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* Returns STENCIL_ERROR_ARGUMENT, with the formatted text, unless `condition` holds. */
#define ST_REQUIRE(condition, ...)                                                                 \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return ST_FAIL(STENCIL_ERROR_ARGUMENT, __VA_ARGS__);                                   \
        }                                                                                          \
    } while (0)

#define ST_NEED(pointer) ST_REQUIRE(pointer, "%s is NULL", #pointer)

/* The same as a status, for a collective call that must agree before it returns. */
#define ST_PRESENT(pointer)                                                                        \
    ((pointer) ? STENCIL_OK : ST_FAIL(STENCIL_ERROR_ARGUMENT, "%s is NULL", #pointer))

/* The earlier of two outcomes if it is a failure, else the later. */
static inline stencil_status st_first_failure(stencil_status earlier, stencil_status later)
{
    return earlier != STENCIL_OK ? earlier : later;
}

/* A failure that is remembered, and reported again by every later call that depends on it. */
struct st_sticky {
    stencil_status status;
    char message[ST_MESSAGE_SIZE];
};

/* Remembers `status` with the latest error text, if it is the first failure. Returns it. */
stencil_status st_sticky_keep(struct st_sticky *sticky, stencil_status status);
stencil_status st_sticky_check(const struct st_sticky *sticky);

#endif
