// Union-find, in a tile or in the whole image. Only a tile that items share is in local memory.
//
// Every value that a node's parent has ever had ends up in the node's tree, and only the value that
// an atomic returns says that a node was a root. So a stale parent is harmless.
#ifndef IMCL_LABEL_FOREST_CL
#define IMCL_LABEL_FOREST_CL

#include "imcl/label/runs.cl"

#define IS_LONE (GROUP == 1)

typedef struct {
    bool is_tile; // a constant, so that each kernel keeps one side of every choice
    uint plane;
    local uint *tile_parents;
    global uint *parents;
    global word_mark *marks;
} forest;

IMCL_INLINE bool is_local(const forest *trees) {
    return trees->is_tile && !IS_LONE;
}

IMCL_INLINE uint slot_in(const forest *trees, uint node) {
    return is_local(trees) ? slot_in_planes(node, trees->plane) : slot_of(node, trees->plane);
}

// Across tiles it is volatile, so that items see each other's shortcuts.
#define SHARED_PARENT(trees, slot) ((volatile global uint *)(trees)->parents)[slot]

IMCL_INLINE uint parent_of(const forest *trees, uint node) {
    const uint slot = slot_in(trees, node);
    if (!trees->is_tile)
        return SHARED_PARENT(trees, slot);
    return IS_LONE ? trees->parents[slot] : trees->tile_parents[slot];
}

IMCL_INLINE void set_parent(const forest *trees, uint node, uint parent) {
    const uint slot = slot_in(trees, node);
    if (!trees->is_tile)
        SHARED_PARENT(trees, slot) = parent;
    else if (IS_LONE)
        trees->parents[slot] = parent;
    else
        trees->tile_parents[slot] = parent;
}

// Returns the old parent.
IMCL_INLINE uint lower_parent(const forest *trees, uint node, uint parent) {
    const uint slot = slot_in(trees, node);
    if (!trees->is_tile)
        return atomic_min(&trees->parents[slot], parent);
    if (!IS_LONE)
        return atomic_min(&trees->tile_parents[slot], parent);
    const uint old = parent_of(trees, node);
    set_parent(trees, node, min(old, parent));
    return old;
}

IMCL_INLINE void unmark_root(const forest *trees, uint node) {
    if (!trees->is_tile)
        atomic_and((global uint *)&trees->marks[node / RUNS], ~(1u << node % RUNS));
    else if (IS_LONE)
        trees->marks[node / RUNS] &= ~((word_mark)1 << node % RUNS);
}

// Points the node at its root, and returns that. Each step is stored at once, so items that climb
// one chain together halve it again and again. No one may unite or flatten this node meanwhile.
IMCL_INLINE uint flatten(const forest *trees, uint node) {
    uint root = parent_of(trees, node);
    for (uint next; (next = parent_of(trees, root)) != root; root = next)
        set_parent(trees, node, next);
    return root;
}

// Climbs from both nodes until they meet or seem to be roots, and splits the paths on the way.
IMCL_INLINE uint2 climb(const forest *trees, uint2 nodes) {
    uint2 before = nodes;
    while (nodes.x != nodes.y) {
        const uint2 parents = {parent_of(trees, nodes.x), parent_of(trees, nodes.y)};
        if (parents.x == nodes.x && parents.y == nodes.y)
            break;
        if (before.x != nodes.x && parents.x != nodes.x)
            lower_parent(trees, before.x, parents.x);
        if (before.y != nodes.y && parents.y != nodes.y)
            lower_parent(trees, before.y, parents.y);
        before = nodes;
        nodes = parents;
    }
    return nodes;
}

// Rem's union: hang the greater node under the lesser, and go on with the parent that it had.
// Across tiles the chains can be long, and are shared by many items, so it climbs them with loads.
IMCL_INLINE void unite(const forest *trees, uint2 nodes) {
    for (;;) {
        if (!trees->is_tile)
            nodes = climb(trees, nodes);
        const uint greater = max(nodes.x, nodes.y), lesser = min(nodes.x, nodes.y);
        if (greater == lesser)
            return;
        nodes = (uint2)(lower_parent(trees, greater, lesser), lesser);
        if (nodes.x != greater)
            continue;
        unmark_root(trees, greater);
        return;
    }
}

#endif
