/* Another program that solves the same problem, and takes its turns in the race.
 *
 * It reads requests on its standard input, and answers each with a line:
 *   (at the start)  what it is, once it is ready
 *   advance N       the number of steps so far, once it has taken N more
 *   probe X Y Z     the value in that cell
 * It ends when its input does. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "program.h"

#include <sys/types.h>

enum { PEER_LINE = 256 };

/* Starts as zeros. */
struct peer {
    char name[PEER_LINE];
    pid_t process;
    FILE *requests;
    FILE *replies;
};

/* Gives the command to the shell, and waits for the peer to be ready. Stop it also after a failure.
 */
__attribute__((format(printf, 2, 3))) stencil_status peer_start(struct peer *peer,
                                                                const char *format, ...);
void peer_stop(struct peer *peer);

/* Sends a request, without its newline, and waits for the number that answers it. */
__attribute__((format(printf, 3, 4))) stencil_status
peer_ask(const struct peer *peer, double *answer, const char *format, ...);

/* Fails unless the peer has the first component of `field`, called `name`, within `limit` at the
 * cell `at`. Raises `*difference` to what it finds. */
stencil_status peer_compare(const struct peer *peer, const stencil_field *field,
                            const int64_t at[3], const char *name, double limit,
                            double *difference);

#endif
