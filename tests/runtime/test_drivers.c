// Drivers that we do not have, played by wrappers around the real one's calls.
#include "runtime/device.h"
#include "support/distance.h"
#include "support/fusion.h"
#include "support/label.h"

#include <stdio.h>

static struct {
    const char *name;
    cl_device_type type;
    cl_bool shares_memory;
    size_t refuses_groups_above;
    bool blames_resources;
    int launches_without_memory, builds_that_fail;
    cl_int finish_result;
} fake;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names
__typeof__(clGetDeviceInfo) __real_clGetDeviceInfo;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel;
__typeof__(clBuildProgram) __real_clBuildProgram;
__typeof__(clFinish) __real_clFinish;
__typeof__(clGetKernelWorkGroupInfo) __real_clGetKernelWorkGroupInfo;

cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t size, void *value,
                              size_t *used) {
    const cl_int result = __real_clGetDeviceInfo(id, name, size, value, used);
    if (fake.name && name == CL_DEVICE_NAME)
        snprintf(value, size, "%s", fake.name);
    if (fake.name && name == CL_DEVICE_TYPE)
        *(cl_device_type *)value = fake.type;
    if (fake.name && name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = fake.shares_memory;
    return result;
}

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint waits, const cl_event *events, cl_event *event) {
    if (fake.launches_without_memory && fake.launches_without_memory--)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (fake.refuses_groups_above && group && group[0] > fake.refuses_groups_above)
        return fake.blames_resources ? CL_OUT_OF_RESOURCES : CL_INVALID_WORK_GROUP_SIZE;
    return __real_clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, waits, events,
                                         event);
}

cl_int __wrap_clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id,
                                       cl_kernel_work_group_info name, size_t size, void *value,
                                       size_t *used) {
    const cl_int result = __real_clGetKernelWorkGroupInfo(kernel, id, name, size, value, used);
    if (fake.refuses_groups_above && name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)value = fake.refuses_groups_above;
    return result;
}

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                             void *user) {
    if (fake.builds_that_fail && fake.builds_that_fail--)
        return CL_BUILD_PROGRAM_FAILURE;
    return __real_clBuildProgram(program, count, devices, options, notify, user);
}

cl_int __wrap_clFinish(cl_command_queue queue) {
    const cl_int result = __real_clFinish(queue);
    return fake.finish_result ? fake.finish_result : result;
}
// NOLINTEND(bugprone-reserved-identifier)

static void devices_are_classed_by_type_memory_and_name(void **state) {
    const struct {
        const char *name;
        cl_device_type type;
        cl_bool shares_memory;
        imcl_device_kind kind;
    } cases[] = {
        {"Radeon", CL_DEVICE_TYPE_GPU, CL_FALSE, IMCL_DEVICE_DISCRETE_GPU},
        {"Iris Xe", CL_DEVICE_TYPE_GPU, CL_TRUE, IMCL_DEVICE_INTEGRATED_GPU},
        {"Xeon", CL_DEVICE_TYPE_CPU, CL_TRUE, IMCL_DEVICE_CPU},
        {"Alveo", CL_DEVICE_TYPE_ACCELERATOR, CL_FALSE, IMCL_DEVICE_ACCELERATOR},
        {"Oclgrind Simulator", CL_DEVICE_TYPE_ALL, CL_FALSE, IMCL_DEVICE_EMULATOR},
        {"FPGA Emulation Device", CL_DEVICE_TYPE_ACCELERATOR, CL_TRUE, IMCL_DEVICE_EMULATOR},
        {"llvmpipe (LLVM 15)", CL_DEVICE_TYPE_CPU, CL_TRUE, IMCL_DEVICE_EMULATOR},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        imcl_device_info info;
        fake.name = cases[i].name;
        fake.type = cases[i].type;
        fake.shares_memory = cases[i].shares_memory;
        assert_ok(imcl_device_describe(imcl_context_device(*state)->id, &info));
        assert_int_equal(info.kind, cases[i].kind);
    }
    fake.name = NULL;
}

static void groups_shrink_when_the_driver_refuses_them(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    const distance_case spec = {imcl_layout_3d(IMCL_U8, 50, 70, 30), .pattern = BOXES};
    fake.refuses_groups_above = 100;
    check_distance(context, &spec);
    fake.refuses_groups_above = 20;
    fake.blames_resources = true;
    check_label(context, &spec.grid, PATCHES, 0, false);
    assert_true(imcl_context_usage(context).scratch_bytes <
                3 * imcl_layout_bytes(&spec.grid) + 4096);
    fake.blames_resources = false;
    fake.refuses_groups_above = 0;
    imcl_context_release(context);
}

static void a_device_failure_is_returned_by_the_next_wait(void **state) {
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 1);
    imcl_context *context = copying_context(*state);
    imcl_image *image = image_holding(context, &layout, &(int32_t){1});
    void *pixels = NULL;
    fake.finish_result = CL_OUT_OF_RESOURCES;
    assert_ok(add_to(image, 1));
    assert_fails(imcl_finish(context), IMCL_ERROR_DEVICE, "the device failed");
    assert_fails(imcl_image_map(image, IMCL_DISCARD, &pixels), IMCL_ERROR_DEVICE, "-5");
    fake.finish_result = CL_SUCCESS;
    assert_image_holds(image, &(int32_t){2});
    imcl_image_release(image);
    imcl_context_release(context);
}

static void a_build_that_fails_without_a_cause_is_tried_again(void **state) {
    imcl_context *context = context_beside(*state, &(imcl_context_params)IMCL_CONTEXT_DEFAULTS);
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 1);
    imcl_image *image = image_holding(context, &layout, &(int32_t){1});
    fake.builds_that_fail = 1000;
    assert_int_equal(add_to(image, 1), IMCL_ERROR_BUILD);
    fake.builds_that_fail = 2;
    assert_ok(add_to(image, 1));
    assert_int_equal(fake.builds_that_fail, 0);
    assert_image_holds(image, &(int32_t){2});
    imcl_image_release(image);
    imcl_context_release(context);
}

static void a_fusions_groups_shrink_too(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    const imcl_layout layout = picture_layout(IMCL_U8, 420, 150, 3);
    const bracket frames = make_bracket(&layout, 2, &layout.type, 1, 0);
    fake.refuses_groups_above = 64;
    check_fusion(context, &frames, IMCL_F32, &(imcl_fusion_params)IMCL_FUSION_DEFAULTS);
    fake.refuses_groups_above = 0;
    release_bracket(&frames);
    imcl_context_release(context);
}

static void a_lookup_goes_on_without_its_faster_layout(void **state) {
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    const imcl_table_layout nodes = imcl_table_layout_2d(2, 2);
    const imcl_layout in = picture_layout(IMCL_F32, 2, 1, 2),
                      out = picture_layout(IMCL_F32, 2, 1, 1);
    imcl_table *table = NULL;
    assert_ok(imcl_table_create(&nodes, (const float[]){0, 2, 4, 6}, &table));
    imcl_image *points = image_holding(context, &in, (const float[]){0.5F, 0, 1, 0.5F});
    for (int round = 0; round < 2; round++) {
        imcl_image *output = image_holding(context, &out, (const float[]){0, 0});
        fake.launches_without_memory = round == 0 ? 2 : 0; // the launch is tried twice
        assert_ok(imcl_table_lookup(table, points, output, NULL));
        assert_image_holds(output, (const float[]){1, 4});
        imcl_image_release(output);
    }
    imcl_image_release(points);
    imcl_table_release(table);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_are_classed_by_type_memory_and_name),
        cmocka_unit_test(groups_shrink_when_the_driver_refuses_them),
        cmocka_unit_test(a_device_failure_is_returned_by_the_next_wait),
        cmocka_unit_test(a_build_that_fails_without_a_cause_is_tried_again),
        cmocka_unit_test(a_fusions_groups_shrink_too),
        cmocka_unit_test(a_lookup_goes_on_without_its_faster_layout),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
