#include "support/label.h"
#include "reference/shapes.h"
#include "support/images.h"

#include <inttypes.h>

static bool is_drawn(const imcl_layout *grid, drawing kind, int64_t index, const int64_t at[3],
                     uint64_t *seed) {
    switch (kind) {
    case THIN_NOISE:
        return random_below(seed, 100) < 12;
    case THIRD_NOISE:
        return random_below(seed, 100) < 36;
    case THICK_NOISE:
        return random_below(seed, 100) < 60;
    case SPIRAL:
        return is_on_spiral(grid->size, at);
    case COMB:
        return is_on_comb(grid->size, at);
    case CHECKER:
        return is_on_checker(at);
    case SLANTS:
        return (at[0] + (at[1] / 40 % 2 ? at[1] : 4 * at[1]) + 4 * at[2]) % 5 == 0;
    case ONE_VOXEL:
        return index == imcl_layout_pixels(grid) - 1;
    default:
        return kind == FULL;
    }
}

uint8_t *draw_classes(const imcl_layout *grid, drawing kind, uint64_t seed) {
    const int64_t count = imcl_layout_pixels(grid);
    uint8_t *classes = zeroed((size_t)count, 1);
    for (int64_t i = 0; i < count; i++) {
        int64_t at[3];
        place_of_voxel(grid->size, i, at);
        uint64_t box = (uint64_t)((at[0] + at[1] / 3) / 19 * 7919 + at[1] / 7 * 104729 + at[2] / 5);
        box *= box;
        if (kind == PATCHES)
            classes[i] = (uint8_t)random_below(random_below(&seed, 30) ? &box : &seed, 4);
        else if (is_drawn(grid, kind, i, at, &seed))
            classes[i] = (uint8_t)(kind <= THICK_NOISE ? 1 + random_below(&seed, 9) / 7 : 3);
    }
    return classes;
}

uint64_t check_label(imcl_context *context, const imcl_layout *grid, drawing kind, int connectivity,
                     bool by_value) {
    const imcl_label_params params = {sizeof params, connectivity, by_value};
    const imcl_layout numbers = imcl_layout_like(grid, IMCL_U32, 1);
    uint8_t *classes = draw_classes(grid, kind, (uint64_t)(grid->size[0] + connectivity));
    uint32_t *wanted = zeroed(imcl_layout_bytes(&numbers), 1);
    imcl_image *mask = image_holding(context, grid, classes);
    const guarded labels = make_guarded(context, &numbers);

    uint64_t count = 0;
    assert_ok(imcl_label(mask, labels.image, &count, &params));
    if (count != reference_label(grid, classes, &params, wanted) ||
        memcmp(read_guarded(&labels), wanted, imcl_layout_bytes(&numbers)) != 0)
        fail_msg("wrong labels in %" PRId64 "x%" PRId64 "x%" PRId64
                 ", drawing %d, connectivity %d, by value %d",
                 grid->size[0], grid->size[1], grid->size[2], kind, connectivity, by_value);
    release_guarded(&labels);
    imcl_image_release(mask);
    free(wanted);
    free(classes);
    return count;
}

void check_every_drawing(imcl_context *context, imcl_layout grid, int connectivity, bool by_value) {
    for (drawing kind = 0; kind < DRAWING_COUNT; kind++)
        check_label(context, &grid, kind, connectivity, by_value);
}
