// Counts the roots before each word in its chunk, and those of each chunk. It also points the
// tiles' former roots at the true ones, so that no node is more than two steps from its root.
#include "imcl/common/scan.cl"
#include "imcl/label/forest.cl"
#include "imcl/label/tally.cl"

#define WORDS_EACH (CHUNK / GROUP)

kernel void count_roots(word_grid grid, global uint *parents, global word_mark *marks,
                        global uint *tally) {
    local uint space[SCAN_SPACE];
    const forest trees = {false, grid.plane, 0, parents};
    const uint first = get_global_id(0) * WORDS_EACH, end = min(first + WORDS_EACH, grid.words);
    uint count = 0, total;
    for (uint word = first; word < end; word++) {
        const word_mark mark = marks[word];
        count += popcount(roots_of(mark));
        for (uint former = mark >> RUNS & ~roots_of(mark); former; former &= former - 1)
            flatten(&trees, word * RUNS + lowest_bit(former));
    }
    uint before = group_scan(space, count, &total);
    for (uint word = first; word < end; word++) {
        const uint roots = roots_of(marks[word]);
        marks[word] = make_mark(roots, before);
        before += popcount(roots);
    }
    add_to_tally(tally, get_group_id(0), total);
}
