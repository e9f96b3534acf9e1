// Marks the voxels whose ranks lie in a range, with one block for each item.
#include "imcl/common/block.cl"
#include "imcl/common/rank.cl"

DEFINE_BLOCK_READER(read_values, VALUE, BITS)

kernel void threshold_voxels(IMCL_IMAGE(input), IMCL_IMAGE(output), ulong lowest, ulong highest) {
    const imcl_image values = IMCL_OPEN(input), mask = IMCL_OPEN(output);
    const uint3 origin = flat_block_origin(&values, get_global_id(0));
    if (origin.z >= values.size[2])
        return;
    BITS bits[BLOCK];
    uchar marks[BLOCK];
    read_values(&values, origin, bits);
    FOR_VOXELS (i) {
        marks[i] = rank_of(bits[i]) >= (BITS)lowest && rank_of(bits[i]) <= (BITS)highest;
    }
    write_block(&mask, origin, marks);
}
