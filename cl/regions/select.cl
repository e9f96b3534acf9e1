// Decides which labels stay, and writes the image again with their new numbers, of type OUTPUT.
// A label's index is its place in `order`, which lists the table's slots by rising label.
// `indices` has that of each slot, or GOES. `stays` counts 1 for each index that stays; the host
// scans it into `before`.
#include "imcl/regions/row.cl"

#define GOES UINT_MAX

IMCL_INLINE bool touches_edge(global const uint *row, const imcl_image *labels) {
    bool touches = false;
#pragma unroll
    for (int axis = 0; axis < BOX_WORDS / 2; axis++)
        touches |=
            ~row[BOX_AT + 2 * axis] == 0 || row[BOX_AT + 2 * axis + 1] == labels->size[axis] - 1;
    return touches;
}

// A shortfall is the voxels that a label lacks to fill the image; one that goes lacks them all.
kernel void judge_labels(global uint *words, uint capacity, global const uint *order, uint count,
                         IMCL_IMAGE(input), ulong least, ulong most, global uint *stays,
                         global ulong *shortfalls, global uint *ranking, global uint *indices) {
    const imcl_image labels = OPEN(input);
    const uint index = get_global_id(0);
    if (index >= count)
        return;
    global const uint *row = finished_row(words, capacity, order[index]);
    const ulong voxels = count_in(row);
    const bool is_kept = voxels >= least && voxels <= most && !touches_edge(row, &labels);
    stays[index] = is_kept;
    shortfalls[index] = labels.size[0] * labels.size[1] * labels.size[2] - (is_kept ? voxels : 0);
    ranking[index] = index;
    indices[order[index]] = is_kept ? index : GOES;
}

kernel void drop_smaller(global const uint *ranking, global const uint *order, uint kept,
                         uint count, global uint *stays, global uint *indices) {
    if (get_global_id(0) >= count - kept)
        return;
    const uint index = ranking[kept + get_global_id(0)];
    stays[index] = 0;
    indices[order[index]] = GOES;
}

kernel void repaint_labels(global const uint *words, uint capacity, global const uint *indices,
                           global const uint *before, int renumbers, uint patch, IMCL_IMAGE(input),
                           IMCL_IMAGE(output)) {
    const imcl_image labels = OPEN(input), selected = OPEN(output);
#pragma unroll 1
    FOR_OWN_BLOCKS (block, patch) {
        const uint3 origin = block_origin(&labels, patch, block);
        if (!is_within(origin, size_of(&labels)))
            continue;
        KEY keys[BLOCK];
        OUTPUT voxels[BLOCK] = {0};
        read_keys(&labels, origin, keys);
        for (KEY key = greatest_key(keys); key; key = next_key(keys, key)) {
            const uint slot = look_up(words, capacity, key);
            const uint index = slot == NO_SLOT ? GOES : indices[slot];
            const OUTPUT label = index == GOES ? 0 : renumbers ? before[index] + 1 : key;
            FOR_PARTS (i) {
                const PART(OUTPUT) is_member =
                    PART(IMCL_JOIN(convert_, OUTPUT))(PART_AT(KEY, keys + i) == key);
                PART_AT(OUTPUT, voxels + i) =
                    is_member ? (PART(OUTPUT))label : PART_AT(OUTPUT, voxels + i);
            }
        }
        write_block(&selected, origin, voxels);
    }
}
