// The weights of a frame's pixels, before they are normalised. They are cheaper to compute twice
// than to store.
//
// Samples stay in their own type's units until the end. Floats hold the differences of integers
// exactly, so a contrast or a saturation that is truly zero comes out as zero.
#ifndef IMCL_FUSION_WEIGHTS_CL
#define IMCL_FUSION_WEIGHTS_CL

#include "imcl/fusion/frames.cl"
#include "imcl/pyramid/expand.cl"

// Contrast is taken of tones. 1000 times the grey of u8 is exact in a float; other types keep their
// channels apart until the Laplacian is done. A pixel that does not count has NaN.
#define TONES (FRAME_TYPE == TYPE_U8 ? 1 : COLOURS)
#define TONE(samples, i)                                                                           \
    (TONES == COLOURS ? samples[i] : 299 * samples[0] + 587 * samples[1] + 114 * samples[2])
#if HAS_ALPHA
#define VISIBLE_TONE(samples, i) (samples[ALPHA] > 0 ? TONE(samples, i) : NAN)
#else
#define VISIBLE_TONE(samples, i) TONE(samples, i)
#endif

// A span of a frame.
typedef struct {
    span samples[CHANNELS], tones[TONES];
    float left[TONES], right[TONES];
    span merit; // all of a weight that needs no neighbours; with HAS_POWERS, its logarithm
} strip;

IMCL_INLINE span alpha_of(const frame *source, const strip *here) {
    return HAS_ALPHA ? fmin(fmax(here->samples[ALPHA] * source->scale, 0), 1) : 1;
}

// What a pixel that does not count holds may not even be a number.
IMCL_INLINE span if_counted(const strip *here, span values) {
    if (HAS_ALPHA)
        values = here->samples[ALPHA] > 0 ? values : 0;
    return values;
}

IMCL_INLINE span rise_to(span neighbour, span centre) {
    span rise = neighbour - centre;
    if (HAS_ALPHA)
        rise = rise == rise ? rise : 0;
    return rise;
}

#define CONTRAST_UNIT(source) ((source)->scale * (COLOURS == 1 ? 1 : 0.001f))

IMCL_INLINE span contrast_of(const strip *above, const strip *here, const strip *below) {
    span bend[3];
    UNROLLED (i, TONES) {
        const span centre = here->tones[i];
        bend[i] = (rise_to(LEFT_OF(SPAN, centre, here->left[i]), centre) +
                   rise_to(RIGHT_OF(SPAN, centre, here->right[i]), centre)) +
                  (rise_to(above->tones[i], centre) + rise_to(below->tones[i], centre));
    }
    if (TONES == 1)
        return fabs(bend[0]);
    // 299, 587 and 114, in two parts that are both exact for u16.
    return fabs(32 * (9 * bend[0] + 18 * bend[1] + 4 * bend[2]) +
                (11 * (bend[0] + bend[1]) - 14 * bend[2]));
}

// The root of 3 times the summed squared deviations from the mean.
IMCL_INLINE span spread_of(const span *colours) {
    const span a = colours[0] - colours[1], b = colours[1] - colours[2],
               c = colours[2] - colours[0];
    return sqrt(a * a + b * b + c * c);
}

IMCL_INLINE span log2_of_power(span base, float exponent) {
    return exponent == 0 ? 0 : exponent * log2(base);
}

IMCL_INLINE span mertens_merit(const frame *source, const span *colours) {
    const float unit = COLOURS == 1 ? 1 : source->scale * 0.57735027f;
    const span saturation = COLOURS == 1 ? 1 : spread_of(colours);
    span squares = 0;
    UNROLLED (c, COLOURS) {
        const span off_centre = colours[c] * source->scale - 0.5f;
        squares += off_centre * off_centre;
    }
    const span exposedness = squares * (source->exposedness_exponent * (-M_LOG2E_F / 0.08f));
    return HAS_POWERS ? log2_of_power(saturation * unit, source->saturation_exponent) + exposedness
                      : saturation * exp2(exposedness) * (unit * CONTRAST_UNIT(source));
}

IMCL_INLINE span mertens_weights(const frame *source, span contrast, span merit) {
    const span power = log2_of_power(contrast * CONTRAST_UNIT(source), source->contrast_exponent);
    return (HAS_POWERS ? exp2(power + merit) : contrast * merit) + 1e-12f;
}

IMCL_INLINE span live_weights(const frame *source, const span *colours) {
    span brightest = colours[0];
    UNROLLED (c, COLOURS - 1)
        brightest = max(brightest, colours[c + 1]);
    const span off_centre = brightest * source->scale - 0.5f;
    const span deviation = COLOURS == 1 ? 1 : spread_of(colours) * (source->scale * (1.0f / 3));
    return 2.1213203f * deviation * exp2(off_centre * off_centre * (-6.25f * M_LOG2E_F)) + 1e-6f;
}

IMCL_INLINE strip read_strip(const frame *source, int x, int y) {
    strip read;
    float left[CHANNELS], right[CHANNELS];
    y = mirror(y, source->pixels.height);
    read_span(source->pixels, x, y, read.samples);
    read_beside(source->pixels, x, -1, y, left);
    read_beside(source->pixels, x, SPAN, y, right);
    UNROLLED (i, TONES) {
        read.tones[i] = VISIBLE_TONE(read.samples, i);
        if (TONES == COLOURS)
            read.samples[i] = read.tones[i]; // they count alike, and then share their registers
        read.left[i] = VISIBLE_TONE(left, i);
        read.right[i] = VISIBLE_TONE(right, i);
    }
    read.merit = IS_LIVE ? live_weights(source, read.samples) : mertens_merit(source, read.samples);
    return read;
}

// Where all are zero, the floor shares a pixel equally.
IMCL_INLINE span own_weights(const frame *source, int x, int y) {
    span weights;
    read_span(source->weights, x, mirror(y, source->weights.height), &weights);
    return weights < 0 ? NAN : weights + 1e-30f;
}

// `here` is the strip at (x, y).
IMCL_INLINE span weigh(const frame *source, int x, int y, const strip *above, const strip *here,
                       const strip *below) {
    if (HAS_OWN_WEIGHTS)
        return if_counted(here, own_weights(source, x, y));
    const span weights =
        IS_LIVE ? here->merit
                : mertens_weights(source, contrast_of(above, here, below), here->merit);
    return if_counted(here, weights * alpha_of(source, here));
}

IMCL_INLINE void weigh_block(const frame *source, int2 at, strip rows[BLOCK_ROWS],
                             span weights[BLOCK_ROWS]) {
    const strip above = read_strip(source, at.x, at.y - 1);
    UNROLLED (row, BLOCK_ROWS)
        rows[row] = read_strip(source, at.x, at.y + row);
    const strip below = read_strip(source, at.x, at.y + BLOCK_ROWS);
    weights[0] = weigh(source, at.x, at.y, &above, &rows[0], &rows[1]);
    weights[1] = weigh(source, at.x, at.y + 1, &rows[0], &rows[1], &below);
}

#endif
