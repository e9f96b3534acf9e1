// Bytes by key, in a folder that processes may share and anything may have happened to.
#ifndef IMCL_RUNTIME_DISK_CACHE_H
#define IMCL_RUNTIME_DISK_CACHE_H

#include "runtime/file_lock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct imcl_disk_cache {
    const char *folder;
    uint64_t most_bytes;
    char ending[sizeof ".imcl"]; // of its files, which other caches in the folder leave alone
} imcl_disk_cache;

// Exactly what was put under `key`, or NULL. The caller frees it.
void *imcl_disk_cache_get(imcl_disk_cache cache, const char *key, size_t *bytes);

// It makes room by deleting the entries that were used longest ago. If it fails, errno says why.
bool imcl_disk_cache_put(imcl_disk_cache cache, const char *key, const void *value, size_t bytes);

// Waits for the turn at `key`, so that only one process makes its value. Neither of the above needs
// it.
void imcl_disk_cache_lock(imcl_disk_cache cache, const char *key, imcl_file_lock *lock);

#endif
