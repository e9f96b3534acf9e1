// Labels, statistics and selection past 2^31 and 2^32 voxels, on a GPU that has the memory.
#include "support/support.h"

// A lattice of boxes, with a gap of one voxel between them, whose labels follow from their places.
static const char source[] =
    "#include \"imcl/common/image.cl\"\n"
    "kernel void boxes(IMCL_IMAGE(pixels), long side, global uint *wrong) {\n"
    "    const imcl_image image = IMCL_OPEN(pixels);\n"
    "    const long *size = image.size, step = get_global_size(0);\n"
    "    for (long i = get_global_id(0); i < size[0] * size[1] * size[2]; i += step) {\n"
    "        const long x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];\n"
    "        const long across = (size[0] + side - 1) / side, down = (size[1] + side - 1) / side;\n"
    "        const bool is_gap = max(max(x % side, y % side), z % side) == side - 1;\n"
    "        const long label = is_gap ? 0 : (z / side * down + y / side) * across + x / side + "
    "1;\n"
    "        if (!wrong)\n"
    "            IMCL_PIXEL(uchar, image, x, y, z) = label != 0;\n"
    "        else if (IMCL_PIXEL(uint, image, x, y, z) != label)\n"
    "            *wrong = 1;\n"
    "    }\n"
    "}\n";

// Draws the mask or, given `wrong`, checks the labels.
static void run_boxes(imcl_image *image, int64_t side, cl_mem wrong) {
    const imcl_arg args[] = {imcl_arg_image(image, IMCL_WRITE), imcl_arg_i64(side),
                             imcl_arg_buffer(wrong)};
    assert_ok(imcl_launch(imcl_image_context(image), &(imcl_kernel){source, NULL, "boxes"},
                          &(imcl_grid){{1 << 20}, {0}}, args, COUNT(args)));
}

static void assert_labels_are_boxes(imcl_image *labels, int64_t side) {
    imcl_context *context = imcl_image_context(labels);
    cl_uint is_wrong = 0;
    cl_mem wrong = clCreateBuffer(imcl_context_cl(context), CL_MEM_COPY_HOST_PTR, sizeof is_wrong,
                                  &is_wrong, NULL);
    run_boxes(labels, side, wrong);
    assert_int_equal(clEnqueueReadBuffer(imcl_context_queue(context), wrong, CL_TRUE, 0,
                                         sizeof is_wrong, &is_wrong, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_false(is_wrong);
    clReleaseMemObject(wrong);
}

static void assert_last_region(imcl_image *labels, imcl_image *mask, int64_t side) {
    const int64_t *size = imcl_image_layout(labels)->size;
    imcl_statistics *statistics = NULL;
    assert_ok(imcl_measure_labels(labels, mask, &statistics, NULL));
    const imcl_region last = imcl_statistics_at(statistics, imcl_statistics_count(statistics) - 1);
    uint64_t voxels = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t first = (size[axis] - 1) / side * side;
        assert_true(last.first[axis] == first && last.last[axis] == size[axis] - 1);
        assert_true(last.centroid[axis] == (double)(first + size[axis] - 1) / 2);
        voxels *= (uint64_t)(size[axis] - first);
    }
    assert_true(last.count == voxels && last.exact_sum.low == voxels && last.deviation == 0);
    imcl_statistics_release(statistics);
}

// No size may be a multiple of `side`.
static void check_boxes(imcl_context *context, imcl_layout grid, int64_t side, int connectivity) {
    const imcl_label_params params = {sizeof params, connectivity, false};
    imcl_image *mask = image_holding(context, &grid, NULL), *labels = NULL;
    uint64_t count = 0, boxes = 1;
    for (int axis = 0; axis < 3; axis++)
        boxes *= (uint64_t)(grid.size[axis] / side + 1);
    assert_ok(imcl_image_create_like(mask, IMCL_U32, &labels));
    run_boxes(mask, side, NULL);
    assert_ok(imcl_label(mask, labels, &count, &params));
    assert_int_equal(count, boxes);
    assert_labels_are_boxes(labels, side);
    assert_last_region(labels, mask, side);
    assert_ok(imcl_select_labels(labels, labels, &count, NULL));
    assert_int_equal(count, boxes);
    assert_labels_are_boxes(labels, side);
    imcl_image_release(mask);
    imcl_image_release(labels);
}

// Its 300,000 words need the tally's third level on a GPU, and the second on a CPU.
static void a_small_lattice_is_right(void **state) {
    check_boxes(*state, imcl_layout_3d(IMCL_U8, 101, 303, 251), 7, 0);
}

static void more_than_2_to_the_31_voxels_work(void **state) {
    skip_without_a_large_gpu(*state);
    check_boxes(*state, imcl_layout_3d(IMCL_U8, 2101, 1030, 1001), 23, 26);
    check_boxes(*state, imcl_layout_2d(IMCL_U8, 46400, 46500), 41, 0);
    check_boxes(*state, imcl_layout_1d(IMCL_U8, 3000000001), 100000, 0);
    check_boxes(*state, imcl_layout_3d(IMCL_U8, 1630, 1620, 1640), 23, 0);
    check_boxes(*state, imcl_layout_3d(IMCL_U8, 1630, 1620, 1640), 2000, 0); // one box
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_lattice_is_right),
        cmocka_unit_test(more_than_2_to_the_31_voxels_work),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
