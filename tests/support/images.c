#include "support/images.h"

enum { GUARD_BYTES = 64, POISON = 0xA5 };

guarded make_guarded(imcl_context *context, const imcl_layout *layout) {
    const size_t total = imcl_layout_bytes(layout) + GUARD_BYTES + GUARD_BYTES;
    const imcl_layout line = imcl_layout_1d(IMCL_U8, (int64_t)total);
    guarded made = {.bytes = memset(zeroed(total, 1), POISON, total)};
    made.whole = image_holding(context, &line, made.bytes);
    assert_ok(imcl_image_view(made.whole, layout, GUARD_BYTES, &made.image));
    return made;
}

const void *read_guarded(const guarded *output) {
    if (!output->image)
        return NULL;
    const size_t bytes = imcl_layout_bytes(imcl_image_layout(output->image));
    assert_ok(imcl_image_read(output->whole, output->bytes));
    for (size_t i = 0; i < GUARD_BYTES; i++)
        assert_true(output->bytes[i] == POISON && output->bytes[GUARD_BYTES + bytes + i] == POISON);
    return output->bytes + GUARD_BYTES;
}

void release_guarded(const guarded *output) {
    imcl_image_release(output->whole);
    imcl_image_release(output->image);
    free(output->bytes);
}

imcl_image *tangled_image(imcl_context *context, imcl_layout layout, void *host, uint64_t *seed) {
    int64_t *strides[] = {layout.stride, layout.stride + 1, layout.stride + 2,
                          &layout.channel_stride};
    const int64_t sizes[] = {layout.size[0], layout.size[1], layout.size[2], layout.channels};
    int64_t stride = (int64_t)imcl_type_size(layout.type), origin = 0;
    const uint64_t first = random_below(seed, 4), step = 1 + 2 * random_below(seed, 2);
    for (uint64_t i = 0; i < 4; i++) {
        const uint64_t axis = (first + i * step) % 4;
        const bool is_flipped = random_below(seed, 2);
        *strides[axis] = is_flipped ? -stride : stride;
        origin += is_flipped ? stride * (sizes[axis] - 1) : 0;
        stride *= sizes[axis] + (int64_t)random_below(seed, 2);
    }
    return random_below(seed, 2) ? image_holding(context, &layout, NULL)
                                 : image_around(context, &layout, (char *)host + origin);
}
