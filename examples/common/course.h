/* The course of a time-stepping run: the loop, its checkpoints, and resuming from one. */
#ifndef EXAMPLES_COURSE_H
#define EXAMPLES_COURSE_H

#include "premises.h"

/* Looks at the solver, and sets the step at which to look again. One that has been reached already
 * ends the run. A checkpoint comes before the visit of its step, and a resumed run starts with a
 * visit whether or not one was due. */
typedef stencil_status step_visitor(void *user, int64_t *next_visit);

enum { MOST_KEPT = 12 };

/* Starts as zeros, but for the members down to `user`. */
struct course {
    struct program *program;
    stencil_solver *solver;
    int64_t steps;         /* at most */
    int64_t earlier_steps; /* of runs that the solver has finished, such as other shots */
    step_visitor *visit;
    void *user;

    double seconds; /* that the steps have taken, those before the checkpoint included */

    struct premises premises; /* which the program states before it resumes */
    int kept;
    const char *names[MOST_KEPT];
    int64_t lengths[MOST_KEPT];
    double *values[MOST_KEPT];
    stencil_checkpoint *checkpoint; /* between the two halves of resuming */
};

/* Has checkpoints hold these values as rank 0 has them, and resuming give them to all ranks. A
 * run of another length has an array of another length, and gets the start that both share. */
void course_keep(struct course *course, const char *name, int64_t count, double *values);

/* Collective, before any output is touched. Restores the solver and what is kept, if --resume is
 * given and finds a checkpoint. Refuses one with other premises, and without --resume refuses to
 * run over one. */
stencil_status course_resume(struct course *course);

/* Collective. The same in two halves, for a solver whose set-up depends on what is kept. The second
 * passes on `status`, and is due whatever that is. */
stencil_status course_recall(struct course *course);
stencil_status course_restore(struct course *course, stencil_status status);

/* Collective. Visits at once, and advances from visit to visit under a progress bar. If it stops at
 * a checkpoint, it fails with a message that says so, and sets the program's `stopped`. */
stencil_status course_run(struct course *course);

#endif
