// NumPy's .npy files. Unless the user names them, the axes are those of "tzyxc" that are there.
#include "common/report.h"
#include "io/formats.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 10000, ALIGNMENT = 64 };

typedef struct array {
    imcl_type type;
    bool is_bool, is_swapped, is_fortran;
    int axes;
    int64_t shape[VOLUME_AXES];
} array;

static const char magic[] = "\x93NUMPY";
static const char *const type_codes[] = {
    [IMCL_U8] = "u1",  [IMCL_I8] = "i1",  [IMCL_U16] = "u2", [IMCL_I16] = "i2", [IMCL_U32] = "u4",
    [IMCL_I32] = "i4", [IMCL_U64] = "u8", [IMCL_I64] = "i8", [IMCL_F32] = "f4", [IMCL_F64] = "f8",
};

static char native_order(void) {
    return is_little_endian() ? '<' : '>';
}

static bool read_header(stream *file, char header[MAX_HEADER_BYTES + 1]) {
    unsigned char start[MAGIC_BYTES + 2], length_bytes[4] = {0};
    if (!stream_read(file, start, sizeof start))
        return false;
    if (memcmp(start, magic, MAGIC_BYTES) != 0)
        return FAIL("%s: this is not a NumPy .npy file", file->path);
    const int version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return FAIL("%s: .npy version %d is unknown", file->path, version);
    if (!stream_read(file, length_bytes, version == 1 ? 2 : 4))
        return false;
    size_t length = 0;
    for (int i = 3; i >= 0; i--)
        length = length << 8 | length_bytes[i];
    if (length > MAX_HEADER_BYTES)
        return FAIL("%s: the header is %zu bytes long, too long for an image", file->path, length);
    header[length] = '\0';
    return stream_read(file, header, length);
}

// The text after `key` and its colon in the header's dictionary, or "".
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " \t\r\n") : "";
}

static bool parse_type(const char *path, const char *text, array *parsed) {
    char order = 0, code[16] = "";
    if (sscanf(text, "%*1['\"]%c%15[^'\"]", &order, code) != 2)
        return FAIL("%s: the header names no plain number type", path);
    parsed->is_bool = !strcmp(code, "b1");
    parsed->is_swapped = (order == '<' || order == '>') && order != native_order();
    for (size_t i = 0; i < COUNT(type_codes); i++) {
        parsed->type = (imcl_type)i;
        if (!strcmp(code, type_codes[i]) || (parsed->type == IMCL_U8 && parsed->is_bool))
            return true;
    }
    return FAIL("%s: dtype %c%s is not bool, an integer, float32 or float64", path, order, code);
}

static bool parse_shape(const char *path, const char *text, array *parsed) {
    if (*text++ != '(')
        return FAIL("%s: the header has no shape", path);
    for (; *(text += strspn(text, " ,L")) != ')'; parsed->axes++) {
        char *end = NULL;
        const int64_t size = strtoll(text, &end, 10);
        if (end == text || size < 0)
            return FAIL("%s: the header's shape is damaged", path);
        if (parsed->axes < VOLUME_AXES)
            parsed->shape[parsed->axes] = size;
        text = end;
    }
    return true;
}

static bool parse_header(stream *file, array *parsed) {
    char header[MAX_HEADER_BYTES + 1];
    *parsed = (array){0};
    if (!read_header(file, header) || !parse_type(file->path, value_of(header, "descr"), parsed) ||
        !parse_shape(file->path, value_of(header, "shape"), parsed))
        return false;
    const char *order = value_of(header, "fortran_order");
    parsed->is_fortran = !strncmp(order, "True", 4);
    return parsed->is_fortran || !strncmp(order, "False", 5) ||
           FAIL("%s: the header has no fortran_order", file->path);
}

static bool read_values(stream *file, const array *parsed, const char *letters, volume_part *part,
                        volume *image) {
    char order[VOLUME_AXES + 1] = "";
    image->layout.type = parsed->type;
    for (int i = 0; i < parsed->axes; i++) {
        volume_set_size(image, letters[i], parsed->shape[i]);
        order[parsed->is_fortran ? i : parsed->axes - 1 - i] = letters[i];
    }
    if (letters[parsed->axes - 1] == 'c' && image->layout.channels >= 3 &&
        image->layout.channels <= 4)
        image->channel_kind = CHANNELS_COLOUR;
    return read_pixels(file, order, parsed->is_swapped, part, image);
}

// Only a short last axis is taken for channels, and only where that is all that it can be.
static bool name_axes(const char *path, const array *parsed, const volume_part *part,
                      char letters[VOLUME_AXES + 1]) {
    if (parsed->axes < 1 || parsed->axes > VOLUME_AXES)
        return FAIL("%s: the array has %d axes; 1 to 5 are possible", path, parsed->axes);
    if (part->axes)
        return parse_axes(path, part->axes, parsed->axes, letters);
    const bool asks_time = part->time != EVERY_INDEX && !part->takes_only_time;
    const bool has_channels = part->channel != EVERY_INDEX || parsed->axes == VOLUME_AXES;
    const bool has_time =
        asks_time || (part->time != EVERY_INDEX && parsed->axes - has_channels > 3);
    const int spatial = parsed->axes - has_channels - has_time;
    const bool is_counted = spatial >= 1 && spatial <= 3;
    if (!is_counted || (has_channels && parsed->shape[parsed->axes - 1] > 4))
        return FAIL("%s: the array has %d axes; say what they are with --axes, such as --axes %s%s",
                    path, parsed->axes,
                    !is_counted ? ""
                    : has_time  ? "tc"
                                : "c",
                    &"tczyx"[VOLUME_AXES - (is_counted ? spatial : parsed->axes)]);
    const int64_t *shape = parsed->shape;
    if (spatial == 3 && parsed->axes == 3 && shape[2] >= 3 && shape[2] <= 4 && shape[0] >= 32 &&
        shape[1] >= 32)
        report("%s is taken as a stack of narrow slices; for a colour picture give --axes yxc",
               path);
    snprintf(letters, VOLUME_AXES + 1, "%s%s%s", has_time ? "t" : "", &"zyx"[3 - spatial],
             has_channels ? "c" : "");
    return true;
}

bool npy_read(const char *path, volume_part *part, volume *image) {
    stream file;
    array parsed;
    char letters[VOLUME_AXES + 1];
    return stream_open(path, &file) &&
           stream_close(&file, parse_header(&file, &parsed) &&
                                   name_axes(path, &parsed, part, letters) &&
                                   read_values(&file, &parsed, letters, part, image));
}

static const char *picture_axes(const char *path, const array *parsed, bool is_colour_list) {
    const int axes = parsed->axes;
    const int64_t last = axes >= 2 && axes <= 4 ? parsed->shape[axes - 1] : 0;
    if (is_colour_list && (last == 3 || last == 4))
        return &"zyxc"[4 - axes];
    if (!is_colour_list && (axes == 2 || (axes == 3 && last >= 1 && last <= 4)))
        return "yxc";
    report("%s: %s", path,
           is_colour_list
               ? "the array needs 2 to 4 axes, of which the last is RGB or RGBA"
               : "a picture's shape is (height, width), or (height, width, 1 to 4 channels)");
    return NULL;
}

static bool read_picture(stream *file, volume_part *part, photo *picture) {
    array parsed;
    char named[VOLUME_AXES + 1];
    if (!parse_header(file, &parsed))
        return false;
    if (parsed.is_bool)
        return FAIL("%s: the array is bool; a picture is uint8, uint16, or floats with 1 as white",
                    file->path);
    if (part->axes || part->time != EVERY_INDEX)
        return name_axes(file->path, &parsed, part, named) &&
               read_values(file, &parsed, named, part, &picture->stored);
    const char *letters = picture_axes(file->path, &parsed, picture->is_colour_list);
    return letters && read_values(file, &parsed, letters, part, &picture->stored);
}

bool npy_read_photo(const char *path, volume_part *part, photo *picture) {
    stream file;
    return stream_open(path, &file) && stream_close(&file, read_picture(&file, part, picture)) &&
           photo_settle(path, part, picture);
}

static bool write_array(const volume *image, const char *order, stream *file) {
    char shape[128] = "", header[4 * ALIGNMENT];
    size_t used = 0;
    for (size_t i = strlen(order); i-- > 0;)
        used += (size_t)snprintf(shape + used, sizeof shape - used, "%" PRId64 ", ",
                                 volume_size_along(image, order[i]));

    enum { START = MAGIC_BYTES + 4 };
    used = START + (size_t)snprintf(header + START, sizeof header - START,
                                    "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s)}",
                                    native_order(), type_codes[image->layout.type], shape);
    const size_t total = (used / ALIGNMENT + 1) * ALIGNMENT;
    const unsigned char version_and_length[] = {1, 0, (unsigned char)(total - START), 0};
    memcpy(header, magic, MAGIC_BYTES);
    memcpy(header + MAGIC_BYTES, version_and_length, sizeof version_and_length);
    memset(header + used, ' ', total - used);
    header[total - 1] = '\n';
    return stream_write(file, header, total) && volume_write_samples(image, order, file);
}

// A vector's parts go along the first axis in the array's own order, z first, as SciPy has them.
bool npy_write(const volume *image, stream *file, stream *data) {
    (void)data;
    volume view = *image;
    const bool is_vector = image->channel_kind == CHANNELS_VECTOR;
    if (is_vector) {
        view.pixels = (char *)view.pixels + (view.layout.channels - 1) * view.layout.channel_stride;
        view.layout.channel_stride *= -1;
    }
    char order[2 * VOLUME_AXES];
    snprintf(order, sizeof order, "%s%.*s%s%s", view.layout.channels > 1 && !is_vector ? "c" : "",
             view.layout.axes, "xyz", is_vector ? "c" : "", view.times > 1 ? "t" : "");
    return write_array(&view, order, file);
}

bool npy_write_photo(const photo *picture, stream *file) {
    const volume view = photo_as_volume(picture);
    return npy_write(&view, file, file);
}
