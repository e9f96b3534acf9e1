#include "io/stream.h"
#include "common/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 18 };

static bool set_up(stream *made, const char *path, gzFile file) {
    *made = (stream){path, file};
    if (!file)
        return FAIL("%s: %s", path, strerror(errno));
    gzbuffer(file, BUFFER_BYTES);
    return true;
}

bool stream_open(const char *path, stream *opened) {
    return set_up(opened, path, gzopen(path, "rb"));
}

bool stream_create(const char *path, int descriptor, bool is_compressed, stream *created) {
    // The fastest level: on distances the others take several times as long for little gain.
    return set_up(created, path, gzdopen(dup(descriptor), is_compressed ? "wb1" : "wbT"));
}

static bool report_failure(const stream *file) {
    int code = Z_OK;
    gzerror(file->file, &code);
    return FAIL("%s: %s", file->path,
                code == Z_ERRNO        ? strerror(errno)
                : code == Z_MEM_ERROR  ? "out of memory"
                : code == Z_DATA_ERROR ? "the compressed data is damaged"
                                       : "the file is cut short");
}

bool stream_read(stream *file, void *bytes, size_t count) {
    return gzfread(bytes, 1, count, file->file) == count || report_failure(file);
}

bool stream_read_rest(stream *file, size_t most, blob *rest) {
    *rest = (blob){0};
    for (size_t room = BUFFER_BYTES; rest->size <= most; room *= 2) {
        unsigned char *grown = realloc(rest->bytes, room);
        if (!grown)
            return FAIL("%s: out of memory", file->path);
        rest->bytes = grown;
        rest->size += gzfread(grown + rest->size, 1, room - rest->size, file->file);
        if (rest->size < room)
            return stream_check_end(file);
    }
    return FAIL("%s: the file is longer than the limit of %zu bytes", file->path, most);
}

bool stream_skip(stream *file, long count) {
    return gzseek(file->file, count, SEEK_CUR) >= 0 || report_failure(file);
}

bool stream_check_end(stream *file) {
    char rest[4096];
    while (!gzdirect(file->file) && gzread(file->file, rest, sizeof rest) > 0)
        continue;
    int code = Z_OK;
    gzerror(file->file, &code);
    return code == Z_OK || report_failure(file);
}

bool stream_write(stream *file, const void *bytes, size_t count) {
    return gzfwrite(bytes, 1, count, file->file) == count || report_failure(file);
}

bool stream_print(stream *file, const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return stream_write(file, text, strlen(text));
}

bool stream_close(stream *file, bool is_success) {
    const bool is_closed = gzclose(file->file) == Z_OK;
    return is_success && (is_closed || FAIL("%s: %s", file->path, strerror(errno)));
}
