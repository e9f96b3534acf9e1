// The operations that read labels: those of the picture, by faces.
#include "reference/regions.h"
#include "case.h"
#include "common/report.h"
#include "reference/convert.h"

#include <stdlib.h>

enum { SCORE_SEED = 100 };

// "sum" is the count and the sum of the scores; "all" adds every other measure. The scores are f32
// from 0 to 1, or integers of the variant's type up to 1000.
static const bench_case statistics_cases[] = {
    {{8192, 8192}, PICTURE_BLOBS, "sum"},    {{8192, 8192}, PICTURE_BLOBS, "all"},
    {{8192, 8192}, PICTURE_NOISE, "sum"},    {{1920, 1080}, PICTURE_BLOBS, "sum"},
    {{512, 512, 512}, PICTURE_BLOBS, "all"}, {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case selection_cases[] = {
    {{8192, 8192}, PICTURE_BLOBS, "largest"},
    {{512, 512, 512}, PICTURE_BLOBS, "small"},
    {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case contours_cases[] = {
    {{8192, 8192}, PICTURE_BLOBS, "corners"},
    {{1920, 1080}, PICTURE_BLOBS, "corners"},
    {{1920, 1080}, PICTURE_BLOBS, "boundary"},
    {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case outlines_cases[] = {
    {{8192, 8192}, PICTURE_BLOBS, ""},
    {{1920, 1080}, PICTURE_BLOBS, ""},
    {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case outlines_checks[] = {{{643, 511}, PICTURE_NOISE, ""},
                                             {{0}, PICTURE_NOISE, NULL}};
static const bench_case statistics_checks[] = {
    {{1283, 1021}, PICTURE_NOISE, "sum"},
    {{1280, 1024}, PICTURE_BLOBS, "all"},
    {{259, 67, 71}, PICTURE_BLOBS, "all-u16"},
    {{643, 511}, PICTURE_BLOBS, "all-i64"},
    {{0}, PICTURE_NOISE, NULL},
};
static const bench_case selection_checks[] = {
    {{1283, 1021}, PICTURE_NOISE, "largest"},
    {{1283, 769}, PICTURE_BLOBS, "largest"},
    {{259, 67, 71}, PICTURE_BLOBS, "small"},
    {{0}, PICTURE_NOISE, NULL},
};
static const bench_case contours_checks[] = {
    {{1283, 1021}, PICTURE_BLOBS, "corners"},
    {{643, 511}, PICTURE_NOISE, "boundary"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_status create_labels(workload *work) {
    const imcl_status status = imcl_image_create_like(work->input, IMCL_U32, &work->sources[0]);
    return status == IMCL_OK ? imcl_label(work->input, work->sources[0], NULL, NULL) : status;
}

// Maps the sources for `find_fault`.
static bool is_without_fault(const workload *work, const void *output,
                             const char *(*find_fault)(const workload *work,
                                                       const packed_image *sources,
                                                       const void *output)) {
    packed_image sources[MAX_SOURCES] = {0};
    for (int i = 0; i < MAX_SOURCES && work->sources[i]; i++) {
        void *pixels = NULL;
        if (!succeeded(imcl_image_map(work->sources[i], IMCL_READ, &pixels)))
            return false;
        sources[i] = (packed_image){*imcl_image_layout(work->sources[i]), pixels};
    }
    const char *fault = find_fault(work, sources, output);
    for (int i = 0; i < MAX_SOURCES && work->sources[i]; i++)
        if (!succeeded(imcl_image_unmap(work->sources[i])))
            return false;
    return !fault || FAIL("%s is wrong", fault);
}

static imcl_status create_labels_and_scores(workload *work) {
    const imcl_type type = type_in(work->spec, IMCL_F32);
    void *scores = NULL;
    imcl_status status = create_labels(work);
    if (status == IMCL_OK)
        status = imcl_image_create_like(work->input, type, &work->sources[1]);
    if (status == IMCL_OK)
        status = imcl_image_map(work->sources[1], IMCL_DISCARD, &scores);
    if (status != IMCL_OK)
        return status;
    const int64_t count = imcl_layout_pixels(&work->picture.layout);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        reference_store(type, scores, (size_t)i,
                        random_at(i, SCORE_SEED) * (type == IMCL_F32 ? 1.0F : 1000.0F));
    return imcl_image_unmap(work->sources[1]);
}

static unsigned measures_of(const workload *work) {
    return has_word(work->spec, "all") ? IMCL_MEASURE_ALL : IMCL_MEASURE_SUM;
}

static imcl_status measure(workload *work) {
    imcl_statistics_params params = IMCL_STATISTICS_DEFAULTS;
    params.measures = measures_of(work);
    imcl_statistics_release(work->statistics);
    return imcl_measure_labels(work->sources[0], work->sources[1], &work->statistics, &params);
}

static const char *statistics_fault(const workload *work, const packed_image *sources,
                                    const void *output) {
    (void)output;
    return reference_statistics_fault(sources, sources + 1, measures_of(work), work->statistics);
}

static bool are_statistics_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    return is_without_fault(work, results[0], statistics_fault);
}

static imcl_status create_labels_and_output(workload *work) {
    const imcl_status status = add_output_of(work, IMCL_U32);
    return status == IMCL_OK ? create_labels(work) : status;
}

// "largest" keeps 100 labels; "small" drops those under 1000 voxels.
static imcl_select_params selection_of(const workload *work) {
    imcl_select_params params = IMCL_SELECT_DEFAULTS;
    if (has_word(work->spec, "largest"))
        params.keep_largest = 100;
    else
        params.min_voxels = 1000;
    return params;
}

static imcl_status select_labels(workload *work) {
    const imcl_select_params params = selection_of(work);
    return imcl_select_labels(work->sources[0], work->outputs[0], &work->count, &params);
}

static const char *selection_fault(const workload *work, const packed_image *sources,
                                   const void *output) {
    const imcl_select_params params = selection_of(work);
    return reference_selection_fault(sources, &params, &(packed_image){sources->layout, output},
                                     work->count);
}

static bool is_selection_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    return is_without_fault(work, results[0], selection_fault);
}

static bool is_flat(const bench_case *spec, int axes) {
    (void)spec;
    return axes < 3;
}

static imcl_contour_kind kind_of(const workload *work) {
    return has_word(work->spec, "corners") ? IMCL_CONTOUR_CORNERS : IMCL_CONTOUR_BOUNDARY;
}

static imcl_status find_contours(workload *work) {
    imcl_contours_params params = IMCL_CONTOURS_DEFAULTS;
    params.kind = kind_of(work);
    imcl_contours_release(work->contours);
    return imcl_find_contours(work->sources[0], &work->contours, &params);
}

static const char *contours_fault(const workload *work, const packed_image *sources,
                                  const void *output) {
    (void)output;
    return reference_contours_fault(sources, kind_of(work), work->contours);
}

static bool are_contours_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    return is_without_fault(work, results[0], contours_fault);
}

static imcl_status find_outlines(workload *work) {
    imcl_outlines_release(work->outlines);
    return imcl_find_outlines(work->sources[0], &work->outlines);
}

static const char *outlines_fault(const workload *work, const packed_image *sources,
                                  const void *output) {
    (void)output;
    return reference_outlines_fault(sources, work->outlines);
}

static bool are_outlines_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    return is_without_fault(work, results[0], outlines_fault);
}

const operation statistics_operation = {
    "statistics", statistics_cases,         statistics_checks, NULL,
    NULL,         create_labels_and_scores, measure,           are_statistics_right,
    NULL};
const operation selection_operation = {
    "selection", selection_cases,          selection_checks, NULL,
    NULL,        create_labels_and_output, select_labels,    is_selection_right,
    NULL};
const operation contours_operation = {
    "contours",    contours_cases, contours_checks,    is_flat, NULL,
    create_labels, find_contours,  are_contours_right, NULL};
const operation outlines_operation = {
    "outlines",    outlines_cases, outlines_checks,    is_flat, NULL,
    create_labels, find_outlines,  are_outlines_right, NULL};
