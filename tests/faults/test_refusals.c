// What cannot work is refused before any launch.
#include "drivers/watch.h"
#include "faults/tour.h"

#define assert_refused(call, status, text)                                                         \
    do {                                                                                           \
        const long launches = watch_launches();                                                    \
        assert_fails(call, status, text);                                                          \
        assert_int_equal(watch_launches(), launches);                                              \
    } while (0)

// Puts an image from another context in the place of each in turn.
static void images_from_another_context_are_refused(void **state) {
    const tour *all = *state;
    imcl_context *other = context_beside(all->context, NULL);
    size_t refusals = 0;
    for (size_t i = 0; i < all->count; i++) {
        workload work = all->stops[i].work;
        assert_true(workload_open(&work, all->context));
        imcl_image **places[] = {work.sources[0] ? work.sources : &work.input, work.sources + 1,
                                 work.outputs, work.outputs + 1};
        for (size_t j = 0; (work.outputs[0] || work.sources[1]) && j < COUNT(places); j++) {
            imcl_image *own = *places[j];
            // The blend's output is not used by the weights, which come first.
            if (!own || (own == work.outputs[0] && has_word(work.spec, "blend")))
                continue;
            *places[j] = image_holding(other, imcl_image_layout(own), NULL);
            assert_refused(work.operation->run(&work), IMCL_ERROR_ARGUMENT, "another context");
            imcl_image_release(*places[j]);
            *places[j] = own;
            refusals++;
        }
        assert_true(gives_results(&all->stops[i], &work));
        workload_close(&work);
    }
    assert_true(refusals > 2 * all->count);
    imcl_context_release(other);
}

static void outputs_that_overlap_themselves_are_refused(void **state) {
    const tour *all = *state;
    for (size_t i = 0; i < all->count; i++) {
        workload work = all->stops[i].work;
        assert_true(workload_open(&work, all->context));
        imcl_image **last = work.outputs + (work.outputs[1] != NULL), *own = *last;
        if (own) {
            imcl_layout layout = *imcl_image_layout(own);
            layout.stride[layout.axes - 1] = 0;
            assert_ok(imcl_image_view(own, &layout, 0, last));
            assert_refused(work.operation->run(&work), IMCL_ERROR_ARGUMENT, "overlap");
            imcl_image_release(*last);
            *last = own;
        }
        workload_close(&work);
    }
}

static void two_outputs_that_overlap_are_refused(void **state) {
    const tour *all = *state;
    const imcl_layout floats = imcl_layout_1d(IMCL_F32, 9), sites = imcl_layout_1d(IMCL_I16, 9);
    imcl_image *distances = image_holding(all->context, &floats, NULL), *nearest = NULL;
    assert_ok(imcl_image_view(distances, &sites, 18, &nearest));
    assert_refused(imcl_distance(distances, distances, nearest, NULL), IMCL_ERROR_ARGUMENT,
                   "overlap");
    imcl_image_release(nearest);
    imcl_image_release(distances);
}

static void layouts_that_overflow_or_outgrow_their_buffer_are_refused(void **state) {
    imcl_context *context = ((const tour *)*state)->context;
    cl_mem buffer = clCreateBuffer(imcl_context_cl(context), 0, 1024, NULL, NULL);
    imcl_image *image = NULL;
    imcl_layout layouts[] = {
        imcl_layout_3d(IMCL_U8, INT64_C(1) << 32, INT64_C(1) << 32, 1), // 0 when it wraps
        imcl_layout_3d(IMCL_F64, INT64_MAX, INT64_MAX, INT64_MAX), imcl_layout_2d(IMCL_U8, 2, 2),
        imcl_layout_2d(IMCL_U8, 2, 2)};
    layouts[2].stride[1] = INT64_MIN;
    layouts[3].channels = INT32_MAX;
    layouts[3].channel_stride = INT64_C(1) << 40;
    for (size_t i = 0; i < COUNT(layouts); i++) {
        assert_refused(imcl_image_create(context, &layouts[i], &image), IMCL_ERROR_LIMIT,
                       "too many");
        assert_refused(imcl_image_wrap_host(context, &layouts[i], layouts, &image),
                       IMCL_ERROR_LIMIT, "too many");
        assert_refused(imcl_image_wrap_buffer(context, &layouts[i], buffer, 0, &image),
                       IMCL_ERROR_LIMIT, "too many");
    }
    const imcl_layout whole = imcl_layout_2d(IMCL_F32, 16, 16);
    static const size_t offsets[] = {4, 1024, SIZE_MAX / 2, SIZE_MAX / 2 + 1, SIZE_MAX - 3};
    for (size_t i = 0; i < COUNT(offsets); i++)
        assert_refused(imcl_image_wrap_buffer(context, &whole, buffer, offsets[i], &image),
                       IMCL_ERROR_ARGUMENT, "outside");
    clReleaseMemObject(buffer);
}

// Their memory is never touched, since the call is refused first.
static void images_past_an_operations_limit_are_refused(void **state) {
    const tour *all = *state;
    static uint64_t pixel;
    for (size_t i = 0; i < all->count; i++) {
        workload work = all->stops[i].work;
        assert_true(workload_open(&work, all->context));
        const workload own = work;
        imcl_image **places[] = {&work.input, work.sources, work.sources + 1, work.outputs,
                                 work.outputs + 1};
        imcl_image *huge[COUNT(places)] = {0};
        for (size_t j = 0; j < COUNT(places); j++) {
            if (!*places[j])
                continue;
            imcl_layout layout = *imcl_image_layout(*places[j]);
            layout.size[0] = (INT64_C(1) << 41) / layout.size[1] / layout.size[2];
            layout = imcl_layout_like(&layout, layout.type, layout.channels);
            *places[j] = huge[j] = image_around(all->context, &layout, &pixel);
        }
        const long launches = watch_launches();
        assert_int_not_equal(work.operation->run(&work), IMCL_OK);
        assert_null(strstr(imcl_last_error(), "host memory")); // which some systems never refuse
        assert_int_equal(watch_launches(), launches);
        for (size_t j = 0; j < COUNT(places); j++)
            imcl_image_release(huge[j]);
        work = own;
        workload_close(&work);
    }
}

static void grids_and_local_memory_that_overflow_are_refused(void **state) {
    imcl_context *context = ((const tour *)*state)->context;
    const imcl_kernel kernel = {"kernel void idle(local int *a, local int *b) {}", NULL, "idle"};
    const imcl_arg small[] = {imcl_arg_local(4), imcl_arg_local(4)};
    const imcl_arg wrapping[] = {imcl_arg_local(8), imcl_arg_local(SIZE_MAX - 3)};
    const size_t root = (size_t)1 << 4 * sizeof(size_t);
    const imcl_grid grids[] = {{{SIZE_MAX}, {2}}, {{root, root}, {0}}, {{1, 1}, {root, root}}};
    for (size_t i = 0; i < COUNT(grids); i++)
        assert_refused(imcl_launch(context, &kernel, &grids[i], small, 2), IMCL_ERROR_LIMIT,
                       "items");
    assert_refused(imcl_launch(context, &kernel, &(imcl_grid){{1}, {1}}, wrapping, 2),
                   IMCL_ERROR_LIMIT, "local memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_from_another_context_are_refused),
        cmocka_unit_test(outputs_that_overlap_themselves_are_refused),
        cmocka_unit_test(two_outputs_that_overlap_are_refused),
        cmocka_unit_test(layouts_that_overflow_or_outgrow_their_buffer_are_refused),
        cmocka_unit_test(images_past_an_operations_limit_are_refused),
        cmocka_unit_test(grids_and_local_memory_that_overflow_are_refused),
    };
    return cmocka_run_group_tests(tests, open_tour, close_tour);
}
