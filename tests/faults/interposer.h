/* Stands between the library's objects and what they ask for: host memory, streams and OpenCL. It
 * makes one such call fail, and counts what is held. The linker puts it there (--wrap), so the
 * calls that a driver or netCDF makes itself are left alone. For one thread only. */
#ifndef TESTS_FAULTS_INTERPOSER_H
#define TESTS_FAULTS_INTERPOSER_H

#include <stdbool.h>
#include <stdint.h>

struct interposer {
    /* Counts the calls that could fail. The one that makes it equal to `victim` does. */
    int64_t calls, victim;
    /* The function that failed. */
    const char *struck;
    /* If set, sees each of those calls. */
    void (*observer)(const char *function);

    /* Acquired and not yet given back. */
    int64_t host_objects, device_objects;
};

extern struct interposer interposer;

/* For the wrappers: counts a call of `function`, and says whether it must fail. */
bool strikes(const char *function);

/* Starts the definition of what the library calls in place of `name`, which REAL(name) reaches. */
#define WRAP(result, name)                                                                         \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    result __wrap_##name
#define REAL(name) __real_##name

#endif
