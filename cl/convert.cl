// Converts samples of type INPUT to type OUTPUT.
#include "imcl/common/convert.cl"
#include "imcl/common/walk.cl"

DEFINE_BLOCK_READER(read_samples, INPUT, INPUT)

kernel void convert_pixels(WALK) {
    imcl_image from, to;
    if (!open_block(input, output, &way, &from, &to))
        return;
    INPUT samples[BLOCK];
    OUTPUT results[BLOCK];
    read_samples(&from, BLOCK_ORIGIN, samples);
    FOR_VOXELS (i) {
#if INPUT_IS_FLOAT
        results[i] = sizeof(INPUT) == sizeof(float) ? IMCL_FROM_FLOAT(OUTPUT, (float)samples[i])
                     : (OUTPUT)0.5f == 0            ? IMCL_ROUND(OUTPUT, samples[i])
                                                    : IMCL_CONVERT(OUTPUT, samples[i]);
#else
        results[i] = IMCL_CONVERT(OUTPUT, samples[i]);
#endif
    }
    write_block(&to, BLOCK_ORIGIN, results);
}
