#include "io/output.h"
#include "common/report.h"
#include "io/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 8 };

struct output {
    const char *path;
    const format *format;
    char target[PATH_MAX], temporary[PATH_MAX + 32];
    int descriptor;
};

static output pending[MAX_OUTPUTS];
static volatile sig_atomic_t pending_count;

static void remove_pending(void) {
    for (int i = 0; i < pending_count; i++)
        unlink(pending[i].temporary);
}

static void remove_pending_and_stop(int number) {
    remove_pending();
    signal(number, SIG_DFL);
    raise(number);
}

static void arrange_removal(void) {
    static bool is_arranged;
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGQUIT, SIGABRT};
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_pending);
    signal(SIGXFSZ, SIG_IGN); // the write then fails, and says why
    for (size_t i = 0; i < COUNT(fatal); i++)
        if (signal(fatal[i], remove_pending_and_stop) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
}

static bool pick_format(output *file, output_kind kind) {
    static const char *const endings[] = {[OUTPUT_VOLUME] = ".nii, .nii.gz or .npy",
                                          [OUTPUT_PICTURE] = ".png",
                                          [OUTPUT_IMAGE] = ".nii, .nii.gz, .npy or .png",
                                          [OUTPUT_TABLE] = ".csv",
                                          [OUTPUT_PHOTO] = PHOTO_ENDINGS};
    file->format = format_of(file->path);
    if (file->format && file->format->serves & kind)
        return true;
    return FAIL("%s: this output's name must end in %s", file->path, endings[kind]);
}

// Follows links, so that a link stays one and two names for one file are noticed.
static bool find_target(output *file) {
    if (!realpath(file->path, file->target)) {
        const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)(name - file->path), file->path);
        if (errno != ENOENT || !realpath(folder, file->target))
            return FAIL("%s: %s", file->path, strerror(errno));
        const size_t used = strlen(file->target);
        if ((size_t)snprintf(file->target + used, PATH_MAX - used, "/%s", name) >= PATH_MAX - used)
            return FAIL("%s: %s", file->path, strerror(ENAMETOOLONG));
    }
    for (const output *other = pending; other < file; other++)
        if (!strcmp(other->target, file->target))
            return FAIL("%s: two outputs have this name", file->path);
    return true;
}

static bool create_temporary(output *file) {
    struct stat old;
    const bool exists = lstat(file->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL("%s: this is not a regular file", file->path);
    if (exists && access(file->target, W_OK) != 0)
        return FAIL("%s: %s", file->path, strerror(errno));
    const mode_t forbidden = umask(0);
    umask(forbidden);

    static const char name[] = "/.imcl-XXXXXX";
    memcpy(file->temporary, file->target, sizeof file->target);
    memcpy(strrchr(file->temporary, '/'), name, sizeof name);
    file->descriptor = mkstemp(file->temporary);
    if (file->descriptor < 0)
        return FAIL("%s: %s", file->path, strerror(errno));
    pending_count++;
    fchmod(file->descriptor, exists ? old.st_mode & 0777 : 0666 & ~forbidden);
    return true;
}

output *output_begin(const char *path, output_kind kind) {
    if (pending_count == MAX_OUTPUTS) {
        report("%s: more than %d outputs", path, MAX_OUTPUTS);
        return NULL;
    }
    arrange_removal();
    output *file = &pending[pending_count];
    file->path = path;
    return pick_format(file, kind) && find_target(file) && create_temporary(file) ? file : NULL;
}

bool output_write_with(output *file, bool (*write)(const void *data, stream *file),
                       const void *data) {
    stream written;
    if (!file)
        return true;
    if (!stream_create(file->path, file->descriptor, file->format->is_compressed, &written) ||
        !stream_close(&written, write(data, &written)))
        return false;
    return (fsync(file->descriptor) == 0 && close(file->descriptor) == 0) ||
           FAIL("%s: %s", file->path, strerror(errno));
}

static bool write_volume(const void *image, stream *file) {
    return format_of(file->path)->write(image, file);
}

bool output_write(output *file, const volume *image) {
    return output_write_with(file, write_volume, image);
}

bool outputs_spare(const char *input) {
    char resolved[PATH_MAX];
    for (int i = 0; i < pending_count && realpath(input, resolved); i++)
        if (!strcmp(pending[i].target, resolved))
            return FAIL("%s: this output would replace the input", pending[i].path);
    return true;
}

bool outputs_commit(void) {
    for (int i = 0; i < pending_count; i++)
        if (rename(pending[i].temporary, pending[i].target) != 0)
            return FAIL("%s: %s", pending[i].path, strerror(errno));
    pending_count = 0;
    return true;
}
