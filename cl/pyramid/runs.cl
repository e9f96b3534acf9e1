// read_span and write_span or, included again, read_half_span and write_half_span.
//
// A run is RUN pixels. It starts inside the row, at a multiple of RUN. Past the row's end, the
// first pixel is read mirrored, unless the sheet is padded. The others are unspecified.
#define RUN_OF(name) IMCL_JOIN(name, RUN)
#define RUN_BITS RUN_OF(uint)
#define NAMED(verb) IMCL_JOIN(verb##_, RUN_TYPE)
#define SAMPLES(type)                                                                              \
    union {                                                                                        \
        RUN_OF(type) runs[CHANNELS];                                                               \
        type all[CHANNELS * RUN];                                                                  \
    }

// A GPU takes wide words only from rows of whole, aligned spans. A CPU takes them from any, up to
// the last run, which it goes through in a plain loop.
#if SPAN == 4
#define IS_WIDE(image, x) (image.order != SCATTERED)
#define FOR_RUN(i, needed) UNROLLED (i, RUN)
#define PACKED(type, at) (*(global RUN_OF(type) *)(at))
#else
#define IS_WIDE(image, x)                                                                          \
    (image.order == PADDED || (image.order != SCATTERED && x + RUN <= image.width))
#define FOR_RUN(i, needed) _Pragma("nounroll") for (int i = 0; i < min(RUN, needed); i++)
#define PACKED(type, at)                                                                           \
    (((global struct __attribute__((packed)) { RUN_OF(type) run; } *)(at))->run)
#endif

// A run that is not scattered lies in one part of RUN samples for each channel.
IMCL_INLINE global uchar *NAMED(part_of)(sheet image, int x, int y, int part) {
    return image.order == INTERLEAVED ? address_of(image, x, y, 0) + part * RUN * image.channel_step
                                      : address_of(image, x, y, part);
}

IMCL_INLINE RUN_TYPE NAMED(load)(const global uchar *at, int type) {
    if (type == TYPE_F32)
        return PACKED(float, at);
    if (type == TYPE_I16)
        return RUN_OF(convert_float)(PACKED(short, at));
    return type == TYPE_U16 ? RUN_OF(convert_float)(PACKED(ushort, at))
                            : RUN_OF(convert_float)(PACKED(uchar, at));
}

IMCL_INLINE void NAMED(read)(sheet image, int x, int y, RUN_TYPE *channels) {
    // For more channels, this would double the time that a CPU takes to compile fusion.
    if (SPAN > 4 && CHANNELS == 1 && image.order == SCATTERED && x + RUN <= image.width) {
#define SAMPLE(i) read_sample(image, x + i, y, 0)
        *channels = (RUN_TYPE)(EACH(RUN, SAMPLE));
        return;
    }
    if (!IS_WIDE(image, x)) {
        SAMPLES(float) gathered = {0};
        FOR_RUN (i, image.width - x + 1)
            FOR_CHANNELS (c, image)
                gathered.all[c * RUN + i] = read_sample(image, mirror(x + i, image.width), y, c);
        FOR_CHANNELS (c, image)
            channels[c] = gathered.runs[c];
        return;
    }
    SAMPLES(float) parts;
    FOR_CHANNELS (c, image)
        channels[c] = parts.runs[c] = NAMED(load)(NAMED(part_of)(image, x, y, c), image.type);
    if (image.order == INTERLEAVED) {
#define SORTED(i) parts.all[i * CHANNELS + c]
        UNROLLED (c, CHANNELS)
            channels[c] = (RUN_TYPE)(EACH(RUN, SORTED));
    }
}

// The samples are in the low bits. Integers round to the nearest, ties to even, and saturate.
IMCL_INLINE RUN_BITS NAMED(bits_of)(RUN_TYPE values, int type) {
    const float least = type == TYPE_I16 ? SHRT_MIN : 0;
    const float most = type == TYPE_U8 ? UCHAR_MAX : type == TYPE_U16 ? USHRT_MAX : SHRT_MAX;
    if (type == TYPE_I16)
        values = values == values ? values : 0;
    return RUN_OF(as_uint)(type == TYPE_F32 ? values : IMCL_ROUND_INTO_BITS(values, least, most));
}

IMCL_INLINE void NAMED(store)(RUN_BITS bits, global uchar *at, int type) {
    if (type == TYPE_F32)
        PACKED(uint, at) = bits;
    else if (type == TYPE_U8)
        PACKED(uchar, at) = RUN_OF(convert_uchar)(bits);
    else
        PACKED(ushort, at) = RUN_OF(convert_ushort)(bits);
}

IMCL_INLINE void NAMED(write)(sheet image, int x, int y, const RUN_TYPE *channels) {
    SAMPLES(uint) bits;
    FOR_CHANNELS (c, image)
        bits.runs[c] = NAMED(bits_of)(channels[c], image.type);
    if (!IS_WIDE(image, x)) {
        FOR_RUN (i, image.width - x)
            FOR_CHANNELS (c, image)
                if (x + i < image.width)
                    write_bits(image, x + i, y, c, bits.all[c * RUN + i]);
        return;
    }
#define MINGLED(i) bits.all[(c * RUN + i) % CHANNELS * RUN + (c * RUN + i) / CHANNELS]
    FOR_CHANNELS (c, image) {
        const RUN_BITS part =
            image.order == INTERLEAVED ? (RUN_BITS)(EACH(RUN, MINGLED)) : bits.runs[c];
        NAMED(store)(part, NAMED(part_of)(image, x, y, c), image.type);
    }
}
