#include "target.h"

#include <stencil/io_read.h>

void exercise(const char *path)
{
    stencil_scenario *scenario = NULL;
    if (!accepted(stencil_scenario_open(path, &scenario))) {
        return;
    }
    const int64_t width = stencil_scenario_size(scenario, 0);
    for (int64_t row = stencil_scenario_size(scenario, 1) - 1; row >= 0; row--) {
        double node[2];
        require(stencil_scenario_read(scenario, (int64_t[]){width - 1, row},
                                      (int64_t[]){width, row + 1}, &node[0],
                                      &node[1]) == STENCIL_OK,
                "a scenario that opens can be read");
        require_finite(2, node);
        require(node[0] >= 0, "no depth is negative");
    }
    stencil_scenario_destroy(scenario);
}
