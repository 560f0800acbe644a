#include "stepping.h"

#include <inttypes.h>

int64_t next_multiple(int64_t step, int64_t interval, int64_t limit)
{
    const int64_t wait = interval > 0 ? interval - step % interval : INT64_MAX;
    return wait < limit - step ? step + wait : limit;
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
    if (program->resume) {
        json_integer(json, "resumed_at", program->resumed_at);
    }
    return STENCIL_OK;
}
