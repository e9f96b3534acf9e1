// Resamples an INPUT image of AXES axes into an OUTPUT one, through a field of POINT positions or
// else through an affine transform. An item has ROWS pixels below each other, which share most of
// their reads. OFFSET is a signed type that spans the input.
#include "imcl/common/convert.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/place.cl"
#include "imcl/common/sample.cl"

// imcl_index_map in src/ops/table/resample.c.
typedef struct {
    long rows[3][4];  // from the output's indices and 1 to the input's, in units of 2^-32
    uint finer[3][4]; // 32 more bits of each
    float scale[3];   // from a field's positions to the input's indices
    float fill;
    int fills_outside;
} index_map;

typedef struct {
    imcl_cell cell;
    bool is_outside;
} source;

// `rest` is the index less `whole`.
IMCL_INLINE void place(source *found, int axis, int whole, float rest, int size) {
    const int nearest = whole + (rest >= 0.5f);
    found->is_outside |= (uint)nearest >= size;
    imcl_place(&found->cell, axis, IS_NEAREST ? nearest : whole, IS_NEAREST ? 0 : rest, size);
}

// `at` is the item's first pixel.
IMCL_INLINE source find_source(const imcl_image *input, const imcl_image *field,
                               const index_map *map, ulong3 at, int row) {
    source found = {0};
    UNROLLED (axis, AXES) {
#ifdef POINT
        const float position = IMCL_CHANNEL(POINT, *field, at.x, at.y + row, at.z, axis);
        const float index = fmin(fmax(position * map->scale[axis], -1.0f), 0x1p30f);
        place(&found, axis, floor(index), index - floor(index), input->size[axis]);
        found.cell.is_nan |= isnan(position);
#else
        const uint indices[3] = {at.x, at.y, at.z};
        long index = map->rows[axis][3] + row * map->rows[axis][1];
        UNROLLED (j, 3)
            index += map->rows[axis][j] * indices[j] + mul_hi(map->finer[axis][j], indices[j]);
        place(&found, axis, index >> 32, ((uint)index >> 8) * 0x1p-24f, input->size[axis]);
#endif
    }
    return found;
}

IMCL_INLINE OUTPUT sample_channel(const imcl_image *input, const imcl_cell *cell, int channel) {
    const global uchar *origin = input->origin + channel * input->channel_stride;
    INPUT stored[8];
    float corners[8];
    UNROLLED (k, IS_NEAREST ? 1 : 1 << AXES) {
        OFFSET offset = 0;
        UNROLLED (axis, AXES)
            offset += imcl_corner_along(cell, k, axis) * (OFFSET)input->stride[axis];
        corners[k] = stored[k] = *(const global INPUT *)(origin + offset);
    }
    if (IS_NEAREST)
        return cell->is_nan ? IMCL_FROM_FLOAT(OUTPUT, NAN) : IMCL_CONVERT(OUTPUT, stored[0]);
    const float value = imcl_interpolate(cell, AXES, corners);
    return IMCL_FROM_FLOAT(OUTPUT, value);
}

kernel void resample(IMCL_IMAGE(input), IMCL_IMAGE(positions), IMCL_IMAGE(output), index_map map) {
    const imcl_image from = IMCL_OPEN(input), field = IMCL_OPEN(positions), to = IMCL_OPEN(output);
    imcl_image items = to;
    items.size[1] = ((INDEX)to.size[1] + ROWS - 1) / ROWS;
    const ulong3 at = own_pixel(&items) * (ulong3)(1, ROWS, 1);
    const int rows = at.z < to.size[2] ? min(to.size[1] - (long)at.y, (long)ROWS) : 0;
    for (int c = 0; c < from.channels && rows; c++) {
        OUTPUT values[ROWS];
        UNROLLED (row, ROWS) {
            const source found = find_source(&from, &field, &map, at, min(row, rows - 1));
            const OUTPUT value = sample_channel(&from, &found.cell, c);
            const bool is_filled = map.fills_outside && found.is_outside && !found.cell.is_nan;
            values[row] = is_filled ? IMCL_FROM_FLOAT(OUTPUT, map.fill) : value;
        }
        UNROLLED (row, ROWS)
            if (row < rows)
                IMCL_CHANNEL(OUTPUT, to, at.x, at.y + row, at.z, c) = values[row];
    }
}
