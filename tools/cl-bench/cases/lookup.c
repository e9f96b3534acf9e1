#include "case.h"
#include "common/report.h"
#include "reference/table.h"

#include <math.h>
#include <stdlib.h>

// The size is the count of points, in f32 triples. A variant is the table's side.
static const bench_case cases[] = {
    {{67108864}, PICTURE_NOISE, "side64"},  {{67108864}, PICTURE_NOISE, "side256"},
    {{67108864}, PICTURE_NOISE, "side113"}, {{67108864}, PICTURE_SCENE, "side256"},
    {{10007}, PICTURE_NOISE, "side64"},     {{0}, PICTURE_NOISE, NULL},
};
static const bench_case checks[] = {
    {{10007}, PICTURE_NOISE, "side64"},
    {{1000003}, PICTURE_NOISE, "side17"},
    {{1000003}, PICTURE_NOISE, "side113"},
    {{3000017}, PICTURE_NOISE, "side140"},
    {{0}, PICTURE_NOISE, NULL},
};

static bool is_1d(const bench_case *spec, int axes) {
    (void)spec;
    return axes == 1;
}

// Noise is spread evenly over the table. A scene's points lie in order on a lattice inside it.
static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    const volume model = {.layout = imcl_layout_2d(IMCL_F32, 3, grid->size[0])};
    if (!volume_create_like(&model, IMCL_F32, 1, input))
        return false;
    const int64_t side = (int64_t)ceil(cbrt((double)grid->size[0])),
                  steps[] = {1, side, side * side};
    float *points = input->pixels;
#pragma omp parallel for
    for (int64_t i = 0; i < 3 * grid->size[0]; i++)
        points[i] = spec->picture == PICTURE_NOISE
                        ? random_at(i, 1)
                        : (float)(i / 3 / steps[i % 3] % side) / (float)side;
    return true;
}

static imcl_status create_images(workload *work) {
    const imcl_layout values = imcl_layout_1d(IMCL_F32, work->picture.layout.size[1]);
    const imcl_layout points = imcl_layout_like(&values, IMCL_F32, 3);
    imcl_status status = make_random_table(work, 1);
    if (status == IMCL_OK)
        status = imcl_image_view(work->input, &points, 0, work->sources);
    return status == IMCL_OK ? add_output(work, &values) : status;
}

static imcl_status run(workload *work) {
    return imcl_table_lookup(work->table, work->sources[0], work->outputs[0], NULL);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_table_layout *layout = imcl_table_get_layout(work->table);
    const float *points = work->picture.pixels, *got = results[0];
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t i = 0; i < work->picture.layout.size[1]; i++) {
        const double point[] = {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
        const double wanted = reference_lookup(layout, work->table_values, 0, point, IMCL_LINEAR);
        wrong += !(fabs(got[i] - wanted) <= reference_lookup_tolerance(layout));
    }
    return !wrong || FAIL("%lld points are wrong", (long long)wrong);
}

const operation lookup_operation = {"lookup",      cases, checks,   is_1d,     NULL,
                                    create_images, run,   is_right, make_input};
