/* What the checks of the self-test share: a problem set up from formulas, and its error. */
#ifndef EXAMPLES_INFO_TRIAL_H
#define EXAMPLES_INFO_TRIAL_H

#include "program.h"

#define PI 3.14159265358979323846

enum { MOST_TRIAL_FIELDS = 4 };

/* A grid of unit spacing. Widths are chosen to end in the middle of a vector and of a work-group.
 */
struct shape {
    int axes;
    int64_t size[3];
    stencil_centring centring;
    bool periodic[3];
};

/* One run of one check. It owns the handles, so a check can return at any point. */
struct trial {
    const struct program *program;
    stencil_type type;
    int variant; /* from the table of checks */

    struct shape shape;
    stencil_grid *grid;
    stencil_field *fields[MOST_TRIAL_FIELDS];
    int field_count;
    stencil_solver *solver;
    stencil_kernel *kernel;

    double error; /* the largest on this rank so far */
};

struct place {
    const struct shape *shape;
    int64_t index[3];
    double x[3]; /* from 0 at the low wall to 1 at the high one; 1/2 along an axis that is absent */
    int component;
};

typedef double formula(const struct place *at);

/* From wall to wall, or one period. */
double length_along(const struct shape *shape, int axis);

/* All that return a status are collective. */

stencil_status trial_grid(struct trial *trial, struct shape shape);

/* A field of the trial's type and the program's layout. NULL `values` are zeros. */
stencil_status trial_field(struct trial *trial, int components, formula *values,
                           stencil_field **field);

/* An empty place for a field that the trial is to destroy. */
stencil_field **trial_slot(struct trial *trial);

/* Counts the difference between two numbers as an error, relative to `scale`. */
void trial_note(struct trial *trial, double found, double exact, double scale);

/* The same for every value of `field` and `factor` times the formula, which peaks at about 1. */
stencil_status trial_compare(struct trial *trial, const stencil_field *field, double factor,
                             formula *exact);

/* Takes `steps` steps, and compares the solver's field called `name`. */
stencil_status trial_advance(struct trial *trial, int64_t steps, const char *name, double factor,
                             formula *exact);

/* Makes `error` the largest of all ranks. */
stencil_status trial_share_error(struct trial *trial);

void trial_release(struct trial *trial);

#endif
