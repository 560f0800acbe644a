/* One entry for each solver. The fault, portability, checkpoint, queue and property tests all take
 * their solvers from this list. */
#ifndef TESTS_CATALOGUE_CATALOGUE_H
#define TESTS_CATALOGUE_CATALOGUE_H

#include <stencil/stencil.h>

enum { PERIODIC_X = 1, PERIODIC_Y = 2, PERIODIC_Z = 4 };

/* How an entry's problem is posed. Zeros give the usual one, in fp32 and SoA, in one process. */
struct setting {
    stencil_type type;
    int64_t size[3];   /* 0 for an axis that the grid lacks */
    unsigned periodic; /* goes with `size` */
    stencil_centring centring;
    stencil_layout layout;
    stencil_row_layout rows;
    int64_t allocation_limit; /* to cut fields into slabs */
    stencil_status (*distribute)(stencil_grid *grid);

    /* Each of these makes it another problem. */
    int64_t extra_columns;
    bool other_medium; /* bed, tau, diffusivity or speed, on the same grid */
    bool varies;       /* the density or the coefficient */
    bool is_stretched; /* along x */
    bool no_slip;      /* of the sea's shores */
    int order;
    stencil_poisson_method method;
};

/* Packed, so that no padding hides an access beyond a field. */
#define INTERLEAVED .layout = STENCIL_AOS, .rows = STENCIL_ROWS_PACKED

/* A tour on a tiny grid, in one of the sets of portability/small_runs.c. */
struct small_run {
    const char *set;
    struct setting setting;
};

/* What the kernels are compiled for, beside fp32 and fp64. */
enum option { ONE_AXIS = 1, TWO_AXES = 2, THREE_AXES = 4, HALVES = 8, LAYOUTS = 16, ORDERS = 32 };

/* What limits the ways to divide a problem. */
struct footprint {
    int components; /* of its largest field */
    int halo;       /* at most */
    int layers;     /* at most, outside each face */
    int thinnest;   /* that a rank's box may be */
};

struct test_run;

/* What a cell inside the grid may cost for each step on a GPU: see portability/budgets.py. */
struct budget {
    const char *name;
    struct setting setting;
    int64_t growth[3]; /* of its size, in whole groups and columns */
    int group;         /* the most work-items in one */
    int steps;         /* after which the work repeats */
    /* The instructions are 5 for each byte that must come from memory or go there. The bytes here
     * are all that the rule loads and stores, of which a cache serves the neighbours. */
    double instructions, bytes, launches;
    const char *kernel; /* the one whose instructions and bytes count; NULL for all */
    void (*adapt)(struct test_run *run); /* changes the entry's problem, if set */
    /* Takes so many steps more than it does for 0. NULL advances the solver. */
    void (*work)(struct test_run *run, int steps);
};

struct entry {
    const char *name;
    /* Poses the problem on run->grid and sets run->solver or run->kernel, without starting it. The
     * checkpoints in io/checkpoint/fixtures are of the usual problems, which must not change. */
    void (*create)(struct test_run *run);
    /* Goes on from there for a few steps, with every call that reaches other code. */
    void (*tour)(struct test_run *run);
    struct setting usual;               /* its size, with odd rows that end inside a vector */
    const struct small_run *small_runs; /* ending with an empty one */
    const struct budget *budgets;       /* likewise */
    unsigned options;

    /* The rest is for solvers that step in time. */
    const char *quantity; /* a scalar field of the solver's that the problem sets in motion */
    const char *fixture;  /* its checkpoint of format 1, if it has one */
    struct footprint footprint;
    int collectives;       /* in each window of steps */
    int looks;             /* at the state in such a window, for a step that follows it */
    bool shares_its_state; /* with the caller, who may write to it between two advances */
};

/* Each list ends with NULL. */
extern const struct entry *const catalogue[];
extern const struct entry fields_entry, storage_entry, shallow_water_entry, flow_entry, heat_entry,
    part_entry, wave_entry, acoustic_entry, relaxation_entry, direct_poisson_entry, poisson_entry,
    multigrid_entry, kernel_entry, stages_entry, staggered_entry, nests_entry, ocean_entry,
    rock_entry;

#define FOR_EACH_ENTRY(each, list)                                                                 \
    for (const struct entry *const *place = (list), *(each); ((each) = *place); place++)
#define FOR_EACH_STEPPER(each)                                                                     \
    FOR_EACH_ENTRY (each, catalogue)                                                               \
        if ((each)->quantity)

/* For cmocka tests, which any failure ends. The caller destroys what they return. */
stencil_solver *make_problem(stencil_context *context, const struct entry *entry,
                             struct setting setting);
stencil_grid *make_problem_grid(stencil_context *context, const struct entry *entry,
                                struct setting setting);
stencil_solver *make_problem_on(stencil_grid *grid, const struct entry *entry,
                                struct setting setting);

#endif
