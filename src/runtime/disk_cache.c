// An entry is a file named after its key's hash. It holds the value, the whole key, and a checksum
// of both, and appears by rename. So a reader needs no lock, and never takes another's value.
// Users' tuned block sizes are such entries, so later releases must still read this format.
#include "runtime/disk_cache.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#ifdef _WIN32
#define MAKE_FOLDER(path) mkdir(path)
#else
#define MAKE_FOLDER(path) mkdir(path, S_IRWXU)
#endif

#define UNFINISHED "-XXXXXX"
#define EMPTY_HASH UINT64_C(0xCBF29CE484222325)
enum { HASH_DIGITS = 16, NAME_BYTES = HASH_DIGITS + sizeof ".imcl" UNFINISHED };

typedef struct entry {
    time_t used;
    uint64_t bytes;
    char name[NAME_BYTES];
} entry;

// FNV-1a, which any change of one byte changes.
static uint64_t hash_on(uint64_t hash, const void *data, size_t bytes) {
    for (const unsigned char *byte = data; bytes--; byte++)
        hash = (hash ^ *byte) * UINT64_C(0x100000001B3);
    return hash;
}

static bool join(char path[IMCL_PATH_BYTES], const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path, IMCL_PATH_BYTES, "%s/%s", folder, name) < IMCL_PATH_BYTES;
}

static bool path_of(char path[IMCL_PATH_BYTES], imcl_disk_cache cache, const char *key,
                    const char *tail) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%016" PRIx64 "%.5s%s", hash_on(EMPTY_HASH, key, strlen(key)),
             cache.ending, tail);
    return join(path, cache.folder, name);
}

static unsigned char *read_file(const char *path, uint64_t most_bytes, size_t *bytes) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || (uint64_t)facts.st_size > most_bytes)
        return NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    unsigned char *content = malloc((size_t)facts.st_size);
    *bytes = content ? fread(content, 1, (size_t)facts.st_size, file) : 0;
    fclose(file);
    return content;
}

void *imcl_disk_cache_get(imcl_disk_cache cache, const char *key, size_t *bytes) {
    char path[IMCL_PATH_BYTES];
    size_t whole = 0;
    const size_t key_bytes = strlen(key);
    unsigned char *content =
        path_of(path, cache, key, "") ? read_file(path, cache.most_bytes, &whole) : NULL;
    if (content && whole > key_bytes + sizeof(uint64_t)) {
        *bytes = whole - key_bytes - sizeof(uint64_t);
        const uint64_t checksum = hash_on(EMPTY_HASH, content, *bytes + key_bytes);
        if (!memcmp(content + *bytes, key, key_bytes) &&
            !memcmp(content + *bytes + key_bytes, &checksum, sizeof checksum)) {
            utime(path, NULL);
            return content;
        }
    }
    free(content);
    return NULL;
}

// Unfinished files count too, so that those of a killed process go in their turn.
static bool describe(imcl_disk_cache cache, const char *name, entry *found) {
    char path[IMCL_PATH_BYTES];
    struct stat facts;
    const size_t length = strlen(name);
    if ((length != HASH_DIGITS + strlen(cache.ending) && length != NAME_BYTES - 1) ||
        strspn(name, "0123456789abcdef") != HASH_DIGITS ||
        strncmp(name + HASH_DIGITS, cache.ending, strlen(cache.ending)) != 0 ||
        !join(path, cache.folder, name) || stat(path, &facts) != 0)
        return false;
    *found = (entry){facts.st_mtime, (uint64_t)facts.st_size, ""};
    memcpy(found->name, name, length);
    return true;
}

static entry *list_entries(imcl_disk_cache cache, size_t *count) {
    DIR *listing = opendir(cache.folder);
    entry *entries = NULL;
    size_t room = 0;
    for (const struct dirent *file = NULL; listing && (file = readdir(listing));) {
        entry *grown =
            *count < room ? entries : realloc(entries, (room = 2 * room + 64) * sizeof *grown);
        if (!grown)
            break;
        entries = grown;
        *count += describe(cache, file->d_name, &entries[*count]);
    }
    if (listing)
        closedir(listing);
    return entries;
}

static int latest_first(const void *a, const void *b) {
    const time_t first = ((const entry *)a)->used, second = ((const entry *)b)->used;
    return (first < second) - (first > second);
}

static void evict(imcl_disk_cache cache) {
    char path[IMCL_PATH_BYTES];
    size_t count = 0;
    entry *entries = list_entries(cache, &count);
    if (count)
        qsort(entries, count, sizeof *entries, latest_first);
    for (uint64_t i = 0, total = 0; i < count; i++) {
        total += entries[i].bytes;
        if (total > cache.most_bytes && join(path, cache.folder, entries[i].name))
            remove(path);
    }
    free(entries);
}

static void make_folders_of(char *path) {
    for (char *slash = path + 1; (slash = strpbrk(slash, "/\\")); slash++) {
        const char separator = *slash;
        *slash = '\0';
        MAKE_FOLDER(path);
        *slash = separator;
    }
}

static bool write_entry(int descriptor, const char *key, const void *value, size_t bytes) {
    const uint64_t checksum = hash_on(hash_on(EMPTY_HASH, value, bytes), key, strlen(key));
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        return false;
    }
    const bool is_written = fwrite(value, 1, bytes, file) == bytes && fputs(key, file) >= 0 &&
                            fwrite(&checksum, sizeof checksum, 1, file) == 1;
    return fclose(file) == 0 && is_written;
}

static bool replace(const char *old, const char *path) {
#ifdef _WIN32
    remove(path); // its rename does not
#endif
    return rename(old, path) == 0;
}

bool imcl_disk_cache_put(imcl_disk_cache cache, const char *key, const void *value, size_t bytes) {
    char path[IMCL_PATH_BYTES], unfinished[IMCL_PATH_BYTES];
    if (!path_of(path, cache, key, "") || !path_of(unfinished, cache, key, UNFINISHED))
        return false;
    errno = EFBIG;
    if (bytes + strlen(key) + sizeof(uint64_t) > cache.most_bytes)
        return false;
    make_folders_of(path);
    const int descriptor = mkstemp(unfinished);
    if (descriptor < 0)
        return false;
    if (!write_entry(descriptor, key, value, bytes) || !replace(unfinished, path)) {
        const int cause = errno;
        remove(unfinished);
        errno = cause;
        return false;
    }
    evict(cache);
    return true;
}

void imcl_disk_cache_lock(imcl_disk_cache cache, const char *key, imcl_file_lock *lock) {
    enum { PATIENCE_MS = 30000 };
    lock->descriptor = -1;
    if (!path_of(lock->path, cache, key, "-locked"))
        return;
    make_folders_of(lock->path);
    imcl_lock_file(lock, PATIENCE_MS);
}
