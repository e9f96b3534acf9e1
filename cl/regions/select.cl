// Decides which labels stay, and writes the image again with their new numbers, of type OUTPUT.
// A label's index is its place in `order`, which lists the table's slots by rising label.
#include "imcl/common/mailbox.cl"
#include "imcl/regions/row.cl"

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
                         IMCL_IMAGE(input), ulong least, ulong most, global uchar *stays,
                         global ulong *shortfalls, global uint *ranking, global uint *numbers) {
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
    numbers[order[index]] = 0;
}

kernel void drop_smaller(global const uint *ranking, uint kept, uint count, global uchar *stays) {
    if (get_global_id(0) < count - kept)
        stays[ranking[kept + get_global_id(0)]] = false;
}

kernel void number_labels(global const uint *order, global const uint *staying,
                          global const uint *total, global uint *numbers, global uint *mailbox) {
    if (get_global_id(0) == 0)
        mailbox[MAIL_COUNT] = *total;
    if (get_global_id(0) < *total)
        numbers[order[staying[get_global_id(0)]]] = get_global_id(0) + 1;
}

kernel void repaint_labels(global const uint *words, uint capacity, global const uint *numbers,
                           int renumbers, uint patch, IMCL_IMAGE(input), IMCL_IMAGE(output)) {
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
            const uint number = slot == NO_SLOT ? 0 : numbers[slot];
            const OUTPUT label = renumbers || !number ? number : key;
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
