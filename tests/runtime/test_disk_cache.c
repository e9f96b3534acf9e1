#include "runtime/disk_cache.h"
#include "support/folder.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static void count_warnings(void *user, imcl_log_level level, const char *message) {
    *(int *)user += level == IMCL_LOG_WARNING && strstr(message, "not cached");
}

static int warnings;

// Runs a kernel on a new context, and tells whether it came from the disk.
static bool is_loaded(imcl_context *beside, const char *path, const char *start,
                      const char *defines, int32_t wanted) {
    char source[1024];
    snprintf(
        source, sizeof source,
        "%s\n#include \"imcl/common/image.cl\"\n"
        "kernel void set(IMCL_IMAGE(out)) { IMCL_PIXEL(int, IMCL_OPEN(out), 0, 0, 0) = VALUE; }",
        start);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.cache_folder = path;
    params.log = count_warnings;
    params.log_user = &warnings;
    imcl_context *context = context_beside(beside, &params);
    const imcl_layout one = imcl_layout_1d(IMCL_I32, 1);
    int32_t value = 0;
    imcl_image *image = image_around(context, &one, &value);
    const imcl_arg out = imcl_arg_image(image, IMCL_DISCARD);
    assert_ok(imcl_launch(context, &(imcl_kernel){source, defines, "set"}, &(imcl_grid){{1}, {1}},
                          &out, 1));
    assert_int_equal(value, wanted);
    const uint64_t loaded = imcl_context_usage(context).programs_from_disk;
    imcl_image_release(image);
    imcl_context_release(context);
    return loaded;
}

static void write_file(const char *path, const char *mode, long at, const char *text) {
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    fseek(file, at, at < 0 ? SEEK_END : SEEK_SET);
    fputs(text, file);
    fclose(file);
}

static void a_program_is_loaded_only_for_its_own_source_and_defines(void **state) {
    const folder cache = make_folder();
    for (int round = 0; round < 2; round++) {
        assert_int_equal(is_loaded(*state, cache.path, "", "-DVALUE=1", 1), round);
        assert_int_equal(is_loaded(*state, cache.path, "", "-DVALUE=2", 2), round);
        assert_int_equal(is_loaded(*state, cache.path, "#define VALUE 3", NULL, 3), round);
        assert_int_equal(is_loaded(*state, cache.path, "#define VALUE 4", NULL, 4), round);
        assert_false(is_loaded(*state, NULL, "", "-DVALUE=1", 1));
    }
    assert_int_equal(files_in(cache.path).count, 4);
    remove_folder(&cache);
}

static void a_source_that_includes_a_file_is_not_cached(void **state) {
    const folder cache = make_folder();
    char header[600], start[700];
    snprintf(header, sizeof header, "%s/value.h", cache.path);
    snprintf(start, sizeof start, "#include \"%s\"", header);
    write_file(header, "w", 0, "#define VALUE 5\n");
    assert_false(is_loaded(*state, cache.path, start, NULL, 5));
    assert_int_equal(files_in(cache.path).count, 1);
    remove_folder(&cache);
}

static void a_damaged_or_stale_entry_is_replaced(void **state) {
    const folder cache = make_folder(), other = make_folder();
    assert_false(is_loaded(*state, cache.path, "", "-DVALUE=1", 1));
    assert_false(is_loaded(*state, other.path, "", "-DVALUE=2", 2));
    const folder_files own = files_in(cache.path), foreign = files_in(other.path);
    const char *path = own.paths[0];
    const long bytes = (long)own.bytes;
    for (int damage = 0; damage < 8; damage++) {
        if (damage < 3)
            assert_int_equal(truncate(path, (const long[]){0, bytes / 2, bytes - 1}[damage]), 0);
        else if (damage < 6)
            write_file(path, "r+b", (const long[]){0, 100, -9}[damage - 3], "damage");
        else if (damage == 6)
            write_file(path, "ab", 0, "more");
        else
            assert_int_equal(rename(foreign.paths[0], path), 0);
        assert_false(is_loaded(*state, cache.path, "", "-DVALUE=1", 1));
        assert_true(is_loaded(*state, cache.path, "", "-DVALUE=1", 1));
    }
    remove_folder(&cache);
    remove_folder(&other);
}

static void a_cache_that_cannot_be_written_costs_only_a_warning(void **state) {
    const folder cache = make_folder();
    assert_false(is_loaded(*state, cache.path, "", "-DVALUE=1", 1));
    const folder_files files = files_in(cache.path);
    static char too_long[5000];
    memset(too_long, 'x', sizeof too_long - 1);
    warnings = 0;
    assert_false(is_loaded(*state, files.paths[0], "", "-DVALUE=1", 1)); // the folder is a file
    assert_false(is_loaded(*state, too_long, "", "-DVALUE=1", 1));
    remove(files.paths[0]);
    assert_int_equal(mkdir(files.paths[0], S_IRWXU), 0); // the entry is a folder
    assert_false(is_loaded(*state, cache.path, "", "-DVALUE=1", 1));
    assert_int_equal(warnings, 3);
    assert_int_equal(files_in(cache.path).count, 1);
    remove_folder(&cache);
}

static bool holds(imcl_disk_cache cache, const char *key) {
    size_t bytes = 0;
    void *value = imcl_disk_cache_get(cache, key, &bytes);
    const bool is_there = value != NULL;
    free(value);
    return is_there;
}

static void age_all(const char *path) {
    const folder_files files = files_in(path);
    for (size_t i = 0; i < files.count; i++) {
        struct stat facts;
        stat(files.paths[i], &facts);
        utime(files.paths[i], &(struct utimbuf){facts.st_atime, facts.st_mtime - 10});
    }
}

static void the_entries_used_longest_ago_go_and_other_files_stay(void **state) {
    (void)state;
    static const char value[4000];
    const folder made = make_folder();
    const imcl_disk_cache cache = {made.path, 3500, ".imcl"};
    char notes[600], unfinished[600];
    snprintf(notes, sizeof notes, "%s/notes.imcl", made.path);
    snprintf(unfinished, sizeof unfinished, "%s/0123456789abcdef.imcl-a1B2c3", made.path);
    write_file(notes, "w", 9999, ".");
    write_file(unfinished, "w", 999, ".");
    static const char *const keys[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        age_all(made.path);
        assert_int_equal(holds(cache, "a"), i > 0);
        assert_true(imcl_disk_cache_put(cache, keys[i], value, 1000));
        assert_in_range(files_in(made.path).bytes, 10000, 10000 + cache.most_bytes);
    }
    assert_false(imcl_disk_cache_put(cache, "large", value, sizeof value));
    assert_true(holds(cache, "a") && !holds(cache, "b") && holds(cache, "c") && holds(cache, "d"));
    assert_true(access(notes, F_OK) == 0 && access(unfinished, F_OK) != 0);
    remove_folder(&made);
}

static void a_key_has_one_holder_and_others_give_up_in_time(void **state) {
    (void)state;
    const folder made = make_folder();
    const imcl_disk_cache cache = {made.path, 3500, ".imcl"};
    imcl_file_lock first, other_key;
    imcl_disk_cache_lock(cache, "a", &first);
    imcl_disk_cache_lock(cache, "b", &other_key);
    assert_true(first.descriptor >= 0 && other_key.descriptor >= 0);
    imcl_file_lock second = first;
    imcl_lock_file(&second, 10);
    assert_true(second.descriptor < 0);
    imcl_unlock_file(&second);
    assert_int_equal(files_in(made.path).count, 2);
    close(first.descriptor); // as when its process is killed
    imcl_lock_file(&second, 0);
    assert_true(second.descriptor >= 0);
    imcl_unlock_file(&second);
    imcl_unlock_file(&other_key);
    assert_int_equal(files_in(made.path).count, 0);
    remove_folder(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_is_loaded_only_for_its_own_source_and_defines),
        cmocka_unit_test(a_source_that_includes_a_file_is_not_cached),
        cmocka_unit_test(a_damaged_or_stale_entry_is_replaced),
        cmocka_unit_test(a_cache_that_cannot_be_written_costs_only_a_warning),
        cmocka_unit_test(the_entries_used_longest_ago_go_and_other_files_stay),
        cmocka_unit_test(a_key_has_one_holder_and_others_give_up_in_time),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
