// join_tiles labels each tile of TILE_X by TILE_Y by TILE_Z words on its own. A group has GROUP
// items.
#include "imcl/common/memory.cl"
#include "imcl/common/pack.cl"
#include "imcl/label/contacts.cl"
#include "imcl/label/tally.cl"

#define TILE_SIZE ((uint3)(TILE_X, TILE_Y, TILE_Z))

IMCL_INLINE int axes_past_zero(uint3 place) {
    return (place.x ? ALONG_X : 0) | (place.y ? ALONG_Y : 0) | (place.z ? ALONG_Z : 0);
}

IMCL_INLINE stored_runs read_runs(const imcl_image *image, uint3 place) {
    const packed_word packed =
        pack_word(first_voxel(image, place), image->stride[0], voxels_in_word(image, place));
    const word_runs runs = {packed.set, packed.set & packed.changed};
    return STORE_RUNS(runs);
}

IMCL_INLINE uint count_runs(stored_runs stored) {
    return popcount(LOAD_RUNS(stored).starts);
}

// Each run starts under the first that it touches in the row above. Only the run's own item writes
// its parent, so that needs no atomics. A lone item has finished that row, and skips a generation.
// It returns which of the word's runs it has hung.
IMCL_INLINE uint hang_runs(const cube *words) {
    const corner p = corner_at(words, 0), q = corner_at(words, ALONG_Y);
    if (IS_LONE && repeats_above(p.bits, q.bits)) {
        const uint count = popcount(p.starts);
        for (uint run = 0; run < count; run++)
            set_parent(&words->trees, p.first_node + run,
                       parent_of(&words->trees, q.first_node + run));
        return (1u << count) - 1;
    }
    uint hung = 0;
    for (uint firsts = first_contacts(p, find_contacts(p, q, 0, REACH > 1)); firsts;) {
        const int bit = take_bit(&firsts);
        if (!do_values_match(words, p, bit, q, bit))
            continue;
        const uint node = node_at(p, bit), above = node_at(q, bit);
        set_parent(&words->trees, node, IS_LONE ? parent_of(&words->trees, above) : above);
        hung |= 1u << node % RUNS;
    }
    return hung;
}

#if IS_LONE
#include "imcl/label/tile_lone.cl"
#else
#include "imcl/label/tile_shared.cl"
#endif
