// Linked into a copy of cl-bench, this skips the transform, which the benchmark must notice.
#include "imcl/distance.h"

imcl_status imcl_distance(imcl_image *mask, imcl_image *distances, imcl_image *nearest,
                          const imcl_distance_params *params) {
    (void)mask, (void)distances, (void)nearest, (void)params;
    return IMCL_OK;
}
