// Labels each tile of TILE_X by TILE_Y by TILE_Z words on its own, in local memory, and leaves
// every node pointing at its root in the tile. A group has GROUP items.
#include "imcl/common/pack.cl"
#include "imcl/label/contacts.cl"
#include "imcl/label/tally.cl"

#define TILE_SIZE ((uint3)(TILE_X, TILE_Y, TILE_Z))
#define TILE_WORDS (TILE_X * TILE_Y * TILE_Z)
// A power of two gives each item of a GPU its own bank, but would thrash a CPU's cache.
#define TILE_PLANE (GROUP > 1 ? TILE_WORDS : TILE_WORDS + 16)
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

IMCL_INLINE cube cube_in_tile(forest trees, local const stored_runs *runs, const imcl_image *image,
                              uint3 origin, uint word) {
    return (cube){.trees = trees,
                  .tile_runs = runs,
                  .word = word,
                  .row_step = TILE_X,
                  .slice_step = TILE_X * TILE_Y,
                  .image = image,
                  .voxels = first_voxel(image, origin + place_in_tile(word)),
                  .open_axes = axes_past_zero(place_in_tile(word)),
                  .share = ~0u};
}

// Returns which of the word's runs are roots.
IMCL_INLINE uint store_parents(const forest *trees, word_grid grid, uint3 origin, uint word,
                               uint runs, global uint *parents) {
    const uint in_image = word_at(grid, origin + place_in_tile(word));
    uint roots = 0;
#pragma unroll 1
    for (uint run = 0; any_lane(run < runs); run++) {
        if (run >= runs)
            continue;
        const uint root = flatten(trees, word * RUNS + run);
        roots |= (uint)(root == word * RUNS + run) << run;
        parents[slot_of(in_image * RUNS + run, grid.plane)] =
            word_at(grid, origin + place_in_tile(root / RUNS)) * RUNS + root % RUNS;
    }
    return roots;
}

enum { READ_RUNS, HANG, SHORTEN, JOIN };

IMCL_INLINE void take_step(int step, forest trees, local stored_runs *tile_runs,
                           const imcl_image *image, word_grid grid, uint3 origin, uint word) {
    cube words = cube_in_tile(trees, tile_runs, image, origin, word);
    if (step == READ_RUNS) {
        const uint3 place = origin + place_in_tile(word);
        const stored_runs stored = is_within(place, size_of(grid)) ? read_runs(image, place) : 0;
        tile_runs[word] = stored;
#pragma unroll 1
        for (uint run = 0; run < count_runs(stored); run++)
            trees.tile_parents[run * TILE_PLANE + word] = word * RUNS + run;
    } else if (step == HANG) {
        hang_under_row_above(&words);
    } else if (step == SHORTEN) { // so that the unions that remain meet short chains
        const uint count = count_runs(tile_runs[word]);
#pragma unroll 1
        for (uint run = 0; any_lane(run < count); run++)
            if (run < count)
                flatten(&trees, word * RUNS + run);
    } else {
        join_cube(&words);
    }
}

kernel void join_tiles(IMCL_IMAGE(input), word_grid grid, global stored_runs *runs,
                       global uint *parents, global word_mark *marks, global uint *tally) {
    local stored_runs tile_runs[TILE_WORDS];
    local uint tile_parents[WORD_RUNS * TILE_PLANE];
    const imcl_image image = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    const uint3 origin = group_origin(size_of(grid), TILE_SIZE);
    const forest trees = {true, TILE_PLANE, tile_parents};
    clear_tally(tally, grid);

#define STEP(step) take_step(step, trees, tile_runs, &image, grid, origin, word)
#define ALL_WORDS(steps)                                                                           \
    FOR_OWN_WORDS (word) {                                                                         \
        steps;                                                                                     \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE)
    ALL_WORDS(STEP(READ_RUNS));
#if GROUP > 1
    ALL_WORDS(STEP(HANG));
    ALL_WORDS(STEP(SHORTEN));
    ALL_WORDS(STEP(JOIN));
#else // a lone item has finished the words before, and its branches go alike in each step
    ALL_WORDS(STEP(HANG); STEP(SHORTEN); STEP(JOIN));
#endif

    FOR_OWN_WORDS (word) {
        const uint3 place = origin + place_in_tile(word);
        const stored_runs stored = tile_runs[word];
        const uint roots = store_parents(&trees, grid, origin, word, count_runs(stored), parents);
        if (is_within(place, size_of(grid))) {
            runs[word_at(grid, place)] = stored;
            marks[word_at(grid, place)] = make_mark(roots, roots);
        }
    }
}
