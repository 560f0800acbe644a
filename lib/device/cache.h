/* The on-disk cache of programs and of the tuner's results: a file per key, with a checksum. */
#ifndef ST_DEVICE_CACHE_H
#define ST_DEVICE_CACHE_H

#include <stencil/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct st_binary {
    unsigned char *bytes;
    size_t size;
};

/* The caller frees it. It is NULL where the environment names none. */
stencil_status st_cache_default_directory(char **directory);

/* Whether programs go there: not if the OpenCL platform of this name does better on its own. */
bool st_cache_suits_programs(const char *platform);

/* False for an entry that is missing or damaged. The caller frees `binary->bytes` either way. */
bool st_cache_load(const char *directory, uint64_t key, struct st_binary *binary);

/* Readers see the old entry or the whole new one, whoever else is writing. */
bool st_cache_store(const char *directory, uint64_t key, struct st_binary binary);

#endif
