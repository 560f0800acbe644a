#include "problems.h"

void draw_size(struct dice *dice, int axes, int least, int64_t size[3])
{
    /* Rows reach past two vectors and a tail. The last axis is the one that slabs divide. */
    static const int spans[3][3] = {{300}, {70, 60}, {40, 8, 24}};
    for (int axis = 0; axis < 3; axis++) {
        const int span = one_in(dice, 4) ? 3 : spans[axes - 1][axis];
        size[axis] = axis < axes ? least + roll(dice, 0, span) : 0;
    }
}

static struct swe_edge draw_edge(struct dice *dice, int64_t cells)
{
    struct swe_edge edge = {(enum swe_edge_kind)roll(dice, SWE_WALL, SWE_ZERO_GRADIENT), 0, 0};
    edge.value = random_uniform(&dice->state, -0.3, 0.3);
    edge.sponge = roll(dice, 0, (int)cells / 3);
    return edge;
}

struct swe_problem draw_sea(struct dice *dice)
{
    int64_t size[3];
    draw_size(dice, 2, 1, size);
    struct swe_problem sea = rough_sea(size[0], size[1]);
    for (int face = 0; face < 4; face++) {
        sea.edges[face] = draw_edge(dice, size[face / 2]);
    }
    sea.periodic[0] = one_in(dice, 3);
    sea.periodic[1] = one_in(dice, 3);
    sea.radius = !sea.periodic[1] && one_in(dice, 3) ? 30000 : 0;
    sea.linear = one_in(dice, 3);
    sea.bgk_tau = one_in(dice, 3) ? 0.8 : 0;
    sea.manning = one_in(dice, 2) ? 0.1 : 0;
    sea.coriolis = one_in(dice, 2) ? 0.002 : 0;
    sea.has_force = one_in(dice, 2);
    return sea;
}

/* Slow enough not to fill or drain a pocket of one cell in the course of a case. */
static void gentle_profile(const struct flow_problem *problem, const int64_t index[3],
                           double *velocity)
{
    ragged_profile(problem, index, velocity);
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] /= 8;
    }
}

struct flow_problem draw_flow(struct dice *dice)
{
    int64_t size[3];
    draw_size(dice, 3, 1, size);
    struct flow_problem flow = rough_flow(size);
    for (int face = 0; face < 6; face++) {
        const int kind = roll(dice, FLOW_WALL, FLOW_FREE_SLIP);
        flow.faces[face] = typical_face((enum flow_face_kind)kind, face);
        flow.faces[face].profile = one_in(dice, 3) ? gentle_profile : NULL;
        for (int axis = 0; axis < 3; axis++) {
            flow.faces[face].velocity[axis] /= 8;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        flow.periodic[axis] = one_in(dice, 3);
        flow.force[axis] = one_in(dice, 3) ? 2e-4 : 0;
    }
    flow.label = one_in(dice, 3) ? NULL : scattered_bodies;
    flow.magic = one_in(dice, 2) ? 0.1 : 0;
    flow.smagorinsky = one_in(dice, 2) ? 0.2 : 0;
    return flow;
}

struct flow_problem draw_fine_flow(struct dice *dice)
{
    struct flow_problem flow = draw_flow(dice);
    flow.collision = one_in(dice, 2) ? STENCIL_COLLISION_CUMULANT : STENCIL_COLLISION_BGK;
    flow.qr = one_in(dice, 2) ? 0.2 : 0;
    flow.distance = ragged_distance;
    flow.motions[0] = (struct flow_motion){
        body_labels[0], {1.3, 0.2, 2.4}, {1e-3, 0, -2e-3}, {4e-5, 2e-5, -3e-5}};
    for (int face = 0; face < 6; face++) {
        if (one_in(dice, 2)) {
            flow.faces[face].kind = one_in(dice, 2) ? FLOW_FAR_FIELD : FLOW_PRESSURE_INLET;
        }
    }
    return flow;
}

struct fd_problem draw_difference(struct dice *dice, enum fd_equation equation)
{
    int64_t size[3];
    draw_size(dice, roll(dice, 1, 3), 3, size);
    return fd_random_problem(equation, size, random_bits(&dice->state));
}

struct acoustic_problem draw_earth(struct dice *dice, struct acoustic_point points[BUSY_POINTS])
{
    const int axes = one_in(dice, 3) ? 3 : 2;
    const int order = dice->is_frugal || one_in(dice, 2) ? 8 : 4;
    int64_t size[3];
    draw_size(dice, axes, order + 1, size);
    size[2] = axes == 3 ? size[2] : 1;
    struct acoustic_problem earth = busy_problem(size, order, points);
    for (int face = 0; face < 6; face++) {
        earth.faces[face] = one_in(dice, 2) ? roll(dice, RIGID, 0) : roll(dice, 1, WIDEST_LAYER);
    }
    earth.density = one_in(dice, 3) && !dice->is_frugal ? rough_density : NULL;
    for (int i = 2; i < BUSY_POINTS; i++) { /* the first two stay in opposite corners */
        for (int axis = 0; axis < axes; axis++) {
            const double length = (double)(size[axis] - 1) * earth.spacing[axis];
            points[i].position[axis] = random_uniform(&dice->state, 0, length);
        }
    }
    return earth;
}
