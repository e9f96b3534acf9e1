// Host images on their way to the device and back: copied in chunks, or shared.
#include "support/slabs.h"

static uint8_t *random_bytes(size_t count, uint64_t seed) {
    uint8_t *bytes = zeroed(count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_below(&seed, 256);
    return bytes;
}

static void packed_memory_of_any_length_goes_there_and_back(void **state) {
    static const int64_t lengths[] = {1, (1 << 19) + 1, (3 << 20) - 7, 1 << 23, 70000001};
    imcl_context *context = copying_context(*state);
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const imcl_layout line = imcl_layout_1d(IMCL_U8, lengths[i]);
        uint8_t *bytes = random_bytes((size_t)lengths[i], i);
        imcl_image *image = image_holding(context, &line, bytes);
        void *mapped = NULL;
        assert_ok(imcl_image_map(image, IMCL_READ, &mapped)); // that is one copy by the driver
        assert_true(!memcmp(mapped, bytes, (size_t)lengths[i]));
        assert_ok(imcl_image_unmap(image));
        uint8_t *back = zeroed((size_t)lengths[i], 1);
        assert_ok(imcl_image_read(image, back));
        assert_true(!memcmp(back, bytes, (size_t)lengths[i]));
        imcl_image_release(image);
        free(bytes);
        free(back);
    }
    imcl_context_release(context);
}

// Adding to the pixels must change no other word.
static void check_strides(imcl_context *context, const int64_t strides[4], int64_t origin) {
    enum { WORDS = 1 << 21 };
    imcl_layout layout = imcl_layout_3d(IMCL_I32, 301, 67, 9);
    layout.channels = 3;
    layout.channel_stride = 4 * strides[3];
    for (int axis = 0; axis < 3; axis++)
        layout.stride[axis] = 4 * strides[axis];
    int32_t *words = zeroed(WORDS, sizeof *words), *wanted = zeroed(WORDS, sizeof *words);
    for (int32_t i = 0; i < WORDS; i++)
        words[i] = wanted[i] = i;
    for (int64_t i = 0; i < imcl_layout_pixels(&layout) * 3; i++)
        wanted[origin + i % 301 * strides[0] + i / 301 % 67 * strides[1] +
               i / 301 / 67 % 9 * strides[2] + i / 301 / 67 / 9 * strides[3]] += 1 << 24;
    imcl_image *image = image_around(context, &layout, words + origin);
    assert_ok(add_to(image, 1 << 24));
    assert_true(!memcmp(words, wanted, WORDS * sizeof *words));
    imcl_image_release(image);
    free(words);
    free(wanted);
}

static void large_images_of_any_strides_leave_their_gaps_alone(void **state) {
    static const struct {
        int64_t strides[4], origin;
    } kinds[] = {
        {{3, 903, 60501, 1}, 0},        {{4, 1204, 80668, 1}, 1}, {{6, 1811, 123148, 2}, 0},
        {{3, -1000, 70000, 1}, 66000},  {{603, 9, 1, 181503}, 0}, {{-700, 10, -1, 220000}, 210008},
        {{1, 301, 20167, 200000}, 777},
    };
    imcl_context *copying = copying_context(*state);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        check_strides(*state, kinds[i].strides, kinds[i].origin);
        check_strides(copying, kinds[i].strides, kinds[i].origin);
    }
    imcl_context_release(copying);
}

static void a_repeated_pixel_is_uploaded_once(void **state) {
    imcl_context *context = copying_context(*state);
    imcl_layout rows = imcl_layout_2d(IMCL_I32, 3, 2);
    imcl_image *output = image_holding(context, &rows, NULL);
    rows.stride[1] = 0;
    imcl_image *input = image_around(context, &rows, (int32_t[]){1, 2, 3});
    assert_ok(imcl_convert(input, output));
    assert_int_equal(imcl_context_usage(context).uploaded_bytes, 12);
    assert_image_holds(output, (int32_t[]){1, 2, 3, 1, 2, 3});
    imcl_image_release(input);
    imcl_image_release(output);
    imcl_context_release(context);
}

static void skip_unless_sharing(const imcl_context *context) {
    if (!imcl_context_device(context)->shares_memory) {
        print_message("skipping: the device has memory of its own\n");
        skip();
    }
}

static void a_device_that_shares_memory_copies_nothing(void **state) {
    skip_unless_sharing(*state);
    enum { WIDTH = 1024, HEIGHT = 5, PIXELS = WIDTH * HEIGHT };
    static _Alignas(4096) int32_t results[PIXELS];
    static int32_t values[PIXELS + 1];
    imcl_context *context = context_beside(*state, NULL);
    const imcl_layout packed = imcl_layout_2d(IMCL_I32, WIDTH, HEIGHT);
    imcl_layout transposed = packed;
    transposed.stride[0] = (int64_t)sizeof *values * HEIGHT;
    transposed.stride[1] = sizeof *values;
    for (int32_t i = 0; i < PIXELS; i++)
        values[1 + i % WIDTH * HEIGHT + i / WIDTH] = i;
    imcl_image *input = image_around(context, &transposed, values + 1);
    imcl_image *between = image_holding(context, &packed, NULL);
    imcl_image *output = image_around(context, &packed, results);
    int32_t *mapped = NULL;
    assert_ok(imcl_convert(input, between));
    memset(values, 0, sizeof values); // the call has let go of them
    assert_ok(imcl_image_map(between, IMCL_WRITE, (void **)&mapped));
    mapped[0] = -1;
    assert_ok(imcl_image_unmap(between));
    assert_ok(imcl_convert(between, output));
    for (int32_t i = 0; i < PIXELS; i++)
        assert_int_equal(results[i], i ? i : -1);
    const imcl_usage usage = imcl_context_usage(context);
    assert_int_equal(usage.uploaded_bytes + usage.downloaded_bytes + usage.pooled_bytes, 0);
    imcl_image_release(input);
    imcl_image_release(between);
    imcl_image_release(output);
    imcl_context_release(context);
}

// Views that overlap take turns within one call, so sharing has to stop and go on in copies.
static void a_call_sees_its_own_writes_through_any_view(void **state) {
    enum { LENGTH = 64, STEPS = 6 };
    const imcl_layout line = imcl_layout_1d(IMCL_I32, LENGTH / 4);
    for (uint64_t seed = 0, round = 0; round < 200; round++) {
        int32_t words[LENGTH], wanted[LENGTH];
        for (int32_t i = 0; i < LENGTH; i++)
            words[i] = wanted[i] = i;
        imcl_call_begin(*state, IMCL_CALL_RUN);
        for (int step = 0; step < STEPS; step++) {
            const uint64_t from = 8 * random_below(&seed, 7), to = 8 * random_below(&seed, 7);
            imcl_image *first = image_around(*state, &line, words + from);
            imcl_image *second = image_around(*state, &line, words + to);
            memmove(wanted + to, wanted + from, imcl_layout_bytes(&line));
            assert_ok(imcl_convert(first, second));
            for (int again = (int)random_below(&seed, 3); again > 0; again--) {
                assert_ok(again == 1 ? add_to(second, 100) : imcl_convert(second, first));
                if (again == 2)
                    memmove(wanted + from, wanted + to, imcl_layout_bytes(&line));
                for (int i = 0; again == 1 && i < LENGTH / 4; i++)
                    wanted[to + (uint64_t)i] += 100;
            }
            imcl_image_release(first);
            imcl_image_release(second);
        }
        assert_ok(imcl_call_end(*state, IMCL_OK));
        assert_memory_equal(words, wanted, sizeof words);
    }
}

static void an_operation_has_read_its_input_when_it_returns(void **state) {
    enum { WORDS = 1 << 22 };
    const imcl_layout line = imcl_layout_1d(IMCL_I32, WORDS);
    uint8_t *bytes = random_bytes(sizeof(int32_t) * WORDS, 1);
    imcl_image *output = image_holding(*state, &line, NULL);
    for (int round = 0; round < 3; round++) {
        const host_image input = host_image_of(*state, line, bytes);
        imcl_call_begin(*state, IMCL_CALL_RUN);
        assert_ok(imcl_convert(input.image, output));
        ((int32_t *)input.pixels)[WORDS - 1] = 0;
        release_host_image(&input);
        assert_ok(imcl_call_end(*state, IMCL_OK));
        assert_image_holds(output, bytes);
    }
    imcl_image_release(output);
    free(bytes);
}

static void an_image_as_large_as_the_cap_fits_wherever_it_lies(void **state) {
    static _Alignas(4096) int32_t words[4 + 2048];
    imcl_context_params params = usual_params();
    params.max_buffer_bytes = 2048 * sizeof *words;
    imcl_context *context = context_beside(*state, &params);
    const imcl_layout line = imcl_layout_1d(IMCL_I32, 2048);
    imcl_image *image = image_around(context, &line, words + 4);
    assert_ok(add_to(image, 7));
    assert_true(words[3] == 0 && words[4] == 7 && words[COUNT(words) - 1] == 7);
    imcl_image_release(image);
    imcl_context_release(context);
}

static void growing_requests_do_not_fill_the_pool_beside_a_large_block(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, 1 << 24, &log);
    for (size_t i = 0; i < 200; i++) {
        cl_mem buffer = NULL;
        imcl_call_begin(context, IMCL_CALL_RUN);
        assert_ok(imcl_call_end(context, imcl_scratch(context, i ? 50000 + i : 1 << 21, &buffer)));
    }
    assert_in_range(imcl_context_usage(context).pooled_bytes, 1, (1 << 21) + 60000);
    imcl_context_release(context);
}

static void images_count_against_the_limit(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, 1000, &log);
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 600);
    imcl_image *first = image_holding(context, &line, NULL), *second = NULL;
    assert_fails(imcl_image_create(context, &line, &second), IMCL_ERROR_MEMORY, "needs 600 bytes");
    assert_non_null(strstr(imcl_last_error(), "has 1000 bytes"));
    imcl_image_release(first);
    assert_ok(imcl_image_create(context, &line, &second));
    imcl_image_release(second);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_memory_of_any_length_goes_there_and_back),
        cmocka_unit_test(large_images_of_any_strides_leave_their_gaps_alone),
        cmocka_unit_test(a_repeated_pixel_is_uploaded_once),
        cmocka_unit_test(a_device_that_shares_memory_copies_nothing),
        cmocka_unit_test(a_call_sees_its_own_writes_through_any_view),
        cmocka_unit_test(an_operation_has_read_its_input_when_it_returns),
        cmocka_unit_test(an_image_as_large_as_the_cap_fits_wherever_it_lies),
        cmocka_unit_test(growing_requests_do_not_fill_the_pool_beside_a_large_block),
        cmocka_unit_test(images_count_against_the_limit),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
