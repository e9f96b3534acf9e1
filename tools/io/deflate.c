// The pieces join into one stream, because some readers stop after a gzip file's first member.
#include "io/deflate.h"
#include "common/report.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

enum { PIECE_BYTES = 1 << 19 };

typedef struct compressor {
    struct isal_zstream state;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT], output[PIECE_BYTES + 4096];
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
    const size_t pieces = (count + PIECE_BYTES - 1) / PIECE_BYTES;
    compressor *each = calloc(pieces + 1, sizeof *each); // most of it is never touched
    if (!each)
        return FAIL("out of memory");
    size_t failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures) if (pieces > 1)
    for (size_t i = 0; i < pieces; i++)
        failures += !compress_piece(&each[i], (const uint8_t *)bytes + i * PIECE_BYTES,
                                    i + 1 < pieces ? PIECE_BYTES : count - i * PIECE_BYTES);
    bool is_written = !failures || FAIL("ISA-L failed to compress");
    for (size_t i = 0; is_written && i < pieces; i++)
        is_written = write(file, each[i].output, each[i].state.total_out);
    *checksum = crc32_gzip_refl(*checksum, bytes, count);
    free(each);
    return is_written;
}
