#include "stepping.h"

#include <inttypes.h>

int64_t next_multiple(int64_t step, int64_t interval, int64_t limit)
{
    const int64_t wait = interval > 0 ? interval - step % interval : INT64_MAX;
    return wait < limit - step ? step + wait : limit;
}

static stencil_status step_and_visit(stencil_solver *solver, step_visitor *visit, void *user,
                                     struct progress *progress)
{
    const int64_t between_draws = 32 + 100000000 / progress->cells;
    int64_t next_visit;
    TRY(visit(user, &next_visit));
    for (int64_t done = stencil_solver_steps(solver); done < next_visit;) {
        const int64_t left = next_visit - done;
        progress_update(progress, done);
        TRY(stencil_solver_advance(solver, left < between_draws ? left : between_draws));
        TRY(stencil_solver_finish(solver));
        done = stencil_solver_steps(solver);
        if (done == next_visit) {
            TRY(visit(user, &next_visit));
        }
    }
    return STENCIL_OK;
}

stencil_status step_between_visits(const struct program *program, stencil_solver *solver,
                                   int64_t cells, int64_t steps, step_visitor *visit, void *user,
                                   double *seconds)
{
    struct progress progress = program_progress(program, steps, cells);
    const stencil_status status = step_and_visit(solver, visit, user, &progress);
    *seconds = wall_clock() - progress.started;
    progress_end(&progress);
    return status;
}

void report_device(const struct program *program, stencil_type type)
{
    static const char *const names[] = {
        [STENCIL_F16] = "f16 storage", [STENCIL_F32] = "f32", [STENCIL_F64] = "f64"};
    program_say(program, "Device    %s, %s, %d rank%s\n",
                stencil_device_name(stencil_context_device(program->context)), names[type],
                program->ranks, program->ranks == 1 ? "" : "s");
}

stencil_status report_run(const struct program *program, stencil_solver *solver, int64_t cells,
                          double seconds, struct json *json)
{
    uint64_t hash;
    char checksum[17];
    TRY(stencil_solver_checksum(solver, &hash));
    (void)snprintf(checksum, sizeof checksum, "%016" PRIx64, hash);

    const int64_t steps = stencil_solver_steps(solver);
    const double updates = (double)cells * (double)steps;
    const double rate = updates > 0 ? updates / seconds / 1e6 : 0;
    program_say(program, "Done      in %.2f s, %.*f million cells a second, checksum %s\n", seconds,
                rate < 10 ? 2 : 0, rate, checksum);
    *json = program_begin_json(program, cells, seconds);
    json_integer(json, "steps", steps);
    json_string(json, "checksum", checksum);
    return STENCIL_OK;
}
