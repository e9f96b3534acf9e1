#include <imcl/imcl.h>
#include <inttypes.h>
#include <stdio.h>

int main(void) {
    uint8_t pixels[2][5] = {{1, 1, 0, 0, 1}, {1, 0, 0, 0, 1}};
    float scores[2][5] = {{0.5F, 1, 0, 0, 0.25F}, {0.75F, 0, 0, 0, 0.25F}};
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 5, 2);
    const imcl_layout floats = imcl_layout_like(&grid, IMCL_F32, 1);

    imcl_context *context = NULL;
    imcl_image *mask = NULL, *values = NULL, *labels = NULL;
    imcl_statistics *statistics = NULL;
    const bool failed = imcl_context_create(NULL, &context) ||
                        imcl_image_wrap_host(context, &grid, pixels, &mask) ||
                        imcl_image_wrap_host(context, &floats, scores, &values) ||
                        imcl_image_create_like(mask, IMCL_U32, &labels) ||
                        imcl_label(mask, labels, NULL, NULL) ||
                        imcl_measure_labels(labels, values, &statistics, NULL);
    if (failed)
        fprintf(stderr, "%s\n", imcl_last_error());
    for (size_t i = 0; !failed && i < imcl_statistics_count(statistics); i++) {
        const imcl_region region = imcl_statistics_at(statistics, i);
        printf("%" PRId64 ": %" PRIu64 " pixels, mean %g\n", region.label, region.count,
               region.mean);
    }

    imcl_statistics_release(statistics);
    imcl_image_release(mask);
    imcl_image_release(values);
    imcl_image_release(labels);
    imcl_context_release(context);
    return failed;
}
