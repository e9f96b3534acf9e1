#include "common/cache.h"
#include "imcl/context.h"

const char *cache_folder(void) {
    static char path[4096];
    return imcl_user_folder(IMCL_FOLDER_CACHE, path, sizeof path) ? path : NULL;
}
