// Reading .cube files, which needs no device.
#include "support/table.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>

#define ROWS "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n"
#define CUBE "LUT_3D_SIZE 2\n" ROWS "1 1 1\n"

// From an exact copy, so that a sanitizer sees any read past its end.
static imcl_status parse(const char *text, imcl_lut **lut) {
    const size_t bytes = strlen(text);
    char *copy = zeroed(bytes ? bytes : 1, 1);
    memcpy(copy, text, bytes); // NOLINT(bugprone-not-null-terminated-result)
    const imcl_status status = imcl_lut_parse(copy, bytes, lut);
    free(copy);
    return status;
}

static float node_of(const imcl_table *table, int64_t index, int channel) {
    float values[3];
    assert_ok(imcl_table_node(table, (const int64_t[]){index, 0, 0}, values));
    return values[channel];
}

static void check_spellings(void) {
    static const char *const texts[] = {
        "LUT_1D_SIZE 2\nDOMAIN_MAX 1 2 3.5\n0 0.25 -1\n1 1 12.5\n",
        "\xEF\xBB\xBFlut_1d_size 2\r\nDomain_Max 1 2 3.5\r\n\r\n0 0.25 -1\r\n1 1 12.5",
        "# caf\xE9\rTITLE \"a # b\"\rDOMAIN_MAX\t1\t2\t3.5\rLUT_1D_SIZE 2\r0 .25 -1.\r1 1 12.5\r\r",
        "  LUT_1D_SIZE  2 # two\nDOMAIN_MAX 1 2 3.5\n\t+0 2.5E-1 -1e0 \n#\n1 1 0.125e+02#x\n \n",
        "LUT_1D_SIZE 2\nDOMAIN_MAX 1,0 2,0 3,5\n0,000 0,250 -1,000\n1,000 1,000 12,500\n",
        ("LUT_1D_SIZE 2\nDOMAIN_MAX 1 2 3.5\n0e999 0.25000000000000000000000001 -1\n"
         "1 1 125000000000000000000000000e-25\n"),
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        imcl_lut *lut = NULL;
        assert_ok(parse(texts[i], &lut));
        assert_null(imcl_lut_cube(lut));
        const imcl_table *blue = imcl_lut_curve(lut, 2);
        assert_true(node_of(imcl_lut_curve(lut, 1), 0, 0) == 0.25F);
        assert_true(node_of(blue, 0, 0) == -1 && node_of(blue, 1, 0) == 12.5F);
        assert_true(imcl_table_get_layout(blue)->high[0] == 3.5);
        imcl_lut_release(lut);
    }
}

static void any_spelling_reads_alike(void **state) {
    (void)state;
    check_spellings();
}

static void also_where_the_locale_has_a_decimal_comma(void **state) {
    (void)state;
    if (!setlocale(LC_ALL, "tr_TR.UTF-8")) {
        print_message("skipping the locale tr_TR.UTF-8, which is not installed\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    check_spellings();
    setlocale(LC_ALL, "C");
}

static void numbers_read_as_strtof_reads_them(void **state) {
    (void)state;
    static const char *const formats[] = {"%.6f", "%.9g", "%.17g", "%.25e"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char number[96], text[160];
        const double value =
            ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 200) - 100);
        snprintf(number, sizeof number, formats[round % 4], value);
        snprintf(text, sizeof text, "LUT_1D_SIZE 2\n%s 0 0\n0 0 0", number);
        imcl_lut *lut = NULL;
        assert_ok(parse(text, &lut));
        assert_true(node_of(imcl_lut_curve(lut, 0), 0, 0) == strtof(number, NULL));
        imcl_lut_release(lut);
    }
}

static void a_shaper_comes_first_and_each_has_its_range(void **state) {
    (void)state;
    imcl_lut *lut = NULL;
    assert_ok(
        parse("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\n"
              "5 6 7\n8 9 10\n" ROWS "1 1 1\n",
              &lut));
    const imcl_table *green = imcl_lut_curve(lut, 1), *cube = imcl_lut_cube(lut);
    float values[3];
    imcl_table_at(green, (const float[]){1}, values);
    assert_true(values[0] == 7.5F);
    imcl_table_at(cube, (const float[]){1, 2, 3}, values);
    assert_true(values[0] == 0.25F && values[1] == 0.5F && values[2] == 0.75F);
    imcl_lut_release(lut);
}

static void a_fault_has_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "line 1: the file ends with no rows"},
        {"LUT_3D_SIZE 2\r\n" ROWS, "line 8: the file ends after 7 of its 8 rows"},
        {"LUT_3D_SIZE 256\n0 0 0", "line 2: the file ends after 1 of its 16777216 rows"},
        {CUBE "\n1 1 1\n", "line 11: there are more than the 8 rows"},
        {"0 0 0\n", "line 1: LUT_1D_SIZE or LUT_3D_SIZE must come before"},
        {"\nLUT_3D_SIZE 257\n", "line 2: LUT_3D_SIZE must be a whole number from 2 to 256"},
        {"LUT_1D_SIZE 1\n", "from 2 to 1048576"},
        {"LUT_3D_SIZE 2.5\n", "whole number"},
        {"LUT_3D_SIZE 2 2 2\n", "line 1: LUT_3D_SIZE needs 1 number, not 3"},
        {"LUT_3D_SIZE 2\n" CUBE, "line 2: LUT_3D_SIZE was given on line 1"},
        {CUBE "DOMAIN_MAX 1 1 1\n", "line 10: DOMAIN_MAX must come before the rows"},
        {"LUT_3D_SIZE 2\n0 0\n", "line 2: a row needs 3 numbers, not 2"},
        {"LUT_3D_SIZE 2\n0 0 0 1\n", "not 4"},
        {"LUT_3D_SIZE 2\n0 nan 0\n", "line 2: \"nan\" is not a finite number"},
        {"LUT_3D_SIZE 2\n0 0 1.#INF00\n", "\"1.#INF00\" is not a finite"},
        {"LUT_3D_SIZE\xC2\xA0 2\n", "line 1: this is not plain ASCII"},
        {"LUT_3D_SIZE 2\n0 1e39 0\n", "\"1e39\" is not a finite"},
        {"LUT_3D_SIZE 2\n0, 0, 0\n", "\"0,\" is not a finite"},
        {"LUT_3D_SIZE 2\n0 1e 0\n", "\"1e\" is not a finite"},
        {"LUT_3D_SIZE 2\n0 -. 0\n", "\"-.\" is not a finite"},
        {"LUT_SIZE\x1B 2\n", "line 1: \"LUT_SIZE?\" is neither"},
        {"LUT_IN_VIDEO_RANGE\n" CUBE, "video levels"},
        {"DOMAIN_MIN 0 1 0\n" CUBE, "line 1: the input's range is empty or reversed"},
        {"LUT_3D_INPUT_RANGE 0 2\nDOMAIN_MAX 2 2 3\n" CUBE, "line 2: DOMAIN_MAX contradicts"},
        {"LUT_1D_INPUT_RANGE 0 2\n" CUBE, "line 1: LUT_1D_INPUT_RANGE needs LUT_1D_SIZE"},
    };
    imcl_lut *lut = NULL;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(parse(cases[i][0], &lut), IMCL_ERROR_FILE, cases[i][1]);
    assert_fails(imcl_lut_parse("\xFF\xFEL\0U\0T\0", 8, &lut), IMCL_ERROR_FILE,
                 "is the file UTF-16");
    assert_fails(imcl_lut_read("absent.cube", &lut), IMCL_ERROR_FILE, "absent.cube: No such file");
    assert_fails(imcl_lut_read(".", &lut), IMCL_ERROR_FILE, "directory");
    assert_null(lut);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_spelling_reads_alike),
        cmocka_unit_test(also_where_the_locale_has_a_decimal_comma),
        cmocka_unit_test(numbers_read_as_strtof_reads_them),
        cmocka_unit_test(a_shaper_comes_first_and_each_has_its_range),
        cmocka_unit_test(a_fault_has_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
