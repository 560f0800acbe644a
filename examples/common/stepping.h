/* What the time-stepping programs share: intervals, and the lines that report on a run. */
#ifndef EXAMPLES_STEPPING_H
#define EXAMPLES_STEPPING_H

#include "program.h"

/* The sooner of `limit` and the first multiple of `interval` (0: none) after `step`. */
int64_t next_multiple(int64_t step, int64_t interval, int64_t limit);

/* Prints the line that names the device, the type of the state and the ranks. */
void report_device(const struct program *program, stencil_type type);

/* Collective. Prints the line with the time, the rate and the checksum. Opens `json` as
 * program_begin_json does, and adds `steps`, `checksum` and, after --resume, `resumed_at`. */
stencil_status report_run(const struct program *program, stencil_solver *solver, int64_t cells,
                          double seconds, struct json *json);

#endif
