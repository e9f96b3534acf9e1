// A sheet is a 2D image of up to 4 channels, which is read and written as spans of floats.
// Its type, channels and order are constants wherever they can be, so their branches fold away.
#ifndef IMCL_PYRAMID_SHEET_CL
#define IMCL_PYRAMID_SHEET_CL

#include "imcl/pyramid/span.cl"

// These and sheet_view are also in src/ops/pyramid/sheet.h. Unless a sheet is scattered, its rows
// are made of whole, aligned spans.
enum { TYPE_U8, TYPE_U16, TYPE_I16, TYPE_F32, TYPE_MIXED };
enum { SCATTERED, INTERLEAVED, PLANAR };
enum { MAX_CHANNELS = 4 };

typedef struct {
    long offset;
    int step, pitch, channel_step;
} sheet_view;

typedef struct {
    global uchar *origin;
    int step, pitch, channel_step; // in bytes
    int2 size;
    int type, channels, order;
} sheet;

IMCL_INLINE int type_bytes(int type) {
    return type == TYPE_U8 ? 1 : type == TYPE_F32 ? 4 : 2;
}

IMCL_INLINE sheet open_sheet(global uchar *buffer, sheet_view view, int2 size, int type,
                             int channels, int order) {
    sheet made = {buffer + view.offset,
                  view.step,
                  view.pitch,
                  view.channel_step,
                  size,
                  type,
                  channels,
                  order};
    if (order != SCATTERED)
        made.step = type_bytes(type) * (order == PLANAR ? 1 : channels);
    if (order == INTERLEAVED)
        made.channel_step = type_bytes(type);
    return made;
}

IMCL_INLINE sheet from_channel(sheet whole, int first) {
    whole.origin += (long)first * whole.channel_step;
    return whole;
}

// Reflects at both ends without repeating the edge. It is right up to twice the length outside.
IMCL_INLINE int mirror(int place, int length) {
    const int last = length - 1;
    return min((int)abs(last - (int)abs(last - (int)abs(place))), last);
}

IMCL_INLINE global uchar *address_of(sheet image, int x, int y, int channel) {
    return image.origin + (long)y * image.pitch + (long)x * image.step +
           (long)channel * image.channel_step;
}

#define FOR_TYPE(type, action)                                                                     \
    if (type == TYPE_U8) {                                                                         \
        action(uchar);                                                                             \
    } else if (type == TYPE_U16) {                                                                 \
        action(ushort);                                                                            \
    } else if (type == TYPE_I16) {                                                                 \
        action(short);                                                                             \
    } else {                                                                                       \
        action(float);                                                                             \
    }

// A GPU needs the alignment for one wide access. A CPU does not, and its buffers may lack it.
#if SPAN == 4
#define LOAD_RUN(type, count, at) (*(global IMCL_JOIN(type, count) *)(at))
#define STORE_RUN(type, count, run, at) (*(global IMCL_JOIN(type, count) *)(at) = (run))
#else
#define LOAD_RUN(type, count, at) IMCL_JOIN(vload, count)(0, (global type *)(at))
#define STORE_RUN(type, count, run, at) IMCL_JOIN(vstore, count)(run, 0, (global type *)(at))
#endif

// `count` pixels that are not scattered lie in one run of `count` samples for each channel.
IMCL_INLINE global uchar *address_of_run(sheet image, int x, int y, int count, int run) {
    return image.order == PLANAR ? address_of(image, x, y, run)
                                 : address_of(image, x, y, 0) + run * count * image.channel_step;
}

// Where sample `i` of a run belongs, with the channels one after the other.
IMCL_INLINE int planar_index(sheet image, int count, int run, int i) {
    const int sample = run * count + i;
    return image.order == PLANAR ? sample
                                 : sample % image.channels * count + sample / image.channels;
}

// Reads 1, HALF_SPAN or SPAN pixels. One pixel may lie outside the row, and is then mirrored.
// More start inside it, at a multiple of their count; those past its end are unspecified.
IMCL_INLINE void read_pixels(sheet image, int x, int y, int count, float *samples) {
    if (image.order == SCATTERED || count == 1) {
#define GATHER(type)                                                                               \
    UNROLLED (i, count)                                                                            \
        UNROLLED (c, image.channels)                                                               \
    samples[c * count + i] = *(global type *)address_of(image, mirror(x + i, image.size.x), y, c)
        FOR_TYPE(image.type, GATHER)
        return;
    }
    UNROLLED (run, image.channels) {
        global uchar *at = address_of_run(image, x, y, count, run);
        float values[SPAN];
#define LOAD(type)                                                                                 \
    if (count == SPAN)                                                                             \
        SPAN_OF(vstore)(SPAN_OF(convert_float)(LOAD_RUN(type, SPAN, at)), 0, values);              \
    else                                                                                           \
        HALF_OF(vstore)(HALF_OF(convert_float)(LOAD_RUN(type, HALF_SPAN, at)), 0, values)
        FOR_TYPE(image.type, LOAD)
        UNROLLED (i, count)
            samples[planar_index(image, count, run, i)] = values[i];
    }
}

// The samples fit the sheet's type.
IMCL_INLINE void write_pixels(sheet image, int x, int y, int count, const float *samples) {
    if (image.order == SCATTERED) {
#define SCATTER(type)                                                                              \
    UNROLLED (i, count)                                                                            \
        UNROLLED (c, image.channels)                                                               \
            if (x + i < image.size.x)                                                              \
    *(global type *)address_of(image, x + i, y, c) = samples[c * count + i]
        FOR_TYPE(image.type, SCATTER)
        return;
    }
    UNROLLED (run, image.channels) {
        global uchar *at = address_of_run(image, x, y, count, run);
        float values[SPAN];
        UNROLLED (i, count)
            values[i] = samples[planar_index(image, count, run, i)];
#define STORE(type)                                                                                \
    if (count == SPAN)                                                                             \
        STORE_RUN(type, SPAN, SPAN_OF(convert_##type)(SPAN_OF(vload)(0, values)), at);             \
    else                                                                                           \
        STORE_RUN(type, HALF_SPAN, HALF_OF(convert_##type)(HALF_OF(vload)(0, values)), at)
        FOR_TYPE(image.type, STORE)
    }
}

// Integers round to the nearest, ties to even, and saturate. NaN becomes 0.
IMCL_INLINE span fit_to_type(span values, int type) {
    if (type == TYPE_F32)
        return values;
    const float least = type == TYPE_I16 ? SHRT_MIN : 0;
    const float most = type == TYPE_U8 ? UCHAR_MAX : type == TYPE_U16 ? USHRT_MAX : SHRT_MAX;
    const float no_fraction = 0x1.8p23f;
    return clamp(values == values ? values : 0, least, most) + no_fraction - no_fraction;
}

IMCL_INLINE void read_span(sheet image, int x, int y, span *channels) {
    float samples[MAX_CHANNELS * SPAN];
    read_pixels(image, x, y, SPAN, samples);
    UNROLLED (c, image.channels)
        channels[c] = SPAN_OF(vload)(c, samples);
}

IMCL_INLINE void read_half_span(sheet image, int x, int y, half_span *channels) {
    float samples[MAX_CHANNELS * HALF_SPAN];
    read_pixels(image, x, y, HALF_SPAN, samples);
    UNROLLED (c, image.channels)
        channels[c] = HALF_OF(vload)(c, samples);
}

IMCL_INLINE void write_span(sheet image, int x, int y, const span *channels) {
    float samples[MAX_CHANNELS * SPAN];
    UNROLLED (c, image.channels)
        SPAN_OF(vstore)(fit_to_type(channels[c], image.type), c, samples);
    write_pixels(image, x, y, SPAN, samples);
}

IMCL_INLINE void write_half_span(sheet image, int x, int y, const half_span *channels) {
    float samples[MAX_CHANNELS * HALF_SPAN];
    UNROLLED (c, image.channels)
        HALF_OF(vstore)(fit_to_type((span)(channels[c], channels[c]), image.type).lo, c, samples);
    write_pixels(image, x, y, HALF_SPAN, samples);
}

#endif
