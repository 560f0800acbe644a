/* Two threads with a context each. The gate 'threads' runs this under the thread sanitizer. */
#include "run.h"
#include "support/check.h"

#include <pthread.h>

enum { THREADS = 2 };

struct worker {
    pthread_t thread;
    const struct scenario *scenario;
    struct run run;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    (void)perform_cleanly(worker->scenario, &worker->run);
    return NULL;
}

static void play_at_once(const struct scenario *scenario)
{
    struct worker workers[THREADS];
    for (int n = 0; n < THREADS; n++) {
        workers[n] = (struct worker){.scenario = scenario, .run.team = &one_process};
        assert_int_equal(pthread_create(&workers[n].thread, NULL, work, &workers[n]), 0);
    }
    for (int n = 0; n < THREADS; n++) {
        assert_int_equal(pthread_join(workers[n].thread, NULL), 0);
    }
    for (int n = 0; n < THREADS; n++) {
        if (*workers[n].run.complaint) {
            fail_with("%s: %s", scenario->name, workers[n].run.complaint);
        }
    }
    assert_int_equal(workers[0].run.digest, workers[1].run.digest);
}

static void both_run_every_solver_and_agree(void **state)
{
    (void)state;
    for (const struct scenario *scenario = core_scenarios; scenario->play; scenario++) {
        play_at_once(scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_run_every_solver_and_agree),
    };
    return run_tap(tests, NULL, NULL);
}
