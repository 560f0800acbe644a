/* Receivers: the recorder's points, with weights that interpolate around them. */
#include "solvers/seismic/acoustic.h"

#include <stdlib.h>

stencil_status st_acoustic_place_receiver(stencil_solver *solver, const double *position,
                                          struct st_taps *taps)
{
    struct acoustic *acoustic = acoustic_of(solver);
    const int64_t index = solver->stepper->recorder.count;
    struct acoustic_place *grown =
        st_reserve(acoustic->receivers, &acoustic->receiver_capacity, index + 1, sizeof *grown);
    acoustic->receivers = grown ? grown : acoustic->receivers;
    struct acoustic_place place;
    ST_TRY(st_acoustic_find_place(solver, grown ? STENCIL_OK : STENCIL_ERROR_MEMORY, "receiver",
                                  position, &place));
    acoustic->receivers[index] = place;
    *taps = (struct st_taps){1, {{place.node[0], place.node[1], place.node[2]}}, {1}};
    return STENCIL_OK;
}

stencil_status stencil_acoustic_add_receiver(stencil_solver *solver, const double *position,
                                             int *receiver)
{
    ST_ENTER();
    ST_TRY(st_acoustic_check_changeable(solver));
    return st_add_gauge(solver, ST_PRESENT(position), &(struct st_gauge){.position = position},
                        receiver);
}

stencil_status stencil_acoustic_clear_receivers(stencil_solver *solver)
{
    ST_ENTER();
    ST_TRY(st_acoustic_check_changeable(solver));
    st_recorder_keep(&solver->stepper->recorder, 0);
    return STENCIL_OK;
}

stencil_status st_acoustic_plan_receivers(struct acoustic *acoustic)
{
    const int64_t count = acoustic->solver.stepper->recorder.count;
    if (acoustic->solver.stepper->recorder.columns == 0) {
        return STENCIL_OK;
    }
    double(*weights)[3][ACOUSTIC_SPREAD] = st_allocate(count, sizeof *weights);
    if (!weights) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int64_t i = 0; i < count; i++) {
        st_acoustic_spread(acoustic, &acoustic->receivers[i], weights[i]);
    }
    const stencil_status status = st_solver_upload(&acoustic->solver, count * 3 * ACOUSTIC_SPREAD,
                                                   (double *)weights, &acoustic->receiver_weights);
    free(weights);
    return status;
}
