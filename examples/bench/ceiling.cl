/* Streams through memory as fast as the device can. Each work-item takes RUN consecutive elements
 * of type VECTOR from each of STREAMS equal parts of the data. A GPU wants one narrow element. A
 * CPU wants long runs of wide ones, and several streams to keep more cache misses in flight. */

#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STORE_PAST_CACHE(value, address) __builtin_nontemporal_store(value, address)
#endif
#endif
#ifndef STORE_PAST_CACHE
#define STORE_PAST_CACHE(value, address) (*(address) = (value))
#endif

/* Copies the lower half of `data` to the upper half. */
kernel void copy(global VECTOR *data)
{
    const size_t part = get_global_size(0) * RUN;
    global VECTOR *from = data + get_global_id(0) * RUN;
    global VECTOR *to = from + STREAMS * part;
    for (int i = 0; i < RUN; i++) {
#pragma unroll
        for (int stream = 0; stream < STREAMS; stream++) {
            STORE_PAST_CACHE(from[stream * part + i], to + stream * part + i);
        }
    }
}

/* Scales all of `data` by -1, which keeps its magnitude however often it runs. */
kernel void scale(global VECTOR *data)
{
    const size_t part = get_global_size(0) * RUN;
    global VECTOR *at = data + get_global_id(0) * RUN;
    for (int i = 0; i < RUN; i++) {
#pragma unroll
        for (int stream = 0; stream < STREAMS; stream++) {
            at[stream * part + i] *= -1.0f;
        }
    }
}
