/* A 64-bit hash (FNV-1a) that tells accidents apart. It does not resist an adversary. */
#ifndef ST_BASE_HASH_H
#define ST_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ST_HASH_START UINT64_C(0xcbf29ce484222325)

/* Continues `hash` over `size` bytes. */
static inline uint64_t st_hash(uint64_t hash, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* With its terminator, so that "ab", "c" and "a", "bc" differ. */
static inline uint64_t st_hash_text(uint64_t hash, const char *text)
{
    return st_hash(hash, text, strlen(text) + 1);
}

static inline uint64_t st_hash_numbers(uint64_t hash, int count, const double *numbers)
{
    for (int i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = st_hash(hash, &bits, sizeof bits);
    }
    return hash;
}

#endif
