/* The flows that `stencil-bench d3q19` times, and their check against plain C. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "program.h"

#include "reference/flow_problem.h"

#define SCENE_NAMES "cavity|sphere|duct|periodic"
enum scene_kind { CAVITY, SPHERE, DUCT, PERIODIC };

#define SCENE_SPEED 0.1 /* of the lid or the stream */
#define SCENE_TAU 0.6

/* A box of a flow. Where it is cut from the whole, it has the faces that the whole has. */
struct scene {
    struct flow_problem problem; /* first, so that its callbacks find the rest */
    int64_t low[3];
    int64_t whole[3];
    double centre[3], radius; /* of the sphere, in cells; 0 without one */
};

struct scene scene_create(enum scene_kind kind, const int64_t size[3]);

/* The cells [low, high) of a whole scene. Along a periodic axis they may lie beyond its ends. */
struct scene scene_cut(const struct scene *whole, const int64_t *low, const int64_t *high);

/* How far rounding can have moved the velocity of `solver`, which stores `type`. */
double scene_rounding(const stencil_solver *solver, stencil_type type);

/* Collective. Fails unless `solver` agrees with plain C in three windows on the diagonal: at its
 * ends, and in the middle, where rank borders meet. Raises `*difference` to what it finds. */
stencil_status scene_check(const struct program *program, const struct scene *scene,
                           stencil_solver *solver, stencil_type type, double *difference);

#endif
