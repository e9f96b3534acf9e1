#include "ops/table/batch.h"
#include "runtime/image.h"

static bool is_line(const imcl_image *image) {
    const imcl_layout layout = imcl_image_device_layout(image);
    const int64_t *size = layout.size, *stride = layout.stride;
    return (layout.channels == 1 ||
            layout.channel_stride == (int64_t)imcl_type_size(layout.type)) &&
           (size[1] == 1 || stride[1] == size[0] * stride[0]) &&
           (size[2] == 1 ||
            (stride[2] % size[1] == 0 && stride[2] / size[1] == size[0] * stride[0]));
}

imcl_batches imcl_plan_batches(const imcl_image *output, const imcl_image *other, int batch) {
    const imcl_tuning tuning = imcl_tuning_for(imcl_image_context(output));
    const int group = tuning.simd > 1 ? 1 : tuning.group;
    imcl_batches plan = {{""}, group, group * batch};
    imcl_define(&plan.defines, "GROUP", group);
    imcl_define(&plan.defines, "BATCH", batch);
    imcl_define(&plan.defines, "IS_LINE", is_line(output) && is_line(other));
    imcl_define_index(&plan.defines, imcl_layout_pixels(&output->layout));
    imcl_define_type(&plan.defines, "OUTPUT", output->layout.type);
    return plan;
}

imcl_status imcl_launch_batches(imcl_image *output, const imcl_batches *batches,
                                const imcl_kernel *kernel, const imcl_arg *args, size_t arg_count) {
    const int64_t groups = imcl_divide_up(imcl_layout_pixels(&output->layout), batches->pixels);
    return imcl_launch_groups(imcl_image_context(output), kernel, groups, batches->group, args,
                              arg_count);
}
