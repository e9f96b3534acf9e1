#include "support/regions.h"

// Each type's extremes; then numbers that differ only in their high bits; then any.
static uint64_t spread_number(uint32_t label, size_t bytes) {
    const uint64_t top_bit = UINT64_C(1) << (8 * bytes - 1);
    uint64_t seed = label;
    if (label <= 4)
        return (uint64_t[]){0, top_bit, UINT64_MAX, top_bit - 1, 1}[label];
    if (label % 3 == 0)
        return (uint64_t)label * (top_bit >> 4 * bytes) + 5;
    return random_below(&seed, UINT32_MAX) << 32 | random_below(&seed, UINT32_MAX);
}

packed_image draw_labels(imcl_layout grid, drawing kind, bool has_gaps) {
    const size_t count = (size_t)imcl_layout_pixels(&grid), bytes = imcl_type_size(grid.type);
    uint8_t *classes = draw_classes(&grid, kind, 77), *pixels = zeroed(count, bytes);
    uint32_t *labels = zeroed(count, sizeof *labels);
    reference_label(&grid, classes, &(imcl_label_params){.by_value = true}, labels);
    for (size_t i = 0; i < count; i++) {
        const uint64_t number = has_gaps ? spread_number(labels[i], bytes) : labels[i];
        memcpy(pixels + i * bytes, &number, bytes);
    }
    free(classes);
    free(labels);
    return (packed_image){grid, pixels};
}

void free_packed(const packed_image *image) {
    free((void *)image->pixels);
}

imcl_image *image_of(imcl_context *context, const packed_image *packed) {
    return packed->pixels ? image_holding(context, &packed->layout, packed->pixels) : NULL;
}

void check_no_fault(const char *fault, const char *file, int line) {
    if (!fault)
        return;
    print_error("%s is wrong\n", fault);
    _fail(file, line);
}
