// Files, plain or gzipped, whose every failure is reported under the user's name for them.
#ifndef TOOLS_IO_STREAM_H
#define TOOLS_IO_STREAM_H

#include <stdbool.h>
#include <stddef.h>

typedef struct stream {
    const char *path;
    struct gzFile_s *file;
} stream;

typedef struct blob {
    unsigned char *bytes;
    size_t size;
} blob;

bool stream_open(const char *path, stream *opened);
// Writes to a copy of the descriptor.
bool stream_create(const char *path, int descriptor, bool is_compressed, stream *created);

bool stream_read(stream *file, void *bytes, size_t count);
// It fails past `most` bytes. The caller frees them, also then.
bool stream_read_rest(stream *file, size_t most, blob *rest);
bool stream_skip(stream *file, long count);
// Reads on to the checksum of a gzipped file.
bool stream_check_end(stream *file);
bool stream_write(stream *file, const void *bytes, size_t count);
// For up to 1,000 characters.
bool stream_print(stream *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Passes on `is_success`, unless closing fails.
bool stream_close(stream *file, bool is_success);

#endif
