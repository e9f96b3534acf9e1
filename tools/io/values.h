// A volume's values, with its file's scaling applied. A result has its source's order in memory, so
// that one index serves both.
#ifndef TOOLS_IO_VALUES_H
#define TOOLS_IO_VALUES_H

#include "io/volume.h"

// Sample `index`, in the order of memory, before scaling. A long double holds any 64-bit integer on
// most machines.
long double volume_stored_at(const volume *image, int64_t index);
// The same, after scaling.
long double volume_value_at(const volume *image, int64_t index);

// The stored type or, with a scaling, the float type that is precise enough for the values.
static inline imcl_type volume_value_type(const volume *image) {
    const imcl_type type = image->layout.type;
    if (!volume_is_scaled(image))
        return type;
    return imcl_type_size(type) <= 2 || type == IMCL_F32 ? IMCL_F32 : IMCL_F64;
}

// A zeroed volume of another type, without scaling.
bool volume_create_in_same_order(const volume *image, imcl_type type, volume *result);

static inline bool type_is_signed(imcl_type type) {
    return *imcl_type_name(type) != 'u';
}

typedef enum exactness {
    EXACTLY,   // whole numbers stay exact, and no others go into an integer type
    ROUNDED,   // to the nearest, with ties to even
    SATURATED, // and to an integer type's range
} exactness;

// It fails, naming `path`, for a value that the type cannot hold.
bool volume_to_type(const char *path, const volume *image, imcl_type type, exactness how,
                    volume *result);
// The same in place. It does nothing if the image has the type, and no scaling.
bool volume_change_type(const char *path, volume *image, imcl_type type, exactness how);

// The values less `offset`, in `unit`s, for which 32 bits are enough: u32 if that is exact, or else
// f32.
bool volume_narrow(const volume *image, long double *offset, long double *unit, volume *result);
// Gives i32 to labels that are floats or scaled, in place.
static inline bool volume_as_labels(const char *path, volume *image) {
    return (!imcl_type_is_float(image->layout.type) && !volume_is_scaled(image)) ||
           volume_change_type(path, image, IMCL_I32, EXACTLY);
}

typedef struct value_range {
    long double least, greatest; // of the finite ones
    int64_t not_finite;
    bool has_fractions;
} value_range;

value_range volume_range(const volume *image);
value_range range_of_type(imcl_type type);

#endif
