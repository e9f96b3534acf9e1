#include "io/output.h"
#include "common/progress.h"
#include "common/report.h"
#include "io/formats.h"
#include "io/losses.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 16 };

struct output {
    output *data; // the file that has the pixels, which may be this one
    char path[PATH_MAX], target[PATH_MAX], temporary[PATH_MAX + 32];
    output_kind kind;
    int descriptor;
    char losses[LOSSES_BYTES];
};

static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGQUIT, SIGABRT};
static output pending[MAX_OUTPUTS];
static volatile sig_atomic_t pending_count, is_renaming, put_off;

static void remove_pending(void) {
    for (int i = 0; i < pending_count; i++)
        unlink(pending[i].temporary);
}

static void remove_pending_and_stop(int number) {
    put_off = number;
    if (is_renaming) {
        signal(number, remove_pending_and_stop);
        return;
    }
    remove_pending();
    signal(number, SIG_DFL);
    raise(number);
}

static void arrange_removal(void) {
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_pending);
    // A write past the limit then fails, and says why. Ignoring the signal would not do, since
    // some drivers' compilers install their own handlers.
    sigset_t too_large;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &too_large, NULL);
    for (size_t i = 0; i < COUNT(fatal); i++)
        if (signal(fatal[i], remove_pending_and_stop) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
}

static bool check_ending(const char *path, output_kind kind) {
    static const char *const endings[] = {[OUTPUT_VOLUME] = VOLUME_ENDINGS,
                                          [OUTPUT_PREVIEW] = ".png",
                                          [OUTPUT_TABLE] = ".csv",
                                          [OUTPUT_PHOTO] = PHOTO_ENDINGS,
                                          [OUTPUT_VIDEO] = ".rgb or .raw, or be -",
                                          [OUTPUT_OUTLINES] = ".geojson or .json"};
    const file_ending *ending = ending_of(path);
    if (kind == OUTPUT_LABELS) {
        if (ending && ending->format->is_lossy)
            return FAIL("%s: %s would change the values of labels or a mask; use .png or .tif",
                        path, ending->format->name);
        kind = OUTPUT_VOLUME;
    }
    return (ending && ending->serves & kind) ||
           FAIL("%s: this output's name must end in %s", path, endings[kind]);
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

// With an `ending`, it is the file beside `path` that has that one.
static output *begin(const char *path, const char *ending, output_kind kind) {
    if (pending_count == MAX_OUTPUTS) {
        report("%s: more than %d outputs", path, MAX_OUTPUTS);
        return NULL;
    }
    output *file = &pending[pending_count];
    file->kind = kind;
    file->data = file;
    *file->losses = '\0';
    const char *own = path + strlen(path) - strlen(ending_of(path)->text);
    return path_beside(path, ending ? ending : own, file->path) && find_target(file) &&
                   create_temporary(file)
               ? file
               : NULL;
}

output *output_begin(const char *path, output_kind kind) {
    arrange_removal();
    output *file = check_ending(path, kind) ? begin(path, NULL, kind) : NULL;
    if (file && ending_of(path)->data_ending)
        file->data = begin(path, ending_of(path)->data_ending, kind);
    return file && file->data ? file : NULL;
}

const char *output_path(const output *file) {
    return file->path;
}

static bool open_stream(const output *file, stream *opened) {
    const file_ending *ending = ending_of(file->path);
    return stream_create(file->path, file->descriptor, opened) &&
           (!ending->is_gzipped || stream_start_deflating(opened) || stream_close(opened, false));
}

static bool close_stream(const output *file, stream *opened, bool is_success) {
    return stream_close(opened, is_success) &&
           (fsync(file->descriptor) == 0 || FAIL("%s: %s", file->path, strerror(errno)));
}

bool output_write_with(output *file, bool (*write)(const void *data, stream *file),
                       const void *data) {
    stream own;
    if (file)
        progress_set("writing", file->path, 0, 0);
    return !file || (open_stream(file, &own) && close_stream(file, &own, write(data, &own)));
}

typedef struct writing {
    const output *file;
    const volume *image;
} writing;

static bool write_volume(const void *job, stream *own) {
    const output *file = ((const writing *)job)->file;
    const volume *image = ((const writing *)job)->image;
    volume_write_fn *write =
        file->kind == OUTPUT_PREVIEW ? preview_write : ending_of(file->path)->format->write;
    stream data;
    if (file->data == file)
        return write(image, own, own);
    return open_stream(file->data, &data) &&
           close_stream(file->data, &data, write(image, own, &data));
}

void output_note_losses(output *file, const volume *image) {
    list_losses(image, format_holds_what(file->path), file->losses);
}

bool output_write(output *file, const volume *image) {
    if (file && file->kind != OUTPUT_PREVIEW)
        output_note_losses(file, image);
    return output_write_with(file, write_volume, &(writing){file, image});
}

static bool would_hide_doubt(const output *file, const volume *image) {
    if (!(file->kind & (OUTPUT_VOLUME | OUTPUT_LABELS)))
        return false;
    const format_holds holds = format_holds_what(file->path);
    const bool shows_it = (image->has_two_spacings && holds & HOLDS_NIFTI_HEADER) ||
                          (volume_is_sheared(image) && holds & HOLDS_DIRECTIONS);
    return holds & HOLDS_SPACING && !shows_it;
}

bool outputs_would_hide_doubt(const volume *input) {
    for (int i = 0; i < pending_count; i++)
        if (would_hide_doubt(&pending[i], input))
            return true;
    return false;
}

bool outputs_spare(const char *input) {
    char resolved[PATH_MAX];
    for (int i = 0; i < pending_count && realpath(input, resolved); i++)
        if (!strcmp(pending[i].target, resolved))
            return FAIL("%s: this output would replace the input", pending[i].path);
    return true;
}

static int first_after(const output *older) {
    return older ? (int)(older->data - pending) + 1 : 0;
}

static void forget_from(int first) {
    for (; pending_count > first; pending_count--)
        close(pending[pending_count - 1].descriptor);
}

bool outputs_commit_after(const output *older) {
    const int first = first_after(older);
    // An interrupt between two renames would leave a header beside another image's pixels.
    is_renaming = true;
    bool is_done = true;
    for (int i = first; is_done && i < pending_count; i++)
        is_done = rename(pending[i].temporary, pending[i].target) == 0 ||
                  FAIL("%s: %s", pending[i].path, strerror(errno));
    is_renaming = false;
    if (put_off)
        raise(put_off);
    if (!is_done)
        return false;
    for (int i = first; i < pending_count; i++)
        if (*pending[i].losses)
            report("%s leaves out: %s", pending[i].path, pending[i].losses);
    forget_from(first);
    return true;
}

bool outputs_commit(void) {
    return outputs_commit_after(NULL);
}

void outputs_discard_after(const output *older) {
    for (int i = first_after(older); i < pending_count; i++)
        unlink(pending[i].temporary);
    forget_from(first_after(older));
}
