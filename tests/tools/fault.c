// Linked into a copy of cl-bench, these spoil two operations, which the benchmark must notice.
#include "imcl/distance.h"
#include "imcl/resample.h"
#include "imcl/tuning.h"

#include <string.h>
#include <threads.h>

imcl_status imcl_distance(imcl_image *mask, imcl_image *distances, imcl_image *nearest,
                          const imcl_distance_params *params) {
    (void)mask, (void)distances, (void)nearest, (void)params;
    return IMCL_OK;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names
__typeof__(imcl_resample) __real_imcl_resample, __wrap_imcl_resample;

// With its smallest block size it does nothing, and with the built-in one it is slow.
imcl_status __wrap_imcl_resample(imcl_image *input, const imcl_affine *transform,
                                 imcl_image *output, const imcl_resample_params *params) {
    imcl_block_size size;
    for (size_t i = 0; imcl_block_size_at(imcl_image_context(input), i, &size); i++) {
        if (strcmp(size.job, "resample") != 0)
            continue;
        if (size.value == size.choices[0])
            return IMCL_OK;
        if (size.value == size.built_in)
            thrd_sleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
    return __real_imcl_resample(input, transform, output, params);
}
// NOLINTEND(bugprone-reserved-identifier)
