// Orders the posts of each ring by pointer doubling. A ring's leader is its lowest post: the top of
// a pixel, or for a hole the bottom of one. The ends of the cracks that turn are the ring's points.
#include "imcl/outlines/cracks.cl"

typedef struct {
    uint side_of_pixel;    // SIDES times the pixel's index, and the side
    uint successor, turns; // the next post, and the turns up to it
} post;

// The stretch from a post up to `end`, which doubles in each round and may wrap around its ring.
typedef struct __attribute__((aligned(16))) {
    uint end, turns;
    uint lowest, turns_to_lowest; // neither count includes the post that it ends at
} link;

// ring in src/ops/outlines.c.
typedef struct {
    long label;
    uint first_point, is_hole;
} ring;

// Once a round finds nothing lower, both arrays have the leaders, and the later rounds are idle.
kernel void double_links(uint count, global const link *links, global link *doubled, uint round,
                         global uint *found_lower) {
    if (get_global_id(0) >= count || (round > 0 && !found_lower[round - 1]))
        return;
    const link own = links[get_global_id(0)], rest = links[own.end];
    const bool is_lower = rest.lowest < own.lowest;
    doubled[get_global_id(0)] =
        (link){rest.end, own.turns + rest.turns, min(own.lowest, rest.lowest),
               is_lower ? own.turns + rest.turns_to_lowest : own.turns_to_lowest};
    if (is_lower && !found_lower[round])
        found_lower[round] = 1;
}

kernel void mark_leaders(uint count, global const link *links, global uchar *is_leader) {
    if (get_global_id(0) < count)
        is_leader[get_global_id(0)] = links[get_global_id(0)].lowest == get_global_id(0);
}

IMCL_INLINE uint count_points(global const post *posts, global const link *links, uint leader) {
    return posts[leader].turns + links[posts[leader].successor].turns_to_lowest;
}

// What the rings are sorted by. They start in the order of their leaders.
kernel void read_ring_keys(uint count, global const uint *leaders, global const post *posts,
                           global const uint *pieces, IMCL_IMAGE(input), global uint *own_pieces,
                           global LABEL *own_labels, global uint *order) {
    const imcl_image labels = IMCL_OPEN(input);
    const uint own = get_global_id(0), width = labels.size[0];
    if (own >= count)
        return;
    const uint pixel = posts[leaders[own]].side_of_pixel / SIDES;
    own_pieces[own] = pieces[pixel];
    own_labels[own] = IMCL_PIXEL(LABEL, labels, pixel % width, pixel / width, 0);
    order[own] = own;
}

kernel void measure_rings(uint count, global const uint *leaders, global const post *posts,
                          global const link *links, global const uint *order,
                          global uint *lengths) {
    if (get_global_id(0) < count)
        lengths[get_global_id(0)] = count_points(posts, links, leaders[order[get_global_id(0)]]);
}

// It leaves in each leader's link where the ring's points start and end.
kernel void describe_rings(uint count, global const uint *leaders, global const post *posts,
                           global link *links, global const uint *order,
                           global const uint *first_points, global const LABEL *own_labels,
                           global ring *rings) {
    const uint place = get_global_id(0);
    if (place >= count)
        return;
    const uint own = order[place], leader = leaders[own];
    rings[place] =
        (ring){own_labels[own], first_points[place], posts[leader].side_of_pixel % SIDES != TOP};
    links[leader].turns = first_points[place];
    links[leader].end = first_points[place] + count_points(posts, links, leader);
}

IMCL_INLINE uint first_point_of(global const link *links, uint number) {
    const link own = links[number], leader = links[own.lowest];
    return own.lowest == number ? leader.turns : leader.end - own.turns_to_lowest;
}
