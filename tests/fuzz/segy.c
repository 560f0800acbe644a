#include "target.h"

#include <stencil/io_seismic.h>

void exercise(const char *path)
{
    static double samples[UINT16_MAX];
    stencil_segy *file = NULL;
    if (!accepted(stencil_segy_open(path, &file))) {
        return;
    }
    const int64_t count = stencil_segy_samples(file);
    require(count >= 1 && count <= UINT16_MAX, "a trace has 1 to 65535 samples");
    require_finite(2, (double[]){stencil_segy_interval(file), stencil_segy_delay(file)});
    for (int64_t trace = 0; trace < stencil_segy_traces(file); trace++) {
        double places[6];
        (void)accepted(stencil_segy_read(file, trace, 0, count, samples));
        if (accepted(stencil_segy_get_positions(file, trace, places, places + 3))) {
            require_finite(6, places);
        }
    }
    stencil_segy_destroy(file);
}
