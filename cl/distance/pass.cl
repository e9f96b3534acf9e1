// One pass of the distance transform: fill a tile, take its lines' envelopes, store them.
//
// The host picks the order of the passes by naming the image's axes x, y and z, through AXIS_X, _Y
// and _Z. Pass y (ALONG is 1) leaves its costs in `carry` for pass z (ALONG is 2). A group owns
// whole lines and reads them before it writes, so the carry can be the output itself.
#include "imcl/common/loops.cl"
#include "imcl/distance/fill.cl"
#include "imcl/distance/rims.cl"
#include "imcl/distance/store.cl"

#if ALONG == 1
#define distance_pass distance_pass_y
#else
#define distance_pass distance_pass_z
#endif

// `memory` is one local tile, or a global one of `tile_size` chunks for each group of the launch.
ROOMY GROUP_KERNEL distance_pass(OUTPUTS, cost x_weight, cost weight, TILE entry4 *memory,
                                 uint tile_size, uint first_tile, global const uint *rims,
                                 global const int *rims_before, global const int *rims_after) {
    const line_maps maps = {{rims, rims_before, rims_after, size_along_lines(size)}, object};
    const outputs out = OPEN_OUTPUTS;
    const place place = place_of(first_tile + get_group_id(0), size);
    const tile tile = open_tile(memory + (IS_LOCAL ? 0 : get_group_id(0) * tile_size), place.length,
                                weight, x_weight);
#if ALONG == 1
    fill_from_sites(&tile, place, &out.sites);
#else
    fill_from_carry(&tile, place, &out.carry);
#endif

    find_anchors(&tile);

    FOR_MY_SHARE (segment, tile.segments) {
        FOR_EACH_LINE (line) {
            if (line >= place.line_count)
                continue;
            envelope best = solve_segment(&tile, line, segment);
            const int start = segment * SEGMENT, rest = place.length - start;
            const uint inside =
                PER_LABEL ? stop_at_rims(&maps, place, line, start, weight, &best) : 0;
            store_whole_or_part(&out, (run){place, line, start, rest, inside}, &best);
        }
    }
}
