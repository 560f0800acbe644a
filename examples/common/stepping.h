/* What the time-stepping programs share: the loop, and the lines that report on it. */
#ifndef EXAMPLES_STEPPING_H
#define EXAMPLES_STEPPING_H

#include "program.h"

/* Looks at the solver, and sets the step at which to look again. One that has been reached already
 * ends the run. */
typedef stencil_status step_visitor(void *user, int64_t *next_visit);

/* Collective. Calls `visit` at once, and advances from visit to visit under a progress bar that is
 * full at `steps` steps. `seconds` gets the time that it all took. */
stencil_status step_between_visits(const struct program *program, stencil_solver *solver,
                                   int64_t cells, int64_t steps, step_visitor *visit, void *user,
                                   double *seconds);

/* The sooner of `limit` and the first multiple of `interval` (0: none) after `step`. */
int64_t next_multiple(int64_t step, int64_t interval, int64_t limit);

/* Prints the line that names the device, the type of the state and the ranks. */
void report_device(const struct program *program, stencil_type type);

/* Collective. Prints the line with the time, the rate and the checksum. Opens `json` as
 * program_begin_json does, and adds `steps` and `checksum`. */
stencil_status report_run(const struct program *program, stencil_solver *solver, int64_t cells,
                          double seconds, struct json *json);

#endif
