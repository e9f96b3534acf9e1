// Resamples an INPUT image of AXES axes into an OUTPUT one, through a field of POINT positions or
// else through an affine transform. An item has ROWS pixels below each other, which share most of
// their reads. OFFSET is an unsigned type that reaches the input's last byte in its buffer.
#include "imcl/common/convert.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/place.cl"
#include "imcl/common/sample.cl"

// imcl_index_map in src/ops/table/resample.c.
typedef struct {
    long rows[3][4];  // from the output's indices and 1 to the input's, in units of 2^-32
    uint finer[3][4]; // 32 more bits of each
    float spacing[3], per_spacing[3]; // of the input, for a field's positions
    float fill;
    int fill_outside;
} index_map;

// An index into the input, as whole pixels and the rest.
typedef struct {
    int whole[3];
    float rest[3];
    bool is_nan;
} source;

#ifdef POINT
IMCL_INLINE source find_source(const imcl_image *field, const index_map *map, ulong3 at, int row) {
    source found = {0};
    UNROLLED (axis, AXES) {
        const float position = IMCL_CHANNEL(POINT, *field, at.x, at.y + row, at.z, axis);
        // A step of Newton's method makes a pixel's own position whole, which division may not.
        float index = fmin(fmax(position * map->per_spacing[axis], -2.0f), 0x1p30f);
        if (index > -2 && index < 0x1p30f)
            index += fma(-index, map->spacing[axis], position) * map->per_spacing[axis];
        found.whole[axis] = floor(index);
        found.rest[axis] = index - floor(index);
        found.is_nan |= isnan(position);
    }
    return found;
}
#else
// PoCL's mul_hi() is a long function.
IMCL_INLINE uint high_product(uint a, uint b) {
    return (ulong)a * b >> 32;
}

IMCL_INLINE source find_source(const imcl_image *field, const index_map *map, ulong3 at, int row) {
    const uint indices[3] = {at.x, at.y, at.z};
    source found = {0};
    UNROLLED (axis, AXES) {
        long index = map->rows[axis][3];
        UNROLLED (j, 3)
            index +=
                map->rows[axis][j] * indices[j] + high_product(map->finer[axis][j], indices[j]);
        index += row * map->rows[axis][1];
        found.whole[axis] = index >> 32;
        found.rest[axis] = ((uint)index >> 8) * 0x1p-24f;
    }
    return found;
}
#endif

// `first` is where the channel starts, from the origin.
IMCL_INLINE OUTPUT sample_channel(const imcl_image *input, const imcl_cell *cell, OFFSET first) {
    INPUT stored[8];
    float corners[8];
    UNROLLED (k, IS_NEAREST ? 1 : 1 << AXES) {
        OFFSET offset = first;
        UNROLLED (axis, AXES)
            offset += imcl_corner_along(cell, k, axis) * (OFFSET)input->stride[axis];
        corners[k] = stored[k] = *(const global INPUT *)(input->origin + offset);
    }
    if (IS_NEAREST)
        return cell->is_nan ? IMCL_FROM_FLOAT(OUTPUT, NAN) : IMCL_CONVERT(OUTPUT, stored[0]);
    const float value = imcl_interpolate(cell, AXES, corners);
    return IMCL_FROM_FLOAT(OUTPUT, value);
}

// Most cells lie inside, and need no clamping.
IMCL_INLINE OUTPUT sample_source(const imcl_image *input, const index_map *map, source found,
                                 OFFSET first) {
    imcl_cell cell = {{0, 0, 0}, {1, 1, 1}, {0, 0, 0}, found.is_nan};
    bool is_inside = !IS_NEAREST, is_outside = false;
    UNROLLED (axis, AXES) {
        is_inside &= (uint)found.whole[axis] < (uint)input->size[axis] - 1;
        cell.node[axis] = found.whole[axis];
        cell.fraction[axis] = found.rest[axis];
    }
    if (is_inside)
        return sample_channel(input, &cell, first);
    UNROLLED (axis, AXES) {
        const int size = input->size[axis],
                  nearest = found.whole[axis] + (found.rest[axis] >= 0.5f);
        is_outside |= (uint)nearest >= size;
        imcl_place(&cell, axis, IS_NEAREST ? nearest : found.whole[axis],
                   IS_NEAREST ? 0 : found.rest[axis], size);
    }
    const OUTPUT value = sample_channel(input, &cell, first);
    const bool is_filled = map->fill_outside && is_outside && !found.is_nan;
    return is_filled ? IMCL_FROM_FLOAT(OUTPUT, map->fill) : value;
}

kernel void resample(IMCL_IMAGE(input), IMCL_IMAGE(positions), IMCL_IMAGE(output), index_map map) {
    const imcl_image field = IMCL_OPEN(positions), to = IMCL_OPEN(output);
    imcl_image from = IMCL_OPEN(input), items = to;
    from.origin = input_buffer; // so that each corner's address takes one wide addition
    items.size[1] = ((INDEX)to.size[1] + ROWS - 1) / ROWS;
    const ulong3 at = own_pixel(&items) * (ulong3)(1, ROWS, 1);
    const int rows = at.z < to.size[2] ? min(to.size[1] - (long)at.y, (long)ROWS) : 0;
#pragma unroll 1
    for (int c = 0; c < from.channels; c++)
#pragma unroll 1
        for (int row = 0; row < rows; row++)
            IMCL_CHANNEL(OUTPUT, to, at.x, at.y + row, at.z, c) =
                sample_source(&from, &map, find_source(&field, &map, at, row),
                              input_view.offset + c * from.channel_stride);
}
