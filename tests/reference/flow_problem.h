/* A flow problem as plain data, so that the library and the reference get the same one. */
#ifndef FLOW_PROBLEM_H
#define FLOW_PROBLEM_H

#include "fields.h"

#include <stencil/flow.h>

struct flow_problem;

enum flow_face_kind {
    FLOW_WALL,
    FLOW_MOVING_WALL,
    FLOW_INLET,
    FLOW_OUTLET,
    FLOW_FREE_SLIP,
    FLOW_FAR_FIELD,
    FLOW_PRESSURE_INLET
};

struct flow_face {
    enum flow_face_kind kind;
    double velocity[3]; /* of a moving wall, an inlet or a far field */
    double density;     /* of an outlet or a pressure inlet */
    /* If set, gives an inlet's velocity at the cell `index` instead. */
    void (*profile)(const struct flow_problem *problem, const int64_t index[3], double *velocity);
};

struct flow_cell {
    double density;
    double velocity[3];
};

/* The motion of a body's surface, and the point that its torque refers to. A cell lies at its
 * index. */
struct flow_motion {
    int label; /* 0 for none */
    double centre[3], velocity[3], spin[3];
};
enum { FLOW_MOTIONS = 2 };

/* Units are those of stencil/flow.h, and a zero stands for its default. */
struct flow_problem {
    int64_t size[3];
    bool periodic[3];
    struct flow_cell (*start)(const struct flow_problem *problem, const int64_t index[3]);

    /* These may change between steps. */
    int (*label)(const struct flow_problem *problem, const int64_t index[3]);
    /* If set, cells are solid where this is negative, and `label` only names them. */
    double (*distance)(const struct flow_problem *problem, const int64_t index[3]);
    struct flow_motion motions[FLOW_MOTIONS]; /* a body that leaves the list keeps its motion */
    struct flow_face faces[6];                /* by stencil_face */
    stencil_collision collision;
    double tau;
    double magic;
    double smagorinsky;
    double qr;
    double force[3];

    bool is_in_16_bits; /* for the reference: far faces then yield in fewer, larger moves */
};

static inline int64_t flow_cells(const struct flow_problem *problem)
{
    return problem->size[0] * problem->size[1] * problem->size[2];
}

/* A box of walls whose top, along y, slides along x. */
static inline struct flow_problem flow_cavity(const int64_t size[3], double lid_speed, double tau)
{
    return (struct flow_problem){
        .size = {size[0], size[1], size[2]},
        .faces[STENCIL_FACE_Y_HIGH] = {.kind = FLOW_MOVING_WALL, .velocity = {lid_speed}},
        .tau = tau};
}

/* The problem's grid, without fields, so that the caller may still distribute it. */
stencil_status flow_problem_grid(const struct flow_problem *problem, stencil_context *context,
                                 stencil_grid **grid);

/* A solver with every setting made and the initial state given. */
stencil_status flow_problem_solver(const struct flow_problem *problem, stencil_grid *grid,
                                   struct solver_storage storage, stencil_solver **solver);

/* Makes the settings that may change between steps. */
stencil_status flow_problem_update(const struct flow_problem *problem, stencil_grid *grid,
                                   stencil_solver *solver);

/* Gives the solver the initial state again. `type` is its storage. */
stencil_status flow_problem_restart(const struct flow_problem *problem, stencil_grid *grid,
                                    stencil_type type, stencil_solver *solver);

#endif
