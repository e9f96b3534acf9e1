#include "io/reading.h"
#include "common/allocate.h"
#include "common/progress.h"
#include "common/report.h"
#include "io/colours.h"
#include "io/losses.h"
#include "io/nii_header.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SAMPLES 0x1p35

static bool check_index(const char *path, const char *noun, int64_t index, int64_t count) {
    return index < count ||
           FAIL("%s has %" PRId64 " %s%s, counted from 0, so there is no %s %" PRId64, path, count,
                noun, count > 1 ? "s" : "", noun, index);
}

static bool refuse_several(const char *path, const char *nouns, int64_t count, const char *option) {
    if (!*option)
        return FAIL("%s has %" PRId64 " %s; extract one with imcl convert", path, count, nouns);
    return FAIL("%s has %" PRId64 " %s; choose one with %s 0 to %" PRId64, path, count, nouns,
                option, count - 1);
}

bool check_part(const char *path, volume_part *part, const volume *image) {
    double samples = 1;
    for (const char *axis = "xyzct"; *axis; axis++) {
        if (volume_size_along(image, *axis) < 1)
            return FAIL("%s: the image is empty", path);
        samples *= (double)volume_size_along(image, *axis);
    }
    const int channels = image->layout.channels;
    if (samples > MAX_SAMPLES)
        return FAIL("%s: the header claims %.3g values; the limit is 2^35", path, samples);
    if (channels == INT_MAX)
        return FAIL("%s: the header claims 2^31 channels or more", path);
    if (part->takes_only_time && image->times == 1)
        part->time = EVERY_INDEX;
    if (part->channel_option && part->time == EVERY_INDEX && image->times > 1)
        return refuse_several(path, "time points", image->times, "--time");
    if (part->channel_option && part->channel == EVERY_INDEX && channels > 1 &&
        image->channel_kind != CHANNELS_COLOUR)
        return refuse_several(path, "channels", channels, part->channel_option);
    return check_index(path, "channel", part->channel, channels) &&
           check_index(path, "time point", part->time, image->times);
}

bool allocate_pixels(const char *path, volume *image) {
    image->pixels = allocate_quietly(volume_bytes(image));
    return image->pixels ||
           FAIL("%s: out of memory: the header claims %zu bytes", path, volume_bytes(image));
}

int64_t narrow_to_part(volume *image, char axis, volume_part *part) {
    int64_t *index = axis == 'c' ? &part->channel : &part->time;
    if ((axis != 'c' && axis != 't') || *index == EVERY_INDEX)
        return 0;
    const int64_t offset = *index * volume_stride_along(image, axis);
    volume_set_size(image, axis, 1);
    if (axis == 'c') {
        image->channel_kind = CHANNELS_PLAIN;
        nii_forget_values(image->nifti_header);
    }
    *index = EVERY_INDEX;
    return offset;
}

static void swap_bytes(void *samples, size_t bytes, size_t size) {
    for (size_t i = 0; size == 2 && i < bytes / 2; i++)
        ((uint16_t *)samples)[i] = __builtin_bswap16(((uint16_t *)samples)[i]);
    for (size_t i = 0; size == 4 && i < bytes / 4; i++)
        ((uint32_t *)samples)[i] = __builtin_bswap32(((uint32_t *)samples)[i]);
    for (size_t i = 0; size == 8 && i < bytes / 8; i++)
        ((uint64_t *)samples)[i] = __builtin_bswap64(((uint64_t *)samples)[i]);
}

bool read_pixels(stream *file, const char *order, bool is_swapped, volume_part *part,
                 volume *image) {
    if (!check_part(file->path, part, image) || !stream_may_hold(file, (double)volume_bytes(image)))
        return false;
    volume_set_order(image, order);
    if (part->is_header_enough)
        return true;
    // A part along the slowest axes lies in one piece.
    int64_t offset = 0;
    for (size_t i = strlen(order); i-- > 0;) {
        offset += narrow_to_part(image, order[i], part);
        if (volume_size_along(image, order[i]) > 1)
            break;
    }
    if (!allocate_pixels(file->path, image) || !stream_skip(file, offset))
        return false;
    const size_t bytes = volume_bytes(image), most = 1 << 24;
    for (size_t done = 0; done < bytes; done += most) {
        char *piece = (char *)image->pixels + done;
        const size_t count = bytes - done < most ? bytes - done : most;
        progress_set("reading", file->path, (double)done, (double)bytes);
        if (!stream_read(file, piece, count))
            return false;
        if (is_swapped)
            swap_bytes(piece, count, imcl_type_size(image->layout.type));
    }
    return stream_check_end(file);
}

static bool keep_only_part(const char *path, volume_part *part, volume *image) {
    volume view = *image, packed;
    const int64_t offset = narrow_to_part(&view, 'c', part) + narrow_to_part(&view, 't', part);
    if (part->is_header_enough) {
        *image = view;
        return true;
    }
    view.pixels = (char *)image->pixels + offset;
    if (part->channel_option && view.layout.channels > 1) {
        if (!volume_is_grey(&view))
            return refuse_several(
                path, view.layout.channels > 2 ? "colour channels" : "channels, grey and alpha",
                view.layout.channels, part->channel_option);
        narrow_to_part(&view, 'c', &(volume_part){.channel = 0});
    }
    if (volume_samples(&view) == volume_samples(image))
        return true;
    char order[VOLUME_AXES + 1];
    volume_get_order(&view, order);
    const bool is_packed = volume_pack(&view, order, &packed);
    volume_replace(image, &packed);
    return is_packed;
}

bool finish_reading(const char *path, volume_part *part, volume *image) {
    if (!keep_only_part(path, part, image))
        return false;
    if (!volume_fits_its_profile(image)) {
        image->notes.profile.size = 0;
        note_unread(image, "a colour profile for other channels");
    }
    return true;
}

bool parse_axes(const char *path, const char *text, int count, char letters[VOLUME_AXES + 1]) {
    if (strlen(text) != (size_t)count || count > VOLUME_AXES)
        return FAIL("%s has %d axes, and --axes names %zu", path, count, strlen(text));
    memset(letters, 0, VOLUME_AXES + 1);
    for (int i = 0; i < count; i++) {
        const char letter = (char)tolower((unsigned char)text[i]);
        if (!strchr("xyzct", letter) || strchr(letters, letter))
            return FAIL("--axes needs different letters of t, c, z, y and x, not \"%s\"", text);
        letters[i] = letter;
    }
    return true;
}
