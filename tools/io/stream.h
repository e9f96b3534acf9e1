// Files, plain or gzipped, whose every failure is reported under the user's name for them.
#ifndef TOOLS_IO_STREAM_H
#define TOOLS_IO_STREAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct stream {
    const char *path;
    FILE *file;
    struct gzFile_s *inflater;
    bool is_deflating;
    uint32_t checksum, deflated_bytes; // as a gzip file ends with them
} stream;

typedef struct blob {
    unsigned char *bytes;
    size_t size;
} blob;

// Four zeros follow the copy, for when it is taken as text or as words.
bool blob_copy(const void *bytes, size_t size, blob *copy);

bool stream_open(const char *path, stream *opened);
// Writes to a copy of the descriptor.
bool stream_create(const char *path, int descriptor, stream *created);

// From here on, what is read is unzipped if it is gzipped.
bool stream_start_inflating(stream *file);
// From here on, what is written is gzipped. It suits writes of some megabytes.
bool stream_start_deflating(stream *file);

// Fails if the file is too short to give so many more bytes.
bool stream_may_hold(const stream *file, double count);
bool stream_read(stream *file, void *bytes, size_t count);
// It fails past `most` bytes. The caller frees them, also then.
bool stream_read_rest(stream *file, size_t most, blob *rest);
bool stream_skip(stream *file, int64_t count);
// Reads on to the checksum of a gzipped file.
bool stream_check_end(stream *file);

bool stream_write(stream *file, const void *bytes, size_t count);
// Sends what has been written on its way to the disk, so that less is left to wait for at the end.
void stream_start_saving(stream *file);
// For up to 1,000 characters.
bool stream_print(stream *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Passes on `is_success`, unless closing fails.
bool stream_close(stream *file, bool is_success);

#endif
