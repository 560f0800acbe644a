#include "peer.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

static stencil_status read_line(const struct peer *peer, char line[PEER_LINE])
{
    if (!fgets(line, PEER_LINE, peer->replies)) {
        return FAIL(STENCIL_ERROR_STATE, "the peer ended without an answer");
    }
    line[strcspn(line, "\n")] = '\0';
    return STENCIL_OK;
}

/* Opens a pipe whose end `ours` becomes `stream`. The other end is for the peer. */
static stencil_status open_pipe(int ours, FILE **stream, int *theirs)
{
    int ends[2];
    if (pipe(ends) != 0) {
        return FAIL(STENCIL_ERROR_STATE, "no pipe to the peer: %s", strerror(errno));
    }
    *theirs = ends[1 - ours];
    *stream = fdopen(ends[ours], ours == READ_END ? "r" : "w");
    if (!*stream) {
        close(ends[ours]);
        return FAIL(STENCIL_ERROR_MEMORY, "no stream to the peer");
    }
    return STENCIL_OK;
}

static stencil_status spawn(struct peer *peer, const char *command, int input, int output)
{
    const int our_ends[2] = {fileno(peer->requests), fileno(peer->replies)};
    peer->process = fork();
    if (peer->process < 0) {
        return FAIL(STENCIL_ERROR_STATE, "cannot start the peer: %s", strerror(errno));
    }
    if (peer->process == 0) {
        close(our_ends[0]);
        close(our_ends[1]);
        if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0) {
            execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        }
        _exit(127);
    }
    return STENCIL_OK;
}

stencil_status peer_start(struct peer *peer, const char *format, ...)
{
    char command[PATH_SIZE];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_SIZE) {
        return REFUSE("the command of a peer is longer than %d characters", PATH_SIZE - 1);
    }
    /* A peer that dies is then an error to report, and not the end of this program. */
    (void)signal(SIGPIPE, SIG_IGN);
    int their_ends[2] = {-1, -1};
    stencil_status status = open_pipe(WRITE_END, &peer->requests, &their_ends[0]);
    if (status == STENCIL_OK) {
        status = open_pipe(READ_END, &peer->replies, &their_ends[1]);
    }
    if (status == STENCIL_OK) {
        status = spawn(peer, command, their_ends[0], their_ends[1]);
    }
    for (int n = 0; n < 2 && their_ends[n] >= 0; n++) {
        close(their_ends[n]);
    }
    return status == STENCIL_OK ? read_line(peer, peer->name) : status;
}

void peer_stop(struct peer *peer)
{
    if (peer->requests) {
        (void)fclose(peer->requests);
    }
    if (peer->replies) {
        (void)fclose(peer->replies);
    }
    if (peer->process > 0) {
        (void)waitpid(peer->process, NULL, 0);
    }
    *peer = (struct peer){0};
}

stencil_status peer_ask(const struct peer *peer, double *answer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int written = vfprintf(peer->requests, format, arguments);
    va_end(arguments);
    if (written < 0 || fputc('\n', peer->requests) == EOF || fflush(peer->requests) != 0) {
        return FAIL(STENCIL_ERROR_STATE, "the peer does not listen: %s", strerror(errno));
    }
    char line[PEER_LINE];
    TRY(read_line(peer, line));
    if (!scan_reals(line, ' ', 1, answer)) {
        return FAIL(STENCIL_ERROR_STATE, "the peer answered '%s' and not a number", line);
    }
    return STENCIL_OK;
}

stencil_status peer_compare(const struct peer *peer, const stencil_field *field,
                            const int64_t at[3], const char *name, double limit, double *difference)
{
    double ours = 0;
    double theirs = 0;
    TRY(stencil_field_probe(field, 0, at, &ours));
    TRY(peer_ask(peer, &theirs, "probe %" PRId64 " %" PRId64 " %" PRId64, at[0], at[1], at[2]));
    if (!(fabs(ours - theirs) <= limit)) {
        return FAIL(STENCIL_ERROR_STATE,
                    "wrong result: the %s is %.17g and the peer's %.17g; they may differ by %g",
                    name, ours, theirs, limit);
    }
    *difference = fmax(*difference, fabs(ours - theirs));
    return STENCIL_OK;
}
