// Unites the runs that touch, in the cube of 2x2x2 words that ends at a word.
//
// Neighbours differ along at most REACH of the AXES. A union that closes a cycle is the slow kind,
// so a contact is skipped where other voxels bridge it. Those bridges use only contacts that come
// earlier: along y, then z, then the diagonals of y and z, then between columns of words.
#ifndef IMCL_LABEL_CONTACTS_CL
#define IMCL_LABEL_CONTACTS_CL

#include "imcl/common/lanes.cl"
#include "imcl/label/forest.cl"

enum { ALONG_X = 1, ALONG_Y = 2, ALONG_Z = 4 };

typedef struct {
    forest trees;
    local const stored_runs *tile_runs;
    global const stored_runs *runs;
    uint word, row_step, slice_step;
    const imcl_image *image;
    global const uchar *voxels; // the word's
    int open_axes;              // those along which there is a word before this one
    int seam;                   // the axis that contacts must cross, or 0
    uint share;                 // the bits at which contacts are this item's
    bool is_joined_along_z;     // the slice before is in the same tile, which is done
    uint2 united;               // the parents that this item united last
} cube;

typedef struct {
    uint bits, starts, first_node;
    global const uchar *voxels;
} corner;

// The caller adds the trees and the open axes.
IMCL_INLINE cube cube_in_image(const imcl_image *image, word_grid grid, uint3 place,
                               global const stored_runs *runs) {
    return (cube){.runs = runs,
                  .word = word_at(grid, place),
                  .row_step = grid.columns,
                  .slice_step = grid.columns * grid.height,
                  .image = image,
                  .voxels = first_voxel(image, place),
                  .share = ~0u};
}

// The word one step back along `axes`, which is empty if there is none.
IMCL_INLINE corner corner_at(const cube *words, int axes) {
    const bool x = axes & ALONG_X, y = axes & ALONG_Y, z = axes & ALONG_Z;
    const uint word = words->word - x - y * words->row_step - z * words->slice_step;
    stored_runs stored = 0;
    if (axes < 1 << AXES && (axes & ~words->open_axes) == 0)
        stored = is_local(&words->trees) ? words->tile_runs[word] : words->runs[word];
    const word_runs runs = LOAD_RUNS(stored);
    const long *stride = words->image->stride;
    return (corner){runs.bits, runs.starts, word * RUNS,
                    words->voxels - x * WORD_BITS * stride[0] - y * stride[1] - z * stride[2]};
}

IMCL_INLINE PIXEL value_at(const cube *words, corner word, int bit) {
    return *(global const PIXEL *)(word.voxels + bit * words->image->stride[0]);
}

IMCL_INLINE bool do_values_match(const cube *words, corner p, int p_bit, corner q, int q_bit) {
    return !BY_VALUE || value_at(words, p, p_bit) == value_at(words, q, q_bit);
}

// The latest run to have started at `bit`.
IMCL_INLINE uint node_at(corner word, int bit) {
    return word.first_node + runs_up_to(word.starts, bit) - 1;
}

// Each contact is between its own bit of `p` and of `q`, moved by their steps.
IMCL_INLINE void join_each(cube *words, uint contacts, corner p, int p_step, corner q, int q_step) {
    for (contacts &= words->share; any_lane(contacts);) {
        if (!contacts)
            continue;
        const int bit = take_bit(&contacts), p_bit = bit + p_step, q_bit = bit + q_step;
        const uint2 parents = {parent_of(&words->trees, node_at(p, p_bit)),
                               parent_of(&words->trees, node_at(q, q_bit))};
        const bool is_repeat = !words->trees.is_tile && all(parents == words->united);
        if (parents.x != parents.y && !is_repeat && do_values_match(words, p, p_bit, q, q_bit)) {
            unite(&words->trees, parents);
            words->united = parents;
        }
    }
}

// The last bit of each run of `bits` that has no bridge: only there does a carry get through.
IMCL_INLINE uint unbridged_runs(uint bits, uint bridges) {
    const uint firsts = bits & ~(bits << 1), lasts = bits & ~(bits >> 1);
    return ((bits & ~lasts & ~bridges) + firsts) & lasts & ~bridges;
}

// The bits just after the runs.
IMCL_INLINE uint after_runs(corner word) {
    return word.bits << 1 & (~word.bits | word.starts);
}

// The contacts of two words in one column. With `can_slant`, voxels also touch when they are a step
// apart along x; that contact is at the higher bit. By value, slanted ones are left out here.
IMCL_INLINE uint find_contacts(corner p, corner q, uint bridges, bool can_slant) {
    if (BY_VALUE)
        return p.bits & q.bits & (p.starts | q.starts);
    const uint near_bridges = REACH > 1 ? bridges | bridges << 1 | bridges >> 1 : bridges;
    const uint slanted = (p.starts & after_runs(q)) | (q.starts & after_runs(p));
    return unbridged_runs(p.bits & q.bits, near_bridges) |
           (can_slant ? slanted & ~(bridges | bridges << 1) : 0);
}

// Each run's first contact: a carry from the run's start stops there, or before the next run.
IMCL_INLINE uint first_contacts(corner word, uint contacts) {
    return ((~contacts & ~(word.starts >> 1)) + word.starts) & contacts;
}

// Whether a word's first voxel is set, and the last one of a word in the column before.
IMCL_INLINE bool touch(corner word, corner left) {
    return word.bits & left.bits >> (WORD_BITS - 1);
}

IMCL_INLINE bool is_wanted(const cube *words, int crossed_axes) {
    return (crossed_axes & words->seam) == words->seam;
}

IMCL_INLINE void join_columns(cube *words, int axes, int left_axes, bool is_bridged) {
    const corner word = corner_at(words, axes), left = corner_at(words, left_axes | ALONG_X);
    const bool has_contact = is_wanted(words, (axes ^ left_axes) | ALONG_X) && touch(word, left) &&
                             (BY_VALUE || !is_bridged);
    join_each(words, has_contact, word, 0, left, WORD_BITS - 1);
}

IMCL_INLINE bool row_goes_on(const cube *words, int axes) {
    return touch(corner_at(words, axes), corner_at(words, axes | ALONG_X));
}

// The two rows that are a step back along `p_axes` and along `q_axes`.
IMCL_INLINE void join_rows(cube *words, int p_axes, int q_axes, uint bridges) {
    const int crossed = p_axes ^ q_axes, steps = (crossed >> 1 & 1) + (crossed >> 2);
    if (steps > REACH || crossed >= 1 << AXES)
        return;
    const corner p = corner_at(words, p_axes), q = corner_at(words, q_axes);
    const uint wanted = is_wanted(words, crossed) ? ~0u : 0;
    uint contacts = wanted & find_contacts(p, q, bridges, steps < REACH);
    if (words->trees.is_tile && crossed == ALONG_Y)
        contacts ^= first_contacts(p, contacts);
    join_each(words, contacts, p, 0, q, 0);
    if (steps == REACH)
        return;
    if (BY_VALUE) {
        join_each(words, wanted & p.starts & after_runs(q), p, 0, q, -1);
        join_each(words, wanted & q.starts & after_runs(p), p, -1, q, 0);
    }
    const bool is_bridged = row_goes_on(words, p_axes) || row_goes_on(words, q_axes);
    join_columns(words, p_axes, q_axes, is_bridged);
    join_columns(words, q_axes, p_axes, is_bridged);
}

IMCL_INLINE void join_cube(cube *words) {
    const uint above = corner_at(words, ALONG_Y).bits, behind = corner_at(words, ALONG_Z).bits;
    const uint own = corner_at(words, 0).bits, far = corner_at(words, ALONG_Y | ALONG_Z).bits;
    join_rows(words, 0, ALONG_Y, words->is_joined_along_z ? behind & far : 0);
    join_rows(words, 0, ALONG_Z, above & far);
    join_rows(words, 0, ALONG_Y | ALONG_Z, above | behind);
    join_rows(words, ALONG_Y, ALONG_Z, own | far);
    join_columns(words, 0, 0, row_goes_on(words, ALONG_Y) || row_goes_on(words, ALONG_Z));
}

#endif
