#include "runtime/device.h"
#include "support/support.h"

static imcl_device_info devices[] = {
    {.kind = IMCL_DEVICE_EMULATOR, .name = "Oclgrind Simulator", .platform = "Oclgrind"},
    {.kind = IMCL_DEVICE_CPU, .name = "Intel(R) Core(TM) i7", .platform = "Portable Computing"},
    {.kind = IMCL_DEVICE_INTEGRATED_GPU, .name = "Intel(R) Iris(R) Xe", .platform = "Graphics"},
    {.kind = IMCL_DEVICE_DISCRETE_GPU, .name = "gfx1030", .platform = "AMD Accelerated"},
    {.kind = IMCL_DEVICE_DISCRETE_GPU, .name = "GeForce RTX 4090", .platform = "NVIDIA CUDA"},
};

static size_t selected(size_t count, const char *selector) {
    size_t index = SIZE_MAX;
    assert_ok(imcl_device_list_select(&(imcl_device_list){count, devices}, selector, &index));
    return index;
}

static void the_default_is_the_best_kind_and_never_an_emulator(void **state) {
    (void)state;
    assert_int_equal(selected(5, NULL), 3);
    assert_int_equal(selected(3, NULL), 2);
    assert_int_equal(selected(2, ""), 1);
    size_t index = 0;
    assert_fails(imcl_device_list_select(&(imcl_device_list){1, devices}, NULL, &index),
                 IMCL_ERROR_NO_DEVICE, "0: Oclgrind Simulator (emulator)");
}

static void a_selector_is_an_index_a_kind_or_a_name_in_any_case(void **state) {
    (void)state;
    const struct {
        const char *selector;
        size_t index;
    } cases[] = {{"0", 0},    {"4", 4},      {"GPU", 3},      {"Cpu", 1},     {"integrated", 2},
                 {"rtx", 4},  {"nvidia", 4}, {"4090", 4},     {"INTEL", 2},   {"Discrete GPU", 3},
                 {"core", 1}, {"amd", 3},    {"emulator", 0}, {"oclGRIND", 0}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(selected(5, cases[i].selector), cases[i].index);
}

static void the_environment_selects_unless_the_caller_does(void **state) {
    (void)state;
    setenv("IMCL_DEVICE", "iris", 1);
    assert_int_equal(selected(5, NULL), 2);
    assert_int_equal(selected(5, "cpu"), 1);
    unsetenv("IMCL_DEVICE");
}

static void no_match_lists_the_devices(void **state) {
    (void)state;
    const imcl_device_list list = {5, devices};
    size_t index = 0;
    assert_fails(imcl_device_list_select(&list, "7", &index), IMCL_ERROR_NO_DEVICE, "\"7\"");
    assert_fails(imcl_device_list_select(&list, "voodoo", &index), IMCL_ERROR_NO_DEVICE,
                 "3: gfx1030 (discrete GPU), 4: GeForce RTX 4090 (discrete GPU)");
}

static void a_context_opens_the_device_that_was_listed(void **state) {
    (void)state;
    imcl_device_list *list = NULL;
    assert_ok(imcl_device_list_create(&list));
    assert_null(imcl_device_list_at(list, imcl_device_list_count(list)));
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    imcl_context *context = NULL;
    params.device = "0";
    assert_ok(imcl_context_create(&params, &context));
    assert_ptr_equal(imcl_context_device(context)->id, imcl_device_list_at(list, 0)->id);
    imcl_context_release(context);

    params.device = "no such thing";
    assert_fails(imcl_context_create(&params, &context), IMCL_ERROR_NO_DEVICE,
                 imcl_device_list_at(list, 0)->name);
    assert_null(context);
    imcl_device_list_release(list);
}

int main(void) {
    unsetenv("IMCL_DEVICE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_best_kind_and_never_an_emulator),
        cmocka_unit_test(a_selector_is_an_index_a_kind_or_a_name_in_any_case),
        cmocka_unit_test(the_environment_selects_unless_the_caller_does),
        cmocka_unit_test(no_match_lists_the_devices),
        cmocka_unit_test(a_context_opens_the_device_that_was_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
