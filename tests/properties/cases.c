#include "cases.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_CASES = 8, BRIEF_CASES = 2 };

static long setting(const char *variable, long otherwise, long least)
{
    const char *text = getenv(variable);
    char *end = NULL;
    const long value = text ? strtol(text, &end, 10) : otherwise;
    if (text && (end == text || *end || value < least)) {
        fail_with("%s is \"%s\"; it must be a whole number from %ld", variable, text, least);
    }
    return value;
}

void run_cases(void **state)
{
    const struct property *property = *state;
    const long first = setting("STENCIL_TEST_SEED", 0, 0);
    const long count = setting("STENCIL_TEST_CASES", is_brief() ? BRIEF_CASES : USUAL_CASES, 1);
    for (long seed = first; seed < first + count; seed++) {
        struct dice dice = {(uint64_t)seed, seed < USUAL_CASES};
        for (const char *letter = property->name; *letter; letter++) {
            dice.state = random_bits(&dice.state) + (uint64_t)*letter;
        }
        (void)fprintf(stderr, "%s: STENCIL_TEST_SEED=%ld\n", property->name, seed);
        property->check(&dice);
    }
}
