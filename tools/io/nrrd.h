// NRRD files. teem reads and writes the headers, and decodes the rarer encodings. Raw and gzipped
// voxels go through our own streams, which can read a part, and compress on all cores.
#ifndef TOOLS_IO_NRRD_H
#define TOOLS_IO_NRRD_H

#include "io/formats.h"

#include <teem/nrrd.h>

static const int nrrd_types[] = {
    [IMCL_U8] = nrrdTypeUChar,   [IMCL_I8] = nrrdTypeChar,   [IMCL_U16] = nrrdTypeUShort,
    [IMCL_I16] = nrrdTypeShort,  [IMCL_U32] = nrrdTypeUInt,  [IMCL_I32] = nrrdTypeInt,
    [IMCL_U64] = nrrdTypeULLong, [IMCL_I64] = nrrdTypeLLong, [IMCL_F32] = nrrdTypeFloat,
    [IMCL_F64] = nrrdTypeDouble,
};

// Turns a coordinate into that of a place, or back. As in ITK, a space without anatomy counts as
// left, posterior and superior.
static inline double nrrd_sign(int space, int row) {
    const bool is_right =
        space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceRightAnteriorSuperiorTime;
    const bool is_anterior = is_right || space == nrrdSpaceLeftAnteriorSuperior ||
                             space == nrrdSpaceLeftAnteriorSuperiorTime;
    return row == 2 || (row == 0 ? is_right : is_anterior) ? 1 : -1;
}

// Reports teem's last error, and is false.
bool nrrd_report(const char *path);

#endif
