/* Runs the checks, and reports on each. */
#ifndef EXAMPLES_INFO_SELF_TEST_H
#define EXAMPLES_INFO_SELF_TEST_H

#include "program.h"

/* Refuses a choice that leaves nothing to check. `only` is part of a name, or NULL for all. */
stencil_status self_test_check_choice(const struct program *program, const char *only);

/* Collective. Adds its members to the open object of `json`, and fails if a check does. It may open
 * the program's device anew. */
stencil_status self_test_run(struct program *program, const char *only, struct json *json);

#endif
