#include "common/report.h"
#include "io/formats.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PHOTO_PIXELS = 1 << 30 };

bool blob_copy(const void *bytes, size_t size, blob *copy) {
    free(copy->bytes);
    *copy = (blob){allocate(size + 1), size};
    if (copy->bytes)
        memcpy(copy->bytes, bytes, size);
    return copy->bytes != NULL;
}

bool photo_check_size(const char *path, const imcl_layout *shape) {
    return imcl_layout_pixels(shape) <= MAX_PHOTO_PIXELS ||
           FAIL("%s: the header claims %lldx%lld pixels; the limit is 2^30", path,
                (long long)shape->size[0], (long long)shape->size[1]);
}

bool photo_allocate(const imcl_layout *shape, imcl_type type, int channels, photo *picture) {
    picture->layout = picture->stored.layout = imcl_layout_like(shape, type, channels);
    picture->origin = picture->stored.pixels = allocate(imcl_layout_bytes(&picture->layout));
    return picture->origin != NULL;
}

void photo_flip(photo *picture, int axis) {
    imcl_layout *layout = &picture->layout;
    picture->origin = (char *)picture->origin + (layout->size[axis] - 1) * layout->stride[axis];
    layout->stride[axis] = -layout->stride[axis];
}

bool photo_read(const char *path, bool is_colour_list, photo *picture) {
    *picture = (photo){.is_colour_list = is_colour_list};
    const format *found = format_of(path);
    if (!found || !found->read_photo)
        return FAIL("%s: a picture's name must end in " PHOTO_ENDINGS, path);
    stream file;
    if (stream_open(path, &file) && stream_close(&file, found->read_photo(&file, picture)) &&
        exif_turn_upright(picture))
        return true;
    photo_release(picture);
    return false;
}

bool photo_is_array(const char *path) {
    return format_of(path)->deepest == IMCL_F32;
}

bool photo_create_for(const char *path, photo *model, imcl_type type, photo *picture) {
    if (model->layout.size[2] > 1 && !photo_is_array(path))
        return FAIL("%s cannot hold a stack of pictures; use .npy", path);
    *picture = (photo){.notes = model->notes};
    model->notes = (photo_notes){0};
    const imcl_type deepest = format_of(path)->deepest;
    return photo_allocate(&model->layout, type < deepest ? type : deepest, model->layout.channels,
                          picture);
}

static bool write_in_its_format(const void *picture, stream *file) {
    return format_of(file->path)->write_photo(picture, file);
}

bool photo_write(output *file, const photo *picture) {
    return output_write_with(file, write_in_its_format, picture);
}

void photo_release(photo *picture) {
    volume_release(&picture->stored);
    free(picture->notes.exif.bytes);
    free(picture->notes.profile.bytes);
    for (int i = 0; i < COLOUR_CHUNKS; i++)
        free(picture->notes.colour_chunks[i].bytes);
    *picture = (photo){0};
}
