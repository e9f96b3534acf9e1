// A LUT's tables.
#include "imcl/lut.h"
#include "runtime/table.h"

#include <stdlib.h>

enum { CUBE = 3, TABLES };

struct imcl_lut {
    imcl_table *tables[TABLES]; // the curves, then the cube
};

static imcl_status check_table(const char *role, const imcl_table *table, int axes) {
    if (!table)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "lut: %s is NULL", role);
    if (table->layout.axes != axes || table->layout.channels != axes)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "lut: %s has %d axes and %d channels; it needs %d of each", role,
                         table->layout.axes, table->layout.channels, axes);
    return IMCL_OK;
}

imcl_status imcl_lut_create(imcl_table *const curves[3], imcl_table *cube, imcl_lut **lut) {
    IMCL_REQUIRE("lut", lut);
    *lut = NULL;
    for (int c = 0; curves && c < 3; c++)
        IMCL_TRY(check_table("a curve", curves[c], 1));
    if (cube || !curves)
        IMCL_TRY(check_table("the cube", cube, 3));
    *lut = calloc(1, sizeof **lut);
    if (!*lut)
        return IMCL_FAIL_HOST_MEMORY(sizeof **lut);
    for (int c = 0; curves && c < 3; c++)
        imcl_table_retain((*lut)->tables[c] = curves[c]);
    if (cube)
        imcl_table_retain((*lut)->tables[CUBE] = cube);
    return IMCL_OK;
}

void imcl_lut_release(imcl_lut *lut) {
    for (int i = 0; lut && i < TABLES; i++)
        imcl_table_release(lut->tables[i]);
    free(lut);
}

imcl_table *imcl_lut_curve(const imcl_lut *lut, int channel) {
    return channel >= 0 && channel < 3 ? lut->tables[channel] : NULL;
}

imcl_table *imcl_lut_cube(const imcl_lut *lut) {
    return lut->tables[CUBE];
}
