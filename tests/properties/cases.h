/* Seeded cases of a property.
 *
 * STENCIL_TEST_CASES sets their number, and STENCIL_TEST_SEED the first. Each names its seed on
 * standard error as it starts, so the last line before a failure, a crash or a hang says how to
 * repeat it. */
#ifndef TESTS_PROPERTIES_CASES_H
#define TESTS_PROPERTIES_CASES_H

#include "support/check.h"
#include "support/random.h"

struct dice {
    uint64_t state;
    bool is_frugal; /* the first few seeds keep to the kernels that other tests have compiled */
};

struct property {
    const char *name;
    void (*check)(struct dice *dice);
};

/* A cmocka test that calls `check` for each case. */
#define property_test(check)                                                                       \
    {                                                                                              \
#check, run_cases, .initial_state = &(struct property)                                     \
        {                                                                                          \
#check, check                                                                          \
        }                                                                                          \
    }
void run_cases(void **state);

/* From `low` to `high`, both included. */
static inline int roll(struct dice *dice, int low, int high)
{
    return (int)random_integer(&dice->state, low, high + 1);
}

static inline bool one_in(struct dice *dice, int chances)
{
    return roll(dice, 1, chances) == 1;
}

#endif
