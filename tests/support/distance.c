#include "support/distance.h"
#include "support/images.h"

#include <inttypes.h>

static bool is_set(const distance_case *spec, const int64_t at[3], int64_t index, uint64_t *seed) {
    const int64_t *size = spec->grid.size, count = imcl_layout_pixels(&spec->grid);
    uint64_t box =
        spec->seed + (uint64_t)(at[0] / 23 * 7919 + at[1] / 13 * 104729 + at[2] / 9 * 31);
    double radius = 0;
    switch (spec->pattern) {
    case NOISE:
        return random_below(seed, 2);
    case FEW_ZEROS:
    case FEW_ONES:
        return (random_below(seed, (uint64_t)count / 12 + 2) != 0) == (spec->pattern == FEW_ZEROS);
    case BOXES:
        return random_below(&box, 4) != 0;
    case LATTICE:
        return at[0] % 6 || at[1] % 8 || at[2] % 4;
    case DIAGONAL:
        return at[0] + at[2] != at[1];
    case SHELL:
        for (int axis = 0; axis < 3; axis++) {
            const double share = ((double)at[axis] + 0.5) / (double)size[axis] - 0.5;
            radius += share * share;
        }
        return radius < 0.2 || radius > 0.22;
    case FAR_CORNER:
        return index != (spec->seed % 2 ? 0 : count - 1);
    default:
        return spec->pattern == NO_ZEROS;
    }
}

uint8_t *draw_mask(const distance_case *spec) {
    const int64_t *size = spec->grid.size, count = imcl_layout_pixels(&spec->grid);
    uint8_t *mask = zeroed((size_t)count, 1);
    uint64_t seed = spec->seed;
    for (int64_t i = 0; i < count; i++) {
        const int64_t at[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        const int64_t value =
            spec->per_label ? (at[0] / 32 + at[1] / 11 + at[2] / 17) % 3 : i % 255;
        mask[i] = (uint8_t)(is_set(spec, at, i, &seed) ? 1 + value : 0);
    }
    return mask;
}

static void judge(const distance_case *spec, const uint8_t *mask,
                  const imcl_distance_params *params, const distance_result *result) {
    const imcl_layout *grid = &spec->grid;
    double *squares = zeroed((size_t)imcl_layout_pixels(grid), sizeof *squares);
    assert_true(reference_distance_by_lines(grid, mask, params, squares));
    const int64_t wrong = reference_distance_first_error(grid, mask, params, squares, result);
    free(squares);
    if (wrong >= 0)
        fail_msg("voxel %" PRId64 " is wrong in %" PRId64 "x%" PRId64 "x%" PRId64
                 ", pattern %d, seed %" PRIu64,
                 wrong, grid->size[0], grid->size[1], grid->size[2], spec->pattern, spec->seed);
}

uint64_t check_distance(imcl_context *context, const distance_case *spec) {
    const imcl_layout *grid = &spec->grid;
    const imcl_layout lengths = imcl_layout_like(grid, spec->is_f64 ? IMCL_F64 : IMCL_F32, 1);
    const imcl_layout sites = imcl_layout_like(grid, IMCL_I32, grid->axes);
    const imcl_distance_params params = {sizeof params, spec->invert, spec->squared,
                                         spec->is_signed, spec->per_label};
    uint8_t *pixels = draw_mask(spec);
    imcl_image *mask = image_holding(context, grid, pixels);
    const guarded distances =
        spec->skips_distances ? (guarded){0} : make_guarded(context, &lengths);
    const guarded nearest = spec->has_nearest ? make_guarded(context, &sites) : (guarded){0};

    assert_ok(imcl_distance(mask, distances.image, nearest.image, &params));
    const distance_result result = {lengths.type, read_guarded(&distances), read_guarded(&nearest)};
    judge(spec, pixels, &params, &result);

    uint64_t hash = 0;
    for (int64_t i = 0; result.nearest && i < imcl_layout_pixels(grid) * grid->axes; i++)
        hash = hash * 1000003 + (uint32_t)result.nearest[i];
    release_guarded(&distances);
    release_guarded(&nearest);
    imcl_image_release(mask);
    free(pixels);
    return hash;
}
