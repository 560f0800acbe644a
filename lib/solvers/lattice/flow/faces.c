/* The setters of boundaries. */
#include "base/checked.h"
#include "solvers/lattice/flow/flow.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static stencil_status check_face(const stencil_solver *solver, stencil_face face)
{
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    return st_solver_check_face(solver, face);
}

/* A face's profile stays in the device's buffer, unused, until another profile is set. */
static stencil_status replace(stencil_solver *solver, stencil_face face,
                              struct flow_boundary boundary)
{
    struct flow *flow = flow_of(solver);
    free(flow->faces[face].profile);
    flow->faces[face] = boundary;
    return STENCIL_OK;
}

bool st_flow_holds_pressure(const struct flow *flow)
{
    bool found = false;
    for (int face = 0; face < FLOW_FACES; face++) {
        found |= flow->faces[face].density > 0;
    }
    return found;
}

stencil_status st_flow_set_boundary(stencil_solver *solver, stencil_face face,
                                    enum st_boundary_kind kind, int64_t absorbing_cells)
{
    if (absorbing_cells != 0) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the flow solver has no absorbing layer, and %" PRId64
                       " cells were asked for; pass 0",
                       absorbing_cells);
    }
    const struct flow_boundary outlet = {FLOW_OUTLET, .density = 1};
    const struct flow_boundary wall = {.kind = FLOW_NO_SLIP};
    return replace(solver, face, kind == ST_OPEN ? outlet : wall);
}

stencil_status stencil_flow_set_free_slip(stencil_solver *solver, stencil_face face)
{
    ST_ENTER();
    ST_TRY(check_face(solver, face));
    return replace(solver, face, (struct flow_boundary){.kind = FLOW_FREE_SLIP});
}

static stencil_status set_density(stencil_solver *solver, stencil_face face, enum flow_face kind,
                                  double density)
{
    ST_TRY(check_face(solver, face));
    ST_REQUIRE(density > 0 && density < 2,
               "the density is %g; it must be between 0 and 2, and should be near 1", density);
    return replace(solver, face, (struct flow_boundary){.kind = kind, .density = density});
}

stencil_status stencil_flow_set_outlet(stencil_solver *solver, stencil_face face, double density)
{
    ST_ENTER();
    return set_density(solver, face, FLOW_OUTLET, density);
}

stencil_status stencil_flow_set_pressure_inlet(stencil_solver *solver, stencil_face face,
                                               double density)
{
    ST_ENTER();
    return set_density(solver, face, FLOW_PRESSURE, density);
}

static stencil_status set_velocity(stencil_solver *solver, stencil_face face, enum flow_face kind,
                                   const char *name, const double *velocity)
{
    ST_TRY(st_flow_check_speed(name, st_flow_speed(velocity)));
    return replace(solver, face,
                   (struct flow_boundary){.kind = kind,
                                          .density = kind == FLOW_FAR,
                                          .velocity = {velocity[0], velocity[1], velocity[2]},
                                          .top_speed = st_flow_speed(velocity)});
}

stencil_status stencil_flow_set_moving_wall(stencil_solver *solver, stencil_face face,
                                            const double *velocity)
{
    ST_ENTER();
    ST_TRY(check_face(solver, face));
    ST_NEED(velocity);
    ST_REQUIRE(velocity[face / 2] == 0,
               "the wall moves at %g along %s, out of its own plane; make that 0, or use "
               "stencil_flow_set_inlet",
               velocity[face / 2], st_axis_name((int)face / 2));
    return set_velocity(solver, face, FLOW_VELOCITY, "wall's speed", velocity);
}

stencil_status stencil_flow_set_inlet(stencil_solver *solver, stencil_face face,
                                      const double *velocity)
{
    ST_ENTER();
    ST_TRY(check_face(solver, face));
    ST_NEED(velocity);
    return set_velocity(solver, face, FLOW_VELOCITY, "inlet's speed", velocity);
}

stencil_status stencil_flow_set_far_field(stencil_solver *solver, stencil_face face,
                                          const double *velocity)
{
    ST_ENTER();
    ST_TRY(check_face(solver, face));
    ST_NEED(velocity);
    return set_velocity(solver, face, FLOW_FAR, "far field's speed", velocity);
}

/* `box` seen from `face`: its other two axes, as axes 0 and 1. */
static struct st_box seen_from(struct st_box box, stencil_face face)
{
    const int fast = face / 2 == 0 ? 1 : 0;
    const int slow = face / 2 == 2 ? 1 : 2;
    return (struct st_box){{box.low[fast], box.low[slow], 0}, {box.high[fast], box.high[slow], 1}};
}

static int64_t profile_length(const stencil_grid *grid, stencil_face face)
{
    return 3 * st_box_cells(seen_from(grid->box, face));
}

static stencil_status check_profile(const stencil_grid *grid, stencil_face face, int64_t count,
                                    const double *velocities, double *top_speed)
{
    ST_NEED(velocities);
    const struct st_box whole = seen_from(grid->whole, face);
    ST_REQUIRE(count == st_times(3, st_box_cells(whole)),
               "the profile has %" PRId64 " numbers, and a face of %" PRId64 " by %" PRId64
               " cells needs %" PRId64,
               count, whole.high[0], whole.high[1], st_times(3, st_box_cells(whole)));
    for (int64_t i = 0; i < count / 3; i++) {
        const double speed = st_flow_speed(velocities + 3 * i);
        ST_REQUIRE(isfinite(speed),
                   "the profile is not finite at cell (%" PRId64 ", %" PRId64 ") of the face",
                   i % whole.high[0], i / whole.high[0]);
        *top_speed = fmax(*top_speed, speed);
    }
    return st_flow_check_speed("profile's top speed", *top_speed);
}

static double *cut_out_own_part(const stencil_grid *grid, stencil_face face,
                                const double *velocities)
{
    const struct st_box own = seen_from(grid->box, face);
    const int64_t row = seen_from(grid->whole, face).high[0];
    double *part = st_allocate(profile_length(grid, face), sizeof *part);
    int64_t next = 0;
    for (int axis = 0; part && axis < 3; axis++) {
        for (int64_t j = own.low[1]; j < own.high[1]; j++) {
            for (int64_t i = own.low[0]; i < own.high[0]; i++) {
                part[next++] = velocities[3 * (j * row + i) + axis];
            }
        }
    }
    return part;
}

/* One buffer with every face's profile, taking `profile` for that of `face`. */
static stencil_status upload_profiles(const struct flow *flow, stencil_face face,
                                      const double *profile, int64_t *start,
                                      struct st_buffer **buffer)
{
    const stencil_grid *grid = flow->solver.grid;
    const double *profiles[FLOW_FACES];
    int64_t length = 0;
    for (stencil_face other = 0; other < (stencil_face)FLOW_FACES; other++) {
        profiles[other] = other == face ? profile : flow->faces[other].profile;
        start[other] = length;
        length += profiles[other] ? profile_length(grid, other) : 0;
    }
    double *all = st_allocate(length, sizeof *all);
    if (!all) {
        return STENCIL_ERROR_MEMORY;
    }
    for (stencil_face other = 0; other < (stencil_face)FLOW_FACES; other++) {
        if (profiles[other]) {
            memcpy(all + start[other], profiles[other],
                   (size_t)profile_length(grid, other) * sizeof *all);
        }
    }
    const stencil_status status = st_solver_upload(&flow->solver, length, all, buffer);
    free(all);
    return status;
}

stencil_status stencil_flow_set_inlet_profile(stencil_solver *solver, stencil_face face,
                                              int64_t count, const double *velocities)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    struct flow *flow = flow_of(solver);
    const stencil_grid *grid = solver->grid;
    struct flow_boundary inlet = {.kind = FLOW_VELOCITY};
    ST_TRY(st_agree(grid->comm, st_solver_check_face(solver, face)));
    ST_TRY(st_agree(grid->comm, check_profile(grid, face, count, velocities, &inlet.top_speed)));

    inlet.profile = cut_out_own_part(grid, face, velocities);
    struct st_buffer *buffer = NULL;
    int64_t start[FLOW_FACES];
    const stencil_status status = st_agree(
        grid->comm, inlet.profile ? upload_profiles(flow, face, inlet.profile, start, &buffer)
                                  : STENCIL_ERROR_MEMORY);
    if (status != STENCIL_OK) {
        st_buffer_destroy(buffer);
        free(inlet.profile);
        return status;
    }
    st_buffer_destroy(flow->profiles);
    flow->profiles = buffer;
    memcpy(flow->profile_start, start, sizeof start);
    return replace(solver, face, inlet);
}

/* Collective. Every rank holds its share of the face, and those that touch it speak for it. */
static stencil_status describe_profile(const stencil_solver *solver, int face,
                                       struct st_description *description)
{
    const double *profile = ((const struct flow *)solver)->faces[face].profile;
    const struct st_name name = st_name_at_face("boundary profile", face);
    if (!profile) {
        st_describe_word(description, name.text, "none");
        return STENCIL_OK;
    }
    const struct st_box own = st_wall_cells(solver->grid, face);
    st_fingerprint_begin(description->fingerprint, st_face_cells(solver->grid, face), 3);
    for (int axis = 0; axis < 3 && !st_box_is_empty(own); axis++) {
        st_fingerprint_add(description->fingerprint, axis, own, profile + axis * st_box_cells(own));
    }
    ST_TRY(st_fingerprint_combine(description->fingerprint, solver->grid->comm, STENCIL_OK));
    st_describe_fingerprint(description, name.text, solver->precision);
    return STENCIL_OK;
}

stencil_status st_flow_describe(const stencil_solver *solver, struct st_description *description)
{
    st_flow_describe_bodies((const struct flow *)solver, description);
    for (int face = 0; face < FLOW_FACES; face++) {
        ST_TRY(st_has_wall(solver->grid, face) ? describe_profile(solver, face, description)
                                               : STENCIL_OK);
    }
    return STENCIL_OK;
}
