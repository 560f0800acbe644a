/* Defaults that come from environment variables. */
#ifndef ST_BASE_ENVIRONMENT_H
#define ST_BASE_ENVIRONMENT_H

#include <stencil/status.h>

struct st_choice {
    const char *word;
    int value;
};

/* Sets `*value` to that of the choice which `variable` names, and leaves it if that is unset or
 * empty. Refuses any other word. */
stencil_status st_read_choice(const char *variable, const struct st_choice choices[2], int *value);

#endif
