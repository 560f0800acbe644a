/* What the benchmark's cases share. A case is one file with one function, listed in main.c. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "medium.h"
#include "program.h"

struct settings {
    struct size size; /* no axes: the case's own */
    int64_t steps;    /* in each round; 0: the case's own */
    int64_t rounds;
    int64_t block_steps;
    int64_t block_rows;
    int64_t ceiling_mib; /* 0: far more than the cache */
    int mapping;         /* 0 cell, 1 row, -1 the device's own */
    int f16;
    int scene;            /* of d3q19, as in scene.h */
    struct medium medium; /* without its size */
    bool alone;
    bool paper;
    const char *peer, *second_peer; /* commands, or NULL */
};

enum { MAX_FIGURES = 32, FIGURE_TEXT = 64 };

struct result {
    char title[80];
    int64_t cells;
    int64_t steps;  /* of the run that `checksum` belongs to */
    double seconds; /* the timed part of that run */
    uint64_t checksum;
    int figure_count;
    struct figure {
        char key[FIGURE_TEXT];   /* in JSON */
        char label[FIGURE_TEXT]; /* in the table */
        double value;
    } figures[MAX_FIGURES];
};

void result_add(struct result *result, const char *key, const char *label, double value);

/* Collective. Measures a solver, and fails if it computed the wrong answer. */
typedef stencil_status bench_case(struct program *program, const struct settings *settings,
                                  struct result *result);

bench_case bench_swe;
bench_case bench_d3q19;
bench_case bench_poisson;
bench_case bench_heat;
bench_case bench_acoustic;
bench_case bench_shot;

#endif
