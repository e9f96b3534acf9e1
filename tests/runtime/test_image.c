#include "support/support.h"

#include <math.h>

enum { WIDTH = 7, HEIGHT = 5, DEPTH = 3, CHANNELS = 2, VALUES = WIDTH * HEIGHT * DEPTH * CHANNELS };

// A view, and where its values lie among those of the whole image, worked out apart from imcl.
typedef struct modelled_view {
    imcl_image *image;
    int64_t origin[3], size[3], step[3];
    int first_channel, channels;
} modelled_view;

static void replace(modelled_view *view, imcl_image *image) {
    imcl_image_release(view->image);
    view->image = image;
}

static modelled_view random_view(imcl_image *whole, uint64_t *seed) {
    modelled_view view = {.size = {WIDTH, HEIGHT, DEPTH}, .step = {1, 1, 1}, .channels = CHANNELS};
    for (int axis = 0; axis < 3; axis++) {
        if (random_below(seed, 2)) {
            view.origin[axis] = (int64_t)random_below(seed, (uint64_t)view.size[axis]);
            view.size[axis] -= view.origin[axis];
            view.size[axis] -= (int64_t)random_below(seed, (uint64_t)view.size[axis]);
        }
    }
    imcl_image *made = NULL;
    assert_ok(imcl_image_crop(whole, view.origin, view.size, &view.image));
    const int axis = (int)random_below(seed, 6);
    if (axis < 3) {
        assert_ok(imcl_image_flip(view.image, axis, &made));
        replace(&view, made);
        view.origin[axis] += view.size[axis] - 1;
        view.step[axis] = -1;
    }
    if (random_below(seed, 3) == 0) {
        view.first_channel = (int)random_below(seed, CHANNELS);
        view.channels = 1;
        assert_ok(imcl_image_channel(view.image, view.first_channel, &made));
        replace(&view, made);
    }
    return view;
}

// For the view's value `i` in packed order: its index in the whole image, and its mapped offset.
static int64_t locate(const modelled_view *view, int64_t i, int64_t *offset) {
    const imcl_layout *layout = imcl_image_layout(view->image);
    const int64_t pitch[3] = {CHANNELS, (int64_t)CHANNELS * WIDTH,
                              (int64_t)CHANNELS * WIDTH * HEIGHT};
    int64_t index = view->first_channel + i % view->channels;
    *offset = i % view->channels * layout->channel_stride;
    i /= view->channels;
    for (int axis = 0; axis < 3; i /= view->size[axis++]) {
        index += (view->origin[axis] + i % view->size[axis] * view->step[axis]) * pitch[axis];
        *offset += i % view->size[axis] * layout->stride[axis];
    }
    return index;
}

typedef enum action { MAP_READ = 1, MAP_DISCARD, MAP_WRITE, ADD, WRITE, READ } action;

static void act(action chosen, const modelled_view *view, int32_t model[VALUES], uint64_t *seed) {
    char *mapped = NULL;
    int32_t packed[VALUES];
    if (chosen <= MAP_WRITE)
        assert_ok(imcl_image_map(view->image, (imcl_access)chosen, (void **)&mapped));
    for (int64_t i = 0; i < view->size[0] * view->size[1] * view->size[2] * view->channels; i++) {
        int64_t offset = 0;
        int32_t *value = &model[locate(view, i, &offset)];
        if (mapped && chosen != MAP_DISCARD)
            assert_memory_equal(mapped + offset, value, sizeof *value);
        if (chosen == MAP_DISCARD || chosen == WRITE || (chosen == MAP_WRITE && i % 2))
            *value = (int32_t)random_below(seed, 1000);
        if (mapped && chosen != MAP_READ)
            memcpy(mapped + offset, value, sizeof *value);
        packed[i] = *value += chosen == ADD ? 5 : 0;
    }
    if (chosen == READ)
        assert_image_holds(view->image, packed);
    else
        assert_ok(chosen == ADD     ? add_to(view->image, 5)
                  : chosen == WRITE ? imcl_image_write(view->image, packed)
                                    : imcl_image_unmap(view->image));
}

// Some steps share a call, within which a host image's changes wait on the device.
static void check_random_use(imcl_image *whole) {
    int32_t model[VALUES] = {0};
    uint64_t seed = 3;
    assert_ok(imcl_image_write(whole, model));
    for (int round = 0; round < 150; round++) {
        imcl_call_begin(imcl_image_context(whole), IMCL_CALL_RUN);
        for (uint64_t steps = 1 + random_below(&seed, 6); steps > 0; steps--) {
            const modelled_view view = random_view(whole, &seed);
            act(random_below(&seed, 2) ? ADD : (action)(1 + random_below(&seed, READ)), &view,
                model, &seed);
            imcl_image_release(view.image);
        }
        assert_ok(imcl_call_end(imcl_image_context(whole), IMCL_OK));
    }
    assert_image_holds(whole, model);
    imcl_image_release(whole);
}

static imcl_layout whole_layout(void) {
    const imcl_layout grid = imcl_layout_3d(IMCL_I32, WIDTH, HEIGHT, DEPTH);
    return imcl_layout_like(&grid, IMCL_I32, CHANNELS);
}

static void a_created_image_and_its_views_never_go_stale(void **state) {
    const imcl_layout layout = whole_layout();
    check_random_use(image_holding(*state, &layout, NULL));
}

static void a_wrapped_buffer_and_its_views_never_go_stale(void **state) {
    const imcl_layout layout = whole_layout();
    cl_mem buffer = clCreateBuffer(imcl_context_cl(*state), 0, 12 + 4 * VALUES, NULL, NULL);
    imcl_image *image = NULL;
    assert_ok(imcl_image_wrap_buffer(*state, &layout, buffer, 12, &image));
    clReleaseMemObject(buffer);
    check_random_use(image);
}

static void a_wrapped_host_image_and_its_views_never_go_stale(void **state) {
    const imcl_layout layout = whole_layout();
    int32_t pixels[VALUES];
    check_random_use(image_around(*state, &layout, pixels));
}

static void host_memory_is_read_at_each_call_and_its_gaps_are_left_alone(void **state) {
    int32_t rows[2][3] = {{1, 2, -1}, {3, 4, -1}};
    imcl_layout layout = imcl_layout_2d(IMCL_I32, 2, 2);
    layout.stride[1] = sizeof rows[0];
    imcl_image *image = image_around(*state, &layout, rows);
    assert_ok(add_to(image, 10));
    rows[0][0] = 100;
    assert_ok(add_to(image, 10));
    assert_memory_equal(rows, ((int32_t[]){110, 22, -1, 23, 24, -1}), sizeof rows);
    imcl_image_release(image);
}

static void a_wrapped_buffer_is_used_in_place(void **state) {
    int32_t values[4] = {1, 2, 3, 4};
    cl_mem buffer =
        clCreateBuffer(imcl_context_cl(*state), CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 2);
    imcl_image *image = NULL;
    assert_fails(imcl_image_wrap_buffer(*state, &layout, buffer, 12, &image), IMCL_ERROR_ARGUMENT,
                 "outside the 16");
    assert_fails(imcl_image_wrap_buffer(*state, &layout, buffer, 2, &image), IMCL_ERROR_ARGUMENT,
                 "multiples of 4");
    assert_ok(imcl_image_wrap_buffer(*state, &layout, buffer, 4, &image));
    assert_ok(add_to(image, 10));
    clEnqueueReadBuffer(imcl_context_queue(*state), buffer, CL_TRUE, 0, sizeof values, values, 0,
                        NULL, NULL);
    assert_memory_equal(values, ((int32_t[]){1, 12, 13, 4}), sizeof values);
    imcl_image_release(image);
    clReleaseMemObject(buffer);
}

static void map_and_unmap(imcl_image *image, imcl_access access) {
    void *pixels = NULL;
    assert_ok(imcl_image_map(image, access, &pixels));
    assert_ok(imcl_image_unmap(image));
}

static void pixels_move_only_when_the_other_side_is_newer(void **state) {
    imcl_context *context = copying_context(*state);
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 25);
    imcl_image *image = image_holding(context, &layout, NULL);
    map_and_unmap(image, IMCL_WRITE);
    assert_ok(add_to(image, 0));
    assert_ok(add_to(image, 0));
    map_and_unmap(image, IMCL_READ);
    map_and_unmap(image, IMCL_READ);
    assert_ok(add_to(image, 0));
    map_and_unmap(image, IMCL_DISCARD);
    assert_int_equal(imcl_context_usage(context).uploaded_bytes, 100);
    assert_int_equal(imcl_context_usage(context).downloaded_bytes, 100);
    imcl_image_release(image);
    imcl_context_release(context);
}

static void a_mapped_image_cannot_be_used(void **state) {
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 2);
    imcl_image *image = image_holding(*state, &layout, (int32_t[]){1, 2}), *view = NULL;
    void *pixels = NULL;
    assert_ok(imcl_image_flip(image, 0, &view));
    assert_ok(imcl_image_map(view, IMCL_READ, &pixels));
    assert_fails(add_to(image, 1), IMCL_ERROR_STATE, "is mapped");
    assert_fails(imcl_image_map(image, IMCL_READ, &pixels), IMCL_ERROR_STATE, "is mapped");
    assert_fails(imcl_image_unmap(image), IMCL_ERROR_STATE, "not mapped");
    imcl_image_release(view);
    assert_ok(add_to(image, 1));

    assert_ok(imcl_image_flip(image, 0, &view));
    imcl_image_release(image);
    assert_image_holds(view, (int32_t[]){3, 2});
    imcl_image_release(view);
}

static void bad_layouts_are_refused_with_their_cause(void **state) {
    imcl_image *image = NULL;
    imcl_layout layout = imcl_layout_2d(IMCL_U8, 4, 0);
    assert_fails(imcl_image_create(*state, &layout, &image), IMCL_ERROR_ARGUMENT, "size 0 along y");
    layout = imcl_layout_3d(IMCL_F64, INT64_MAX, INT64_MAX, 3);
    assert_fails(imcl_image_create(*state, &layout, &image), IMCL_ERROR_LIMIT, "too many");
    layout = imcl_layout_3d(IMCL_F64, 65536, 65536, 65536);
    assert_fails(imcl_image_create(*state, &layout, &image), IMCL_ERROR_MEMORY, "2251799813685248");
    layout = imcl_layout_1d((imcl_type)99, 4);
    assert_fails(imcl_image_create(*state, &layout, &image), IMCL_ERROR_ARGUMENT, "99");
    layout = imcl_layout_2d(IMCL_U8, 4, 4);
    layout.spacing[1] = NAN;
    assert_fails(imcl_image_create(*state, &layout, &image), IMCL_ERROR_ARGUMENT,
                 "spacing along y");
    assert_null(image);
}

static void bad_views_are_refused_with_their_cause(void **state) {
    imcl_layout layout = imcl_layout_2d(IMCL_I32, 4, 3);
    imcl_image *image = image_holding(*state, &layout, NULL), *view = NULL;
    assert_fails(imcl_image_crop(image, (int64_t[]){0, 2}, (int64_t[]){4, 2}, &view),
                 IMCL_ERROR_ARGUMENT, "2 pixels from y = 2 do not lie in 4x3");
    assert_fails(imcl_image_flip(image, 2, &view), IMCL_ERROR_ARGUMENT, "no axis 2");
    assert_fails(imcl_image_channel(image, 1, &view), IMCL_ERROR_ARGUMENT, "no channel 1");
    assert_fails(imcl_image_view(image, &layout, -4, &view), IMCL_ERROR_ARGUMENT, "outside");
    assert_fails(imcl_image_view(image, &layout, INT64_MAX, &view), IMCL_ERROR_ARGUMENT, "outside");
    layout.stride[1] = 0;
    assert_ok(imcl_image_view(image, &layout, 0, &view));
    assert_fails(add_to(view, 1), IMCL_ERROR_ARGUMENT, "pixels overlap");
    imcl_image_release(view);
    imcl_image_release(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_created_image_and_its_views_never_go_stale),
        cmocka_unit_test(a_wrapped_buffer_and_its_views_never_go_stale),
        cmocka_unit_test(a_wrapped_host_image_and_its_views_never_go_stale),
        cmocka_unit_test(host_memory_is_read_at_each_call_and_its_gaps_are_left_alone),
        cmocka_unit_test(a_wrapped_buffer_is_used_in_place),
        cmocka_unit_test(pixels_move_only_when_the_other_side_is_newer),
        cmocka_unit_test(a_mapped_image_cannot_be_used),
        cmocka_unit_test(bad_layouts_are_refused_with_their_cause),
        cmocka_unit_test(bad_views_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
