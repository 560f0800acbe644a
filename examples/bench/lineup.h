/* The benchmarks of one case: the library run in several ways, a peer, and the ceiling. */
#ifndef BENCH_LINEUP_H
#define BENCH_LINEUP_H

#include "bench.h"
#include "ceiling.h"

#include "reference/fields.h"

/* One way of running the library. */
struct variant {
    const void *problem; /* borrowed */
    stencil_status (*make_grid)(const void *problem, stencil_context *context, stencil_grid **grid);
    stencil_status (*make_solver)(const void *problem, stencil_grid *grid,
                                  struct solver_storage storage, stencil_solver **solver);
    stencil_status (*after_step)(stencil_solver *solver); /* or NULL, for a round in one call */
    int64_t steps;                                        /* in a round */
    struct solver_storage storage;
    bool isolated; /* each rank has a problem of its own */
    stencil_transport transport;
    int block_steps;
    int64_t block_rows;

    /* From lineup_enter. */
    stencil_grid *grid;
    stencil_solver *solver;
    int64_t bytes_held;
};

/* The places between MAIN and NO_EXCHANGE differ from MAIN in one respect, and give its bits. */
enum place {
    MAIN,
    UNBLOCKED,
    OTHER_LAYOUT,
    OTHER_ROWS,
    OTHER_TRANSPORT,
    READING,
    NO_EXCHANGE,
    WALLS,
    PERIODIC_X,
    VARIANTS,
    PEER = VARIANTS,
    SECOND_PEER,
    USER_KERNEL,
    CEILING,
    BENCHMARKS = CEILING + CEILING_BENCHMARKS
};

/* Starts as zeros, with every place empty. */
struct lineup {
    struct variant variants[VARIANTS];
    struct benchmark benchmarks[BENCHMARKS];
    struct ceiling *ceiling;
};

/* The variant that the flags ask for, still without its problem. */
struct variant variant_from_flags(const struct program *program, const struct settings *settings,
                                  int64_t default_steps);

/* Collective. Creates the variant, changed as `place` implies, and takes its first round. */
stencil_status lineup_enter(const struct program *program, struct lineup *lineup, enum place place,
                            struct variant plan);

/* Collective. lineup_report needs it. */
stencil_status lineup_enter_ceiling(const struct program *program, const struct settings *settings,
                                    struct lineup *lineup);

/* Collective. Races all who have entered, and fails if a variant ends with other bits than MAIN. */
stencil_status lineup_race(const struct program *program, struct lineup *lineup, int rounds,
                           uint64_t *checksum);

/* The figures of every variant that raced. One plain sweep moves `sweep_bytes` for each cell. */
stencil_status lineup_report(const struct lineup *lineup, const char *name, double sweep_bytes,
                             struct result *result);

/* The figures of PEER, called `name`, whose result is `difference` from the library's. */
void lineup_report_peer(const struct lineup *lineup, const char *name, double difference,
                        struct result *result);

void lineup_destroy(struct lineup *lineup);

/* The part of a grid of `size` that lies within `reach` cells of [low, high). */
void widen_box(int axes, const int64_t *size, const int64_t *low, const int64_t *high,
               int64_t reach, int64_t *wide_low, int64_t *wide_high);

/* A cube of up to `side` cells, 0, 1 or 2 `halves` of the way along the diagonal. Returns its
 * cells. */
int64_t diagonal_window(const int64_t size[3], int side, int halves, int64_t *low, int64_t *high);

#endif
