// NumPy's .npy files. The last axis is x or, in a colour photo, the channels.
#include "common/report.h"
#include "io/formats.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 10000, ALIGNMENT = 64 };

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

static bool parse_type(const char *path, const char *text, imcl_type *type, bool *is_swapped) {
    char order = 0, code[16] = "";
    if (sscanf(text, "%*1['\"]%c%15[^'\"]", &order, code) != 2)
        return FAIL("%s: the header names no plain number type", path);
    *is_swapped = (order == '<' || order == '>') && order != native_order();
    for (size_t i = 0; i < COUNT(type_codes); i++) {
        *type = (imcl_type)i;
        if (!strcmp(code, type_codes[i]) || (*type == IMCL_U8 && !strcmp(code, "b1")))
            return true;
    }
    return FAIL("%s: dtype %c%s is not bool, an integer, float32 or float64", path, order, code);
}

static bool parse_shape(const char *path, const char *text, imcl_layout *layout) {
    int64_t shape[3];
    int axes = 0;
    if (*text++ != '(')
        return FAIL("%s: the header has no shape", path);
    for (; *(text += strspn(text, " ,L")) != ')'; axes++) {
        char *end = NULL;
        const int64_t size = strtoll(text, &end, 10);
        if (end == text || size < 0)
            return FAIL("%s: the header's shape is damaged", path);
        if (axes < 3)
            shape[axes] = size;
        text = end;
    }
    if (axes < 1 || axes > 3)
        return FAIL("%s: the array has %d axes; 1 to 3 are possible", path, axes);
    layout->axes = axes;
    for (int axis = 0; axis < axes; axis++)
        layout->size[axis] = shape[axes - 1 - axis];
    return true;
}

static bool read_array(stream *file, volume *image) {
    char header[MAX_HEADER_BYTES + 1];
    imcl_layout shape = imcl_layout_1d(IMCL_U8, 1);
    bool is_swapped = false;
    if (!read_header(file, header) ||
        !parse_type(file->path, value_of(header, "descr"), &shape.type, &is_swapped) ||
        !parse_shape(file->path, value_of(header, "shape"), &shape))
        return false;
    const char *order = value_of(header, "fortran_order");
    const bool is_fortran = !strncmp(order, "True", 4);
    if (!is_fortran && strncmp(order, "False", 5) != 0)
        return FAIL("%s: the header has no fortran_order", file->path);

    image->layout = imcl_layout_like(&shape, shape.type, 1);
    if (!read_pixels(file, is_swapped, image))
        return false;
    int64_t stride = (int64_t)imcl_type_size(shape.type);
    for (int axis = shape.axes - 1; is_fortran && axis >= 0; stride *= shape.size[axis--])
        image->layout.stride[axis] = stride;
    return true;
}

bool npy_read(const char *path, volume *image) {
    stream file;
    return stream_open(path, &file) && stream_close(&file, read_array(&file, image));
}

static bool narrow_to_floats(const char *path, volume *array) {
    volume floats = {0};
    const bool is_converted = volume_to_floats(path, array, &floats);
    volume_release(array);
    *array = floats;
    return is_converted;
}

bool npy_read_photo(stream *file, photo *picture) {
    volume *array = &picture->stored;
    const imcl_layout *axes = &array->layout;
    array->slope = 1;
    if (!read_array(file, array) ||
        (axes->type == IMCL_F64 && !narrow_to_floats(file->path, array)))
        return false;
    if (axes->type != IMCL_U8 && axes->type != IMCL_U16 && axes->type != IMCL_F32)
        return FAIL("%s: the array is %s, which has no white; use uint8, uint16 or floats",
                    file->path, imcl_type_name(axes->type));
    const int x = axes->axes == 3;
    if (axes->axes == 1 || (x && axes->size[0] > 4))
        return FAIL("%s: a picture's shape is (height, width), or (height, width, 3 or 4)",
                    file->path);
    picture->layout = imcl_layout_2d(axes->type, axes->size[x], axes->size[x + 1]);
    picture->layout.channels = x ? (int)axes->size[0] : 1;
    picture->layout.channel_stride = axes->stride[0];
    memcpy(picture->layout.stride, axes->stride + x, 2 * sizeof *axes->stride);
    picture->origin = array->pixels;
    return true;
}

static bool write_header(const volume *image, stream *file) {
    const imcl_layout *layout = &image->layout;
    char shape[96] = "", header[3 * ALIGNMENT];
    size_t used = 0;
    if (image->is_vector)
        used = (size_t)snprintf(shape, sizeof shape, "%d, ", layout->channels);
    for (int axis = layout->axes - 1; axis >= 0; axis--)
        used += (size_t)snprintf(shape + used, sizeof shape - used, "%" PRId64 ", ",
                                 layout->size[axis]);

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
    bool is_written = write_header(image, file);
    for (int channel = image->layout.channels - 1; is_written && channel >= 0; channel--)
        is_written = stream_write(file, (char *)image->pixels + (size_t)channel * plane, plane);
    return is_written;
}

bool npy_write_photo(const photo *picture, stream *file) {
    const imcl_layout *own = &picture->layout;
    volume array = {.layout = *own, .pixels = picture->origin};
    if (own->channels > 1)
        array.layout = imcl_layout_3d(own->type, own->channels, own->size[0], own->size[1]);
    return npy_write(&array, file);
}
