#include "support/support.h"

void check_status(imcl_status got, imcl_status wanted, const char *text, const char *file,
                  int line) {
    if (got == wanted && strstr(imcl_last_error(), text))
        return;
    print_error("wanted status %d with \"%s\"; got %d with \"%s\"\n", wanted, text, got,
                imcl_last_error());
    _fail(file, line);
}

imcl_context_params usual_params(void) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.cache_folder = getenv("IMCL_CACHE");
    return params;
}

int open_context(void **state) {
    setenv("IMCL_TUNING", "", 0); // not the user's, unless that is asked for
    imcl_context *context = NULL;
    const imcl_context_params params = usual_params();
    assert_ok(imcl_context_create(&params, &context));
    print_message("device: %s\n", imcl_context_device(context)->name);
    *state = context;
    return 0;
}

int close_context(void **state) {
    imcl_context_release(*state);
    return 0;
}

imcl_context *context_beside(imcl_context *context, const imcl_context_params *params) {
    imcl_context *made = NULL;
    const imcl_context_params usual = usual_params();
    assert_ok(imcl_context_adopt(imcl_context_queue(context), params ? params : &usual, &made));
    return made;
}

imcl_context *copying_context(imcl_context *context) {
    imcl_context_params params = usual_params();
    params.allow_shared_memory = false;
    return context_beside(context, &params);
}

cl_command_queue new_queue(imcl_context *context, cl_command_queue_properties properties) {
    return clCreateCommandQueue(imcl_context_cl(context), imcl_context_device(context)->id,
                                properties, NULL);
}

imcl_context *shaped_context(imcl_context *context, imcl_shapes shapes) {
    imcl_context_params params = usual_params();
    params.shapes = shapes;
    if (shapes == IMCL_SHAPES_GPU)
        params.max_local_bytes = 32768;
    return context_beside(context, &params);
}

void skip_gpu_shapes_on_a_cpu(const imcl_context *context) {
    if (imcl_context_device(context)->kind == IMCL_DEVICE_CPU) {
        print_message("skipping a sweep of a GPU's shapes: run .ci/devices gpu-256 for those\n");
        skip();
    }
}

bool runs_sweeps(const imcl_context *context) {
    const char *wish = getenv("IMCL_TEST_SWEEPS");
    return wish ? strcmp(wish, "0") != 0 : imcl_context_device(context)->kind != IMCL_DEVICE_CPU;
}

void skip_unless_sweeping(const imcl_context *context) {
    if (!runs_sweeps(context)) {
        print_message("skipping a sweep of types or sizes: set IMCL_TEST_SWEEPS=1 for those\n");
        skip();
    }
}

void skip_without_a_large_gpu(const imcl_context *context) {
    const imcl_device_info *device = imcl_context_device(context);
    if (device->kind != IMCL_DEVICE_DISCRETE_GPU ||
        device->max_buffer_bytes < 18 * UINT64_C(1000000000)) {
        print_message(
            "skipping the largest images: they need a GPU that allows 18 GB in a buffer\n");
        skip();
    }
}

void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

uint64_t random_below(uint64_t *seed, uint64_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 24) % limit;
}

imcl_image *image_holding(imcl_context *context, const imcl_layout *layout, const void *packed) {
    imcl_image *image = NULL;
    assert_ok(imcl_image_create(context, layout, &image));
    if (packed)
        assert_ok(imcl_image_write(image, packed));
    return image;
}

imcl_image *image_around(imcl_context *context, const imcl_layout *layout, void *pixels) {
    imcl_image *image = NULL;
    assert_ok(imcl_image_wrap_host(context, layout, pixels, &image));
    return image;
}

void assert_image_holds(imcl_image *image, const void *packed) {
    const size_t bytes = imcl_layout_bytes(imcl_image_layout(image));
    void *held = zeroed(bytes, 1);
    assert_ok(imcl_image_read(image, held));
    assert_memory_equal(held, packed, bytes);
    free(held);
}

imcl_status add_to(imcl_image *image, int32_t amount) {
    static const imcl_kernel kernel = {
        "#include \"imcl/common/image.cl\"\n"
        "kernel void add(IMCL_IMAGE(pixels), int amount) {\n"
        "    const imcl_image image = IMCL_OPEN(pixels);\n"
        "    const long x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
        "    for (int c = 0; x < image.size[0] && c < image.channels; c++)\n"
        "        IMCL_CHANNEL(int, image, x, y, z, c) += amount;\n"
        "}\n",
        NULL, "add"};
    const int64_t *size = imcl_image_layout(image)->size;
    const imcl_grid grid = {{(size_t)size[0], (size_t)size[1], (size_t)size[2]}, {8}};
    const imcl_arg args[] = {imcl_arg_image(image, IMCL_WRITE), imcl_arg_i32(amount)};
    return imcl_launch(imcl_image_context(image), &kernel, &grid, args, COUNT(args));
}

imcl_block_size size_called(imcl_context *context, const char *name) {
    imcl_block_size size;
    for (size_t i = 0; imcl_block_size_at(context, i, &size); i++)
        if (!strcmp(size.name, name))
            return size;
    fail_msg("there is no %s", name);
    return size;
}
