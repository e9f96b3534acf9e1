// NIfTI files. nifti_clib converts the headers. The bytes go through our own streams, since it
// turns NaN and infinity into zero as it reads, and does not report a failed write.
#ifndef TOOLS_IO_NII_H
#define TOOLS_IO_NII_H

#include "io/formats.h"

#include <nifti2_io.h>

enum { EXTENDER_BYTES = 4 };

static const int nii_datatypes[] = {
    [IMCL_U8] = DT_UINT8,    [IMCL_I8] = DT_INT8,     [IMCL_U16] = DT_UINT16, [IMCL_I16] = DT_INT16,
    [IMCL_U32] = DT_UINT32,  [IMCL_I32] = DT_INT32,   [IMCL_U64] = DT_UINT64, [IMCL_I64] = DT_INT64,
    [IMCL_F32] = DT_FLOAT32, [IMCL_F64] = DT_FLOAT64,
};

typedef union stored_header {
    nifti_1_header first;
    nifti_2_header second;
} stored_header;

static const char *const nii_units[] = {
    "", [NIFTI_UNITS_METER] = "m", [NIFTI_UNITS_MM] = "mm", [NIFTI_UNITS_MICRON] = "um"};

static inline affine affine_of_nii(const nifti_dmat44 *transform) {
    affine own;
    memcpy(own.m, transform->m, sizeof own.m);
    return own;
}

#endif
