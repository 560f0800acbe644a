/* stencil-bench: the speed of each solver, beside the memory's own and beside its peers. */
#include "bench.h"
#include "race.h"
#include "scene.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name;
    bench_case *run;
} cases[] = {
    {"swe", bench_swe},           {"d3q19", bench_d3q19}, {"heat", bench_heat},
    {"acoustic", bench_acoustic}, {"shot", bench_shot},   {"poisson", bench_poisson},
};
enum { CASES = sizeof cases / sizeof *cases };

void result_add(struct result *result, const char *key, const char *label, double value)
{
    if (result->figure_count < MAX_FIGURES) {
        struct figure *figure = &result->figures[result->figure_count++];
        (void)snprintf(figure->key, sizeof figure->key, "%s", key);
        (void)snprintf(figure->label, sizeof figure->label, "%s", label);
        figure->value = value;
    }
}

static void print_table(const struct program *program, const struct result *result, int rounds)
{
    const stencil_device *device = stencil_context_device(program->context);
    program_say(
        program, "%s\n%s: %d rank(s) of %d compute unit(s), %s mapping, median of %d rounds\n",
        result->title, stencil_device_name(device), program->ranks,
        stencil_device_compute_units(device),
        stencil_context_mapping(program->context) == STENCIL_MAPPING_ROW ? "row" : "cell", rounds);
    for (int i = 0; i < result->figure_count; i++) {
        const double value = result->figures[i].value;
        program_say(program, value >= 1000 ? "  %-52s %9.0f\n" : "  %-52s %9.4g\n",
                    result->figures[i].label, value);
    }
    program_say(program, "  checksum after %" PRId64 " steps: %s\n", result->steps,
                checksum_text(result->checksum).text);
}

static void describe(struct json *json, const struct result *result)
{
    json_integer(json, "steps", result->steps);
    json_string(json, "checksum", checksum_text(result->checksum).text);
    for (int i = 0; i < result->figure_count; i++) {
        json_real(json, result->figures[i].key, result->figures[i].value);
    }
}

/* A case that was asked for by name stands at the top level, and otherwise each under its name. */
static void write_json(const struct program *program, const struct result *results, int first,
                       int end)
{
    int64_t cells = 0;
    double seconds = 0;
    for (int i = first; i < end; i++) {
        cells += results[i].cells;
        seconds += results[i].seconds;
    }
    struct json json = program_begin_json(program, cells, seconds);
    for (int i = first; i < end; i++) {
        if (program->operand) {
            describe(&json, &results[i]);
        } else {
            json_begin_object(&json, cases[i].name);
            describe(&json, &results[i]);
            json_end_object(&json);
        }
    }
    json_end_object(&json);
}

static stencil_status choose_cases(const char *name, int *first, int *end)
{
    *first = 0;
    *end = CASES;
    if (!name) {
        return STENCIL_OK;
    }
    for (int i = 0; i < CASES; i++) {
        if (strcmp(name, cases[i].name) == 0) {
            *first = i;
            *end = i + 1;
            return STENCIL_OK;
        }
    }
    return REFUSE("there is no case '%s'; --help lists them", name);
}

static stencil_status check_settings(const struct program *program, const struct settings *settings)
{
    if (settings->rounds < MIN_ROUNDS || settings->rounds > MAX_ROUNDS) {
        return REFUSE("--rounds is %" PRId64 "; give %d to %d", settings->rounds, MIN_ROUNDS,
                      MAX_ROUNDS);
    }
    if (settings->steps > INT32_MAX || settings->block_steps > INT32_MAX) {
        return REFUSE("--steps is %" PRId64 " and --block-steps %" PRId64 "; the limit is %d",
                      settings->steps, settings->block_steps, INT32_MAX);
    }
    const bool is_poisson = program->operand && strcmp(program->operand, "poisson") == 0;
    if (!is_poisson && (settings->medium.kind != NO_MEDIUM || settings->medium.grain > 0)) {
        return REFUSE("--medium and --grain are for the case poisson");
    }
    if (settings->scene != CAVITY && program->operand && strcmp(program->operand, "d3q19") != 0) {
        return REFUSE("--flow is for the case d3q19");
    }
    if (program->out) {
        program_warn(program, "nothing is written to %s; --json prints the figures", program->out);
    }
    return STENCIL_OK;
}

static stencil_status run(struct program *program, void *data)
{
    const struct settings *settings = data;
    int first = 0;
    int end = 0;
    TRY(choose_cases(program->operand, &first, &end));
    TRY(check_settings(program, settings));
    TRY(program_open_device(program));
    if (settings->mapping >= 0) {
        TRY(stencil_context_set_mapping(
            program->context, settings->mapping ? STENCIL_MAPPING_ROW : STENCIL_MAPPING_CELL));
    }
    if (!program->operand && !program_has_f64(program)) {
        program_warn(program, "the last case, %s, needs fp64 and is left out", cases[--end].name);
    }
    struct result results[CASES] = {0};
    for (int i = first; i < end; i++) {
        TRY(cases[i].run(program, settings, &results[i]));
        print_table(program, &results[i], (int)settings->rounds);
    }
    write_json(program, results, first, end);
    return STENCIL_OK;
}

int main(int argc, char **argv)
{
    struct settings settings = {.rounds = MIN_ROUNDS, .mapping = -1, .medium.kind = NO_MEDIUM};
    const struct flag flags[] = {
        {.help = "What to measure"},
        {"--size", "NXxNY[xNZ]", "of the whole grid (default: the case's own)", parse_size,
         &settings.size},
        {"--steps", "N", "in each round (default: the case's own)", parse_count, &settings.steps},
        {"--rounds", "N", "timed, of which the median counts (default: 5)", parse_count,
         &settings.rounds},
        {"--storage", "f32|f16", "f16 where the solver offers it (default: f32)", parse_choice,
         &settings.f16},
        {"--mapping", "cell|row", "of work-items (default: row on a CPU, else cell)", parse_choice,
         &settings.mapping},
        {"--block-steps", "N", "steps carried through the cache (default: automatic)", parse_count,
         &settings.block_steps},
        {"--block-rows", "N", "rows in a band of such a block (default: automatic)", parse_count,
         &settings.block_rows},
        {"--flow", SCENE_NAMES, "d3q19: in place of the cavity", parse_choice, &settings.scene},
        {"--medium", MEDIUM_NAMES, "poisson: in place of k = 1, at 128x128x128", parse_choice,
         &settings.medium.kind},
        {"--grain", "D", "the diameter of the rock's grains (default: 0.1)", parse_positive,
         &settings.medium.grain},
        {"--ceiling-mib", "N", "that the ceiling streams (default: far more than the cache)",
         parse_count, &settings.ceiling_mib},
        {"--alone", NULL, "race against the ceiling only", parse_switch, &settings.alone},
        {"--paper", NULL, "d3q19: also AoS, packed rows, and nx from 32 to 512", parse_switch,
         &settings.paper},
        {"--peer", "COMMAND", "also race this program, as lbmpy.sh does", parse_text,
         &settings.peer},
        {"--second-peer", "COMMAND", "heat: and this one", parse_text, &settings.second_peer},
        {0},
    };
    const struct command command = {
        .name = "stencil-bench",
        .usage = "Usage: stencil-bench [CASE] [FLAG]...\n\n"
                 "Times a solver through the public API, in turn with the memory's bandwidth and\n"
                 "with its peers, and checks its result. Under mpirun the peers are the other\n"
                 "transport and the same ranks without the exchange. Without CASE, all are run.\n\n"
                 "  swe       shallow water with islands and open edges, 2000x2000\n"
                 "  heat      a plate with cold edges, 8192x8192, also as a user kernel\n"
                 "  d3q19     a lid-driven cavity with its walls, or another --flow, 256x256x256\n"
                 "  acoustic  the bare acoustic stencil of order 8, 384x384x384\n"
                 "  shot      the same with 20 absorbing cells, a source and 576 receivers\n"
                 "  poisson   set-up and solve, 2048x2048 unknowns, always in fp64\n",
        .example = "  stencil-bench swe --size 4000x2000 --json\n",
        .flags = flags,
        .takes_operand = true,
        .run = run,
        .settings = &settings,
    };
    return program_main(&command, argc, argv);
}
