/* Faults that the gates must find. Each define turns one on, and without any the kernel is sound.
 * It runs as one group of 8 work-items, on 8 values. */

__kernel void planted(__global float *values)
{
    const size_t i = get_global_id(0);
    float value = values[i];
#if defined(WARNING)
    int unused;
#elif defined(DOUBLE)
    value *= 0.1;
#elif defined(SCRATCH)
    float table[512];
    for (int k = 0; k < 512; k++) {
        table[k] = values[k];
    }
    value = table[(int)value];
#elif defined(SPILL)
    volatile __global float16 *memory = (__global float16 *)values + i;
    float16 live[34];
#pragma unroll
    for (int k = 0; k < 34; k++) {
        live[k] = memory[k];
    }
#pragma unroll
    for (int k = 33; k >= 0; k--) {
        memory[k] = live[k];
    }
#elif defined(SCALAR_SPILL)
    bool live[64]; /* a pair of scalar registers each on gfx90a */
#pragma unroll
    for (int k = 0; k < 64; k++) {
        live[k] = value > k;
    }
    for (int n = 0; n < values[0]; n++) {
#pragma unroll
        for (int k = 0; k < 64; k++) {
            value = live[k] ? value * value : -value;
        }
    }
#elif defined(RACE)
    value += values[7 - i];
#elif defined(LOCAL_RACE)
    __local float shared[8];
    shared[i] = value;
    value = shared[7 - i];
#elif defined(OUT_OF_BOUNDS)
    value += i == 7 ? values[8] : 0;
#elif defined(UNINITIALISED)
    float never_set[2];
    value += never_set[i % 2];
#elif defined(TOO_MUCH_LOCAL_MEMORY)
    __local float large[8193];
    large[i] = value;
    value = large[i];
#endif
    values[i] = value + 1;
}
