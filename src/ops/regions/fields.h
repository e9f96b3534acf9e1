// Where each measure lies in a label's row on the device, and in its record on the host.
#ifndef IMCL_OPS_REGIONS_FIELDS_H
#define IMCL_OPS_REGIONS_FIELDS_H

#include "imcl/statistics.h"
#include "ops/defines.h"

// In the order of the row. Lows are stored with their bits flipped, so that they rise too.
typedef enum imcl_field {
    IMCL_FIELD_BOX,     // each axis's low and high
    IMCL_FIELD_RANGE,   // the values' low and high, as bits that rise with them
    IMCL_FIELD_BEYOND,  // below and above the finite floats: 1 for an infinity, 2 for NaN
    IMCL_FIELD_COUNT,   //
    IMCL_FIELD_PLACES,  // each axis's sum of coordinates, in three words
    IMCL_FIELD_SQUARES, // fixed point, in the square of the sum's unit
    IMCL_FIELD_SUM,     // fixed point and signed, wide enough for any sum of the type
    IMCL_FIELDS
} imcl_field;

typedef struct imcl_fields {
    unsigned measures;
    int axes[3], axis_count; // those longer than one voxel come first, and count
    imcl_type key, value;
    int at[IMCL_FIELDS], words[IMCL_FIELDS], row_words;
    int digits, unit_exponent;    // see cl/regions/values.cl
    int kept_words, record_words; // see cl/regions/report.cl
} imcl_fields;

// `values` may be NULL.
imcl_fields imcl_fields_for(const imcl_layout *labels, const imcl_layout *values,
                            unsigned measures);

void imcl_define_fields(imcl_defines *defines, const imcl_fields *fields);

static inline int imcl_key_words(const imcl_fields *fields) {
    return (int)(imcl_type_size(fields->key) / sizeof(uint32_t));
}

// All of a region but its size.
imcl_region imcl_decode_record(const imcl_fields *fields, const uint32_t *record);

#endif
