#include "common/cache.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const char *under(const char *variable, const char *rest) {
    static char path[4096];
    const char *base = getenv(variable);
    const bool is_absolute = base && base[0] == '/'; // XDG says to ignore any other
    return is_absolute && (size_t)snprintf(path, sizeof path, "%s/%s", base, rest) < sizeof path
               ? path
               : NULL;
}

const char *cache_folder(void) {
    const char *folder = getenv("IMCL_CACHE");
    if (!folder)
        folder = under("XDG_CACHE_HOME", "imcl");
    return folder ? folder : under("HOME", ".cache/imcl");
}
