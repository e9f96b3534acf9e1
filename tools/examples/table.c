#include <imcl/imcl.h>
#include <stdio.h>

static const imcl_kernel drift = {
    .source = "#include \"imcl/common/table.cl\"\n"
              "kernel void drift(IMCL_TABLE(wind), IMCL_IMAGE(places)) {\n"
              "    const imcl_table table = IMCL_OPEN_TABLE(wind);\n"
              "    const imcl_image image = IMCL_OPEN(places);\n"
              "    global float *place = &IMCL_PIXEL(float, image, get_global_id(0), 0, 0);\n"
              "    *place += imcl_table_at(table, (float3)(*place, 0, 0)).x;\n"
              "}\n",
    .name = "drift",
};

int main(void) {
    const float speeds[] = {1, 2, 4}; // at 0, 5 and 10
    imcl_table_layout nodes = imcl_table_layout_1d(3);
    nodes.high[0] = 10;
    float places[] = {0, 7.5F, 20};
    const imcl_layout line = imcl_layout_1d(IMCL_F32, 3);

    imcl_table *wind = NULL;
    imcl_context *context = NULL;
    imcl_image *image = NULL;
    bool failed = imcl_table_create(&nodes, speeds, &wind) || imcl_context_create(NULL, &context) ||
                  imcl_image_wrap_host(context, &line, places, &image);
    const imcl_arg args[] = {imcl_arg_table(wind), imcl_arg_image(image, IMCL_WRITE)};
    failed = failed || imcl_launch(context, &drift, &(imcl_grid){.items = {3}}, args, 2);
    if (failed)
        fprintf(stderr, "%s\n", imcl_last_error());
    else
        printf("%g %g %g\n", places[0], places[1], places[2]); // 1 10.5 24

    imcl_image_release(image);
    imcl_table_release(wind);
    imcl_context_release(context);
    return failed;
}
