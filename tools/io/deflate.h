// Compression on all cores, with ISA-L, which is several times as fast as zlib.
#ifndef TOOLS_IO_DEFLATE_H
#define TOOLS_IO_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DEFLATE_BEST_RATIO = 1032 };

typedef bool write_fn(void *file, const void *bytes, size_t count);

// Writes blocks of one deflate stream, none of them its last, and extends the CRC-32. It takes up
// to twice as much memory as it is given bytes.
bool deflate_blocks(const void *bytes, size_t count, uint32_t *checksum, write_fn *write,
                    void *file);

#endif
