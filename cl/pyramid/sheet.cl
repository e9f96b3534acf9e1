// A sheet is a 2D image of up to CHANNELS channels, which is read and written as spans of floats.
// Its type, channels and order are constants wherever they can be, so their branches fold away.
#ifndef IMCL_PYRAMID_SHEET_CL
#define IMCL_PYRAMID_SHEET_CL

#include "imcl/common/convert.cl"
#include "imcl/pyramid/span.cl"

// These and sheet_view are also in src/ops/pyramid/sheet.h. A padded sheet is planar, has rows of
// whole, aligned spans, and may be read a span outside them.
enum { TYPE_U8, TYPE_U16, TYPE_I16, TYPE_F32, TYPE_MIXED };
enum { SCATTERED, INTERLEAVED, PLANAR, PADDED };

typedef struct {
    long offset;
    int step, pitch, channel_step;
} sheet_view;

typedef struct {
    global uchar *origin;
    int step, pitch, channel_step; // in bytes
    int width, height;
    int type, channels, order;
} sheet;

// Compilers may unroll a function before they know its caller's constants, so the bound is fixed.
#define FOR_CHANNELS(c, image)                                                                     \
    UNROLLED (c, CHANNELS)                                                                         \
        if (c < (image).channels)

IMCL_INLINE int type_bytes(int type) {
    return type == TYPE_U8 ? 1 : type == TYPE_F32 ? 4 : 2;
}

IMCL_INLINE sheet open_sheet(global uchar *buffer, sheet_view view, int2 size, int type,
                             int channels, int order) {
    sheet made = {buffer + view.offset,
                  view.step,
                  view.pitch,
                  view.channel_step,
                  size.x,
                  size.y,
                  type,
                  channels,
                  order};
    if (order != SCATTERED)
        made.step = type_bytes(type) * (order == INTERLEAVED ? channels : 1);
    if (order == INTERLEAVED)
        made.channel_step = type_bytes(type);
    return made;
}

IMCL_INLINE int2 size_of(sheet image) {
    return (int2)(image.width, image.height);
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
    global uchar *first = image.origin + (long)channel * image.channel_step;
    if (image.order == PADDED)
        return first + (uint)(y * image.pitch) + (long)x * image.step;
    return first + (long)y * image.pitch + (long)x * image.step;
}

IMCL_INLINE float read_sample(sheet image, int x, int y, int channel) {
    const global uchar *at = address_of(image, x, y, channel);
    if (image.type == TYPE_F32)
        return *(const global float *)at;
    if (image.type == TYPE_I16)
        return *(const global short *)at;
    return image.type == TYPE_U16 ? *(const global ushort *)at : *at;
}

IMCL_INLINE void write_bits(sheet image, int x, int y, int channel, uint bits) {
    global uchar *at = address_of(image, x, y, channel);
    if (image.type == TYPE_F32)
        *(global uint *)at = bits;
    else if (image.type == TYPE_U8)
        *at = bits;
    else
        *(global ushort *)at = bits;
}

// A pixel `distance` from `x`. Outside the row it is mirrored or, in a padded sheet, unspecified.
IMCL_INLINE void read_beside(sheet image, int x, int distance, int y, float *channels) {
    if (image.order == PADDED)
        image.origin += distance * image.step;
    else
        x = mirror(x + distance, image.width);
    FOR_CHANNELS (c, image)
        channels[c] = read_sample(image, x, y, c);
}

#define RUN SPAN
#define RUN_TYPE span
#include "imcl/pyramid/runs.cl"
#undef RUN
#undef RUN_TYPE

#define RUN HALF_SPAN
#define RUN_TYPE half_span
#include "imcl/pyramid/runs.cl"

#endif
