// Labels each tile of TILE_X by TILE_Y by TILE_Z words on its own, in local memory, and leaves
// every node pointing at its root in the tile. A group has GROUP items.
#include "imcl/common/memory.cl"
#include "imcl/common/pack.cl"
#include "imcl/label/contacts.cl"
#include "imcl/label/tally.cl"

#define TILE_SIZE ((uint3)(TILE_X, TILE_Y, TILE_Z))
#define TILE_WORDS (TILE_X * TILE_Y * TILE_Z)
#define IS_LONE (GROUP == 1)
// A power of two gives each item of a GPU its own bank, but would thrash a CPU's cache.
#define TILE_PLANE (IS_LONE ? TILE_WORDS + 16 : TILE_WORDS)
#define ROWS_AHEAD 4
#define FOR_OWN_WORDS(word)                                                                        \
    for (uint done = 0, word = get_local_id(0); done < TILE_WORDS; done += GROUP, word += GROUP)

IMCL_INLINE uint3 place_in_tile(uint word) {
    return place_in(word, TILE_X, TILE_Y);
}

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

typedef struct {
    forest trees;
    local stored_runs *runs;
    const imcl_image *image;
    word_grid grid;
    uint3 origin;
} tile;

IMCL_INLINE cube cube_at(const tile *own, uint word) {
    return (cube){.trees = own->trees,
                  .tile_runs = own->runs,
                  .word = word,
                  .row_step = TILE_X,
                  .slice_step = TILE_X * TILE_Y,
                  .image = own->image,
                  .voxels = first_voxel(own->image, own->origin + place_in_tile(word)),
                  .open_axes = axes_past_zero(place_in_tile(word)),
                  .share = ~0u};
}

IMCL_INLINE uint node_in_image(const tile *own, uint node) {
    return word_at(own->grid, own->origin + place_in_tile(node / RUNS)) * RUNS + node % RUNS;
}

IMCL_INLINE void plant_runs(const tile *own, uint word) {
    const uint3 place = own->origin + place_in_tile(word);
    PREFETCH(first_voxel(own->image, place + (uint3)(0, ROWS_AHEAD, 0)));
    const stored_runs stored =
        is_within(place, size_of(own->grid)) ? read_runs(own->image, place) : 0;
    own->runs[word] = stored;
#pragma unroll 1
    for (uint run = 0; run < count_runs(stored); run++)
        own->trees.tile_parents[run * TILE_PLANE + word] = word * RUNS + run;
}

// Each run starts under the first that it touches in the row above. Only the run's own item writes
// its parent, so that needs no atomics. A lone item has finished that row, and skips a generation.
IMCL_INLINE void hang_runs(const tile *own, uint word) {
    const cube words = cube_at(own, word);
    const corner p = corner_at(&words, 0), q = corner_at(&words, ALONG_Y);
    for (uint firsts = first_contacts(p, find_contacts(p, q, 0, REACH > 1)); firsts;) {
        const int bit = highest_bit(firsts);
        firsts ^= 1u << bit;
        if (do_values_match(&words, p, bit, q, bit))
            own->trees.tile_parents[slot_in(&own->trees, node_at(p, bit))] =
                IS_LONE ? parent_of(&own->trees, node_at(q, bit)) : node_at(q, bit);
    }
}

// So that the unions that remain meet short chains.
IMCL_INLINE void shorten_chains(const tile *own, uint word) {
    const uint count = count_runs(own->runs[word]);
#pragma unroll 1
    for (uint run = 0; any_lane(run < count); run++)
        if (run < count)
            flatten(&own->trees, word * RUNS + run);
}

IMCL_INLINE void join_runs(const tile *own, uint word) {
    cube words = cube_at(own, word);
    join_cube(&words);
}

// The node's root in the tile, as a node of the image; `in_image` is its own number there.
IMCL_INLINE uint settle(const tile *own, uint node, uint in_image) {
    if (!IS_LONE)
        return node_in_image(own, flatten(&own->trees, node));
    // A lone item has replaced the earlier nodes' parents by this result.
    local uint *slot = &own->trees.tile_parents[slot_in(&own->trees, node)];
    const uint parent = *slot;
    *slot = in_image;
    return *slot = parent_of(&own->trees, parent);
}

// Returns which of the word's runs are roots.
IMCL_INLINE uint store_parents(const tile *own, uint word, uint count, global uint *parents) {
    const uint first = node_in_image(own, word * RUNS);
    uint roots = 0;
#pragma unroll 1
    for (uint run = 0; any_lane(run < count); run++) {
        if (run >= count)
            continue;
        const uint root = settle(own, word * RUNS + run, first + run);
        roots |= (uint)(root == first + run) << run;
        parents[slot_of(first + run, own->grid.plane)] = root;
    }
    return roots;
}

#define ALL_WORDS(steps)                                                                           \
    FOR_OWN_WORDS (word) {                                                                         \
        steps;                                                                                     \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE)

kernel void join_tiles(IMCL_IMAGE(input), word_grid grid, global stored_runs *runs,
                       global uint *parents, global word_mark *marks, global uint *tally) {
    local stored_runs tile_runs[TILE_WORDS];
    local uint tile_parents[WORD_RUNS * TILE_PLANE];
    const imcl_image image = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    const tile own = {{true, TILE_PLANE, tile_parents},
                      tile_runs,
                      &image,
                      grid,
                      group_origin(size_of(grid), TILE_SIZE)};
    clear_tally(tally, grid);

    ALL_WORDS(plant_runs(&own, word));
#if IS_LONE
    ALL_WORDS(hang_runs(&own, word); join_runs(&own, word));
#else
    ALL_WORDS(hang_runs(&own, word));
    ALL_WORDS(shorten_chains(&own, word));
    ALL_WORDS(join_runs(&own, word));
#endif

    FOR_OWN_WORDS (word) {
        const uint3 place = own.origin + place_in_tile(word);
        const stored_runs stored = tile_runs[word];
        const uint roots = store_parents(&own, word, count_runs(stored), parents);
        if (is_within(place, size_of(grid))) {
            runs[word_at(grid, place)] = stored;
            marks[word_at(grid, place)] = make_mark(roots, roots);
        }
    }
}
