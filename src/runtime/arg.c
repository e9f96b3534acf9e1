// The constructors of kernel arguments.
#include "runtime/image.h"

#include <string.h>

imcl_arg imcl_arg_image(imcl_image *image, imcl_access access) {
    return (imcl_arg){.kind = IMCL_ARG_IMAGE, .access = access, .value.image = image};
}

imcl_arg imcl_arg_image_buffer(imcl_image *image, imcl_access access) {
    return (imcl_arg){.kind = IMCL_ARG_IMAGE_BUFFER, .access = access, .value.image = image};
}

imcl_arg imcl_arg_table(imcl_table *table) {
    return (imcl_arg){.kind = IMCL_ARG_TABLE, .value.table = table};
}

imcl_arg imcl_arg_buffer(cl_mem buffer) {
    return (imcl_arg){.kind = IMCL_ARG_BUFFER, .size = sizeof(cl_mem), .value.buffer = buffer};
}

imcl_arg imcl_arg_local(size_t bytes) {
    return (imcl_arg){.kind = IMCL_ARG_LOCAL, .size = bytes};
}

imcl_arg imcl_arg_bytes(const void *bytes, size_t size) {
    return (imcl_arg){.kind = IMCL_ARG_BYTES, .size = size, .value.bytes = bytes};
}

static imcl_arg number(const void *value, size_t size) {
    imcl_arg arg = {.kind = IMCL_ARG_NUMBER, .size = size};
    memcpy(&arg.value, value, size);
    return arg;
}

imcl_arg imcl_arg_i32(int32_t value) {
    return number(&value, sizeof value);
}

imcl_arg imcl_arg_u32(uint32_t value) {
    return number(&value, sizeof value);
}

imcl_arg imcl_arg_i64(int64_t value) {
    return number(&value, sizeof value);
}

imcl_arg imcl_arg_f32(float value) {
    return number(&value, sizeof value);
}

imcl_arg imcl_arg_f64(double value) {
    return number(&value, sizeof value);
}
