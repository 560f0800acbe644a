/* The rock solver's parts. kernels/solvers/lattice/rock/settings.h has the layout of its state. */
#ifndef ST_SOLVERS_LATTICE_ROCK_ROCK_H
#define ST_SOLVERS_LATTICE_ROCK_ROCK_H

#include "kernels/solvers/lattice/rock/settings.h"
#include "linear/iteration.h"

#include <stencil/rock.h>

#define ROCK_LEAST_TAU 0.5001
#define ROCK_GREATEST_TAU 1000.0

/* One end of a link across a seam. */
struct crossing {
    int64_t link; /* a number that both ends have, and no other link */
    int peer;     /* the rank of the other end; -1 for this one */
    int sign;     /* of what passes this end, either way */
    int population;
    uint32_t slot; /* within that population's part of the closed slots */
};

struct crossings {
    struct crossing *list;
    int64_t count, capacity;
};

/* The links to other ranks swap their slots with a mailbox at the end of the closed ones. */
struct seams {
    struct st_buffer *swaps;
    int64_t count, remote; /* of the swaps; the last `remote` are with the mailbox */
    struct st_bytes mailbox;
    char *mail; /* on the host: what goes out, and then what comes in */
    struct st_message *messages;
    int message_count;
    struct st_batch *batch;
};

/* How the iteration has gone. */
struct course {
    int64_t steered_at, calmed_at;
    double last_change; /* infinite if the state has been adjusted since */
    int stalls;         /* at this tau */
};

struct rock {
    stencil_solver solver;
    int axis;
    double chosen_tau; /* or 0 */

    /* Of the whole grid. */
    int64_t pores, connected;
    int64_t wall_faces; /* of the connected cells */
    int64_t bytes;

    /* Of this rank. */
    int64_t cells, closed_slots, open_slots[ROCK_DIRECTIONS];
    struct rock_parts parts;
    uint8_t *is_fluid; /* a bit for each cell of the box */
    struct st_buffer *blocks, *closed, *open[ROCK_DIRECTIONS];
    struct st_buffer *sent; /* the closed slots as they were before the swaps, in a review */
    struct st_buffer *notes;
    struct seams seams;

    double tau; /* of the state; 0 while there is none */
    int64_t steps;
    struct course course;
    bool has_result;
    double permeability, error;
};

static inline int64_t st_rock_bytes_of(const struct rock *rock, int64_t reals)
{
    return reals * st_type_bytes(rock->solver.precision);
}

/* The force density is 1, since the flow is linear. */
static inline double st_rock_viscosity(const struct rock *rock)
{
    return (rock->tau - 0.5) / 3;
}

/* links.c. From `solids`, with a filled halo, makes the blocks and counts this rank's cells, slots
 * and wall faces. The caller frees the crossings, even after a failure. */
stencil_status st_rock_link(struct rock *rock, const stencil_field *solids,
                            struct crossings *crossings);

/* Writes `scale` times the value of each fluid cell to a component of `field`, and 0 elsewhere. */
stencil_status st_rock_spread(const struct rock *rock, const void *values, double scale,
                              stencil_field *field, int component);

/* seams.c. Sorts the crossings, and adds the mailbox to the closed slots. */
stencil_status st_rock_join_seams(struct rock *rock, struct crossings *crossings);
void st_rock_release_seams(struct rock *rock);
int64_t st_rock_seam_bytes(const struct rock *rock);
/* Collective. Swaps the closed `slots` across the seams. Other ranks wait for the messages, so they
 * travel even if `status` is a failure, which is then returned. */
stencil_status st_rock_cross_seams(struct rock *rock, struct st_buffer *slots,
                                   stencil_status status);

/* launch.c */
stencil_status st_rock_rule(const struct rock *rock, const char *name, struct st_rule *rule);
stencil_status st_rock_note_flow(const struct rock *rock);

/* Sums over all fluid, in lattice units. */
struct review {
    double momentum;      /* along the force */
    double state, change; /* the norms of the populations, and of what a step changes */
};

/* These are collective, and agree on their outcome. */
stencil_status st_rock_advance(struct rock *rock, int64_t steps);
stencil_status st_rock_sum_notes(const struct rock *rock, enum rock_note note, double *sum);
stencil_status st_rock_review(struct rock *rock, struct review *review);
/* Takes the state to `tau`, or starts one. It `calms` the lattice's flicker by a review's notes. */
stencil_status st_rock_adjust(struct rock *rock, double tau, bool calms);

/* solve.c */
st_solve st_rock_solve;

#endif
