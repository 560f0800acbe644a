#include "signals.h"

#include <signal.h>
#include <stddef.h>

/* No call here can fail, since all the signals exist. */
static const struct {
    int number;
    const char *name;
} stops[] = {{SIGUSR1, "SIGUSR1"}, {SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}};

enum { STOPS = sizeof stops / sizeof *stops };

static void mask(int how, int first)
{
    sigset_t set;
    (void)sigemptyset(&set);
    for (int i = first; i < STOPS; i++) {
        struct sigaction action;
        if (sigaction(stops[i].number, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            (void)sigaddset(&set, stops[i].number);
        }
    }
    (void)pthread_sigmask(how, &set, NULL);
}

void signals_hold(void)
{
    mask(SIG_BLOCK, 0);
}

void signals_release(bool all)
{
    mask(SIG_UNBLOCK, all ? 0 : 1);
}

const char *signals_pending(void)
{
    sigset_t set;
    for (int i = 0; i < STOPS; i++) {
        if (sigpending(&set) == 0 && sigismember(&set, stops[i].number) == 1) {
            return stops[i].name;
        }
    }
    return NULL;
}
