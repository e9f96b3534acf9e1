// A libFuzzer target for the .cube parser: see docs/architecture.md.
#include "imcl/lut.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What is accepted can be looked up, and holds no NaN.
static void probe(const imcl_table *table) {
    float values[3] = {0};
    if (table)
        imcl_table_at(table, (const float[]){0.3F, -1e30F, 1e30F}, values);
    if (isnan(values[0]) || isnan(values[1]) || isnan(values[2]))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    imcl_lut *lut = NULL;
    const imcl_status status = imcl_lut_parse((const char *)bytes, size, &lut);
    if (status != IMCL_OK) {
        if (lut || status != IMCL_ERROR_FILE || !strstr(imcl_last_error(), ": line "))
            abort();
        return 0;
    }
    for (int c = 0; c < 3; c++)
        probe(imcl_lut_curve(lut, c));
    probe(imcl_lut_cube(lut));
    imcl_lut_release(lut);
    return 0;
}
