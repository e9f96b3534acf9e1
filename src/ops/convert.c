#include "imcl/convert.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/walk.h"

static imcl_status check(const imcl_image *input, const imcl_image *output) {
    IMCL_TRY(imcl_image_check(imcl_image_context(input), "convert", "input", input, IMCL_READ));
    IMCL_TRY(imcl_check_output("convert", "output", output, input, input->layout.channels));
    if (input->layout.type == output->layout.type)
        return IMCL_OK;
    IMCL_TRY(imcl_check_computable("convert", "input", input));
    return imcl_check_computable("convert", "output", output);
}

static imcl_status launch(const void *source, imcl_image *output) {
    imcl_image *input = *(imcl_image *const *)source;
    imcl_type from = input->layout.type, to = output->layout.type;
    if (from == to)
        from = to = imcl_type_bits(from); // a copy keeps every bit, and needs no fp64
    imcl_walker walker = {.source = "#include \"imcl/convert.cl\"", .name = "convert_pixels"};
    imcl_define_type(&walker.defines, "INPUT", from);
    imcl_define_type(&walker.defines, "OUTPUT", to);
    imcl_define(&walker.defines, "INPUT_IS_FLOAT", imcl_type_is_float(from));
    return imcl_walk(input, output, walker);
}

static imcl_status run(imcl_image *input, imcl_image *output) {
    IMCL_TRY(check(input, output));
    return imcl_write_apart(imcl_images_overlap(input, output), output, launch, &input);
}

imcl_status imcl_convert(imcl_image *input, imcl_image *output) {
    IMCL_REQUIRE("convert", input);
    IMCL_REQUIRE("convert", output);
    imcl_context *context = imcl_image_context(input);
    imcl_operation_begin(context, "convert");
    return imcl_call_end(context, run(input, output));
}
