// Tuned block sizes: storing them, and that any choices give right results on a sweep's cases.
#include "cl-bench/cases/sweep.h"
#include "cl-bench/cases/workload.h"
#include "support/folder.h"

#include <inttypes.h>
#include <stdio.h>

static int lines_of_a_new_context(imcl_context *beside, imcl_shapes shapes) {
    imcl_context *context = shaped_context(beside, shapes);
    const int lines = size_called(context, "tile_lines").value;
    imcl_context_release(context);
    return lines;
}

static void store_lines(imcl_context *beside, imcl_shapes shapes, int lines) {
    imcl_context *context = shaped_context(beside, shapes);
    assert_ok(imcl_block_size_set(context, "tile_lines", lines));
    assert_ok(imcl_block_sizes_save(context));
    imcl_context_release(context);
}

static void write_file(const char *path, const uint8_t *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

static size_t read_file(const char *path, uint8_t *bytes, size_t most) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t count = fread(bytes, 1, most, file);
    assert_true(count < most && fclose(file) == 0);
    return count;
}

static void stored_sizes_serve_later_contexts_unless_damaged_or_foreign(void **state) {
    const int usual = size_called(*state, "tile_lines").built_in;
    const bool is_cpu = imcl_context_device(*state)->kind == IMCL_DEVICE_CPU;
    const folder own = make_folder(), foreign = make_folder();
    setenv("IMCL_TUNING", foreign.path, 1);
    store_lines(*state, is_cpu ? IMCL_SHAPES_GPU : IMCL_SHAPES_CPU, 32);
    assert_int_equal(lines_of_a_new_context(*state, IMCL_SHAPES_AUTO), usual);
    setenv("IMCL_TUNING", own.path, 1);
    store_lines(*state, IMCL_SHAPES_AUTO, 8);
    assert_int_equal(lines_of_a_new_context(*state, IMCL_SHAPES_AUTO), 8);
    assert_int_equal(lines_of_a_new_context(*state, is_cpu ? IMCL_SHAPES_CPU : IMCL_SHAPES_GPU),
                     usual);

    const folder_files files = files_in(own.path);
    uint8_t bytes[4096];
    const size_t count = read_file(files.paths[0], bytes, sizeof bytes);
    for (size_t at = 0; at < count; at += 7) {
        write_file(files.paths[0], bytes, at);
        assert_int_equal(lines_of_a_new_context(*state, IMCL_SHAPES_AUTO), usual);
        bytes[at] ^= 1;
        write_file(files.paths[0], bytes, count);
        bytes[at] ^= 1;
        assert_int_equal(lines_of_a_new_context(*state, IMCL_SHAPES_AUTO), usual);
    }
    write_file(files.paths[0], bytes,
               read_file(files_in(foreign.path).paths[0], bytes, sizeof bytes));
    assert_int_equal(lines_of_a_new_context(*state, IMCL_SHAPES_AUTO), usual);
    setenv("IMCL_TUNING", "", 1);
    remove_folder(&own);
    remove_folder(&foreign);
}

static uint64_t fnv_1a(const void *bytes, size_t count) {
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(1099511628211);
    return hash;
}

// The file is made here byte by byte, as the first release writes it.
static void a_file_of_the_first_format_is_read_whatever_sizes_it_lists(void **state) {
    const imcl_device_info *device = imcl_context_device(*state);
    static const struct {
        char name[28];
        int32_t value;
    } sizes[] = {{"segment", 8}, {"unheard_of", 5}, {"radix_bits", 77}, {"tile_lines", 32}};
    char key[1024], path[4096];
    const size_t key_bytes =
        (size_t)snprintf(key, sizeof key, "\n%s\n%s\n%d\n", device->platform, device->name,
                         device->kind == IMCL_DEVICE_CPU ? 2 : 1);
    const size_t count = sizeof sizes + key_bytes;
    uint8_t bytes[sizeof sizes + sizeof key + sizeof(uint64_t)];
    memcpy(bytes, sizes, sizeof sizes);
    memcpy(bytes + sizeof sizes, key, key_bytes);
    const uint64_t checksum = fnv_1a(bytes, count);
    memcpy(bytes + count, &checksum, sizeof checksum);
    const folder own = make_folder();
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".tune", own.path, fnv_1a(key, key_bytes));
    write_file(path, bytes, count + sizeof checksum);

    setenv("IMCL_TUNING", own.path, 1);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_AUTO);
    assert_int_equal(size_called(context, "segment").value, 8);
    assert_int_equal(size_called(context, "tile_lines").value, 32);
    assert_int_equal(size_called(context, "radix_bits").value,
                     size_called(context, "radix_bits").built_in);
    imcl_context_release(context);
    setenv("IMCL_TUNING", "", 1);
    remove_folder(&own);
}

static void what_cannot_be_set_or_stored_is_refused(void **state) {
    assert_fails(imcl_block_size_set(*state, "lines", 8), IMCL_ERROR_ARGUMENT, "\"lines\"");
    assert_fails(imcl_block_size_set(*state, "tile_lines", 7), IMCL_ERROR_ARGUMENT, "7 is not");
    assert_fails(imcl_block_size_set(*state, "tile_lines", 0), IMCL_ERROR_ARGUMENT, "0 is not");
    setenv("IMCL_TUNING", "/dev/null/folder", 1);
    assert_fails(imcl_block_sizes_save(*state), IMCL_ERROR_FILE, "cannot write to /dev/null");
    setenv("IMCL_TUNING", "", 1);
    assert_fails(imcl_block_sizes_save(*state), IMCL_ERROR_FILE, "no folder");
}

static void choose_at_random(imcl_context *context, uint64_t *seed) {
    imcl_block_size size;
    for (size_t i = 0; imcl_block_size_at(context, i, &size); i++) {
        uint64_t count = 0;
        while (size.choices[count])
            count++;
        if (count)
            assert_ok(
                imcl_block_size_set(context, size.name, size.choices[random_below(seed, count)]));
    }
}

static void any_choices_are_right_on_odd_cases(void **state) {
    enum { SEED = 7 };
    static selection drawn;
    uint64_t seed = SEED;
    const wishes wanted = {.most_voxels = 150000};
    draw_cases(imcl_context_device(*state), &wanted, runs_sweeps(*state) ? 12 : 4, SEED, &drawn);
    assert_true(drawn.count >= 4);
    for (const selected_case *each = drawn.cases; each < drawn.cases + drawn.count; each++) {
        if (!each->tuned)
            continue;
        imcl_context *context = context_beside(*state, NULL);
        choose_at_random(context, &seed);
        workload work;
        if (!(workload_draw(each, NULL, &work) && workload_open(&work, context) &&
              workload_call(&work) && workload_fetch(&work) && workload_is_right(&work)))
            fail_msg("%s is wrong", each->name);
        workload_release(&work);
        imcl_context_release(context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_sizes_serve_later_contexts_unless_damaged_or_foreign),
        cmocka_unit_test(a_file_of_the_first_format_is_read_whatever_sizes_it_lists),
        cmocka_unit_test(what_cannot_be_set_or_stored_is_refused),
        cmocka_unit_test(any_choices_are_right_on_odd_cases),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
