// What the labelling kernels share.
//
// A row is cut into words of 32 voxels, which are numbered in raster order. The runs of a word are
// the nodes of a forest: run n of word w is node w * RUNS + n. A parent is always less than its
// child, so a component's root is its first run, and its label is the root's rank among the roots.
//
// BY_VALUE ends a run where the value changes. AXIS_X, _Y and _Z order the image's axes.
#ifndef IMCL_LABEL_RUNS_CL
#define IMCL_LABEL_RUNS_CL

#include "imcl/common/bitmap.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/place.cl"

// imcl_label_grid in src/ops/label/plan.h.
typedef struct {
    uint columns, height, depth; // in words
    uint words;
    uint plane; // the distance from a node's parent to that of its word's next node
} word_grid;

typedef struct {
    uint bits, starts;
} word_runs;

// Every parent is a former root: a node that was a root in its tile.
//
// A word's mark has two halves of RUNS bits. The low one tells which of its runs are roots. The
// high one first tells which are former roots, and then counts the roots before the word in
// its chunk of CHUNK words.
#if BY_VALUE
#define RUNS 32
typedef ulong word_mark;
typedef uint2 stored_runs;
#define STORE_RUNS(runs) (uint2)((runs).bits, (runs).starts)
#define LOAD_RUNS(stored) ((word_runs){(stored).x, (stored).y})
#else
#define RUNS 16
typedef uint word_mark;
typedef uint stored_runs;
#define STORE_RUNS(runs) (runs).bits
#define LOAD_RUNS(stored) ((word_runs){stored, (stored) & ~((stored) << 1)})
#endif

IMCL_INLINE word_mark make_mark(uint roots, uint high) {
    return (word_mark)high << RUNS | roots;
}

IMCL_INLINE uint roots_of(word_mark mark) {
    return mark & (((word_mark)1 << RUNS) - 1);
}

// The runs that have started at or before `bit`.
IMCL_INLINE uint runs_up_to(uint starts, uint bit) {
    return popcount(starts << (WORD_BITS - 1 - bit));
}

// Then each run has the label of the one above it. With few runs that is not worth a CPU's branch.
IMCL_INLINE bool repeats_above(uint bits, uint above) {
    return !BY_VALUE && (bits == above) & (popcount(bits & ~(bits << 1)) > 3);
}

// All words' first nodes lie together, then their second ones: most words have few.
IMCL_INLINE uint slot_in_planes(uint node, uint plane) {
    return node % RUNS * plane + node / RUNS;
}

// The same for the whole image. If a row has only FEW_COLUMNS words, and the last one has room for
// just LAST_RUNS, that word is left out of the later planes. Otherwise a CPU keeps each word's
// nodes together, in one line of its cache.
IMCL_INLINE uint slot_of(uint node, uint plane) {
    if (GROUP == 1 && !FEW_COLUMNS)
        return node / RUNS * WORD_RUNS + node % RUNS;
#if FEW_COLUMNS
    if (node % RUNS >= LAST_RUNS)
        return slot_in_planes(node, plane) - (node % RUNS - LAST_RUNS) * (plane / FEW_COLUMNS) -
               node / RUNS / FEW_COLUMNS;
#endif
    return slot_in_planes(node, plane);
}

IMCL_INLINE bool is_root(global const word_mark *marks, uint node) {
    return marks[node / RUNS] >> node % RUNS & 1;
}

// Once the roots are counted, none is more than two steps away. Only an image that IS_TURNED keeps
// something else in a root's parent.
IMCL_INLINE uint root_of(uint node, uint plane, global const uint *parents,
                         global const word_mark *marks) {
    if (GROUP == 1) {
        // A CPU would rather load than guess, and `volatile` keeps its compiler from branching.
        UNROLLED (step, 2) {
            const uint parent = ((volatile global const uint *)parents)[slot_of(node, plane)];
            node = IS_TURNED && is_root(marks, node) ? node : parent;
        }
        return node;
    }
    if (IS_TURNED && is_root(marks, node))
        return node;
    const uint parent = parents[slot_of(node, plane)];
    return is_root(marks, parent) ? parent : parents[slot_of(parent, plane)];
}

IMCL_INLINE uint word_at(word_grid grid, uint3 place) {
    return (place.z * grid.height + place.y) * grid.columns + place.x;
}

IMCL_INLINE uint3 size_of(word_grid grid) {
    return (uint3)(grid.columns, grid.height, grid.depth);
}

IMCL_INLINE global uchar *first_voxel(const imcl_image *image, uint3 place) {
    return IMCL_ADDRESS(*image, (long)place.x * WORD_BITS, place.y, place.z);
}

IMCL_INLINE int voxels_in_word(const imcl_image *image, uint3 place) {
    return min(image->size[0] - (long)place.x * WORD_BITS, (long)WORD_BITS);
}

#endif
