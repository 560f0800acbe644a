#include "base/environment.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

stencil_status st_read_choice(const char *variable, const struct st_choice choices[2], int *value)
{
    const char *word = getenv(variable);
    if (!word || !*word) {
        return STENCIL_OK;
    }
    const struct st_choice *chosen = &choices[strcmp(word, choices[0].word) != 0];
    ST_REQUIRE(strcmp(word, chosen->word) == 0, "%s is \"%s\"; set it to %s or %s, or unset it",
               variable, word, choices[0].word, choices[1].word);
    *value = chosen->value;
    return STENCIL_OK;
}
