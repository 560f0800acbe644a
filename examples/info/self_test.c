#include "self_test.h"

#include "checks.h"

#include <math.h>
#include <string.h>

enum { TYPES = 3 };

static const struct {
    stencil_type type;
    const char *name;
} types[TYPES] = {{STENCIL_F32, "f32"}, {STENCIL_F64, "f64"}, {STENCIL_F16, "f16"}};

struct check {
    const char *name;
    checker *run;
    int variant;
    double tolerances[TYPES]; /* 0: does not apply */
};

/* A tolerance that is the same for f32 and f64 is set by the method's own error. Transfers are
 * exact, and their values differ by 1/256. */
static const struct check checks[] = {
    {"fields: transfers", check_transfers, 0, {1e-16, 1e-16}},
    {"fields: reductions", check_reductions, 0, {1e-7, 1e-15}},
    {"user kernel", check_user_kernel, 0, {2e-5, 4e-14}},
    {"heat: 2-D", check_heat, 2, {1e-5, 1e-13}},
    {"heat: 3-D", check_heat, 3, {1e-5, 1e-13}},
    {"wave", check_wave, 0, {1e-4, 1e-12}},
    {"relaxation: Jacobi", check_relaxation, STENCIL_RELAXATION_JACOBI, {2e-4, 1e-11}},
    {"relaxation: Gauss-Seidel", check_relaxation, STENCIL_RELAXATION_GAUSS_SEIDEL, {2e-4, 1e-11}},
    {"relaxation: SOR", check_relaxation, STENCIL_RELAXATION_SOR, {2e-4, 1e-11}},
    {"shallow water: still lake", check_still_lake, 0, {3e-5, 1e-13}},
    {"shallow water: waves", check_standing_wave, 0, {2e-3, 2e-3}},
    {"flow: channel", check_channel, 0, {2e-5, 1e-11, 1e-2}},
    {"flow: vortices", check_vortices, 0, {5e-3, 5e-3, 1e-2}},
    {"acoustic: standing wave", check_sound_in_a_room, 0, {2e-4, 1e-9}},
    {"acoustic: point source", check_point_source, 0, {2e-2, 2e-2}},
    {"poisson: cg", check_poisson, STENCIL_POISSON_CG, {2e-4, 1e-11}},
    {"poisson: direct", check_poisson, STENCIL_POISSON_DIRECT, {2e-4, 1e-11}},
    {"poisson: schwarz-dst", check_poisson, STENCIL_POISSON_SCHWARZ_DST, {2e-4, 1e-11}},
    {"poisson: schwarz-fft", check_poisson, STENCIL_POISSON_SCHWARZ_FFT, {2e-4, 1e-11}},
};

enum { CHECKS = sizeof checks / sizeof *checks };

enum verdict { PASSED, FAILED, SKIPPED, VERDICTS };

static const char *const verdict_names[VERDICTS] = {"passed", "failed", "skipped"};

struct outcome {
    enum verdict verdict;
    double error; /* NaN if the check did not get that far */
    double seconds;
    const char *message; /* or NULL */
};

static bool is_chosen(const struct program *program, const char *only, const struct check *check,
                      int type)
{
    const bool is_f64 = types[type].type == STENCIL_F64;
    return check->tolerances[type] > 0 && (!only || strstr(check->name, only)) &&
           (!program->precision_given || is_f64 == (program->precision == STENCIL_F64));
}

stencil_status self_test_check_choice(const struct program *program, const char *only)
{
    for (int i = 0; i < CHECKS; i++) {
        if (is_chosen(program, only, &checks[i], program->precision == STENCIL_F64)) {
            return STENCIL_OK;
        }
    }
    return REFUSE("--only '%s' is part of no check's name; try a solver, such as 'flow'", only);
}

/* Before the check runs, since a driver may take the process down. */
static void announce(const struct program *program, const struct check *check, int type)
{
    program_say(program, "%-26s %s  ", check->name, types[type].name);
    if (program->json && !program->quiet && program->rank == 0) {
        (void)fprintf(stderr, "Checking %s, %s\n", check->name, types[type].name);
    }
}

static bool lacks_f64(const struct trial *trial, stencil_status status)
{
    return status == STENCIL_ERROR_UNSUPPORTED && trial->type == STENCIL_F64 &&
           strstr(stencil_last_error(), "fp64");
}

static struct outcome attempt(const struct program *program, const struct check *check, int type)
{
    const double started = wall_clock();
    struct trial trial = {.program = program, .type = types[type].type, .variant = check->variant};
    stencil_status status = stencil_context_set_allocation_limit(program->context, 0);
    status = program_agree(program, status == STENCIL_OK ? check->run(&trial) : status);
    if (status == STENCIL_OK) {
        status = trial_share_error(&trial);
    }
    trial_release(&trial);
    const double seconds = wall_clock() - started;
    if (status != STENCIL_OK) {
        return (struct outcome){lacks_f64(&trial, status) ? SKIPPED : FAILED, NAN, seconds,
                                stencil_last_error()};
    }
    return (struct outcome){trial.error <= check->tolerances[type] ? PASSED : FAILED, trial.error,
                            seconds, NULL};
}

static void report(const struct program *program, struct json *json, const struct check *check,
                   int type, struct outcome outcome)
{
    const char *verdict = outcome.verdict == FAILED ? "FAILED" : verdict_names[outcome.verdict];
    if (outcome.message) {
        program_say(program, "%s: %s\n", verdict, outcome.message);
    } else {
        program_say(program, "%8.1e  %9.0e  %7.2f  %s\n", outcome.error, check->tolerances[type],
                    outcome.seconds, verdict);
    }
    json_begin_object(json, NULL);
    json_string(json, "name", check->name);
    json_string(json, "precision", types[type].name);
    json_string(json, "verdict", verdict_names[outcome.verdict]);
    json_real(json, "error", outcome.error);
    json_real(json, "tolerance", check->tolerances[type]);
    json_real(json, "seconds", outcome.seconds);
    json_string(json, "message", outcome.message);
    json_end_object(json);
}

/* A context that has failed stays so, which must not count against the later checks. */
static stencil_status recover(struct program *program)
{
    if (program_agree(program, stencil_context_finish(program->context)) == STENCIL_OK) {
        return STENCIL_OK;
    }
    stencil_grid_destroy(program->team);
    stencil_context_destroy(program->context);
    program->team = NULL;
    program->context = NULL;
    return program_open_device(program);
}

static stencil_status run_checks(struct program *program, const char *only, struct json *json,
                                 int counts[VERDICTS])
{
    for (int type = 0; type < TYPES; type++) {
        for (const struct check *check = checks; check < checks + CHECKS; check++) {
            if (is_chosen(program, only, check, type)) {
                announce(program, check, type);
                const struct outcome outcome = attempt(program, check, type);
                report(program, json, check, type, outcome);
                counts[outcome.verdict]++;
                TRY(recover(program));
            }
        }
    }
    return STENCIL_OK;
}

stencil_status self_test_run(struct program *program, const char *only, struct json *json)
{
    int counts[VERDICTS] = {0};
    program_say(program, "\n%-25s Type  %8s  %9s  %7s\n", "Check", "Error", "Tolerance", "Seconds");
    json_begin_array(json, "checks");
    const stencil_status status = run_checks(program, only, json, counts);
    json_end_array(json);
    for (int verdict = 0; verdict < VERDICTS; verdict++) {
        json_integer(json, verdict_names[verdict], counts[verdict]);
    }
    program_say(program, "\n%d passed, %d failed, %d skipped\n", counts[PASSED], counts[FAILED],
                counts[SKIPPED]);
    if (status != STENCIL_OK) {
        return FAIL(STENCIL_ERROR_DEVICE, "the device failed, and does not open again: %s",
                    error_text());
    }
    if (counts[FAILED] > 0) {
        return FAIL(STENCIL_ERROR_DEVICE, "the self-test failed; please send us its whole report");
    }
    return counts[PASSED] > 0 ? STENCIL_OK
                              : REFUSE("this device can run none of the chosen checks");
}
