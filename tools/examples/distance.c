#include <imcl/imcl.h>
#include <stdio.h>

int main(void) {
    uint8_t pixels[2][5] = {{0, 1, 1, 1, 1}, {1, 1, 1, 1, 1}};
    float millimetres[2][5];
    imcl_layout grid = imcl_layout_2d(IMCL_U8, 5, 2);
    grid.spacing[1] = 3;
    const imcl_layout result = imcl_layout_like(&grid, IMCL_F32, 1);

    imcl_context *context = NULL;
    imcl_image *mask = NULL, *distances = NULL;
    const bool failed = imcl_context_create(NULL, &context) ||
                        imcl_image_wrap_host(context, &grid, pixels, &mask) ||
                        imcl_image_wrap_host(context, &result, millimetres, &distances) ||
                        imcl_distance(mask, distances, NULL, NULL);
    if (failed)
        fprintf(stderr, "%s\n", imcl_last_error());
    else
        printf("%g mm\n", millimetres[1][4]); // 5 mm

    imcl_image_release(mask);
    imcl_image_release(distances);
    imcl_context_release(context);
    return failed;
}
