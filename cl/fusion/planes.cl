// The pyramids from level 1 up, as planes of floats in one buffer: see src/ops/fusion/plan.c.
//
// A level has the frames' weights, then each frame's channels. Under alpha the colours are
// multiplied by it, so that a pixel which does not count reaches no coarser one. A level's result
// replaces its first weights, and has spare planes before them if they are too few.
//
// A read past a row's end may race with another item's write. What it gives is always dropped.
#ifndef IMCL_FUSION_PLANES_CL
#define IMCL_FUSION_PLANES_CL

#include "imcl/pyramid/sheet.cl"

#define HAS_ALPHA (CHANNELS % 2 == 0)
#define COLOURS (CHANNELS - HAS_ALPHA)
#define ALPHA (CHANNELS - 1)
// Knowing that there is a frame saves the compiler a test, and its registers.
#define FOR_FRAMES(index, count) for (int index = 0; index < max(count, 1); index++)

typedef struct {
    sheet first_plane;
    int frames;
} level;

IMCL_INLINE int spare_planes(int frames) {
    return max(COLOURS - frames, 0);
}

IMCL_INLINE level open_level(global uchar *buffer, int2 size, int frames, int number) {
    const int planes = spare_planes(frames) + frames * (1 + CHANNELS);
    sheet_view view = {0, sizeof(float), 0, 0};
    for (int i = 0; i < number; i++) {
        view.offset += (long)planes * view.channel_step + (PLANE_ORDER == PADDED) * sizeof(span);
        size = (size + 1) >> 1;
        view.pitch = sizeof(float) * (PLANE_ORDER == PADDED ? (size.x + SPAN - 1) & -SPAN : size.x);
        view.channel_step = view.pitch * size.y;
    }
    return (level){open_sheet(buffer, view, size, TYPE_F32, 1, PLANE_ORDER), frames};
}

IMCL_INLINE sheet planes_of(level at, int first, int count) {
    at.first_plane.channels = count;
    return from_channel(at.first_plane, first);
}

// Counts the weights and channels of all frames together.
IMCL_INLINE sheet input_plane(level at, int index) {
    return planes_of(at, spare_planes(at.frames) + index, 1);
}

IMCL_INLINE sheet weight_plane(level at, int frame) {
    return input_plane(at, frame);
}

IMCL_INLINE sheet frame_planes(level at, int frame) {
    return planes_of(at, spare_planes(at.frames) + at.frames + frame * CHANNELS, CHANNELS);
}

IMCL_INLINE sheet result_planes(level at) {
    return planes_of(at, 0, COLOURS);
}

// For sums of weights or of alpha. What has none, or so little that it underflows, counts as 0.
#define INVERSE(total) ((total) < 0x1p-120f ? 0 : 1 / (total))

#endif
