/* The signals that ask a run to stop at a checkpoint: SIGUSR1, SIGINT and SIGTERM.
 *
 * They are blocked and then looked for, because a handler would not last: OpenCL compilers that are
 * built on LLVM install their own, and that one swallows SIGUSR1. */
#ifndef EXAMPLES_SIGNALS_H
#define EXAMPLES_SIGNALS_H

#include <stdbool.h>

/* Blocks them in this thread and in those that it starts. One that is being ignored stays so. */
void signals_hold(void);

/* Lets SIGINT and SIGTERM end the process again, and SIGUSR1 too if `all`. */
void signals_release(bool all);

/* The name of one that has come since they were held, or NULL. */
const char *signals_pending(void);

#endif
