// The caller's frames, and the caller's weights if there are any, as kernel parameters.
#ifndef IMCL_FUSION_FRAMES_CL
#define IMCL_FUSION_FRAMES_CL

#include "imcl/fusion/planes.cl"

// imcl_bracket in src/ops/fusion/launch.c. With 32 SLOTS, a kernel's parameters just fit in 1,024
// bytes, so an offset is two halves that need no padding.
typedef struct {
    ulong types; // two bits for each frame
    sheet_view weights;
    int width, height, count;
    float exponents[3];
    struct {
        uint offset[2];
        int steps[3];
    } frames[SLOTS];
} bracket_view;

#define FOUR_FRAMES(each, high) each(high##0) each(high##1) each(high##2) each(high##3)
#define EIGHT_FRAMES(each, high)                                                                   \
    FOUR_FRAMES(each, high) each(high##4) each(high##5) each(high##6) each(high##7)
// Their numbers are octal.
#if SLOTS == 8
#define ALL_FRAMES(each) EIGHT_FRAMES(each, 00)
#else
#define ALL_FRAMES(each)                                                                           \
    EIGHT_FRAMES(each, 00) EIGHT_FRAMES(each, 01) EIGHT_FRAMES(each, 02) EIGHT_FRAMES(each, 03)
#endif

#define FRAME_PARAMETER(number) global uchar *frame_##number,
#define BRACKET_PARAMETERS                                                                         \
    ALL_FRAMES(FRAME_PARAMETER) global uchar *weights_buffer, const bracket_view bracket
#define BRACKET_SIZE ((int2)(bracket.width, bracket.height))

typedef struct {
    sheet pixels, weights;
    float scale; // to the range from 0 to 1
    float contrast_exponent, saturation_exponent, exposedness_exponent;
} frame;

IMCL_INLINE float full_range(int type) {
    return type == TYPE_U8 ? UCHAR_MAX : type == TYPE_U16 ? USHRT_MAX : 1;
}

typedef struct {
    global uchar *buffer;
    sheet_view view;
} frame_place;

#define FRAME_VIEW(of)                                                                             \
    { upsample(of.offset[1], of.offset[0]), of.steps[0], of.steps[1], of.steps[2] }
#define FRAME_PLACE(number) ((frame_place){frame_##number, FRAME_VIEW(bracket.frames[number])})

// A kernel starts with LIST_FRAMES, and hands PASS_BRACKET to its functions.
#if GROUP == 1 || defined(__NV_CL_C_VERSION)

#define LIST_FRAMES
#define FRAME_ARGUMENT(number) frame_##number,
#define BRACKET BRACKET_PARAMETERS
#define PASS_BRACKET ALL_FRAMES(FRAME_ARGUMENT) weights_buffer, bracket

// A switch, because parameters that are indexed by a variable would be copied to slow memory.
IMCL_INLINE frame_place place_of(BRACKET, int index) {
    frame_place place = {0};
    switch (index) {
#define PICK_FRAME(number)                                                                         \
    case number:                                                                                   \
        place = FRAME_PLACE(number);                                                               \
        break;
        ALL_FRAMES(PICK_FRAME)
    }
    return place;
}

#else

// Other GPUs hold parameters in registers until their last use, so that use comes at once.
#define LIST_FRAME(number)                                                                         \
    if (number < bracket.count)                                                                    \
        places[number] = FRAME_PLACE(number);
#define LIST_FRAMES                                                                                \
    local frame_place places[SLOTS];                                                               \
    if (get_local_id(0) == 0) {                                                                    \
        ALL_FRAMES(LIST_FRAME)                                                                     \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE)
#define BRACKET                                                                                    \
    const local frame_place *places, global uchar *weights_buffer, const bracket_view bracket
#define PASS_BRACKET places, weights_buffer, bracket

IMCL_INLINE frame_place place_of(BRACKET, int index) {
    return places[index];
}

#endif

IMCL_INLINE frame open_frame(BRACKET, int index) {
    const frame_place place = place_of(PASS_BRACKET, index);
    const int type = FRAME_TYPE == TYPE_MIXED ? bracket.types >> 2 * index & 3 : FRAME_TYPE;
    const sheet weights =
        open_sheet(weights_buffer, bracket.weights, BRACKET_SIZE, WEIGHTS_TYPE, 1, WEIGHTS_ORDER);
    return (frame){open_sheet(place.buffer, place.view, BRACKET_SIZE, type, CHANNELS, FRAME_ORDER),
                   from_channel(weights, index),
                   1 / full_range(type),
                   bracket.exponents[0],
                   bracket.exponents[1],
                   bracket.exponents[2]};
}

#endif
