// What the verbs that apply a LUT share.
#ifndef TOOLS_IMCL_GRADING_H
#define TOOLS_IMCL_GRADING_H

#include "common/report.h"
#include "imcl/lut.h"
#include "io/photo.h"

static inline bool read_cube(const char *path, imcl_lut **lut) {
    return outputs_spare(path) && succeeded(imcl_lut_read(path, lut));
}

static inline bool check_is_rgb(const char *path, const photo *picture) {
    return picture->layout.channels >= 3 ||
           FAIL("%s is grey; a colour LUT needs RGB or RGBA", path);
}

#endif
