#include "parse.h"
#include "common/options.h"
#include "common/report.h"
#include "io/volume.h"

#include <math.h>
#include <strings.h>

bool parse_index(const char *option, const char *text, int64_t *index) {
    uint64_t number = 0;
    if (!parse_count(option, text, 0, &number))
        return false;
    *index = text ? (int64_t)number : EVERY_INDEX;
    return true;
}

bool parse_amount(const char *option, const char *text, double *amount) {
    return (parse_numbers(text, ',', amount, 1) && *amount >= 0) ||
           FAIL("--%s needs a number from 0 up, such as 2.5, not \"%s\"", option, text);
}

bool parse_connectivity(const char *text, int *connectivity) {
    static const int choices[] = {2, 4, 8, 6, 18, 26};
    double number = 0;
    for (size_t i = 0; text && i < COUNT(choices); i++)
        if (parse_numbers(text, ',', &number, 1) && number == choices[i])
            *connectivity = choices[i];
    return !text || *connectivity ||
           FAIL("--connectivity needs 4 or 8 in 2D, or 6, 18 or 26 in 3D, not \"%s\"", text);
}

bool parse_type(const char *text, imcl_type *type) {
    for (*type = IMCL_U8; *type <= IMCL_F64; ++*type)
        if (!strcasecmp(text, imcl_type_name(*type)))
            return true;
    return FAIL("--type needs u8, i8, u16, i16, u32, i32, u64, i64, f32 or f64, not \"%s\"", text);
}

bool parse_spacing(const char *option, const char *text, double spacing[3], int *count) {
    *count = parse_numbers(text, ',', spacing, 3);
    bool is_valid = *count > 0;
    for (int i = 0; i < *count; i++)
        is_valid = is_valid && spacing[i] > 0;
    return is_valid ||
           FAIL("--%s needs positive numbers such as 0.7,0.7,2.5, not \"%s\"", option, text);
}
