// Filters a line of doubles from standard input with the reference, so that Python can hold it
// against ITK. The arguments are sigma, the spacing, the order, and 1 to normalise across scale.
#include "reference/gaussian.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static double samples[1 << 16];
    if (argc != 5)
        return EXIT_FAILURE;
    const size_t count = fread(samples, sizeof *samples, sizeof samples / sizeof *samples, stdin);
    imcl_layout line = imcl_layout_1d(IMCL_F64, (int64_t)count);
    imcl_gaussian_params params = IMCL_GAUSSIAN_DEFAULTS;
    params.sigma[0] = strtod(argv[1], NULL);
    line.spacing[0] = strtod(argv[2], NULL);
    params.order[0] = *argv[3] - '0';
    params.per_sample = true;
    params.across_scale = *argv[4] == '1';
    return !reference_gaussian(&line, GAUSSIAN_PLAIN, &params, samples) ||
           fwrite(samples, sizeof *samples, count, stdout) != count;
}
