#include "case.h"
#include "common/report.h"
#include "reference/table.h"

#include <math.h>

#define TOLERANCE 1e-6

// The input is the picture as f32. It is zoomed by 1.25, or turned about its centre, onto its own
// grid. With "field", an image of the positions takes the transform's place.
static const bench_case cases[] = {
    {{512, 512, 512}, PICTURE_NOISE, "zoom"},
    {{512, 512, 512}, PICTURE_NOISE, "turn"},
    {{8192, 8192}, PICTURE_NOISE, "turn"},
    {{0}, PICTURE_NOISE, NULL},
};
static const bench_case checks[] = {
    {{131, 67, 71}, PICTURE_NOISE, "turn"},
    {{643, 511}, PICTURE_NOISE, "zoom-u8"},
    {{131, 67, 71}, PICTURE_NOISE, "zoom-nearest"},
    {{643, 511}, PICTURE_NOISE, "field-turn"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_affine transform_of(const workload *work) {
    const imcl_layout *grid = &work->picture.layout;
    if (has_word(work->spec, "zoom"))
        return (imcl_affine){.matrix = {{0.8, 0, 0}, {0, 0.8, 0}, {0, 0, 0.8}}};
    imcl_affine turn = {.matrix = {{0.8, 0.36, -0.48}, {-0.6, 0.48, -0.64}, {0, 0.8, 0.6}}};
    if (grid->axes < 3)
        turn = (imcl_affine){.matrix = {{0.8, 0.6}, {-0.6, 0.8}}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            turn.offset[i] += ((i == j) - turn.matrix[i][j]) * (double)(grid->size[j] - 1) / 2;
    return turn;
}

static void index_of(const workload *work, const imcl_affine *transform, int64_t voxel,
                     double index[3]) {
    const imcl_layout *grid = &work->picture.layout;
    memcpy(index, transform->offset, sizeof transform->offset);
    for (int64_t j = 0, rest = voxel; j < 3; rest /= grid->size[j++])
        for (int i = 0; i < 3; i++)
            index[i] += transform->matrix[i][j] * (double)(rest % grid->size[j]);
}

static imcl_status create_images(workload *work) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_layout field = imcl_layout_like(grid, IMCL_F32, grid->axes);
    const imcl_affine transform = transform_of(work);
    void *positions = NULL;
    imcl_status status = create_float_images(work);
    if (status != IMCL_OK || !has_word(work->spec, "field"))
        return status;
    status = imcl_image_create(imcl_image_context(work->input), &field, &work->sources[1]);
    if (status == IMCL_OK)
        status = imcl_image_map(work->sources[1], IMCL_DISCARD, &positions);
    if (status != IMCL_OK)
        return status;
    for (int64_t voxel = 0; voxel < imcl_layout_pixels(grid); voxel++) {
        double index[3];
        index_of(work, &transform, voxel, index);
        for (int axis = 0; axis < grid->axes; axis++)
            ((float *)positions)[voxel * grid->axes + axis] = (float)index[axis];
    }
    return imcl_image_unmap(work->sources[1]);
}

static imcl_status run(workload *work) {
    const imcl_affine transform = transform_of(work);
    imcl_resample_params params = IMCL_RESAMPLE_DEFAULTS;
    if (has_word(work->spec, "nearest"))
        params.interpolation = IMCL_NEAREST;
    return work->sources[1]
               ? imcl_resample_field(work->sources[0], work->sources[1], work->outputs[0], &params)
               : imcl_resample(work->sources[0], &transform, work->outputs[0], &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_affine transform = transform_of(work);
    const imcl_type type = type_in(work->spec, IMCL_F32);
    const bool is_nearest = has_word(work->spec, "nearest");
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t voxel = 0; voxel < imcl_layout_pixels(grid); voxel++) {
        double index[3];
        index_of(work, &transform, voxel, index);
        for (int axis = 0; axis < 3; axis++) {
            index[axis] = work->sources[1] ? (float)index[axis] : index[axis];
            index[axis] = is_nearest ? floor(index[axis] + 0.5) : index[axis];
        }
        wrong += !is_near(type, results[0], voxel,
                          reference_linear(grid, work->picture.pixels, 0, index), TOLERANCE);
    }
    return !wrong || FAIL("%lld voxels are wrong", (long long)wrong);
}

const operation resample_operation = {"resample",    cases, checks,   NULL, NULL,
                                      create_images, run,   is_right, NULL};
