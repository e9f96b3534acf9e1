// The steps before and after masked smoothing, one pixel for each item. A sample counts if it is
// finite and, with HAS_MASK, if its pixel of the mask is not zero.
#include "imcl/common/convert.cl"
#include "imcl/common/pack.cl"
#include "imcl/common/place.cl"

#define AT(type, image) IMCL_CHANNEL(type, image, at.x, at.y, at.z, channel)

IMCL_INLINE bool is_in_mask(const imcl_image *mask, ulong3 at) {
    return !HAS_MASK || is_set(IMCL_PIXEL(PIXEL, *mask, at.x, at.y, at.z));
}

kernel void weigh_samples(IMCL_IMAGE(input), IMCL_IMAGE(mask), IMCL_IMAGE(product),
                          IMCL_IMAGE(weight)) {
    const imcl_image from = IMCL_OPEN(input), marks = IMCL_OPEN(mask);
    const imcl_image products = IMCL_OPEN(product), weights = IMCL_OPEN(weight);
    const ulong3 at = own_pixel(&from);
    for (int channel = 0; at.z < from.size[2] && channel < from.channels; channel++) {
        const INPUT value = AT(INPUT, from);
        const bool counts = value - value == 0 && is_in_mask(&marks, at);
        AT(float, products) = counts ? value : 0;
        AT(float, weights) = counts;
    }
}

// The filter dips below zero far out, so a small weight is no basis for a quotient. A sample that
// counts then stays as it is; another has no value.
kernel void divide_by_weights(IMCL_IMAGE(input), IMCL_IMAGE(mask), IMCL_IMAGE(product),
                              IMCL_IMAGE(weight), IMCL_IMAGE(output), float least_own,
                              float least_other) {
    const imcl_image from = IMCL_OPEN(input), marks = IMCL_OPEN(mask), to = IMCL_OPEN(output);
    const imcl_image products = IMCL_OPEN(product), weights = IMCL_OPEN(weight);
    const ulong3 at = own_pixel(&from);
    const bool is_marked = at.z < from.size[2] && is_in_mask(&marks, at);
    for (int channel = 0; at.z < from.size[2] && channel < from.channels; channel++) {
        const INPUT value = AT(INPUT, from);
        const float share = AT(float, weights), quotient = AT(float, products) / share;
        const float result = value - value == 0 && is_marked
                                 ? (share > least_own ? quotient : (float)value)
                                 : (share > least_other ? quotient : NAN);
        AT(OUTPUT, to) = IMCL_FROM_FLOAT(OUTPUT, result);
    }
}
