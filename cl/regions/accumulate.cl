// Fills the table in one read of the images. Each item sums its blocks label by label, into the
// group's cache of CACHE_SLOTS rows while that has room; the cache is then added to the table.
#include "imcl/common/lanes.cl"
#include "imcl/common/loops.cl"
#include "imcl/regions/row.cl"

#define HAS_VALUES (RANGE_WORDS || SUM_WORDS)

kernel void clear_table(global uint4 *words, uint capacity, global census *tally) {
    if (get_global_id(0) < (size_t)capacity / 4 * SLOT_WORDS)
        words[get_global_id(0)] = 0;
    if (get_global_id(0) < sizeof(census) / sizeof(uint))
        ((global uint *)tally)[get_global_id(0)] = 0;
}

// False if the table has no room.
IMCL_INLINE bool add_members(const table *in, KEY key, uint3 origin, uint members,
                             const value_sums *sums) {
    const uint slot = insert(in, key);
    if (slot == NO_SLOT)
        return false;
    add_shape(in, row_at(in, slot), origin, members);
    add_values(in, row_at(in, slot), sums);
    return true;
}

IMCL_INLINE void add_block(const table *cache, const table *all, const imcl_image *labels,
                           const imcl_image *values, uint3 origin) {
    KEY keys[BLOCK];
    BITS bits[BLOCK] = {0};
    read_keys(labels, origin, keys);
    if (HAS_VALUES)
        read_values(values, origin, bits);
    for (KEY key = greatest_key(keys); any_lane(key); key = key ? next_key(keys, key) : 0) {
        if (!key)
            continue;
        const uint members = members_of(keys, key);
        const value_sums sums = sum_values(bits, members);
        if (!add_members(cache, key, origin, members, &sums))
            add_members(all, key, origin, members, &sums);
    }
}

ROOMY kernel LANES_HINT void accumulate_regions(IMCL_IMAGE(label_image), IMCL_IMAGE(value_image),
                                                uint patch, global uint *words, uint capacity,
                                                global census *tally) {
    local uint cached[CACHE_SLOTS * SLOT_WORDS], slots[CACHE_SLOTS];
    const imcl_image labels = OPEN(label_image), values = OPEN(value_image);
    const table cache = {true, CACHE_SLOTS, cached}, all = {false, capacity, 0, words, tally};
    for (uint i = get_local_id(0); i < CACHE_SLOTS * SLOT_WORDS; i += GROUP)
        cached[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    FOR_OWN_BLOCKS (block, patch) {
        add_block(&cache, &all, &labels, &values, block_origin(&labels, patch, block));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < CACHE_SLOTS; i += GROUP)
        slots[i] = key_at(&cache, i) ? insert(&all, key_at(&cache, i)) : NO_SLOT;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < CACHE_SLOTS * ROW_WORDS; i += GROUP) {
        const uint value = cached[row_at(&cache, 0) + i], slot = slots[i / ROW_WORDS];
        if (value && slot != NO_SLOT)
            merge_word(&all, row_at(&all, slot), i % ROW_WORDS, value);
    }
}

IMCL_INLINE void raise_low_word(volatile global uint *field, ulong rank) {
    if (field[1] == rank >> 32 && field[0] < (uint)rank)
        atomic_max(field, rank);
}

// Finds the low words of 64-bit ranges, among the values whose high words have won.
kernel void refine_ranges(IMCL_IMAGE(label_image), IMCL_IMAGE(value_image), uint patch,
                          global uint *words, uint capacity) {
    const imcl_image labels = OPEN(label_image), values = OPEN(value_image);
    FOR_OWN_BLOCKS (block, patch) {
        KEY keys[BLOCK];
        BITS bits[BLOCK];
        read_keys(&labels, block_origin(&labels, patch, block), keys);
        read_values(&values, block_origin(&labels, patch, block), bits);
        for (KEY key = greatest_key(keys); key; key = next_key(keys, key)) {
            const value_sums sums = sum_values(bits, members_of(keys, key));
            const uint slot = look_up(words, capacity, key);
            if (slot == NO_SLOT)
                continue;
            raise_low_word(finished_row(words, capacity, slot) + RANGE_AT, sums.lowest_flipped);
            raise_low_word(finished_row(words, capacity, slot) + RANGE_AT + 2, sums.highest);
        }
    }
}
