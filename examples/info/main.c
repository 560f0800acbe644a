/* stencil-info: what libstencil finds on this machine, and whether it gets right answers there. */
#include "program.h"
#include "self_test.h"
#include "ticket.h"

#define STENCIL_NO_MPI_WRAPPERS /* so that this builds without MPI too */
#include <stencil/mpi.h>
#include <stencil/version.h>

#include <unistd.h>

enum { NAME_SIZE = 256 };

struct settings {
    bool self_test;
    const char *only;
};

/* What a rank tells the others about itself. */
struct placement {
    char host[NAME_SIZE];
    char device[NAME_SIZE];
    stencil_transport transport;
};

static const char *kind_name(const stencil_device *device)
{
    switch (stencil_device_hardware(device)) {
    case STENCIL_HARDWARE_CPU:
        return "cpu";
    case STENCIL_HARDWARE_GPU:
        return "gpu";
    case STENCIL_HARDWARE_ACCELERATOR:
        return "accelerator";
    default:
        return "other";
    }
}

static const char *transport_name(stencil_transport transport)
{
    return transport == STENCIL_TRANSPORT_DIRECT ? "direct" : "staged";
}

static void report_device(const struct program *program, struct json *json, int index,
                          const stencil_device *device)
{
    const double gibibyte = 1 << 30;
    program_say(program, "Device %d    %s\n", index, stencil_device_name(device));
    program_say(program, "            %s on %s, driver %s\n", kind_name(device),
                stencil_device_platform(device), stencil_device_driver(device));
    program_say(program, "            %d compute units, %.1f GiB (%.1f in one allocation), %s\n",
                stencil_device_compute_units(device),
                (double)stencil_device_memory(device) / gibibyte,
                (double)stencil_device_max_allocation(device) / gibibyte,
                stencil_device_has_f64(device) ? "f32 and f64" : "f32 only");

    json_begin_object(json, NULL);
    json_integer(json, "index", index);
    json_string(json, "name", stencil_device_name(device));
    json_string(json, "type", kind_name(device));
    json_string(json, "platform", stencil_device_platform(device));
    json_string(json, "driver", stencil_device_driver(device));
    json_integer(json, "compute_units", stencil_device_compute_units(device));
    json_integer(json, "memory_bytes", stencil_device_memory(device));
    json_integer(json, "max_allocation_bytes", stencil_device_max_allocation(device));
    json_bool(json, "f64", stencil_device_has_f64(device));
    json_end_object(json);
}

static stencil_status report_devices(const struct program *program, struct json *json)
{
    int count;
    TRY(stencil_device_get_count(&count));
    json_begin_array(json, "devices");
    for (int index = 0; index < count; index++) {
        stencil_device *device;
        TRY(stencil_device_describe(index, &device));
        report_device(program, json, index, device);
        stencil_device_destroy(device);
    }
    json_end_array(json);
    return STENCIL_OK;
}

static void report_choices(const struct program *program, struct json *json)
{
    const bool rows = stencil_context_mapping(program->context) == STENCIL_MAPPING_ROW;
    const char *mapping = rows ? "row" : "cell";
    const char *transport = transport_name(stencil_grid_transport(program->team));
    program_say(program, "Chosen      %s, with the %s mapping\n",
                stencil_device_name(stencil_context_device(program->context)), mapping);
    program_say(program, "Halos       %s transport\n", transport);
    json_string(json, "mapping", mapping);
    json_string(json, "transport", transport);
}

static void report_mpi(const struct program *program, struct json *json)
{
    const char *library = stencil_mpi_library();
    json_string(json, "mpi", *library ? library : NULL);
    program_say(program, "MPI         %s\n", *library ? library : "not in this build");

    if (ranks_use_mpi()) {
        const bool aware = stencil_mpi_is_cuda_aware();
        json_bool(json, "cuda_aware", aware);
        program_say(program, "CUDA-aware  %s\n",
                    aware ? "yes, but OpenCL buffers still reach MPI through host memory" : "no");
    } else {
        json_string(json, "cuda_aware", NULL);
        if (*library) {
            program_say(program,
                        "CUDA-aware  unknown until MPI starts: mpirun -np 1 stencil-info\n");
        }
    }
}

static stencil_status report_ranks(const struct program *program, struct json *json)
{
    struct placement own = {.transport = stencil_grid_transport(program->team)};
    if (gethostname(own.host, sizeof own.host - 1) != 0) {
        own.host[0] = '\0';
    }
    (void)snprintf(own.device, sizeof own.device, "%s",
                   stencil_device_name(stencil_context_device(program->context)));

    json_begin_array(json, "placement");
    for (int rank = 0; rank < program->ranks; rank++) {
        struct placement placement = own;
        TRY(stencil_grid_broadcast(program->team, rank, sizeof placement, &placement));
        if (ranks_use_mpi()) {
            program_say(program, "Rank %-6d %s: %s, %s transport\n", rank, placement.host,
                        placement.device, transport_name(placement.transport));
        }
        json_begin_object(json, NULL);
        json_integer(json, "rank", rank);
        json_string(json, "host", placement.host);
        json_string(json, "device", placement.device);
        json_string(json, "transport", transport_name(placement.transport));
        json_end_object(json);
    }
    json_end_array(json);
    return STENCIL_OK;
}

static stencil_status report(struct program *program, const struct settings *settings,
                             struct json *json)
{
    program_say(program, "libstencil  %s\n", stencil_version());
    TRY(program_agree(program, report_devices(program, json)));
    report_choices(program, json);
    report_mpi(program, json);
    TRY(report_ranks(program, json));
    if (!settings->self_test) {
        return STENCIL_OK;
    }
    TRY(program_agree(program, report_for_ticket(program, json)));
    return self_test_run(program, settings->only, json);
}

static stencil_status run(struct program *program, void *user)
{
    const struct settings *settings = user;
    const struct rule rule = {settings->only, settings->self_test, "--only needs --self-test"};
    TRY(check_rules(&rule, 1));
    TRY(self_test_check_choice(program, settings->only));
    const double started = wall_clock();
    TRY(program_open_device(program));

    struct json json = program_begin_json(program, 0, wall_clock() - started);
    const stencil_status status = report(program, settings, &json);
    json_end_object(&json);
    return status;
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    const struct flag flags[] = {
        {.help = "Self-test"},
        {"--self-test", NULL,
         "check every solver against exact answers, and report for a\n"
         "bug ticket; in f32 and f64 unless --precision is given",
         parse_switch, &settings.self_test},
        {"--only", "TEXT", "just the checks with TEXT in their name", parse_text, &settings.only},
        {0},
    };
    const struct command command = {
        .name = "stencil-info",
        .usage =
            "Usage: stencil-info [FLAG]...\n"
            "\n"
            "Lists the OpenCL devices, the one that programs would choose, and the MPI library.\n"
            "Under mpirun it adds each rank's device.\n",
        .example = "  mpirun -np 4 stencil-info --device gpu --self-test\n",
        .flags = flags,
        .run = run,
        .settings = &settings,
    };
    return program_main(&command, argc, argv);
}
