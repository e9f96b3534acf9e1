// Applies a colour LUT to INPUT pixels of CHANNELS channels, whose white is INPUT_WHITE.
#include "imcl/common/table.cl"
#include "imcl/table/batch.cl"

#define CORNERS (IS_TETRAHEDRAL ? 4 : 8)

typedef float plane[BATCH];

// For each colour of a batch, the nodes to mix, and their weights or else the cell's fractions.
typedef struct {
    uint nodes[CORNERS][BATCH];
    plane weights[4];
} recipes;

// The path from the cell's first corner to its last, along the axes in the order of their
// fractions, passes the four corners of the tetrahedron that holds the point.
IMCL_INLINE void weigh_tetrahedron(const imcl_grid_view *grid, const imcl_cell *cell, int nth,
                                   recipes *found) {
    const float x = cell->fraction[0], y = cell->fraction[1], z = cell->fraction[2];
    const float most = max(max(x, y), z), least = min(min(x, y), z);
    const float middle = max(min(x, y), min(max(x, y), z));
    const uint row = grid->size[0], slice = row * grid->size[1];
    const uint x_step = cell->step[0], y_step = cell->step[1] * row, z_step = cell->step[2] * slice;
    const uint first = imcl_corner(grid, cell, 0), last = first + x_step + y_step + z_step;
    const uint nodes[] = {first,
                          first + (x == most   ? x_step
                                   : y == most ? y_step
                                               : z_step),
                          last - (z == least   ? z_step
                                  : y == least ? y_step
                                               : x_step),
                          last};
    const float weights[] = {1 - most, most - middle, middle - least, least};
    UNROLLED (k, 4) {
        found->nodes[k][nth] = nodes[k];
        found->weights[k][nth] = weights[k];
    }
}

IMCL_INLINE void weigh_cell(const imcl_grid_view *grid, const imcl_cell *cell, int nth,
                            recipes *found) {
    UNROLLED (k, CORNERS)
        found->nodes[k][nth] = imcl_corner(grid, cell, k);
    UNROLLED (axis, 3)
        found->weights[axis][nth] = cell->fraction[axis];
}

// A cell is mixed axis by axis, which changes no constant, and in halves, whose differences are
// finite. A LUT's nodes are finite, so it can do without imcl_sample, which takes twice as long.
IMCL_INLINE float4 mix_nodes(const global float4 *nodes, const recipes *found, int nth) {
    float4 corners[CORNERS];
    UNROLLED (k, CORNERS)
        corners[k] = nodes[found->nodes[k][nth]] * (IS_TETRAHEDRAL ? 1 : 0.5f);
    if (IS_TETRAHEDRAL)
        return found->weights[0][nth] * corners[0] + found->weights[1][nth] * corners[1] +
               found->weights[2][nth] * corners[2] + found->weights[3][nth] * corners[3];
    UNROLLED (axis, 3)
        UNROLLED (k, CORNERS / 2)
            if (k < 4 >> axis)
                corners[k] = corners[2 * k] +
                             found->weights[axis][nth] * (corners[2 * k + 1] - corners[2 * k]);
    return 2 * corners[0];
}

IMCL_INLINE void apply_cube(imcl_table cube, const plane *colours, float4 *graded) {
    recipes found;
    FOR_BATCH (nth) {
        const float point[3] = {colours[0][nth], colours[1][nth], colours[2][nth]};
        const imcl_cell cell = imcl_cell_at(&cube.grid, point);
        if (IS_TETRAHEDRAL)
            weigh_tetrahedron(&cube.grid, &cell, nth, &found);
        else
            weigh_cell(&cube.grid, &cell, nth, &found);
        found.weights[0][nth] = cell.is_nan ? NAN : found.weights[0][nth];
    }
    ONE_BY_ONE (nth)
        graded[nth] = mix_nodes((const global float4 *)cube.nodes, &found, nth);
}

IMCL_INLINE void apply_curve(imcl_table curve, const plane from, plane to) {
    FOR_BATCH (nth) {
        const imcl_cell cell = imcl_cell_at(&curve.grid, from + nth);
        imcl_sample(&curve.grid, curve.nodes, &cell, to + nth);
    }
}

GROUP_KERNEL apply_lut(IMCL_TABLE(red), IMCL_TABLE(green), IMCL_TABLE(blue), IMCL_TABLE(cube),
                       IMCL_IMAGE(input), IMCL_IMAGE(output), float strength) {
    const imcl_image from = IMCL_OPEN(input), to = IMCL_OPEN(output);
    const INDEX count = count_pixels(&from);
    cursor reader = {0}, writer = {0};
    plane pixels[4], curved[3];
    FOR_BATCH (nth) {
        const global uchar *at = move_to(&reader, &from, min(batch_pixel(nth), count - 1));
        UNROLLED (c, CHANNELS)
            pixels[c][nth] = SAMPLE_OF(INPUT, &from, at, c) * (1.0f / INPUT_WHITE);
    }
    if (HAS_CURVES) {
        apply_curve(IMCL_OPEN_TABLE_OF(red, 1, 1), pixels[0], curved[0]);
        apply_curve(IMCL_OPEN_TABLE_OF(green, 1, 1), pixels[1], curved[1]);
        apply_curve(IMCL_OPEN_TABLE_OF(blue, 1, 1), pixels[2], curved[2]);
    }
    union {
        float4 colours[BATCH];
        float samples[BATCH][4];
    } graded;
    if (HAS_CUBE)
        apply_cube(IMCL_OPEN_TABLE_OF(cube, 3, 3), HAS_CURVES ? curved : pixels, graded.colours);
    OUTPUT results[CHANNELS][BATCH];
    FOR_BATCH (nth) {
        UNROLLED (c, CHANNELS) {
            const float own = pixels[c][nth];
            const float full = c == 3       ? own
                               : HAS_CUBE   ? graded.samples[nth][c]
                               : HAS_CURVES ? curved[c][nth]
                                            : own;
            const float mixed = IS_WEAKENED && c < 3 ? imcl_mix(own, full, strength) : full;
            results[c][nth] = IMCL_FROM_FLOAT(OUTPUT, mixed * OUTPUT_WHITE);
        }
    }
    FOR_BATCH (nth) {
        global uchar *at = move_to(&writer, &to, batch_pixel(nth));
        if (batch_pixel(nth) < count)
            UNROLLED (c, CHANNELS)
                SAMPLE_OF(OUTPUT, &to, at, c) = results[c][nth];
    }
}
