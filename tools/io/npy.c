// NumPy's .npy files. The last axis is x or, in a colour photo, the channels.
#include "common/report.h"
#include "io/formats.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 10000, ALIGNMENT = 64, MAX_AXES = 4 };

typedef struct array {
    imcl_type type;
    bool is_bool, is_swapped, is_fortran;
    int axes;
    int64_t shape[MAX_AXES];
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
        if (parsed->axes < MAX_AXES)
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

// The array's first `axes` axes are the image's, and one after them is its channels.
static bool read_values(stream *file, const array *parsed, int axes, volume *image) {
    imcl_layout *layout = &image->layout;
    *layout = imcl_layout_1d(parsed->type, 1);
    layout->axes = axes;
    for (int axis = 0; axis < axes; axis++)
        layout->size[axis] = parsed->shape[axes - 1 - axis];
    *layout =
        imcl_layout_like(layout, parsed->type, axes < parsed->axes ? (int)parsed->shape[axes] : 1);
    if (!read_pixels(file, parsed->is_swapped, image))
        return false;
    int64_t stride = (int64_t)imcl_type_size(parsed->type);
    for (int axis = axes - 1; parsed->is_fortran && axis >= 0; stride *= layout->size[axis--])
        layout->stride[axis] = stride;
    if (layout->channels > 1)
        layout->channel_stride = stride;
    return true;
}

static bool read_volume(stream *file, volume *image) {
    array parsed;
    if (!parse_header(file, &parsed))
        return false;
    if (parsed.axes < 1 || parsed.axes > 3)
        return FAIL("%s: the array has %d axes; 1 to 3 are possible", file->path, parsed.axes);
    return read_values(file, &parsed, parsed.axes, image);
}

bool npy_read(const char *path, volume *image) {
    stream file;
    return stream_open(path, &file) && stream_close(&file, read_volume(&file, image));
}

// The axes that are not colour, or 0.
static int picture_axes(const char *path, const array *parsed, bool is_colour_list) {
    const int axes = parsed->axes;
    const int64_t last = axes >= 2 && axes <= MAX_AXES ? parsed->shape[axes - 1] : 0;
    if (is_colour_list && (last == 3 || last == 4))
        return axes - 1;
    if (!is_colour_list && (axes == 2 || (axes == 3 && last >= 1 && last <= 4)))
        return 2;
    report("%s: %s", path,
           is_colour_list
               ? "the array needs 2 to 4 axes, of which the last is RGB or RGBA"
               : "a picture's shape is (height, width), or (height, width, 1 to 4 channels)");
    return 0;
}

bool npy_read_photo(stream *file, photo *picture) {
    array parsed;
    if (!parse_header(file, &parsed))
        return false;
    if (parsed.is_bool ||
        (parsed.type != IMCL_U8 && parsed.type != IMCL_U16 && parsed.type < IMCL_F32))
        return FAIL("%s: the array is %s; a picture is uint8, uint16, or floats with 1 as white",
                    file->path, parsed.is_bool ? "bool" : imcl_type_name(parsed.type));
    const int axes = picture_axes(file->path, &parsed, picture->is_colour_list);
    volume *stored = &picture->stored;
    stored->slope = 1;
    if (!axes || !read_values(file, &parsed, axes, stored))
        return false;
    if (parsed.type == IMCL_F64) {
        volume doubles = *stored;
        const bool is_converted = volume_to_floats(file->path, &doubles, stored);
        volume_release(&doubles);
        if (!is_converted)
            return false;
    }
    picture->layout = stored->layout;
    picture->origin = stored->pixels;
    return true;
}

// The channels are the first axis, the last one, or none.
static bool write_header(const imcl_layout *layout, bool are_first, bool are_last, stream *file) {
    char shape[96] = "", header[3 * ALIGNMENT];
    size_t used = 0;
    for (int axis = layout->axes - !are_first; axis >= -are_last; axis--)
        used += (size_t)snprintf(shape + used, sizeof shape - used, "%" PRId64 ", ",
                                 axis >= 0 && axis < layout->axes ? layout->size[axis]
                                                                  : layout->channels);

    enum { START = MAGIC_BYTES + 4 };
    used = START + (size_t)snprintf(header + START, sizeof header - START,
                                    "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s)}",
                                    native_order(), type_codes[layout->type], shape);
    const size_t total = (used / ALIGNMENT + 1) * ALIGNMENT;
    const unsigned char version_and_length[] = {1, 0, (unsigned char)(total - START), 0};
    memcpy(header, magic, MAGIC_BYTES);
    memcpy(header + MAGIC_BYTES, version_and_length, sizeof version_and_length);
    memset(header + used, ' ', total - used);
    header[total - 1] = '\n';
    return stream_write(file, header, total);
}

// A vector's parts go along the first axis in the array's own order, z first, as SciPy has them.
bool npy_write(const volume *image, stream *file) {
    const size_t plane = imcl_layout_bytes(&image->layout) / (size_t)image->layout.channels;
    bool is_written = write_header(&image->layout, image->is_vector, false, file);
    for (int channel = image->layout.channels - 1; is_written && channel >= 0; channel--)
        is_written = stream_write(file, (char *)image->pixels + (size_t)channel * plane, plane);
    return is_written;
}

bool npy_write_photo(const photo *picture, stream *file) {
    const imcl_layout *layout = &picture->layout;
    return write_header(layout, false, layout->channels > 1, file) &&
           stream_write(file, picture->origin, imcl_layout_bytes(layout));
}
