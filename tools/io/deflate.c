// The pieces join into one stream, because some readers stop after a gzip file's first member.
#include "io/deflate.h"
#include "common/report.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

enum { PIECE_BYTES = 1 << 19 };

typedef struct compressor {
    struct isal_zstream state;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT], output[2 * PIECE_BYTES];
} compressor;

static bool compress_piece(compressor *own, const uint8_t *bytes, size_t count) {
    struct isal_zstream *state = &own->state;
    isal_deflate_stateless_init(state);
    state->level = 1;
    state->level_buf = own->tables;
    state->level_buf_size = sizeof own->tables;
    state->flush = FULL_FLUSH;
    state->next_in = (uint8_t *)bytes;
    state->avail_in = (uint32_t)count;
    state->next_out = own->output;
    state->avail_out = sizeof own->output;
    return isal_deflate_stateless(state) == COMP_OK;
}

bool deflate_blocks(const void *bytes, size_t count, uint32_t *checksum, write_fn *write,
                    void *file) {
    bool is_written = true;
#pragma omp parallel if (count > PIECE_BYTES)
    {
        compressor *own = calloc(1, sizeof *own);
#pragma omp for ordered schedule(dynamic)
        for (size_t at = 0; at < count; at += PIECE_BYTES) {
            const uint8_t *piece = (const uint8_t *)bytes + at;
            const size_t size = count - at < PIECE_BYTES ? count - at : PIECE_BYTES;
            const bool is_compressed = own && compress_piece(own, piece, size);
#pragma omp ordered
            {
                *checksum = crc32_gzip_refl(*checksum, piece, size);
                is_written = is_written && (is_compressed || FAIL("out of memory")) &&
                             write(file, own->output, own->state.total_out);
            }
        }
        free(own);
    }
    return is_written;
}
