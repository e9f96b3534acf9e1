// A group's items share a tile in local memory. Its former roots are the roots of the tile.
#define TILE_WORDS (TILE_X * TILE_Y * TILE_Z)
#define FOR_OWN_WORDS(word)                                                                        \
    for (uint done = 0, word = get_local_id(0); done < TILE_WORDS; done += GROUP, word += GROUP)

IMCL_INLINE uint3 place_in_tile(uint word) {
    return place_in(word, TILE_X, TILE_Y);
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
    const stored_runs stored =
        is_within(place, size_of(own->grid)) ? read_runs(own->image, place) : 0;
    own->runs[word] = stored;
#pragma unroll 1
    for (uint run = 0; run < count_runs(stored); run++)
        own->trees.tile_parents[run * TILE_WORDS + word] = word * RUNS + run;
}

IMCL_INLINE void hang_word(const tile *own, uint word) {
    const cube words = cube_at(own, word);
    hang_runs(&words);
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

// Returns which of the word's runs are roots.
IMCL_INLINE uint store_parents(const tile *own, uint word, uint count, global uint *parents) {
    const uint first = node_in_image(own, word * RUNS);
    uint roots = 0;
#pragma unroll 1
    for (uint run = 0; any_lane(run < count); run++) {
        if (run >= count)
            continue;
        const uint root = node_in_image(own, flatten(&own->trees, word * RUNS + run));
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
    local uint tile_parents[WORD_RUNS * TILE_WORDS];
    const imcl_image image = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    const tile own = {{true, TILE_WORDS, tile_parents},
                      tile_runs,
                      &image,
                      grid,
                      group_origin(size_of(grid), TILE_SIZE)};
    clear_tally(tally, grid);

    ALL_WORDS(plant_runs(&own, word));
    ALL_WORDS(hang_word(&own, word));
    ALL_WORDS(shorten_chains(&own, word));
    ALL_WORDS(join_runs(&own, word));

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
