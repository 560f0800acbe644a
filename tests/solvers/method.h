/* The choices that change the speed of a run, and must never change a bit of its results. */
#ifndef TESTS_SOLVERS_METHOD_H
#define TESTS_SOLVERS_METHOD_H

#include "run.h"

/* How a run is carried out. Zeros are the plainest way: cells, SoA, aligned, a step at a time. */
struct method {
    bool by_rows, aos, packed;
    int block_steps;
    int64_t block_rows;
    int slabs;              /* at least this many, or 0 for one */
    const int64_t *strides; /* the steps of each advance, used in turn, ending with -1 */
    void (*observe)(const struct run *run);
};

extern const int64_t single_steps[];
extern const int64_t uneven_steps[];

/* Blocks of few steps and of many, in tiles of one row and of more than a grid has. */
enum { BLOCKINGS = 7 };
extern const struct method blockings[BLOCKINGS];

/* Sets the context up for a solver with this many populations in all, and gives its storage. */
struct solver_storage prepare_method(struct method method, stencil_type type, int64_t populations);

void advance_in_strides(const struct run *run, struct method method, int64_t total);

/* Fails unless the populations have the method's layout, rows and slabs. */
void assert_stored_as_asked(const struct run *run, struct method method);

/* An observer that reads every state field. */
void read_state(const struct run *run);

#endif
