/* The host's half of kernels/solvers/lattice/in_place.cl: the populations of a lattice, and the
 * parity of a step.
 */
#ifndef ST_SOLVERS_LATTICE_STREAMING_H
#define ST_SOLVERS_LATTICE_STREAMING_H

#include "stepper/clock.h"

struct st_streaming {
    stencil_field *populations;
    struct st_exchange *exchange;
    int64_t period[3];  /* of each axis along which the kernels wrap the links; else 0 */
    int64_t settled_at; /* the latest step after which the populations were in their own cells */
};

/* Collective. `velocities` has a table for each axis of the grid, with an entry per component of
 * `shape`. */
stencil_status st_streaming_create(stencil_solver *solver, struct st_shape shape,
                                   const int *const *velocities, struct st_streaming *streaming);

/* The shape that a lattice's populations, and the fields that describe its cells, have. */
static inline struct st_shape st_lattice_shape(stencil_type type, int components,
                                               stencil_layout layout, stencil_row_layout rows)
{
    return (struct st_shape){type, components, layout, rows, .halo = 1, .flattens = true};
}

/* The shape of a field of results that goes with these populations. */
struct st_shape st_result_shape(const struct st_streaming *streaming, int components);

/* Kernel `name` of `source`, built for these populations. */
stencil_status st_streaming_rule(const stencil_solver *solver, const struct st_streaming *streaming,
                                 struct st_source source, const char *name, struct st_rule *rule);

/* A local step starts from the settled state. */
bool st_is_local_step(const struct st_streaming *streaming, int64_t step);
/* Lists the exchange that follows `step`. */
int st_streaming_list_halos(const struct st_streaming *streaming, int64_t step,
                            struct st_halo_update *list);

/* Collective. To follow the solver's `settle` kernel, whose outcome is `status`. */
stencil_status st_streaming_settled(struct st_streaming *streaming, int64_t step,
                                    stencil_status status);

#endif
