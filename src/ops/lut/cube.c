// .cube files: keywords, then rows of R G B for the curves and for the cube, with red fastest.
#include "imcl/lut.h"
#include "ops/lut/words.h"
#include "runtime/error.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 256, MAX_CURVE = 1 << 20, SHORTEST_ROW = sizeof "0 0 0" };
#define MAX_FILE_BYTES ((size_t)1 << 31)

// Those of the curves come just before those of the cube.
typedef enum keyword {
    CURVE_SIZE,
    CUBE_SIZE,
    CURVE_RANGE,
    CUBE_RANGE,
    DOMAIN_LOW,
    DOMAIN_HIGH,
    KEYWORDS,
} keyword;

static const struct {
    const char *name;
    int numbers;
} keywords[KEYWORDS] = {{"LUT_1D_SIZE", 1},        {"LUT_3D_SIZE", 1}, {"LUT_1D_INPUT_RANGE", 2},
                        {"LUT_3D_INPUT_RANGE", 2}, {"DOMAIN_MIN", 3},  {"DOMAIN_MAX", 3}};

typedef struct parser {
    const char *name;
    imcl_text rest;
    long line;
    long lines[KEYWORDS]; // where each was given, or 0
    double numbers[KEYWORDS][3];
    size_t rows, wanted_rows;
    float (*values)[3];
} parser;

#define FAIL_AT(file, at, format, ...)                                                             \
    IMCL_FAIL(IMCL_ERROR_FILE, "%s: line %ld: " format, (file)->name, at, __VA_ARGS__)

static imcl_status read_numbers(const parser *file, imcl_text line, const char *what, int wanted,
                                double numbers[3]) {
    int count = 0;
    for (imcl_text word; imcl_text_length(word = imcl_take_word(&line)); count++)
        if (count < wanted && !imcl_word_to_number(word, &numbers[count]))
            return FAIL_AT(file, file->line, "\"%s\" is not a finite number",
                           imcl_quote_word(word).text);
    if (count != wanted)
        return FAIL_AT(file, file->line, "%s needs %d number%s, not %d", what, wanted,
                       wanted > 1 ? "s" : "", count);
    return IMCL_OK;
}

static imcl_status read_keyword(parser *file, keyword key, imcl_text line) {
    const char *name = keywords[key].name;
    if (file->rows)
        return FAIL_AT(file, file->line, "%s must come before the rows", name);
    if (file->lines[key])
        return FAIL_AT(file, file->line, "%s was given on line %ld", name, file->lines[key]);
    file->lines[key] = file->line;
    IMCL_TRY(read_numbers(file, line, name, keywords[key].numbers, file->numbers[key]));
    const double size = *file->numbers[key], most = key == CURVE_SIZE ? MAX_CURVE : MAX_SIDE;
    if (key <= CUBE_SIZE && (size < 2 || size > most || size != floor(size)))
        return FAIL_AT(file, file->line, "%s must be a whole number from 2 to %.0f", name, most);
    return IMCL_OK;
}

static size_t size_of(const parser *file, keyword key) {
    return (size_t)*file->numbers[key];
}

// A short file that claims many rows takes only the memory that its text can fill.
static imcl_status start_rows(parser *file) {
    const size_t side = size_of(file, CUBE_SIZE),
                 most = imcl_text_length(file->rest) / SHORTEST_ROW + 2;
    file->wanted_rows = size_of(file, CURVE_SIZE) + side * side * side;
    if (!file->wanted_rows)
        return FAIL_AT(file, file->line, "%s",
                       "LUT_1D_SIZE or LUT_3D_SIZE must come before the rows");
    const size_t bytes =
        (file->wanted_rows < most ? file->wanted_rows : most) * sizeof *file->values;
    file->values = malloc(bytes);
    return file->values ? IMCL_OK : IMCL_FAIL_HOST_MEMORY(bytes);
}

static imcl_status read_row(parser *file, imcl_text line) {
    double numbers[3];
    IMCL_TRY(read_numbers(file, line, "a row", 3, numbers));
    if (!file->values)
        IMCL_TRY(start_rows(file));
    if (file->rows == file->wanted_rows)
        return FAIL_AT(file, file->line, "there are more than the %zu rows that the size calls for",
                       file->wanted_rows);
    for (int c = 0; c < 3; c++)
        file->values[file->rows][c] = (float)numbers[c];
    file->rows++;
    return IMCL_OK;
}

static imcl_status read_line(parser *file, imcl_text line) {
    imcl_text rest = line;
    const imcl_text word = imcl_take_word(&rest);
    if (!imcl_text_length(word) || imcl_word_is(word, "TITLE"))
        return IMCL_OK;
    if (*word.next >= '+' && *word.next <= '9')
        return read_row(file, line);
    for (keyword key = 0; key < KEYWORDS; key++)
        if (imcl_word_is(word, keywords[key].name))
            return read_keyword(file, key, rest);
    if (imcl_word_is(word, "LUT_IN_VIDEO_RANGE") || imcl_word_is(word, "LUT_OUT_VIDEO_RANGE"))
        return FAIL_AT(file, file->line,
                       "%s asks for video levels, which imcl does not convert; without this line "
                       "the table applies to the values as they are",
                       imcl_quote_word(word).text);
    return FAIL_AT(file, file->line, "\"%s\" is neither a keyword nor a finite number",
                   imcl_quote_word(word).text);
}

// An editor does not show these causes.
static imcl_status explain(const parser *file, imcl_text line, imcl_status status) {
    for (; status == IMCL_ERROR_FILE && line.next < line.end && *line.next != '#'; line.next++)
        if (*line.next == 0 || *line.next & 0x80)
            imcl_error_set(
                "%s: line %ld: this is not plain ASCII; is the file UTF-16, or is there a "
                "no-break space?",
                file->name, file->line);
    return status;
}

// A stage takes its own range. The first stage takes the domain too, which must then agree.
static imcl_status find_edges(const parser *file, keyword range, int channel, double edges[2]) {
    const bool is_first = range == CURVE_RANGE || !file->lines[CURVE_SIZE];
    long line = file->lines[range];
    for (int end = 0; end < 2; end++) {
        const keyword domain = end ? DOMAIN_HIGH : DOMAIN_LOW;
        edges[end] = file->lines[range] ? file->numbers[range][end] : end;
        if (!is_first || !file->lines[domain])
            continue;
        line = file->lines[domain];
        if (file->lines[range] && edges[end] != file->numbers[domain][channel])
            return FAIL_AT(file, line, "%s contradicts %s", keywords[domain].name,
                           keywords[range].name);
        edges[end] = file->numbers[domain][channel];
    }
    if (!((float)edges[1] - (float)edges[0] > 1e-20 && fmax(-edges[0], edges[1]) < 1e20))
        return FAIL_AT(file, line, "the input's range is %s",
                       edges[0] < edges[1] ? "too narrow or too wide" : "empty or reversed");
    return IMCL_OK;
}

static imcl_status make_curve(const parser *file, int channel, imcl_table **curve) {
    imcl_table_layout layout = imcl_table_layout_1d((int64_t)size_of(file, CURVE_SIZE));
    double edges[2];
    float *values = NULL;
    IMCL_TRY(find_edges(file, CURVE_RANGE, channel, edges));
    layout.low[0] = edges[0];
    layout.high[0] = edges[1];
    IMCL_TRY(imcl_table_create(&layout, NULL, curve));
    IMCL_TRY(imcl_table_map(*curve, &values));
    for (int64_t i = 0; i < layout.size[0]; i++)
        values[i] = file->values[i][channel];
    return imcl_table_unmap(*curve);
}

static imcl_status make_cube(const parser *file, imcl_table **cube) {
    const int64_t side = (int64_t)size_of(file, CUBE_SIZE);
    imcl_table_layout layout = imcl_table_layout_3d(side, side, side);
    layout.channels = 3;
    for (int axis = 0; axis < 3; axis++) {
        double edges[2];
        IMCL_TRY(find_edges(file, CUBE_RANGE, axis, edges));
        layout.low[axis] = edges[0];
        layout.high[axis] = edges[1];
    }
    return imcl_table_create(&layout, file->values[size_of(file, CURVE_SIZE)], cube);
}

static imcl_status check_whole(const parser *file) {
    const long last = file->line ? file->line : 1;
    if (!file->rows)
        return FAIL_AT(file, last, "%s", "the file ends with no rows");
    if (file->rows < file->wanted_rows)
        return FAIL_AT(file, last, "the file ends after %zu of its %zu rows", file->rows,
                       file->wanted_rows);
    for (int stage = 0; stage < 2; stage++)
        if (file->lines[CURVE_RANGE + stage] && !file->lines[CURVE_SIZE + stage])
            return FAIL_AT(file, file->lines[CURVE_RANGE + stage], "%s needs %s",
                           keywords[CURVE_RANGE + stage].name, keywords[CURVE_SIZE + stage].name);
    return IMCL_OK;
}

static imcl_status parse(parser *file, imcl_table *tables[4], imcl_lut **lut) {
    if (imcl_text_length(file->rest) > MAX_FILE_BYTES)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: the limit is 2^31 bytes", file->name);
    if (imcl_text_length(file->rest) >= 3 && !memcmp(file->rest.next, "\xEF\xBB\xBF", 3))
        file->rest.next += 3;
    while (imcl_text_length(file->rest)) {
        file->line++;
        const imcl_text line = imcl_take_line(&file->rest);
        IMCL_TRY(explain(file, line, read_line(file, line)));
    }
    IMCL_TRY(check_whole(file));
    for (int c = 0; c < 3 && file->lines[CURVE_SIZE]; c++)
        IMCL_TRY(make_curve(file, c, &tables[c]));
    if (file->lines[CUBE_SIZE])
        IMCL_TRY(make_cube(file, &tables[3]));
    return imcl_lut_create(tables[0] ? tables : NULL, tables[3], lut);
}

static imcl_status parse_named(const char *name, const char *text, size_t bytes, imcl_lut **lut) {
    parser file = {.name = name, .rest = {text, text + bytes}};
    imcl_table *tables[4] = {NULL};
    const imcl_status status = parse(&file, tables, lut);
    for (size_t i = 0; i < IMCL_COUNT(tables); i++)
        imcl_table_release(tables[i]);
    free(file.values);
    return status;
}

imcl_status imcl_lut_parse(const char *text, size_t bytes, imcl_lut **lut) {
    IMCL_REQUIRE("cube", lut);
    *lut = NULL;
    IMCL_REQUIRE("cube", text);
    return parse_named("cube", text, bytes, lut);
}

// It stops past the limit, and at a file that starts with a zero byte, which the parser refuses.
static imcl_status read_text(const char *path, FILE *stream, char **text, size_t *bytes) {
    for (size_t room = (size_t)1 << 20;; room = room < MAX_FILE_BYTES ? 2 * room : room + 1) {
        char *grown = realloc(*text, room);
        if (!grown)
            return IMCL_FAIL_HOST_MEMORY(room);
        *text = grown;
        *bytes += fread(grown + *bytes, 1, room - *bytes, stream);
        if (ferror(stream))
            return IMCL_FAIL(IMCL_ERROR_FILE, "%s: %s", path, strerror(errno));
        if (*bytes < room || *bytes > MAX_FILE_BYTES || !*grown)
            return IMCL_OK;
    }
}

imcl_status imcl_lut_read(const char *path, imcl_lut **lut) {
    IMCL_REQUIRE("cube", lut);
    *lut = NULL;
    IMCL_REQUIRE("cube", path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return IMCL_FAIL(IMCL_ERROR_FILE, "%s: %s", path, strerror(errno));
    char *text = NULL;
    size_t bytes = 0;
    imcl_status status = read_text(path, stream, &text, &bytes);
    fclose(stream);
    if (status == IMCL_OK)
        status = parse_named(path, text, bytes, lut);
    free(text);
    return status;
}
