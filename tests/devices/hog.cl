// It needs more registers than any GPU has.
#define COUNT 600
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

kernel void hog(global float *memory, int rounds) {
    float values[COUNT];
    UNROLLED (i, COUNT)
        values[i] = memory[get_global_id(0) + i * rounds];
    for (int round = 0; round < rounds; round++)
        UNROLLED (i, COUNT)
            values[i] = values[i] * values[(i + 1) % COUNT] + 1;
    UNROLLED (i, COUNT)
        memory[get_global_id(0) + i * rounds] = values[i];
}
