#include "run.h"

#include <inttypes.h>

static const struct {
    stencil_poisson_timer part;
    const char *name;
} parts[] = {
    {STENCIL_POISSON_TIMER_DOT, "dot"},
    {STENCIL_POISSON_TIMER_AXPY, "axpy"},
    {STENCIL_POISSON_TIMER_HALO, "halo"},
    {STENCIL_POISSON_TIMER_OPERATOR, "operator"},
    {STENCIL_POISSON_TIMER_PRECONDITIONER, "preconditioner"},
};
enum { PARTS = sizeof parts / sizeof *parts };

struct figures {
    int64_t iterations;
    int64_t subdomains; /* 0 unless the method has some */
    double residual, largest, error, removed_mean, bytes_per_unknown;
};

static stencil_status gather_figures(const struct run *run, struct figures *figures)
{
    const struct program *program = run->program;
    const stencil_poisson_method method = stencil_poisson_method_used(run->solver);
    const bool is_schwarz =
        method == STENCIL_POISSON_SCHWARZ_DST || method == STENCIL_POISSON_SCHWARZ_FFT;
    *figures = (struct figures){
        .iterations = stencil_solver_iterations(run->solver),
        .subdomains =
            is_schwarz ? (int64_t)subdomains_per_rank(run->settings, program) * program->ranks : 0,
        .residual = run_relative(run, stencil_solver_residual(run->solver)),
        .removed_mean = stencil_poisson_removed_mean(run->solver),
        .bytes_per_unknown = (double)stencil_context_memory_held(program->context) *
                             program->ranks / (double)unknowns_in(run->settings->size),
    };
    TRY(stencil_field_reduce(run->problem.solution, 0, STENCIL_REDUCE_MAX, &figures->largest));
    return run->settings->source == SOURCE_WAVE
               ? problem_error(run->settings, &run->problem, &figures->error)
               : STENCIL_OK;
}

static void say_figures(const struct run *run, const struct figures *figures)
{
    const struct program *program = run->program;
    program_say(program, "%s unknowns on %d rank%s of %s\n\n", size_text(run->settings->size).text,
                program->ranks, program->ranks == 1 ? "" : "s",
                stencil_device_name(stencil_context_device(program->context)));
    program_say(program, "method            %s\n", run_method_name(run));
    if (figures->subdomains > 0) {
        program_say(program, "subdomains        %" PRId64 "\n", figures->subdomains);
    }
    program_say(program, "iterations        %" PRId64 "%s\n", figures->iterations,
                *run->complaint ? ", without converging" : "");
    program_say(program, "true residual     %.3g of the right side\n", figures->residual);
    if (figures->removed_mean != 0) {
        program_say(program, "mean removed      %.6g\n", figures->removed_mean);
    }
    program_say(program, "largest value     %.6g\n", figures->largest);
    if (run->settings->source == SOURCE_WAVE) {
        program_say(program, "largest error     %.3g\n", figures->error);
    }
    program_say(program, "device memory     %.3g bytes per unknown\n", figures->bytes_per_unknown);
    program_say(program, "set-up            %.3g s\nsolve             %.3g s\n",
                run->set_up_seconds, run->solve_seconds);
    for (int i = 0; run->settings->times && i < PARTS; i++) {
        const double seconds = stencil_poisson_seconds(run->solver, parts[i].part);
        program_say(program, "  %-15s %4.1f%%\n", parts[i].name,
                    run->solve_seconds > 0 ? 100 * seconds / run->solve_seconds : 0);
    }
}

static void write_json(const struct run *run, const struct figures *figures)
{
    struct json json = program_begin_grid_json(run->program, run->problem.grid,
                                               run->set_up_seconds + run->solve_seconds);
    json_string(&json, "method", run_method_name(run));
    if (figures->subdomains > 0) {
        json_integer(&json, "subdomains", figures->subdomains);
    }
    json_bool(&json, "converged", !*run->complaint);
    json_integer(&json, "iterations", figures->iterations);
    json_real(&json, "true_residual", figures->residual);
    json_real(&json, "removed_mean", figures->removed_mean);
    json_real(&json, "max", figures->largest);
    if (run->settings->source == SOURCE_WAVE) {
        json_real(&json, "error", figures->error);
    }
    json_real(&json, "bytes_per_cell", figures->bytes_per_unknown);
    json_real(&json, "setup_s", run->set_up_seconds);
    json_real(&json, "solve_s", run->solve_seconds);
    if (run->settings->times) {
        json_begin_object(&json, "parts_s");
        for (int i = 0; i < PARTS; i++) {
            json_real(&json, parts[i].name, stencil_poisson_seconds(run->solver, parts[i].part));
        }
        json_end_object(&json);
    }
    json_end_object(&json);
}

stencil_status report_solve(const struct run *run)
{
    struct figures figures;
    TRY(gather_figures(run, &figures));
    say_figures(run, &figures);
    write_json(run, &figures);
    return STENCIL_OK;
}
