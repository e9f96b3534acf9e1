// Numbers an image that was joined with its axes turned, because its rows are too short
// to be words. Its roots then do not come in raster order.
//
// A root's parent becomes the raster index of its component's first voxel. Those voxels are marked
// in a bitmap, in which a first voxel's rank is its label. An item has a word.
#include "imcl/label/runs.cl"

IMCL_INLINE uint raster_index(const imcl_image *image, uint3 turned) {
    const uint steps[] = {1, image->size[0], image->size[0] * image->size[1]};
    return turned.x * steps[AXIS_X] + turned.y * steps[AXIS_Y] + turned.z * steps[AXIS_Z];
}

#define FOREST                                                                                     \
    word_grid grid, global const stored_runs *runs, global uint *parents,                          \
        global const word_mark *marks, global uint *firsts, global uint *firsts_before
#define FOR_ROOTS(word, roots)                                                                     \
    for (uint roots = word < grid.words ? roots_of(marks[word]) : 0; roots; roots &= roots - 1)

// The bitmap has no more words than the grid.
kernel void forget_firsts(FOREST, uint bitmap_words) {
    const uint word = get_global_id(0);
    FOR_ROOTS (word, roots) {
        parents[slot_of(word * RUNS + lowest_bit(roots), grid.plane)] = UINT_MAX;
    }
    if (word < bitmap_words)
        firsts[word] = firsts_before[word] = 0;
}

kernel void find_firsts(FOREST, IMCL_IMAGE(input)) {
    const imcl_image image = IMCL_OPEN(input);
    const uint word = get_global_id(0);
    const uint3 place = place_in(word, grid.columns, grid.height);
    const stored_runs stored = word < grid.words ? runs[word] : 0;
    uint node = word * RUNS;
    for (uint starts = LOAD_RUNS(stored).starts; starts; starts &= starts - 1) {
        const uint3 start = {place.x * WORD_BITS + lowest_bit(starts), place.y, place.z};
        global uint *first =
            &parents[slot_of(root_of(node++, grid.plane, parents, marks), grid.plane)];
        if (raster_index(&image, start) < *first)
            atomic_min(first, raster_index(&image, start));
    }
}

kernel void mark_firsts(FOREST) {
    const uint word = get_global_id(0);
    FOR_ROOTS (word, roots) {
        const uint first = parents[slot_of(word * RUNS + lowest_bit(roots), grid.plane)];
        atomic_or(&firsts[first / WORD_BITS], 1u << first % WORD_BITS);
        atomic_inc(&firsts_before[first / WORD_BITS]);
    }
}
