#include "batch.h"
#include "common/report.h"
#include "io/formats.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static bool add_path(batch *inputs, const char *path) {
    const size_t count = inputs->count;
    char **grown = count & (count - 1) ? inputs->paths
                                       : realloc(inputs->paths, (2 * count + 1) * sizeof *grown);
    if (grown)
        inputs->paths = grown;
    if (!grown || !(grown[count] = strdup(path)))
        return FAIL("out of memory");
    inputs->count++;
    return true;
}

// Not the .img beside a .hdr, nor the hidden twins that macOS leaves.
static int is_image(const struct dirent *entry) {
    const file_ending *ending = ending_of(entry->d_name);
    return entry->d_name[0] != '.' && ending && ending->format->read &&
           !strstr(ending->text, ".img");
}

static bool add_folder(batch *inputs, const char *folder) {
    struct dirent **entries = NULL;
    const size_t before = inputs->count;
    const int count = scandir(folder, &entries, is_image, alphasort);
    bool is_added = count >= 0 || FAIL("%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 entries[i]->d_name);
        is_added = is_added && (is_folder(path) || add_path(inputs, path));
        free(entries[i]);
    }
    free(entries);
    return is_added && (inputs->count > before ||
                        FAIL("%s holds no file that ends in " VOLUME_ENDINGS, folder));
}

bool batch_list(int count, char **names, batch *inputs) {
    for (int i = 0; i < count; i++)
        if (!(is_folder(names[i]) ? add_folder : add_path)(inputs, names[i]))
            return false;
    return true;
}

bool batch_name_output(const char *pattern, const char *input, char name[PATH_MAX]) {
    const char *stem = strrchr(input, '/') ? strrchr(input, '/') + 1 : input;
    const size_t length = strlen(stem) - (ending_of(stem) ? strlen(ending_of(stem)->text) : 0);
    size_t used = 0;
    for (const char *rest = pattern; *rest;) {
        const bool is_gap = !strncmp(rest, "{}", 2);
        if (used + (is_gap ? length : 1) >= PATH_MAX)
            return FAIL("%s: the name is too long", pattern);
        memcpy(name + used, is_gap ? stem : rest, is_gap ? length : 1);
        used += is_gap ? length : 1;
        rest += is_gap ? 2 : 1;
    }
    name[used] = '\0';
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool check_names(const batch *inputs, const char *pattern, batch *sources, batch *names) {
    char name[PATH_MAX], resolved[PATH_MAX];
    for (size_t i = 0; i < inputs->count; i++)
        if (!add_path(sources, realpath(inputs->paths[i], resolved) ? resolved : "") ||
            !batch_name_output(pattern, inputs->paths[i], name) || !add_path(names, name))
            return false;
    qsort(sources->paths, sources->count, sizeof(char *), compare_paths);
    qsort(names->paths, names->count, sizeof(char *), compare_paths);
    for (size_t i = 0; i < names->count; i++) {
        if (i > 0 && !strcmp(names->paths[i - 1], names->paths[i]))
            return FAIL("%s: two inputs would both get this output", names->paths[i]);
        if (realpath(names->paths[i], resolved) &&
            bsearch(&(char *){resolved}, sources->paths, sources->count, sizeof(char *),
                    compare_paths))
            return FAIL("%s: this output would replace an input", names->paths[i]);
    }
    return true;
}

bool batch_check_outputs(const batch *inputs, const char *option, const char *pattern) {
    if (!pattern || inputs->count == 0)
        return true;
    if (inputs->count > 1 && !strstr(pattern, "{}"))
        return FAIL("with %zu inputs, --%s needs {} for each one's name, as in out/{}%s",
                    inputs->count, option, ending_of(pattern) ? ending_of(pattern)->text : ".tif");
    batch sources = {0}, names = {0};
    const bool is_safe = check_names(inputs, pattern, &sources, &names);
    batch_release(&sources);
    batch_release(&names);
    return is_safe;
}

void batch_release(batch *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->paths[i]);
    free(inputs->paths);
}
