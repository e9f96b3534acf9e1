// Writes the labels, of type LABEL. A group looks up the runs of PAINT_WORDS words. Then its items
// take SPAN voxels each, in the order of memory. Words have at most WORD_VOXELS, a power of two.
// If the output's memory runs along axis NEAREST rather than along the words, so do the items,
// ABREAST words at a time.
#include "imcl/common/memory.cl"
#include "imcl/label/tally.cl"

#define SPANS (WORD_VOXELS / SPAN)
// Zero comes first, for the background. An odd length spreads the words over the banks.
#define LABELS_EACH ((WORD_RUNS + 1) | 1)

typedef struct {
    uint plane;
    global const uint *parents;
    global const word_mark *marks;
    global const uint *tally;
    global const uint *firsts, *firsts_before; // if the image IS_TURNED: see turned.cl
} numbering;

IMCL_INLINE uint label_of(const numbering *by, uint node) {
    const uint root = root_of(node, by->plane, by->parents, by->marks);
    if (IS_TURNED) {
        const uint first = by->parents[slot_of(root, by->plane)], word = first / WORD_BITS;
        return by->firsts_before[word] + runs_up_to(by->firsts[word], first % WORD_BITS);
    }
    const word_mark mark = by->marks[root / RUNS];
    return count_before(by->tally, root / RUNS / CHUNK) + (uint)(mark >> RUNS) +
           runs_up_to(mark, root % RUNS);
}

#if SPAN == 16
// Each four bits of `places` pick one of the next eight labels.
IMCL_INLINE uint8 pick_labels(local const uint *labels, uint places) {
    const uint8 from = UNALIGNED(local, uint8, labels);
    const uint8 at = (uint8)places >> (uint8)(0, 4, 8, 12, 16, 20, 24, 28) & 7;
#if IMCL_IS_CPU
    // This is one instruction, which PoCL's shuffle() is not.
    return (uint8)(from[at.s0], from[at.s1], from[at.s2], from[at.s3], from[at.s4], from[at.s5],
                   from[at.s6], from[at.s7]);
#else
    return shuffle(from, at);
#endif
}

// Each of 16 bits becomes four.
IMCL_INLINE ulong spread_bits(ulong bits) {
    bits = (bits | bits << 24) & 0x000000FF000000FF;
    bits = (bits | bits << 12) & 0x000F000F000F000F;
    bits = (bits | bits << 6) & 0x0303030303030303;
    return (bits | bits << 3) & 0x1111111111111111;
}

// A CPU takes eight voxels at once. One multiplication counts the runs that start after the first.
IMCL_INLINE void paint_span(local const uint *labels, word_runs runs, uint bit, int count,
                            global uchar *voxel, long stride) {
    typedef IMCL_JOIN(LABEL, 16) wide_label;
    const uint8 eight = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint16 own = (uint16)(eight, eight << 8);
    const uint2 places = as_uint2(spread_bits(runs.starts >> bit & 0xFEFE)) * 0x11111111;
    const uint16 found = {pick_labels(labels + runs_up_to(runs.starts, bit), places.x),
                          pick_labels(labels + runs_up_to(runs.starts, bit + 8), places.y)};
    const wide_label span =
        IMCL_JOIN(convert_, IMCL_JOIN(LABEL, 16))((own & runs.bits >> bit) == 0 ? 0 : found);
    if (count >= SPAN && stride == sizeof(LABEL)) {
        UNALIGNED(global, wide_label, voxel) = span;
        return;
    }
    for (int i = 0; i < min(count, SPAN); i++)
        *(global LABEL *)(voxel + i * stride) = ((const LABEL *)&span)[i];
}
#else
IMCL_INLINE void paint_span(local const uint *labels, word_runs runs, uint bit, int count,
                            global uchar *voxel, long stride) {
    LABEL span[SPAN];
    uint run = runs_up_to(runs.starts, bit);
#pragma unroll
    for (int i = 0; i < SPAN; i++) {
        run += i > 0 && runs.starts >> bit >> i & 1;
        span[i] = labels[runs.bits >> bit >> i & 1 ? run : 0];
    }
#if SPAN > 1
    typedef IMCL_JOIN(LABEL, SPAN) wide_label;
    if (count >= SPAN && stride == sizeof(LABEL) && (size_t)voxel % sizeof(wide_label) == 0) {
        *(global wide_label *)voxel = IMCL_JOIN(vload, SPAN)(0, span);
        return;
    }
#endif
#pragma unroll
    for (int i = 0; i < SPAN; i++)
        if (i < count)
            *(global LABEL *)(voxel + i * stride) = span[i];
}
#endif

// Past the last word, the place is outside.
IMCL_INLINE uint3 place_of_word(word_grid grid, uint index) {
    if (NEAREST == 0)
        return place_in(index, grid.columns, grid.height);
    return NEAREST == 1 ? place_in(index, grid.height, grid.columns).yxz
                        : place_in(index, grid.depth, grid.height).zyx;
}

kernel void paint_labels(word_grid grid, global const stored_runs *runs, global const uint *parents,
                         global const word_mark *marks, global const uint *tally,
                         global const uint *firsts, global const uint *firsts_before,
                         IMCL_IMAGE(output), global uint *mailbox) {
    local uint labels[PAINT_WORDS + (SPAN == 16)][LABELS_EACH]; // pick_labels reads ahead
    local uint2 word_bits[PAINT_WORDS];
    local long word_places[PAINT_WORDS]; // the offset of its voxels, times 64, plus their count
    const imcl_image image = IMCL_OPEN_AXES(output, AXIS_X, AXIS_Y, AXIS_Z);
    const numbering by = {grid.plane, parents, marks, tally, firsts, firsts_before};
    if (mailbox && get_global_id(0) == 0)
        *mailbox = tally[0];

    for (uint own = get_local_id(0); own < PAINT_WORDS; own += GROUP) {
        const uint index = get_group_id(0) * PAINT_WORDS + own;
        const uint3 place = place_of_word(grid, index);
        const uint word = NEAREST ? word_at(grid, place) : index;
        const stored_runs stored = index < grid.words ? runs[word] : 0;
        const word_runs found = LOAD_RUNS(stored);
        word_bits[own] = (uint2)(found.bits, found.starts);
        word_places[own] = (first_voxel(&image, place) - image.origin) * 64 +
                           (index < grid.words ? voxels_in_word(&image, place) : 0);
        const uint above = own - grid.columns;
        if (GROUP == 1 && NEAREST == 0 && above < own && place.y &&
            repeats_above(found.bits, word_bits[above].x)) {
            for (int i = 0; i < LABELS_EACH; i++)
                labels[own][i] = labels[above][i];
            continue;
        }
        labels[own][0] = 0;
        for (uint run = 0; run < popcount(found.starts); run++)
            labels[own][run + 1] = label_of(&by, word * RUNS + run);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 4
    for (uint span = get_local_id(0); span < PAINT_WORDS * SPANS; span += GROUP) {
        const uint own = span / (ABREAST * SPANS) * ABREAST + span % ABREAST;
        const uint bit = span / ABREAST % SPANS * SPAN;
        const long place = word_places[own];
        const uint2 bits = word_bits[own];
        paint_span(labels[own], (word_runs){bits.x, bits.y}, bit, (int)(place & 63) - (int)bit,
                   image.origin + (place >> 6) + bit * image.stride[0], image.stride[0]);
    }
}
