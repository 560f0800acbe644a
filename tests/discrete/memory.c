/* Memory of the device's own: buffers are limited and start as NaN, and a map is a copy. */
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct map {
    struct map *next;
    cl_mem buffer;
    size_t offset, size;
    bool is_written;
    _Alignas(max_align_t) char copy[];
};

static struct map *maps;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Bytes of all ones are a NaN in every precision. */
static void *poisoned(void *memory, size_t size)
{
    return memset(memory, 0xff, size);
}

static void *refuse(cl_int result, cl_int *out)
{
    if (out) {
        *out = result;
    }
    return NULL;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *result)
{
    insist(!(flags & CL_MEM_USE_HOST_PTR), "a buffer cannot live in the host's memory");
    if (size > MOST_BUFFER_BYTES) {
        return refuse(CL_INVALID_BUFFER_SIZE, result);
    }
    if (host) {
        return driver->clCreateBuffer(context, flags, size, host, result);
    }
    void *junk = poisoned(allocate_zeros(size), size);
    cl_mem buffer =
        driver->clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, junk, result);
    free(junk);
    return buffer;
}

static void remember(struct map *map)
{
    (void)pthread_mutex_lock(&lock);
    map->next = maps;
    maps = map;
    (void)pthread_mutex_unlock(&lock);
}

/* NULL if the buffer is not mapped there. */
static struct map *forget(cl_mem buffer, const void *copy)
{
    (void)pthread_mutex_lock(&lock);
    struct map **link = &maps;
    while (*link && ((*link)->buffer != buffer || (*link)->copy != copy)) {
        link = &(*link)->next;
    }
    struct map *map = *link;
    *link = map ? map->next : NULL;
    (void)pthread_mutex_unlock(&lock);
    return map;
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint count, const cl_event *awaited,
                        cl_event *event, cl_int *out)
{
    struct map *map = allocate_zeros(sizeof *map + size);
    *map = (struct map){NULL, buffer, offset, size, flags != CL_MAP_READ};
    void *copy = poisoned(map->copy, size);
    begin_command(queue, count, awaited);
    cl_int result = flags == CL_MAP_WRITE_INVALIDATE_REGION
                        ? driver->clEnqueueMarkerWithWaitList(queue, count, awaited, event)
                        : driver->clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, size, copy,
                                                      count, awaited, event);
    result = end_command(result, event, blocks, NULL);
    if (result != CL_SUCCESS) {
        free(map);
        return refuse(result, out);
    }
    remember(map);
    if (out) {
        *out = CL_SUCCESS;
    }
    return copy;
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *copy, cl_uint count,
                           const cl_event *awaited, cl_event *event)
{
    struct map *map = forget(buffer, copy);
    if (!map) {
        return CL_INVALID_VALUE;
    }
    begin_command(queue, count, awaited);
    const cl_int result = map->is_written
                              ? driver->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, map->offset,
                                                             map->size, copy, count, awaited, event)
                              : driver->clEnqueueMarkerWithWaitList(queue, count, awaited, event);
    return end_command(result, event, CL_FALSE, map);
}

void install_memory(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueUnmapMemObject = unmap_buffer;
}
