#include "flow_reference_cell.h"

#include <stdlib.h>
#include <string.h>

/* Rows are worked on in pieces of this many cells. */
enum { PIECE = 128, NO_FACE = -1 };

struct flow_reference {
    const struct flow_problem *problem;
    int64_t cells, steps;
    int64_t stride; /* between directions */
    /* Between calls, what has arrived at each cell. Within one it is what leaves, and `spare`
     * is the same or, for the rules that need it, what had arrived. */
    double *populations;
    double *spare;
    double force[3]; /* half of which the populations lack */
    uint8_t *labels;
    uint32_t *cut_links; /* bit i: the cell upstream along i is solid, or beyond a face */
};

static int64_t place(const struct flow_reference *r, const int64_t index[3])
{
    const int64_t *size = r->problem->size;
    return index[0] + size[0] * (index[1] + size[1] * index[2]);
}

static void locate(const struct flow_reference *r, int64_t at, int64_t index[3])
{
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = at % r->problem->size[axis];
        at /= r->problem->size[axis];
    }
}

static void load_cell(const struct flow_reference *r, const double *array, int64_t at, double f[Q])
{
    for (int i = 0; i < Q; i++) {
        f[i] = array[i * r->stride + at];
    }
}

static int precedence(const struct flow_reference *r, int face)
{
    static const int ranks[] = {[FLOW_MOVING_WALL] = 6,    [FLOW_INLET] = 6,  [FLOW_WALL] = 5,
                                [FLOW_PRESSURE_INLET] = 4, [FLOW_OUTLET] = 3, [FLOW_FAR_FIELD] = 2,
                                [FLOW_FREE_SLIP] = 1};
    return face == NO_FACE ? 0 : ranks[r->problem->faces[face].kind];
}

/* Where a link comes from. */
struct upstream {
    int64_t at;    /* the cell, without the part of the step that crosses a wall */
    int face;      /* whose rule applies, or NO_FACE */
    int crossings; /* of faces that are not periodic */
};

static struct upstream look_upstream(const struct flow_reference *r, const int64_t index[3], int i)
{
    struct upstream upstream = {.face = NO_FACE};
    int64_t source[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t size = r->problem->size[axis];
        source[axis] = index[axis] - directions[i][axis];
        if (source[axis] >= 0 && source[axis] < size) {
            continue;
        }
        if (r->problem->periodic[axis]) {
            source[axis] = source[axis] < 0 ? size - 1 : 0;
            continue;
        }
        const int face = 2 * axis + (source[axis] >= size);
        source[axis] = index[axis];
        upstream.crossings++;
        if (precedence(r, face) > precedence(r, upstream.face)) {
            upstream.face = face;
        }
    }
    upstream.at = place(r, source);
    return upstream;
}

static bool crosses_only(const struct flow_reference *r, struct upstream upstream,
                         enum flow_face_kind kind)
{
    return upstream.crossings == 1 && r->problem->faces[upstream.face].kind == kind;
}

/* The label of the body that a link comes from, if any. Behind a free-slip face or a pressure inlet
 * lies the image of what is before it. */
static int body_behind(const struct flow_reference *r, struct upstream upstream)
{
    const bool is_in_sight = upstream.face == NO_FACE ||
                             crosses_only(r, upstream, FLOW_FREE_SLIP) ||
                             crosses_only(r, upstream, FLOW_PRESSURE_INLET);
    return is_in_sight ? r->labels[upstream.at] : 0;
}

static int mirrored(int i, int axis)
{
    int wanted[3] = {directions[i][0], directions[i][1], directions[i][2]};
    wanted[axis] = -wanted[axis];
    int image = 0;
    while (memcmp(directions[image], wanted, sizeof wanted) != 0) {
        image++;
    }
    return image;
}

static struct flow_motion motion_of(const struct flow_problem *problem, int label)
{
    for (int n = 0; n < FLOW_MOTIONS; n++) {
        if (problem->motions[n].label == label) {
            return problem->motions[n];
        }
    }
    const int64_t *size = problem->size;
    return (struct flow_motion){label,
                                .centre = {(double)(size[0] - 1) / 2, (double)(size[1] - 1) / 2,
                                           (double)(size[2] - 1) / 2}};
}

/* From the nearest periodic image of the body's centre to the cell. */
static void find_lever(const struct flow_problem *problem, int label, const int64_t index[3],
                       double lever[3])
{
    const struct flow_motion motion = motion_of(problem, label);
    for (int axis = 0; axis < 3; axis++) {
        const double straight = (double)index[axis] - motion.centre[axis];
        lever[axis] =
            problem->periodic[axis] ? remainder(straight, (double)problem->size[axis]) : straight;
    }
}

/* The share of the link from the fluid cell `index` to the `solid` one that lies in the fluid. */
static double wall_position(const struct flow_problem *problem, const int64_t index[3],
                            const int64_t solid[3])
{
    if (!problem->distance) {
        return 0.5;
    }
    const double near = problem->distance(problem, index);
    return near / (near - problem->distance(problem, solid));
}

/* What a body's wall adds to the population that bounces back along i, in a step in which `a` had
 * arrived at the cell and `p` leaves it. */
static double wall_term(const struct flow_reference *r, const int64_t index[3], int i,
                        const double a[Q], const double p[Q])
{
    const int64_t source = look_upstream(r, index, i).at;
    const int o = opposite(i);
    int64_t solid[3];
    locate(r, source, solid);
    const double excess = r->problem->tau - 0.5;
    const bool has_cumulants = r->problem->collision == STENCIL_COLLISION_CUMULANT;
    const double q = fmax(wall_position(r->problem, index, solid),
                          has_cumulants ? 0.15 - 7.5 * excess : 0.5 - 4 * excess);
    const double curved = q < 0.5 ? -(1 - 2 * q) * ((p[i] - a[i]) + (p[o] - a[o])) / 2
                                  : (1 - 1 / (2 * q)) * ((a[i] - a[o]) + (p[i] - p[o])) / 2;
    const struct flow_motion motion = motion_of(r->problem, r->labels[source]);
    double lever[3];
    double turning[3];
    find_lever(r->problem, motion.label, index, lever);
    cross(motion.spin, lever, turning);
    const double speed = along(i, motion.velocity) + along(i, turning);
    return curved + (q < 0.5 ? 1 : 1 / (2 * q)) * 6 * weight(i) * speed;
}

static double inward(int face, const double velocity[3])
{
    return face % 2 ? -velocity[face / 2] : velocity[face / 2];
}

static bool is_upstream(const struct flow_problem *problem, int face)
{
    const double *u = problem->faces[face].velocity;
    return inward(face, u) > 0 && inward(face, u) == fmax(fabs(u[0]), fmax(fabs(u[1]), fabs(u[2])));
}

/* The equilibrium beyond an outlet, a far face or a pressure inlet, next to the fluid `inside`. */
static void find_beyond(const struct flow_problem *problem, int face, struct flow_cell inside,
                        double f[Q])
{
    const struct flow_face *rule = &problem->faces[face];
    const bool is_far = rule->kind == FLOW_FAR_FIELD;
    struct flow_cell beyond = {.density = is_far ? 1 : rule->density};
    const bool follows = rule->kind != FLOW_PRESSURE_INLET && inward(face, inside.velocity) <= 0;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_free = follows || (axis == face / 2 && rule->kind != FLOW_OUTLET);
        const double given = is_far ? rule->velocity[axis] : 0;
        beyond.velocity[axis] =
            is_free && !(is_far && is_upstream(problem, face)) ? inside.velocity[axis] : given;
    }
    equilibrate(problem, beyond, f);
}

/* The diagonals approach the equilibrium `beyond` in the time that sound takes to cross the grid,
 * or upstream at once. The link along the axis takes half of what they lack, less 0.122 of the
 * cell's excess of density. */
static double from_far_face(const struct flow_reference *r, int face, int i, double density,
                            const double a[Q], const double beyond[Q])
{
    const int axis = face / 2;
    const struct flow_problem *problem = r->problem;
    const double crossing = sqrt(3) * (double)problem->size[axis];
    const double period = problem->is_in_16_bits ? ceil(crossing / 4) : 1;
    const double rate = fmod((double)r->steps, period) == 0 ? period / crossing : 0;
    const double kept = is_upstream(problem, face) ? 0 : 1 - rate;
    if (i > 6) {
        return kept * a[i] + (1 - kept) * beyond[i];
    }
    double value = beyond[i] - 0.122 * (density - 1);
    for (int k = 7; k < Q; k++) {
        value += directions[k][axis] == directions[i][axis] ? kept * (a[k] - beyond[k]) / 2 : 0;
    }
    return value;
}

/* What a face that holds a pressure sends back along i, for the cell `at`. */
static double from_opening(const struct flow_reference *r, int64_t at, int face, int i)
{
    double a[Q];
    double p[Q];
    double beyond[Q];
    load_cell(r, r->populations, at, p);
    const struct flow_cell inside = moments(p, r->problem->force, -0.5);
    find_beyond(r->problem, face, inside, beyond);
    switch (r->problem->faces[face].kind) {
    case FLOW_FAR_FIELD:
        load_cell(r, r->spare, at, a);
        return from_far_face(r, face, i, inside.density, a, beyond);
    case FLOW_PRESSURE_INLET:
        return beyond[i] + beyond[opposite(i)] - p[opposite(i)];
    default:
        return beyond[i];
    }
}

static bool has_fine_walls(const struct flow_problem *problem)
{
    return problem->distance || problem->motions[0].label || problem->motions[1].label;
}

static double from_body(const struct flow_reference *r, const int64_t index[3], int i)
{
    double a[Q];
    double p[Q];
    load_cell(r, r->spare, place(r, index), a);
    load_cell(r, r->populations, place(r, index), p);
    return p[opposite(i)] + wall_term(r, index, i, a, p);
}

/* What arrives at a fluid cell along i, while `populations` holds what leaves. */
static double arrival(const struct flow_reference *r, const int64_t index[3], int i)
{
    const int64_t at = place(r, index);
    const struct upstream upstream = look_upstream(r, index, i);
    const double bounced = r->populations[opposite(i) * r->stride + at];
    if (body_behind(r, upstream)) {
        return has_fine_walls(r->problem) ? from_body(r, index, i) : bounced;
    }
    if (upstream.face == NO_FACE) {
        return r->populations[i * r->stride + upstream.at];
    }
    if (crosses_only(r, upstream, FLOW_FREE_SLIP)) {
        return r->populations[mirrored(i, upstream.face / 2) * r->stride + upstream.at];
    }
    if (crosses_only(r, upstream, FLOW_PRESSURE_INLET)) {
        return from_opening(r, upstream.at, upstream.face,
                            opposite(mirrored(i, upstream.face / 2)));
    }
    const struct flow_face *face = &r->problem->faces[upstream.face];
    if (face->kind == FLOW_WALL || face->kind == FLOW_FREE_SLIP) {
        return bounced;
    }
    if (face->kind != FLOW_MOVING_WALL && face->kind != FLOW_INLET) {
        return from_opening(r, at, upstream.face, i);
    }
    double velocity[3] = {face->velocity[0], face->velocity[1], face->velocity[2]};
    if (face->profile) {
        face->profile(r->problem, index, velocity);
    }
    return bounced + 6 * weight(i) * along(i, velocity);
}

/* Cells that are adjacent in a row. */
struct piece {
    int64_t start[3];
    int count;
    double f[Q][PIECE];
};

/* Pulls every link as if it were whole, which the arrays' margins allow, and mends the cut ones. */
static void pull_piece(const struct flow_reference *r, struct piece *piece, bool streams)
{
    const int64_t first = place(r, piece->start);
    for (int i = 0; i < Q; i++) {
        const int64_t step[3] = {directions[i][0], directions[i][1], directions[i][2]};
        const int64_t source = first - (streams ? place(r, step) : 0);
        memcpy(piece->f[i], &r->populations[i * r->stride + source],
               (size_t)piece->count * sizeof(double));
    }
    for (int n = 0; n < piece->count; n++) {
        const int64_t index[3] = {piece->start[0] + n, piece->start[1], piece->start[2]};
        const uint32_t cut_links = r->cut_links[first + n];
        for (int i = 0; streams && cut_links >> i; i++) {
            if (cut_links >> i & 1) {
                piece->f[i][n] = r->labels[first + n] ? weight(i) : arrival(r, index, i);
            }
        }
    }
}

static bool is_at_curve(const struct flow_reference *r, const int64_t index[3])
{
    bool found = false;
    for (int i = 1; i < Q && r->problem->distance && r->cut_links[place(r, index)]; i++) {
        found |= body_behind(r, look_upstream(r, index, i)) != 0;
    }
    return found;
}

static inline void collide_piece(const struct flow_reference *r, bool is_plain, struct piece *piece)
{
    const struct flow_problem problem = *r->problem;
    for (int n = 0; n < piece->count; n++) {
        double f[Q];
#pragma GCC unroll 19
        for (int i = 0; i < Q; i++) {
            f[i] = piece->f[i][n];
        }
        if (is_plain) {
            collide(&problem, false, f);
        } else {
            const int64_t index[3] = {piece->start[0] + n, piece->start[1], piece->start[2]};
            collide_slowly(&problem, is_at_curve(r, index), f);
        }
#pragma GCC unroll 19
        for (int i = 0; i < Q; i++) {
            piece->f[i][n] = f[i];
        }
    }
}

__attribute__((flatten)) static void sweep_row(const struct flow_reference *r, int64_t y, int64_t z,
                                               bool streams, bool collides)
{
    const int64_t width = r->problem->size[0];
    const bool is_plain = r->problem->smagorinsky == 0 && r->problem->qr == 0 &&
                          r->problem->collision != STENCIL_COLLISION_CUMULANT;
    struct piece piece;
    for (int64_t x = 0; x < width; x += PIECE) {
        memcpy(piece.start, (int64_t[]){x, y, z}, sizeof piece.start);
        piece.count = width - x < PIECE ? (int)(width - x) : PIECE;
        pull_piece(r, &piece, streams);
        if (collides && is_plain) {
            collide_piece(r, true, &piece);
        } else if (collides) {
            collide_piece(r, false, &piece);
        }
        for (int i = 0; i < Q; i++) {
            memcpy(&r->spare[i * r->stride + place(r, piece.start)], piece.f[i],
                   (size_t)piece.count * sizeof(double));
        }
    }
}

static void sweep(struct flow_reference *r, bool streams, bool collides)
{
    const int64_t *size = r->problem->size;
#pragma omp parallel for schedule(static)
    for (int64_t row = 0; row < size[1] * size[2]; row++) {
        sweep_row(r, row % size[1], row / size[1], streams, collides);
    }
    double *written = r->spare;
    r->spare = r->populations;
    r->populations = written;
}

static bool needs_arrivals(const struct flow_problem *problem)
{
    bool needs = has_fine_walls(problem);
    for (int face = 0; face < 6; face++) {
        needs = needs || problem->faces[face].kind == FLOW_FAR_FIELD;
    }
    return needs;
}

/* A step collides and then streams. One sweep does the end of a step and the start of the next,
 * unless a rule needs what had arrived, which that would lose. */
void flow_reference_advance(struct flow_reference *reference, int64_t steps)
{
    const int64_t stride = needs_arrivals(reference->problem) ? 1 : steps;
    for (int64_t done = 0; done < steps; done += stride) {
        for (int64_t n = 0; n <= stride; n++) {
            sweep(reference, n > 0, n < stride);
        }
        reference->steps += stride;
    }
}

static uint8_t label_at(const struct flow_problem *problem, const int64_t index[3])
{
    const uint8_t name = problem->label ? (uint8_t)problem->label(problem, index) : 0;
    if (!problem->distance) {
        return name;
    }
    return problem->distance(problem, index) >= 0 ? 0 : name ? name : 1;
}

static uint32_t find_cut_links(const struct flow_reference *r, const int64_t index[3])
{
    uint32_t cut_links = 0;
    for (int i = 0; i < Q; i++) {
        bool is_cut = r->labels[place(r, index)] || r->labels[look_upstream(r, index, i).at];
        for (int axis = 0; axis < 3; axis++) {
            const int64_t source = index[axis] - directions[i][axis];
            is_cut = is_cut || source < 0 || source >= r->problem->size[axis];
        }
        cut_links |= (uint32_t)is_cut << i;
    }
    return cut_links;
}

/* Fluid keeps its velocity when the force changes, and a solid cell that melts starts at rest. */
void flow_reference_update(struct flow_reference *reference)
{
    const struct flow_problem *problem = reference->problem;
    int64_t index[3];
    for (int64_t at = 0; at < reference->cells; at++) {
        locate(reference, at, index);
        const bool was_solid = reference->labels[at];
        reference->labels[at] = label_at(problem, index);
        for (int i = 0; i < Q; i++) {
            double *f = &reference->populations[i * reference->stride + at];
            const double growth =
                along(i, problem->force) - (was_solid ? 0 : along(i, reference->force));
            *f = reference->labels[at] ? weight(i)
                                       : (was_solid ? weight(i) : *f) - 1.5 * weight(i) * growth;
        }
    }
    memcpy(reference->force, problem->force, sizeof reference->force);
    for (int64_t at = 0; at < reference->cells; at++) {
        locate(reference, at, index);
        reference->cut_links[at] = find_cut_links(reference, index);
    }
}

static void start(struct flow_reference *r)
{
    const struct flow_problem *problem = r->problem;
    for (int64_t at = 0; at < r->cells; at++) {
        int64_t index[3];
        locate(r, at, index);
        const struct flow_cell cell =
            problem->start ? problem->start(problem, index) : (struct flow_cell){.density = 1};
        double f[Q];
        equilibrate(problem, cell, f);
        for (int i = 0; i < Q; i++) {
            r->populations[i * r->stride + at] = f[i];
        }
    }
    flow_reference_update(r);
}

struct flow_reference *flow_reference_create(const struct flow_problem *problem)
{
    struct flow_reference *r = calloc(1, sizeof *r);
    if (!r) {
        return NULL;
    }
    r->problem = problem;
    r->cells = flow_cells(problem);
    /* Each direction is followed by a margin as long as any link. The first, at rest, needs none
     * before it. The odd 8 keeps the directions out of each other's cache sets. */
    r->stride = r->cells + place(r, (const int64_t[]){8, 1, 1});
    r->populations = calloc((size_t)r->stride, Q * sizeof(double));
    r->spare = calloc((size_t)r->stride, Q * sizeof(double));
    r->labels = calloc((size_t)r->cells, sizeof *r->labels);
    r->cut_links = calloc((size_t)r->cells, sizeof *r->cut_links);
    if (!r->populations || !r->spare || !r->labels || !r->cut_links) {
        flow_reference_destroy(r);
        return NULL;
    }
    start(r);
    return r;
}

void flow_reference_destroy(struct flow_reference *reference)
{
    if (reference) {
        free(reference->populations);
        free(reference->spare);
        free(reference->labels);
        free(reference->cut_links);
        free(reference);
    }
}

struct flow_sample flow_reference_sample(const struct flow_reference *reference,
                                         const int64_t index[3])
{
    struct flow_sample sample = {.density = 1};
    if (reference->labels[place(reference, index)]) {
        return sample;
    }
    load_cell(reference, reference->populations, place(reference, index), sample.populations);
    const struct flow_cell cell = moments(sample.populations, reference->problem->force, 0.5);
    sample.density = cell.density;
    memcpy(sample.velocity, cell.velocity, sizeof sample.velocity);
    for (int i = 0; i < Q; i++) {
        sample.populations[i] -= weight(i);
    }
    return sample;
}

/* The force of one fluid cell on a body: what has arrived by each link, and what left for that. */
static void find_force(const struct flow_reference *r, const int64_t index[3], int label,
                       double force[3])
{
    double a[Q];
    double p[Q];
    load_cell(r, r->populations, place(r, index), a);
    bool has_collided = false;
    for (int i = 1; i < Q; i++) {
        const struct upstream upstream = look_upstream(r, index, i);
        const int body = body_behind(r, upstream);
        if (body == 0 || (label != body && label != STENCIL_ALL_BODIES)) {
            continue;
        }
        if (!has_collided) {
            memcpy(p, a, sizeof p);
            collide_slowly(r->problem, r->problem->distance, p);
            has_collided = true;
        }
        const double exchanged = 2 * (a[i] - weight(i)) - wall_term(r, index, i, a, p);
        /* A link to the body's image in a plane of symmetry stands for one from the fluid's. */
        const bool is_image = crosses_only(r, upstream, FLOW_FREE_SLIP);
        const int *link = directions[is_image ? mirrored(i, upstream.face / 2) : i];
        for (int axis = 0; axis < 3; axis++) {
            force[axis] -= link[axis] * exchanged;
        }
        if (crosses_only(r, upstream, FLOW_PRESSURE_INLET)) {
            const double excess = r->problem->faces[upstream.face].density - 1;
            const int normal = upstream.face / 2;
            force[normal] += 2 * link[normal] * weight(i) * excess;
        }
    }
}

struct flow_loads flow_reference_loads(const struct flow_reference *reference, int label)
{
    struct flow_loads loads = {0};
    for (int64_t at = 0; at < reference->cells; at++) {
        if (reference->labels[at] || !reference->cut_links[at]) {
            continue;
        }
        int64_t index[3];
        double force[3] = {0};
        double lever[3];
        double torque[3];
        locate(reference, at, index);
        find_force(reference, index, label, force);
        find_lever(reference->problem, label, index, lever);
        cross(lever, force, torque);
        for (int axis = 0; axis < 3; axis++) {
            loads.force[axis] += force[axis];
            loads.torque[axis] += torque[axis];
        }
    }
    return loads;
}
