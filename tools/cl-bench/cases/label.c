#include "reference/label.h"
#include "case.h"
#include "common/allocate.h"
#include "common/report.h"

#include <inttypes.h>
#include <stdlib.h>

// "diagonal" is 8 or 26 neighbours, and the others 4 or 6.
static const bench_case cases[] = {
    {{8192, 8192}, PICTURE_BLOBS, ""},
    {{8192, 8192}, PICTURE_BLOBS, "diagonal"},
    {{8192, 8192}, PICTURE_NOISE, ""},
    {{8192, 8192}, PICTURE_NOISE, "diagonal"},
    {{1920, 1080}, PICTURE_BLOBS, ""},
    {{1920, 1080}, PICTURE_BLOBS, "diagonal"},
    {{512, 512, 512}, PICTURE_BLOBS, ""},
    {{512, 512, 512}, PICTURE_BLOBS, "diagonal"},
    {{512, 512, 512}, PICTURE_NOISE, ""},
    {{512, 512, 512}, PICTURE_NOISE, "diagonal"},
    {{512, 512, 512}, PICTURE_CLASSES, "by-value"},
    {{301, 370, 316}, PICTURE_MRI, ""},
    {{8191, 8191}, PICTURE_SPIRAL, ""},
    {{8191, 8191}, PICTURE_COMB, ""},
    {{8191, 8191}, PICTURE_CHECKER, ""},
    {{8191, 8191}, PICTURE_CHECKER, "diagonal"},
    {{8191, 8191}, PICTURE_DOT, ""},
    {{8191, 8191}, PICTURE_FULL, ""},
    {{8191, 8191}, PICTURE_EMPTY, ""},
    {{1, 16777216}, PICTURE_NOISE, ""},
    {{3, 3, 2000000}, PICTURE_NOISE, ""},
    {{31, 524288}, PICTURE_BLOBS, ""},
    {{33, 524288}, PICTURE_BLOBS, ""},
    {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case checks[] = {
    {{1283, 1021}, PICTURE_NOISE, ""},
    {{1280, 1024}, PICTURE_SPIRAL, "diagonal"},
    {{259, 67, 71}, PICTURE_NOISE, ""},
    {{256, 64, 70}, PICTURE_BLOBS, "diagonal"},
    {{259, 67, 71}, PICTURE_CLASSES, "by-value"},
    {{3, 3, 200003}, PICTURE_NOISE, ""},
    {{131, 259, 2}, PICTURE_NOISE, "slabs"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_label_params params_of(const workload *work) {
    imcl_label_params params = IMCL_LABEL_DEFAULTS;
    if (has_word(work->spec, "diagonal"))
        params.connectivity = IMCL_ALL_NEIGHBOURS;
    params.by_value = has_word(work->spec, "by-value");
    return params;
}

static imcl_status create_images(workload *work) {
    return add_output_of(work, IMCL_U32);
}

static imcl_status run(workload *work) {
    const imcl_label_params params = params_of(work);
    return imcl_label(work->input, work->outputs[0], &work->count, &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_label_params params = params_of(work);
    if (imcl_layout_pixels(grid) >= UINT32_MAX)
        return FAIL("the reference labels fewer than 2^32 voxels");
    const size_t bytes = (size_t)imcl_layout_pixels(grid) * sizeof(uint32_t);
    uint32_t *labels = allocate(bytes);
    if (!labels)
        return false;
    const uint32_t count = reference_label(grid, work->picture.pixels, &params, labels);
    const bool is_same = !memcmp(labels, results[0], bytes);
    free(labels);
    if (count != work->count)
        return FAIL("the count is %" PRIu64 ", not %" PRIu32, work->count, count);
    return is_same || FAIL("the labels are wrong");
}

const operation label_operation = {"label",       cases, checks,   NULL, NULL,
                                   create_images, run,   is_right, NULL};
