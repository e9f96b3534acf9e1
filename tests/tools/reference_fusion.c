// Fuses frames from standard input with the reference, and writes its planes as doubles. The
// arguments are the count, height, width, channels and bytes per sample, and 1 for `live`.
#include "reference/fusion.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static const imcl_type types[] = {[1] = IMCL_U8, [2] = IMCL_U16, [4] = IMCL_F32};
    int numbers[6];
    if (argc != 7)
        return EXIT_FAILURE;
    for (int i = 0; i < 6; i++)
        numbers[i] = (int)strtol(argv[i + 1], NULL, 10);
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, numbers[2], numbers[1]);
    const imcl_layout layout = imcl_layout_like(&grid, types[numbers[4]], numbers[3]);
    const size_t bytes = imcl_layout_bytes(&layout), count = (size_t)numbers[0];
    char *pixels = malloc(count * bytes);
    bool is_done = pixels && fread(pixels, bytes, count, stdin) == count;
    if (is_done) {
        bracket frames = {.count = numbers[0]};
        for (size_t k = 0; k < count; k++) {
            frames.layouts[k] = layout;
            frames.pixels[k] = pixels + k * bytes;
        }
        imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
        params.weighting = numbers[5] ? IMCL_WEIGHTING_LIVE : IMCL_WEIGHTING_MERTENS;
        plane channels[4];
        reference_fuse(&frames, NULL, &params, channels);
        for (int c = 0; c < layout.channels; c++) {
            const size_t size = (size_t)imcl_layout_pixels(&grid) * sizeof(double);
            is_done = is_done && fwrite(channels[c].values, size, 1, stdout) == 1;
            free(channels[c].values);
        }
    }
    free(pixels);
    return !is_done;
}
