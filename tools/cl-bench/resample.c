#include "case.h"
#include "common/report.h"
#include "reference/table.h"

#include <math.h>

#define TOLERANCE 1e-6

// The input is the picture as f32. It is zoomed by 1.25, or turned about its centre, onto its own
// grid.
static const bench_case cases[] = {
    {{512, 512, 512}, PICTURE_NOISE, "zoom"},
    {{512, 512, 512}, PICTURE_NOISE, "turn"},
    {{8192, 8192}, PICTURE_NOISE, "turn"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_affine transform_of(const workload *work) {
    const imcl_layout *grid = &work->picture.layout;
    if (is_variant(work->spec, "zoom"))
        return (imcl_affine){.matrix = {{0.8, 0, 0}, {0, 0.8, 0}, {0, 0, 0.8}}};
    imcl_affine turn = {.matrix = {{0.8, 0.36, -0.48}, {-0.6, 0.48, -0.64}, {0, 0.8, 0.6}}};
    if (grid->axes < 3)
        turn = (imcl_affine){.matrix = {{0.8, 0.6}, {-0.6, 0.8}}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            turn.offset[i] += ((i == j) - turn.matrix[i][j]) * (double)(grid->size[j] - 1) / 2;
    return turn;
}

static imcl_status run(workload *work) {
    const imcl_affine transform = transform_of(work);
    return imcl_resample(work->sources[0], &transform, work->outputs[0], NULL);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_affine transform = transform_of(work);
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t voxel = 0; voxel < imcl_layout_pixels(grid); voxel++) {
        double index[3];
        memcpy(index, transform.offset, sizeof index);
        for (int64_t j = 0, rest = voxel; j < 3; rest /= grid->size[j++])
            for (int i = 0; i < 3; i++)
                index[i] += transform.matrix[i][j] * (double)(rest % grid->size[j]);
        wrong += !(fabs(((const float *)results[0])[voxel] -
                        reference_linear(grid, work->picture.pixels, 0, index)) <= TOLERANCE);
    }
    return !wrong || FAIL("%lld voxels are wrong", (long long)wrong);
}

const operation resample_operation = {"resample",          cases, NULL,     NULL,
                                      create_float_images, run,   is_right, NULL};
