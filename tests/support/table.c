#include "support/table.h"

float random_between(uint64_t *seed, double low, double high) {
    return (float)(low + (high - low) * 0x1p-24 * (double)random_below(seed, 1 << 24));
}

float *random_floats(size_t count, uint64_t *seed) {
    float *values = zeroed(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_between(seed, 0, 1);
    return values;
}

known_table make_table(imcl_table_layout layout, uint64_t *seed) {
    const int64_t count = layout.size[0] * layout.size[1] * layout.size[2] * layout.channels;
    known_table made = {layout, random_floats((size_t)count, seed), NULL};
    assert_ok(imcl_table_create(&layout, made.values, &made.table));
    return made;
}

known_table make_any_table(int axes, int channels, uint64_t *seed) {
    imcl_table_layout layout = imcl_table_layout_3d(1, 1, 1);
    layout.axes = axes;
    layout.channels = channels;
    for (int axis = 0; axis < axes && axis < 3; axis++) {
        const double sign = random_below(seed, 2) ? 1 : -1;
        layout.size[axis] = 1 + (int64_t)random_below(seed, 12);
        layout.low[axis] = sign * random_between(seed, -3, 1);
        layout.high[axis] = sign * random_between(seed, 2, 9);
    }
    return make_table(layout, seed);
}

void release_table(const known_table *made) {
    imcl_table_release(made->table);
    free(made->values);
}

float *random_points(const imcl_table_layout *layout, size_t count, uint64_t *seed) {
    const size_t axes = (size_t)layout->axes;
    float *points = zeroed(count * axes, sizeof *points);
    for (size_t i = 0; i < count * axes; i++) {
        const double low = layout->low[i % axes], high = layout->high[i % axes];
        points[i] = random_between(seed, low - 0.1 * (high - low), high + 0.1 * (high - low));
    }
    return points;
}
