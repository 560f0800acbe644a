#include <stencil/version.h>

/* Two levels, so that the arguments are expanded before they are quoted. */
#define QUOTED(major, minor, patch) #major "." #minor "." #patch
#define DOTTED(major, minor, patch) QUOTED(major, minor, patch)

const char *stencil_version(void)
{
    return DOTTED(STENCIL_VERSION_MAJOR, STENCIL_VERSION_MINOR, STENCIL_VERSION_PATCH);
}

bool stencil_version_at_least(int major, int minor)
{
    return STENCIL_VERSION_AT_LEAST(major, minor);
}
