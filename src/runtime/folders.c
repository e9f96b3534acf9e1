#include "imcl/context.h"

#include <stdio.h>
#include <stdlib.h>

// XDG says to ignore a path that is not absolute.
static const char *absolute(const char *variable) {
    const char *path = getenv(variable);
    return path && (path[0] == '/' || (path[0] && path[1] == ':')) ? path : NULL;
}

bool imcl_user_folder(imcl_folder kind, char *path, size_t size) {
    const bool is_cache = kind == IMCL_FOLDER_CACHE;
    const char *const places[][2] = {
        {getenv(is_cache ? "IMCL_CACHE" : "IMCL_TUNING"), ""},
        {absolute(is_cache ? "XDG_CACHE_HOME" : "XDG_CONFIG_HOME"), "/imcl"},
        {absolute("HOME"), is_cache ? "/.cache/imcl" : "/.config/imcl"},
        {absolute(is_cache ? "LOCALAPPDATA" : "APPDATA"), "/imcl"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (places[i][0])
            return (size_t)snprintf(path, size, "%s%s", places[i][0], places[i][1]) < size && *path;
    return false;
}
