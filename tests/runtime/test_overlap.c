#include "runtime/layout.h"
#include "support/support.h"

enum { MEMORY = 4096 };

static imcl_layout random_layout(uint64_t *seed) {
    imcl_layout layout = imcl_layout_3d((imcl_type)random_below(seed, 8), 1, 1, 1);
    layout.channels = 1 + (int)random_below(seed, 2);
    layout.channel_stride = (int64_t)random_below(seed, 17) - 8;
    for (int axis = 0; axis < 3; axis++) {
        layout.size[axis] = 1 + (int64_t)random_below(seed, 3);
        layout.stride[axis] = (int64_t)random_below(seed, 161) - 80;
    }
    return layout;
}

static void count_uses(const imcl_layout *layout, int64_t origin, uint8_t uses[MEMORY]) {
    const int64_t *size = layout->size, *stride = layout->stride;
    memset(uses, 0, MEMORY);
    for (int64_t i = 0; i < imcl_layout_pixels(layout); i++) {
        const int64_t pixel = origin + i % size[0] * stride[0] + i / size[0] % size[1] * stride[1] +
                              i / size[0] / size[1] * stride[2];
        for (int channel = 0; channel < layout->channels; channel++)
            for (size_t byte = 0; byte < imcl_type_size(layout->type); byte++)
                uses[pixel + channel * layout->channel_stride + (int64_t)byte]++;
    }
}

static void overlap_agrees_with_marking_every_byte(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        const imcl_layout a = random_layout(&seed), b = random_layout(&seed);
        const int64_t distance = (int64_t)random_below(&seed, 201) - 100;
        uint8_t by_a[MEMORY], by_b[MEMORY];
        count_uses(&a, MEMORY / 2, by_a);
        count_uses(&b, MEMORY / 2 + distance, by_b);
        bool shared = false, repeated = false;
        for (int i = 0; i < MEMORY; i++) {
            shared = shared || (by_a[i] && by_b[i]);
            repeated = repeated || by_a[i] > 1;
        }
        assert_int_equal(imcl_layouts_overlap(&a, &b, distance), shared);
        assert_true(!repeated || imcl_layout_overlaps_itself(&a));
    }
}

static void channels_and_halves_of_a_large_image_are_apart(void **state) {
    (void)state;
    const imcl_layout grid = imcl_layout_3d(IMCL_F32, 3000, 2000, 1500);
    imcl_layout channel = imcl_layout_like(&grid, IMCL_F32, 4), half = grid;
    channel.channels = 1;
    half.size[0] = 1500;
    assert_false(imcl_layouts_overlap(&channel, &channel, 4));
    assert_false(imcl_layouts_overlap(&half, &half, 6000));
    assert_true(imcl_layouts_overlap(&half, &half, 5996));
    assert_false(imcl_layout_overlaps_itself(&channel));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_agrees_with_marking_every_byte),
        cmocka_unit_test(channels_and_halves_of_a_large_image_are_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
