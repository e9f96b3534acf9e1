#include "reference/shapes.h"

static int64_t to_nearer_end(int64_t at, int64_t size) {
    return at < size - 1 - at ? at : size - 1 - at;
}

// Rings, each cut below its first corner and joined to the next.
bool is_on_spiral(const int64_t size[3], const int64_t at[3]) {
    const int64_t x = to_nearer_end(at[0], size[0]), y = to_nearer_end(at[1], size[1]);
    const int64_t ring = x < y ? x : y;
    return (ring % 2 == 0) != (at[0] == ring && at[1] == ring + 1);
}

bool is_on_comb(const int64_t size[3], const int64_t at[3]) {
    const bool is_last_row = at[1] == size[1] - 1, is_last_slice = at[2] == size[2] - 1;
    return (at[0] % 2 == 0 && (at[2] % 2 == 0 || is_last_row)) || (is_last_row && is_last_slice);
}

bool is_on_checker(const int64_t at[3]) {
    return (at[0] + at[1] + at[2]) % 2 == 0;
}

void place_of_voxel(const int64_t size[3], int64_t index, int64_t at[3]) {
    at[0] = index % size[0];
    at[1] = index / size[0] % size[1];
    at[2] = index / size[0] / size[1];
}
