#include "ops/regions/fields.h"
#include "ops/rank.h"
#include "ops/tuning.h"
#include "runtime/layout.h"

#include <float.h>

enum { DIGIT_BITS = 28, COUNT_BITS = 35, BLOCK_SIDE = 4 };

static int words_for(int bits) {
    return (int)imcl_divide_up(bits, 32);
}

static void size_value_fields(imcl_fields *fields) {
    const bool is_float = imcl_type_is_float(fields->value), is_f64 = fields->value == IMCL_F64;
    const int type_bits = 8 * (int)imcl_type_size(fields->value);
    const int mantissa = is_f64 ? DBL_MANT_DIG : FLT_MANT_DIG;
    const int bias = (is_f64 ? DBL_MAX_EXP : FLT_MAX_EXP) - 1;
    fields->digits = (int)imcl_divide_up(is_float ? mantissa : type_bits, DIGIT_BITS);
    fields->unit_exponent = is_float ? 1 - bias - fields->digits * DIGIT_BITS : 0;
    const int value_bits = is_float ? 2 * bias + fields->digits * DIGIT_BITS : type_bits;

    int *words = fields->words;
    if (fields->measures & IMCL_MEASURE_RANGE)
        words[IMCL_FIELD_RANGE] = 2 * words_for(type_bits);
    if (fields->measures & IMCL_MEASURE_DEVIATION)
        words[IMCL_FIELD_SQUARES] = words_for(2 * value_bits + COUNT_BITS);
    if (fields->measures & (IMCL_MEASURE_SUM | IMCL_MEASURE_DEVIATION)) {
        words[IMCL_FIELD_SUM] = words_for(value_bits + COUNT_BITS + 1);
        words[IMCL_FIELD_BEYOND] = is_float ? 2 : 0;
    }
    // Three words hold more than a double does, and four any sum of integers.
    fields->kept_words = !is_float && type_bits == 64 ? 4 : 3;
}

// Blocks follow the labels' memory, and pass over axes too short to fill them.
static void order_axes(const imcl_layout *labels, int axes[3]) {
    int order[4], count = 0;
    imcl_layout_order(labels, order);
    for (int side = BLOCK_SIDE; side > 0; side--)
        for (int i = 0; i < 4; i++)
            if (order[i] != IMCL_CHANNELS && imcl_min(labels->size[order[i]], BLOCK_SIDE) == side)
                axes[count++] = order[i];
}

imcl_fields imcl_fields_for(const imcl_layout *labels, const imcl_layout *values,
                            unsigned measures) {
    imcl_fields fields = {
        .measures = values ? measures : measures & (IMCL_MEASURE_BOX | IMCL_MEASURE_CENTROID),
        .key = imcl_type_widened(labels->type),
        .value = values ? values->type : IMCL_U8};
    fields.axis_count = imcl_layout_long_axes(labels, fields.axes);
    order_axes(labels, fields.axes);
    fields.words[IMCL_FIELD_BOX] = measures & IMCL_MEASURE_BOX ? 2 * fields.axis_count : 0;
    fields.words[IMCL_FIELD_COUNT] = 2;
    fields.words[IMCL_FIELD_PLACES] = measures & IMCL_MEASURE_CENTROID ? 3 * fields.axis_count : 0;
    size_value_fields(&fields);
    for (int field = 0; field < IMCL_FIELDS; field++) {
        fields.at[field] = fields.row_words;
        fields.row_words += fields.words[field];
    }
    const int long_sums =
        (fields.words[IMCL_FIELD_SQUARES] > 0) + (fields.words[IMCL_FIELD_SUM] > 0);
    fields.record_words = imcl_key_words(&fields) + fields.at[IMCL_FIELD_SQUARES] +
                          long_sums * (fields.kept_words + 1);
    return fields;
}

void imcl_define_fields(imcl_defines *defines, const imcl_fields *fields) {
    static const char *const names[IMCL_FIELDS][2] = {
        {"BOX_AT", "BOX_WORDS"},     {"RANGE_AT", "RANGE_WORDS"},   {"BEYOND_AT", "BEYOND_WORDS"},
        {"COUNT_AT", "COUNT_WORDS"}, {"PLACES_AT", "PLACES_WORDS"}, {"SQUARES_AT", "SQUARES_WORDS"},
        {"SUM_AT", "SUM_WORDS"}};
    for (int field = 0; field < IMCL_FIELDS; field++) {
        imcl_define(defines, names[field][0], fields->at[field]);
        imcl_define(defines, names[field][1], fields->words[field]);
    }
    imcl_define(defines, "ROW_WORDS", fields->row_words);
    imcl_define(defines, "KEPT_WORDS", fields->kept_words);
    imcl_define(defines, "RECORD_WORDS", fields->record_words);
    imcl_define(defines, "DIGITS", fields->digits);
    imcl_define_axes(defines, fields->axes);
    imcl_define_type(defines, "KEY", imcl_type_bits(fields->key));
    imcl_define_ranks(defines, fields->value);
}
