#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sync_file_range
#include "io/stream.h"
#include "common/allocate.h"
#include "common/report.h"
#include "io/deflate.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 18 };

bool blob_copy(const void *bytes, size_t size, blob *copy) {
    free(copy->bytes);
    *copy = (blob){allocate(size + sizeof(uint32_t)), size};
    if (copy->bytes)
        memcpy(copy->bytes, bytes, size);
    return copy->bytes != NULL;
}

static bool report_errno(const stream *file) {
    return FAIL("%s: %s", file->path, strerror(errno));
}

bool stream_open(const char *path, stream *opened) {
    *opened = (stream){.path = path, .file = fopen(path, "rb")};
    return opened->file || report_errno(opened);
}

bool stream_create(const char *path, int descriptor, stream *created) {
    *created = (stream){.path = path, .file = fdopen(dup(descriptor), "wb")};
    return created->file || report_errno(created);
}

bool stream_start_inflating(stream *file) {
    const off_t position = ftello(file->file); // the descriptor's own is past a buffer
    if (position > 0 && lseek(fileno(file->file), position, SEEK_SET) < 0)
        return report_errno(file);
    file->inflater = gzdopen(dup(fileno(file->file)), "rb");
    return (file->inflater && !gzbuffer(file->inflater, BUFFER_BYTES)) || report_errno(file);
}

static bool report_failed_read(const stream *file) {
    int code = ferror(file->file) ? Z_ERRNO : Z_OK;
    if (file->inflater)
        gzerror(file->inflater, &code);
    return FAIL("%s: %s", file->path,
                code == Z_ERRNO        ? strerror(errno)
                : code == Z_MEM_ERROR  ? "out of memory"
                : code == Z_DATA_ERROR ? "the compressed data is damaged"
                                       : "the file is cut short");
}

static bool is_gzipped(const stream *file) {
    return file->inflater && !gzdirect(file->inflater);
}

bool stream_may_hold(const stream *file, double count) {
    struct stat facts;
    if (fstat(fileno(file->file), &facts) != 0 || !S_ISREG(facts.st_mode))
        return true;
    const off_t position = file->inflater ? gztell(file->inflater) : ftello(file->file);
    const double most = (double)facts.st_size * (is_gzipped(file) ? DEFLATE_BEST_RATIO : 1);
    return count <= most - (double)position ||
           FAIL("%s: the file is cut short: its header claims %.0f bytes, and it has %lld%s",
                file->path, (double)position + count, (long long)facts.st_size,
                is_gzipped(file) ? " compressed ones" : "");
}

static size_t read_some(stream *file, void *bytes, size_t count) {
    return file->inflater ? gzfread(bytes, 1, count, file->inflater)
                          : fread(bytes, 1, count, file->file);
}

bool stream_read(stream *file, void *bytes, size_t count) {
    return read_some(file, bytes, count) == count || report_failed_read(file);
}

bool stream_read_rest(stream *file, size_t most, blob *rest) {
    *rest = (blob){0};
    for (size_t room = BUFFER_BYTES; rest->size <= most; room *= 2) {
        unsigned char *grown = realloc(rest->bytes, room);
        if (!grown)
            return FAIL("%s: out of memory", file->path);
        rest->bytes = grown;
        rest->size += read_some(file, grown + rest->size, room - rest->size);
        if (rest->size < room)
            return stream_check_end(file);
    }
    return FAIL("%s: the file is longer than the limit of %zu bytes", file->path, most);
}

bool stream_skip(stream *file, int64_t count) {
    if (file->inflater)
        return gzseek(file->inflater, count, SEEK_CUR) >= 0 || report_failed_read(file);
    return !count || fseeko(file->file, count, SEEK_CUR) == 0 || report_errno(file);
}

bool stream_check_end(stream *file) {
    char rest[1 << 16];
    int code = ferror(file->file);
    while (is_gzipped(file) && gzread(file->inflater, rest, sizeof rest) > 0)
        continue;
    if (file->inflater)
        gzerror(file->inflater, &code);
    return !code || report_failed_read(file);
}

static bool write_plainly(void *file, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, ((stream *)file)->file) == count || report_errno(file);
}

bool stream_start_deflating(stream *file) {
    static const unsigned char gzip_header[10] = {0x1F, 0x8B, Z_DEFLATED, [9] = 0xFF};
    file->is_deflating = true;
    return write_plainly(file, gzip_header, sizeof gzip_header);
}

static bool finish_deflating(stream *file) {
    unsigned char end[10] = {3}; // an empty, last block
    for (int i = 0; i < 4; i++) {
        end[2 + i] = (unsigned char)(file->checksum >> 8 * i);
        end[6 + i] = (unsigned char)(file->deflated_bytes >> 8 * i);
    }
    return write_plainly(file, end, sizeof end);
}

bool stream_write(stream *file, const void *bytes, size_t count) {
    if (!file->is_deflating)
        return write_plainly(file, bytes, count);
    file->deflated_bytes += (uint32_t)count;
    return deflate_blocks(bytes, count, &file->checksum, write_plainly, file);
}

void stream_start_saving(stream *file) {
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(fileno(file->file), 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)file;
#endif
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
    is_success = is_success && (!file->is_deflating || finish_deflating(file));
    if (file->inflater)
        gzclose(file->inflater);
    const bool is_closed = fclose(file->file) == 0;
    return is_success && (is_closed || report_errno(file));
}
