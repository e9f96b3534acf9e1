// Marks the voxels whose ranks lie in a range.
#include "imcl/common/rank.cl"
#include "imcl/common/walk.cl"

DEFINE_BLOCK_READER(read_values, VALUE, BITS)

kernel void threshold_voxels(WALK, ulong2 range) {
    imcl_image values, mask;
    if (!open_block(input, output, &way, &values, &mask))
        return;
    BITS bits[BLOCK];
    uchar marks[BLOCK];
    read_values(&values, BLOCK_ORIGIN, bits);
    FOR_VOXELS (i) {
        marks[i] = (rank_of(bits[i]) >= (BITS)range.lo) & (rank_of(bits[i]) <= (BITS)range.hi);
    }
    write_block(&mask, BLOCK_ORIGIN, marks);
}
