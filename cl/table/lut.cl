// Applies a colour LUT to INPUT pixels of CHANNELS channels, whose white is INPUT_WHITE.
#include "imcl/common/table.cl"
#include "imcl/table/batch.cl"

IMCL_INLINE float3 node_colour(const imcl_table *cube, uint node) {
    float values[4];
    imcl_read_node(&cube->grid, cube->nodes, node, values);
    return vload3(0, values);
}

// The path from the cell's first corner to its last, along the axes in the order of their
// fractions, passes the four corners of the tetrahedron that holds the point.
IMCL_INLINE float3 sample_tetrahedron(const imcl_table *cube, float3 colour) {
    const float point[3] = {colour.x, colour.y, colour.z};
    const imcl_cell cell = imcl_cell_at(&cube->grid, point);
    const float x = cell.fraction[0], y = cell.fraction[1], z = cell.fraction[2];
    const float most = max(max(x, y), z), least = min(min(x, y), z);
    const float middle = max(min(x, y), min(max(x, y), z));
    const uint row = cube->grid.size[0], slice = row * cube->grid.size[1];
    const uint3 steps = (uint3)(cell.step[0], cell.step[1] * row, cell.step[2] * slice);
    const uint first = imcl_corner(&cube->grid, &cell, 0),
               last = first + steps.x + steps.y + steps.z;
    const uint second = first + (x == most ? steps.x : y == most ? steps.y : steps.z);
    const uint third = last - (z == least ? steps.z : y == least ? steps.y : steps.x);
    const float3 mixed =
        (1 - most) * node_colour(cube, first) + (most - middle) * node_colour(cube, second) +
        (middle - least) * node_colour(cube, third) + least * node_colour(cube, last);
    return cell.is_nan ? NAN : mixed;
}

typedef struct {
    imcl_table curves[3], cube;
} lut;

IMCL_INLINE float3 grade(const lut *own, float3 colour) {
    if (HAS_CURVES)
        colour = (float3)(imcl_table_at(own->curves[0], colour.xxx).x,
                          imcl_table_at(own->curves[1], colour.yyy).x,
                          imcl_table_at(own->curves[2], colour.zzz).x);
    if (!HAS_CUBE)
        return colour;
    return IS_TETRAHEDRAL ? sample_tetrahedron(&own->cube, colour)
                          : imcl_table_at(own->cube, colour).xyz;
}

GROUP_KERNEL apply_lut(IMCL_TABLE(red), IMCL_TABLE(green), IMCL_TABLE(blue), IMCL_TABLE(cube),
                       IMCL_IMAGE(input), IMCL_IMAGE(output), float strength) {
    const lut own = {{IMCL_OPEN_TABLE_OF(red, 1, 1), IMCL_OPEN_TABLE_OF(green, 1, 1),
                      IMCL_OPEN_TABLE_OF(blue, 1, 1)},
                     IMCL_OPEN_TABLE_OF(cube, 3, 3)};
    const imcl_image from = IMCL_OPEN(input), to = IMCL_OPEN(output);
    const INDEX count = count_pixels(&from);
    float pixels[BATCH][4];
    UNROLLED (nth, BATCH) {
        const global uchar *at = pixel_address(&from, min(batch_pixel(nth), count - 1));
        UNROLLED (c, CHANNELS)
            pixels[nth][c] = SAMPLE_OF(INPUT, &from, at, c) * (1.0f / INPUT_WHITE);
    }
    UNROLLED (nth, BATCH) {
        float graded[3];
        vstore3(grade(&own, vload3(0, pixels[nth])), 0, graded);
        UNROLLED (c, 3)
            pixels[nth][c] =
                IS_WEAKENED ? imcl_mix(pixels[nth][c], graded[c], strength) : graded[c];
    }
    UNROLLED (nth, BATCH) {
        global uchar *at = pixel_address(&to, batch_pixel(nth));
        if (batch_pixel(nth) < count)
            UNROLLED (c, CHANNELS)
                SAMPLE_OF(OUTPUT, &to, at, c) =
                    IMCL_FROM_FLOAT(OUTPUT, pixels[nth][c] * OUTPUT_WHITE);
    }
}
