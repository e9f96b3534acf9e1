// A lone item, as on a CPU, goes through its tile once, in raster order and in global memory. Its
// former roots are the runs that had none above to hang under.
#define ROWS_AHEAD 4

IMCL_INLINE void join_word(cube *words, uint count) {
    const uint roots = (uint)((1UL << count) - 1) & ~hang_runs(words);
    for (uint left = roots; left;) {
        const uint node = words->word * RUNS + take_bit(&left);
        set_parent(&words->trees, node, node);
    }
    words->trees.marks[words->word] = make_mark(roots, roots);
    join_cube(words);
}

kernel void join_tiles(IMCL_IMAGE(input), word_grid grid, global stored_runs *restrict runs,
                       global uint *restrict parents, global word_mark *restrict marks,
                       global uint *tally) {
    const imcl_image image = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    const uint3 origin = group_origin(size_of(grid), TILE_SIZE);
    const uint3 end = min(origin + TILE_SIZE, size_of(grid));
    clear_tally(tally, grid);
    for (uint z = origin.z; z < end.z; z++) {
        for (uint y = origin.y; y < end.y; y++) {
            for (uint x = origin.x; x < end.x; x++) {
                const uint3 place = {x, y, z};
                PREFETCH(first_voxel(&image, place) + ROWS_AHEAD * image.stride[1]);
                runs[word_at(grid, place)] = read_runs(&image, place);
            }
            for (uint x = origin.x; x < end.x; x++) {
                const uint3 place = {x, y, z};
                cube words = cube_in_image(&image, grid, place, runs);
                words.trees = (forest){true, grid.plane, 0, parents, marks};
                words.open_axes = axes_past_zero(place - origin);
                join_word(&words, count_runs(runs[words.word]));
            }
        }
    }
}
