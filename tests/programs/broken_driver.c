/* Linked into a program, lets the environment set the faults of support/driver.h. */
#include "support/driver.h"

#include <stdlib.h>

/* As a signal would, this flushes nothing. */
static void crash(const size_t *global, const size_t *local)
{
    (void)global, (void)local;
    _Exit(70);
}

__attribute__((constructor)) static void break_the_driver(void)
{
    static const struct disguise without_f64 = {"narrow", CL_DEVICE_TYPE_CPU, true, .lacks_f64 = 1};
    const char *launch = getenv("BROKEN_LAUNCH");
    driver.launches_until_failure = launch ? (int)strtol(launch, NULL, 10) : 0;
    driver.on_launch = getenv("BROKEN_CRASH") ? crash : NULL;
    driver.prologue = getenv("BROKEN_PROLOGUE");
    if (getenv("BROKEN_F64") && !wear_disguises(&without_f64, 1)) {
        exit(77); /* the test skips: disguises need PoCL */
    }
}
