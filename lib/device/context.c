/* The life and the settings of a context. */
#include "base/environment.h"
#include "device/cache.h"
#include "device/native.h"

#include <inttypes.h>
#include <stdlib.h>

static stencil_mapping resolve_mapping(const stencil_context *context, stencil_mapping mapping)
{
    if (mapping != STENCIL_MAPPING_AUTO) {
        return mapping;
    }
    return context->traits.is_cpu ? STENCIL_MAPPING_ROW : STENCIL_MAPPING_CELL;
}

static stencil_status read_environment(stencil_context *context)
{
    static const struct st_choice mappings[] = {{"cell", STENCIL_MAPPING_CELL},
                                                {"row", STENCIL_MAPPING_ROW}};
    static const struct st_choice switches[] = {{"1", true}, {"0", false}};
    int mapping = STENCIL_MAPPING_AUTO;
    int tunes = false;
    ST_TRY(st_read_choice("STENCIL_MAPPING", mappings, &mapping));
    ST_TRY(st_read_choice("STENCIL_TUNE", switches, &tunes));
    context->traits.mapping = resolve_mapping(context, (stencil_mapping)mapping);
    context->traits.tunes = tunes;
    ST_TRY(st_cache_default_directory(&context->cache_directory));
    context->caches_programs =
        context->cache_directory && st_cache_suits_programs(context->device->platform);
    return STENCIL_OK;
}

static stencil_status set_defaults(stencil_context *context)
{
    const stencil_device *device = context->device;
    context->traits = (struct st_traits){
        .is_cpu = device->kind == STENCIL_HARDWARE_CPU,
        .has_f64 = device->has_f64,
        .shares_host_memory = device->shares_host_memory,
        .compute_units = device->compute_units,
        .vector_bytes = device->vector_bytes,
        .cache_bytes = device->cache_bytes,
        .allocation_limit = device->max_allocation,
    };
    return read_environment(context);
}

static stencil_status open_device(stencil_context *context, const char *spec, int turn)
{
    ST_TRY(st_device_select(spec, turn, &context->device));
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)context->device->platform_id, 0};
    cl_int result = CL_SUCCESS;
    context->native = clCreateContext(properties, 1, &context->device->id, NULL, NULL, &result);
    ST_TRY(st_cl_status(result, "clCreateContext"));
    context->queue = clCreateCommandQueue(context->native, context->device->id, 0, &result);
    return st_cl_status(result, "clCreateCommandQueue");
}

static stencil_status query_queue(cl_command_queue queue, cl_command_queue_info what, size_t size,
                                  void *value)
{
    return st_cl_status(clGetCommandQueueInfo(queue, what, size, value, NULL),
                        "clGetCommandQueueInfo");
}

static stencil_status adopt_queue(stencil_context *context, cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    cl_context native = NULL;
    cl_device_id device = NULL;
    ST_TRY(query_queue(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    ST_REQUIRE(!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
               "the queue is out-of-order; pass an in-order queue");
    ST_TRY(query_queue(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &native));
    ST_TRY(query_queue(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device));
    ST_TRY(st_device_describe(device, &context->device));
    ST_TRY(st_cl_status(clRetainContext(native), "clRetainContext"));
    context->native = native;
    ST_TRY(st_cl_status(clRetainCommandQueue(queue), "clRetainCommandQueue"));
    context->queue = queue;
    context->shares_queue = true;
    return STENCIL_OK;
}

/* Works on `queue` if there is one, else on a queue of its own. */
static stencil_status create(cl_command_queue queue, const char *spec, int turn,
                             stencil_context **context)
{
    stencil_context *made = st_allocate(1, sizeof *made);
    if (!made) {
        return STENCIL_ERROR_MEMORY;
    }
    made->references = 1;
    stencil_status status = queue ? adopt_queue(made, queue) : open_device(made, spec, turn);
    if (status == STENCIL_OK) {
        status = set_defaults(made);
    }
    if (status == STENCIL_OK) {
        status = st_constants_create(made);
    }
    if (status != STENCIL_OK) {
        stencil_context_destroy(made);
        return status;
    }
    *context = made;
    return STENCIL_OK;
}

stencil_status st_context_create(const char *spec, int turn, stencil_context **context)
{
    return create(NULL, spec, turn, context);
}

stencil_status stencil_context_create(const char *spec, stencil_context **context)
{
    ST_ENTER();
    ST_NEED(context);
    *context = NULL;
    return create(NULL, spec, st_launcher_turn(), context);
}

stencil_status stencil_context_create_from_queue(cl_command_queue queue, stencil_context **context)
{
    ST_ENTER();
    ST_NEED(context);
    *context = NULL;
    ST_NEED(queue);
    return create(queue, NULL, 0, context);
}

stencil_context *st_context_retain(stencil_context *context)
{
    context->references++;
    return context;
}

void stencil_context_destroy(stencil_context *context)
{
    if (!context || --context->references > 0) {
        return;
    }
    st_side_queue_release(context);
    if (context->queue) {
        /* A driver that is still working when the process exits can crash it. */
        st_cl_released(context, clFinish(context->queue), "clFinish");
        st_timers_release(context);
        st_buffer_destroy(context->scratch);
        st_programs_release(context);
        st_constants_release(context);
        st_cl_released(context, clReleaseCommandQueue(context->queue), "clReleaseCommandQueue");
    }
    if (context->native) {
        st_cl_released(context, clReleaseContext(context->native), "clReleaseContext");
    }
    st_contests_release(context);
    stencil_device_destroy(context->device);
    free(context->cache_directory);
    free(context);
}

const struct st_traits *st_context_traits(const stencil_context *context)
{
    return &context->traits;
}

void st_context_wish_group(stencil_context *context, struct st_group_wish wish)
{
    context->traits.group = wish;
}

stencil_status st_context_check(const stencil_context *context)
{
    return st_sticky_check(&context->failure);
}

stencil_status st_context_flush(stencil_context *context)
{
    ST_TRY(st_context_check(context));
    return st_cl_sticky(context, clFlush(context->queue), "clFlush");
}

stencil_status st_context_finish(stencil_context *context)
{
    ST_TRY(st_context_check(context));
    if (context->side_queue) {
        ST_TRY(st_cl_sticky(context, clFinish(context->side_queue), "clFinish"));
    }
    return st_cl_sticky(context, clFinish(context->queue), "clFinish");
}

stencil_status stencil_context_finish(stencil_context *context)
{
    ST_ENTER();
    ST_NEED(context);
    return st_context_finish(context);
}

void st_log(const stencil_context *context, stencil_log_level level, const char *format, ...)
{
    if (!context->log) {
        return;
    }
    char message[ST_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    st_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    context->log(level, message, context->log_user);
}

stencil_status stencil_context_set_log(stencil_context *context, stencil_log_callback callback,
                                       void *user)
{
    ST_ENTER();
    ST_NEED(context);
    context->log = callback;
    context->log_user = user;
    return STENCIL_OK;
}

stencil_status stencil_context_set_cache(stencil_context *context, const char *directory)
{
    ST_ENTER();
    ST_NEED(context);
    char *copy = NULL;
    if (directory && *directory) {
        ST_TRY(st_join(directory, "", &copy));
    }
    free(context->cache_directory);
    context->cache_directory = copy;
    context->caches_programs = copy != NULL;
    return STENCIL_OK;
}

stencil_status stencil_context_set_mapping(stencil_context *context, stencil_mapping mapping)
{
    ST_ENTER();
    ST_NEED(context);
    ST_REQUIRE((unsigned)mapping <= STENCIL_MAPPING_ROW,
               "mapping %d is not STENCIL_MAPPING_AUTO, _CELL or _ROW", (int)mapping);
    context->traits.mapping = resolve_mapping(context, mapping);
    return STENCIL_OK;
}

stencil_status stencil_context_set_blocking(stencil_context *context, int steps, int64_t rows)
{
    ST_ENTER();
    ST_NEED(context);
    ST_REQUIRE(steps >= 0 && rows >= 0,
               "%d steps and %" PRId64 " rows: both must be positive, or 0 for automatic", steps,
               rows);
    context->traits.block_steps = steps;
    context->traits.block_rows = rows;
    return STENCIL_OK;
}

stencil_status stencil_context_set_tuning(stencil_context *context, bool enabled)
{
    ST_ENTER();
    ST_NEED(context);
    context->traits.tunes = enabled;
    return STENCIL_OK;
}

stencil_status stencil_context_set_allocation_limit(stencil_context *context, int64_t bytes)
{
    ST_ENTER();
    ST_NEED(context);
    ST_REQUIRE(bytes >= 0, "the limit is %" PRId64 " bytes; give a positive one, or 0", bytes);
    const int64_t own = context->device->max_allocation;
    context->traits.allocation_limit = bytes == 0 ? own : st_min(bytes, own);
    return STENCIL_OK;
}

const stencil_device *stencil_context_device(const stencil_context *context)
{
    return context ? context->device : NULL;
}

cl_command_queue stencil_context_queue(stencil_context *context)
{
    if (!context) {
        return NULL;
    }
    context->shares_queue = true;
    return context->queue;
}

int64_t stencil_context_memory_held(const stencil_context *context)
{
    return context ? context->memory_held : 0;
}

stencil_mapping stencil_context_mapping(const stencil_context *context)
{
    return context ? context->traits.mapping : STENCIL_MAPPING_AUTO;
}
