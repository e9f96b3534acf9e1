// Stores a solved segment: as the carry for the next pass or, with IS_LAST set, as the results.
#ifndef IMCL_DISTANCE_STORE_CL
#define IMCL_DISTANCE_STORE_CL

#include "imcl/common/loops.cl"
#include "imcl/common/memory.cl"
#include "imcl/distance/envelope.cl"
#include "imcl/distance/place.cl"
#include "imcl/distance/sites.cl"

// With CUTS, `distances` is a mask: of those within the reach or, if it erodes, of those beyond.
typedef struct {
    float reach;
    uint erodes;
} ball_cut;

typedef struct {
    imcl_image carry, winners, distances, nearest;
    site_map sites;
    DISTANCE scale;
    ball_cut cut;
} outputs;

// The parameters that every pass starts with.
#define OUTPUTS                                                                                    \
    IMCL_IMAGE(carry), IMCL_IMAGE(winners), IMCL_IMAGE(distances), IMCL_IMAGE(nearest),            \
        global const uint *bitmap, global const int *before, global const int *after,              \
        global const uint *object, int4 size, DISTANCE scale, ball_cut cut
#define OPEN(name) IMCL_OPEN_AXES(name, AXIS_X, AXIS_Y, AXIS_Z)
#define OPEN_OUTPUTS                                                                               \
    {                                                                                              \
        OPEN(carry), OPEN(winners), OPEN(distances), OPEN(nearest), {bitmap, before, after, size}, \
            scale, cut                                                                             \
    }

// `count` positions of a line, from `start`.
typedef struct {
    place place;
    int line, start, count;
    uint inside;  // PER_LABEL, a bit for each that is not zero
    bool has_all; // even a signed transform's second run stores its sites
} run;

typedef WIDE(DISTANCE) lengths;

// One Newton step rounds the root correctly, or all but, on any device, and is faster than asking
// for correct rounding. The tiny term keeps 0 from dividing, and vanishes from any other cost.
IMCL_INLINE lengths root_of(lengths square) {
    if (sizeof(DISTANCE) == 8)
        return sqrt(square);
    const lengths inverse = rsqrt(square + 1e-20f), guess = square * inverse;
    return fma(fma(-guess, guess, square), 0.5f * inverse, guess);
}

IMCL_INLINE bool is_stored(run run, const envelope *best, int i) {
    return i < run.count && (!IS_INSIDE || run.has_all || best->least[i] != 0);
}

// Whether each of a segment's voxels is stored, and they are adjacent in memory.
IMCL_INLINE bool is_one_piece(const imcl_image *image, run run, const envelope *best, int bytes) {
    bool is_whole = IS_CONTIGUOUS && image->stride[ALONG] == bytes;
    UNROLLED (i, SEGMENT)
        is_whole &= is_stored(run, best, i);
    return is_whole;
}

// Stores a segment that has `channels` values for each voxel. One piece goes in vectors. Only a CPU
// can start them anywhere, so each number of values before the first has code of its own.
#define DEFINE_SEGMENT_WRITER(name, type, channels)                                                \
    IMCL_INLINE void name(const imcl_image *image, run run, const envelope *best,                  \
                          const type *values) {                                                    \
        enum { COUNT = SEGMENT * (channels) };                                                     \
        global uchar *to = address(image, run.place, run.line, opaque(run.start));                 \
        if (is_one_piece(image, run, best, (channels) * sizeof(type)) &&                           \
            ((channels) == 1 || image->channel_stride == sizeof(type))) {                          \
            global type *first = (global type *)to;                                                \
            const int unaligned = IMCL_IS_CPU ? 0 : -((size_t)to / sizeof(type)) % 4;              \
            UNROLLED (head, IMCL_IS_CPU ? 1 : 4)                                                   \
                if (head == unaligned) {                                                           \
                    UNROLLED (i, head)                                                             \
                        first[i] = values[i];                                                      \
                    UNROLLED (i, (COUNT - head) / 4)                                               \
                        VECTOR_AT(IMCL_JOIN(type, 4), first + head + 4 * i) =                      \
                            vload4(i, values + head);                                              \
                    UNROLLED (i, (COUNT - head) % 4)                                               \
                        first[COUNT - 1 - i] = values[COUNT - 1 - i];                              \
                }                                                                                  \
            return;                                                                                \
        }                                                                                          \
        UNROLLED (i, SEGMENT) {                                                                    \
            UNROLLED (c, channels)                                                                 \
                if (is_stored(run, best, i))                                                       \
                    *(global type *)(to + c * image->channel_stride) = values[i * (channels) + c]; \
            to += image->stride[ALONG];                                                            \
        }                                                                                          \
    }

#if CUTS
#define STORED uchar
#elif IS_LAST
#define STORED DISTANCE
#else
#define STORED CARRY
#endif

DEFINE_SEGMENT_WRITER(write_values, STORED, 1)
DEFINE_SEGMENT_WRITER(write_winners, int, 1)

// One site gives a finite cost to its whole line.
IMCL_INLINE bool has_sites(const envelope *best) {
    return best->least[0] < NO_SITE;
}

IMCL_INLINE void store_winners(const outputs *out, run run, const envelope *best) {
    int winners[SEGMENT];
    UNROLLED (i, SEGMENT)
        winners[i] = IS_LAST && !has_sites(best) ? -1 : min(best->winner[i], run.place.length - 1);
    run.has_all = true;
    write_winners(&out->winners, run, best, winners);
}

#if IS_LAST
#define SITE_CHANNELS (NEAREST_AXES + !NEAREST_AXES)
DEFINE_SEGMENT_WRITER(write_sites, NEAREST, SITE_CHANNELS)

// Follows the winners back through the passes: z gives y, and y gives x. Each step's loads are
// issued together, so that their waits overlap.
IMCL_INLINE void store_nearest(const outputs *out, run run, const envelope *best) {
    int site[SEGMENT][3];
#pragma unroll
    for (int i = 0; i < SEGMENT; i++) {
        // In a line with no site, the winner may lie past the end.
        const int winner = min(best->winner[i], run.place.length - 1);
        const int x = coordinate(run.place, run.line, winner, 0);
        const int y = coordinate(run.place, run.line, winner, 1);
        const int z = coordinate(run.place, run.line, winner, 2);
        site[i][AXIS_X] = x;
        site[i][AXIS_Y] = ALONG == 2 ? IMCL_PIXEL(int, out->winners, x, y, z) : y;
        site[i][AXIS_Z] = z;
    }
    // Along x, the winner is the site already.
#pragma unroll
    for (int i = 0; i < (ALONG > 0 ? SEGMENT : 0); i++) {
        const int x = site[i][AXIS_X];
        site[i][AXIS_X] =
            nearest_site(word_at(&out->sites, x, site[i][AXIS_Y], site[i][AXIS_Z]), x);
    }
    NEAREST coordinates[SEGMENT * SITE_CHANNELS];
    UNROLLED (i, SEGMENT)
        UNROLLED (axis, NEAREST_AXES)
            coordinates[i * NEAREST_AXES + axis] = has_sites(best) ? site[i][axis] : -1;
    write_sites(&out->nearest, run, best, coordinates);
}

IMCL_INLINE void store_segment(const outputs *out, run run, const envelope *best) {
    const DISTANCE scale = (IS_INSIDE ? -1 : 1) * (has_sites(best) ? out->scale : INFINITY);
    STORED distances[SEGMENT];
#pragma unroll
    for (int i = 0; i < SEGMENT; i += SIMD) {
        const lengths least = WIDE(IMCL_JOIN(convert_, DISTANCE))(WIDE_LOAD(best->least + i));
        const lengths square = IS_WEIGHTED && !has_sites(best) ? (lengths)1 : least;
        lengths found = scale * (IS_SQUARED ? square : root_of(square));
        if (PER_LABEL) {
            const WIDE(int) bits = (WIDE(int))(run.inside >> i) >> WIDE_COUNT(WIDE(int)) & 1;
            found = WIDE(IMCL_JOIN(convert_, DISTANCE))(bits) != 0
                        ? (SIGNS_LABELS ? -found : found)
                        : (SIGNS_LABELS ? found : (lengths)0);
        }
#if CUTS
        WIDE_STORE((WIDE(convert_uchar)(found <= out->cut.reach) ^ (uchar)out->cut.erodes) &
                       (uchar)1,
                   distances + i);
#else
        WIDE_STORE(found, distances + i);
#endif
    }
    if (HAS_DISTANCES)
        write_values(&out->distances, run, best, distances);
    if (NEAREST_AXES)
        store_nearest(out, run, best);
    if (GIVES_WINNERS)
        store_winners(out, run, best);
}
#else
IMCL_INLINE void store_segment(const outputs *out, run run, const envelope *best) {
    CARRY carries[SEGMENT];
#pragma unroll
    for (int i = 0; i < SEGMENT; i++)
        carries[i] = as_cost_bits(best->least[i]) | INSIDE_MARK;
    write_values(&out->carry, run, best, carries);
    if (GIVES_WINNERS)
        store_winners(out, run, best);
}
#endif

// The run's count may reach past the segment. With it a constant, whole ones need no checks.
IMCL_INLINE void store_whole_or_part(const outputs *out, run part, const envelope *best) {
    if (part.count >= SEGMENT)
        store_segment(out, (run){part.place, part.line, part.start, SEGMENT, part.inside}, best);
    else
        store_segment(out, part, best);
}

#endif
