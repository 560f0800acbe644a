/* The on-disk cache of compiled programs: a file per key, holding a checksum and the binary. */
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

/* The caller frees the strings. The default directory is NULL where the environment names none, or
 * where the OpenCL platform of this name does better with its own cache. */
stencil_status st_cache_default_directory(const char *platform, char **directory);
stencil_status st_cache_join(const char *head, const char *tail, char **joined);

/* False for an entry that is missing or damaged. The caller frees `binary->bytes` either way. */
bool st_cache_load(const char *directory, uint64_t key, struct st_binary *binary);

/* Readers see the old entry or the whole new one, whoever else is writing. */
bool st_cache_store(const char *directory, uint64_t key, struct st_binary binary);

#endif
