#include <imcl/imcl.h>
#include <stdio.h>

static const imcl_kernel scale = {
    .source = "#include \"imcl/common/image.cl\"\n"
              "kernel void scale(IMCL_IMAGE(pixels), float factor) {\n"
              "    const imcl_image image = IMCL_OPEN(pixels);\n"
              "    const long x = get_global_id(0);\n"
              "    if (x < image.size[0])\n"
              "        IMCL_PIXEL(PIXEL, image, x, 0, 0) *= factor;\n"
              "}\n",
    .defines = "-DPIXEL=float",
    .name = "scale",
};

int main(void) {
    float values[] = {1, 2, 3};
    const imcl_layout line = imcl_layout_1d(IMCL_F32, 3);
    imcl_context *context = NULL;
    imcl_image *image = NULL;
    bool failed =
        imcl_context_create(NULL, &context) || imcl_image_wrap_host(context, &line, values, &image);

    const imcl_grid grid = {.items = {3}};
    const imcl_arg args[] = {imcl_arg_image(image, IMCL_WRITE), imcl_arg_f32(10)};
    failed = failed || imcl_launch(context, &scale, &grid, args, 2);
    if (failed)
        fprintf(stderr, "%s\n", imcl_last_error());
    else
        printf("%g %g %g\n", values[0], values[1], values[2]); // 10 20 30

    imcl_image_release(image);
    imcl_context_release(context);
    return failed;
}
