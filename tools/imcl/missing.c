// Smoothing is the library's masked one. For a derivative the gaps are filled first: by masked
// smoothing at the same sigma, and further in at ever larger ones, so that no edge appears.
#include "missing.h"
#include "common/allocate.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t count_missing(const volume *image) {
    const float *values = image->pixels;
    size_t count = 0;
    for (int64_t i = 0, end = imcl_layout_pixels(&image->layout) * image->layout.channels; i < end;
         i++)
        count += isfinite(values[i]) ? 0 : 1;
    return count;
}

bool has_missing_values(const volume *image) {
    return image->layout.type == IMCL_F32 && count_missing(image) > 0;
}

// Gaps are filled even at a tiny sigma, but never from across an axis that is skipped.
static void widen(const imcl_layout *grid, double factor, imcl_gaussian_params *params) {
    for (int axis = 0; axis < 3; axis++)
        if (params->sigma[axis] > 0)
            params->sigma[axis] = factor * fmax(params->sigma[axis], 0.5 * grid->spacing[axis]);
}

static bool fill_far_gaps(const volume *filled, imcl_image *image, imcl_gaussian_params params) {
    const int64_t count = imcl_layout_pixels(&filled->layout);
    size_t missing = count_missing(filled);
    for (size_t before = SIZE_MAX; missing && missing < before; missing = count_missing(filled)) {
        before = missing;
        widen(&filled->layout, 2, &params);
        if (!succeeded(imcl_gaussian_masked(image, NULL, image, &params)))
            return false;
    }
    // What is left is too far from any value to show in the result.
    float *values = filled->pixels;
    for (int64_t i = 0; missing && i < count; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
    return true;
}

static bool derive(verb_job *job, filter_fn *filter, imcl_image *mask, imcl_image *result,
                   const imcl_gaussian_params *params, const volume *filled, bool *is_far) {
    const int64_t count = imcl_layout_pixels(&filled->layout);
    float *values = filled->pixels;
    imcl_gaussian_params filling = *params;
    memset(filling.order, 0, sizeof filling.order);
    filling.fill_only = true;
    widen(&filled->layout, 1, &filling);
    imcl_image *image = NULL;
    if (!job_image(job, &filled->layout, values, &image) ||
        !succeeded(imcl_gaussian_masked(job->source, mask, image, &filling)))
        return false;
    for (int64_t i = 0; i < count; i++)
        is_far[i] = !isfinite(values[i]);
    if (!fill_far_gaps(filled, image, filling) || !succeeded(filter(image, image, params)))
        return false;
    for (int64_t i = 0; i < count; i++)
        values[i] = is_far[i] ? NAN : values[i];
    return succeeded(imcl_convert(image, result));
}

bool filter_around_gaps(verb_job *job, filter_fn *filter, imcl_image *mask, imcl_image *result,
                        const imcl_gaussian_params *params) {
    if (filter == imcl_gaussian && !params->order[0] && !params->order[1] && !params->order[2])
        return succeeded(imcl_gaussian_masked(job->source, mask, result, params));
    volume filled = {0};
    bool *is_far = allocate((size_t)imcl_layout_pixels(&job->input.layout));
    const bool is_done = is_far && volume_create_like(&job->input, IMCL_F32, 1, &filled) &&
                         derive(job, filter, mask, result, params, &filled, is_far);
    volume_release(&filled);
    free(is_far);
    return is_done;
}
