#include "common/allocate.h"
#include "common/progress.h"
#include "common/report.h"
#include "io/formats.h"
#include "io/values.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PHOTO_PIXELS = 1 << 30 };

bool photo_check_size(const char *path, const imcl_layout *shape) {
    return imcl_layout_pixels(shape) <= MAX_PHOTO_PIXELS ||
           FAIL("%s: the header claims %lldx%lld pixels; the limit is 2^30", path,
                (long long)shape->size[0], (long long)shape->size[1]);
}

bool photo_allocate(const imcl_layout *shape, imcl_type type, int channels, photo *picture) {
    picture->layout = picture->stored.layout = imcl_layout_like(shape, type, channels);
    picture->stored.times = 1;
    picture->stored.slope = 1;
    picture->stored.channel_kind = CHANNELS_COLOUR;
    picture->origin = picture->stored.pixels = allocate(imcl_layout_bytes(&picture->layout));
    return picture->origin != NULL;
}

void photo_flip(photo *picture, int axis) {
    imcl_layout *layout = &picture->layout;
    picture->origin = (char *)picture->origin + (layout->size[axis] - 1) * layout->stride[axis];
    layout->stride[axis] = -layout->stride[axis];
}

// An attribute or an element.
static void reset_xmp_orientation(blob xmp) {
    char *found = xmp.size ? strstr((char *)xmp.bytes, "tiff:Orientation") : NULL;
    if (found)
        found += strlen("tiff:Orientation");
    if (found && *(found += strspn(found, "=\"'> ")) >= '2' && *found <= '8')
        *found = '1';
}

// Orientations from 5 to 8 are those from 1 to 4, after a transposition.
void photo_turn(photo *picture, unsigned orientation) {
    if (orientation < 2 || orientation > 8)
        return;
    reset_xmp_orientation(picture->stored.notes.xmp);
    const imcl_layout stored = picture->layout;
    for (int axis = 0; axis < 2 && orientation > 4; axis++) {
        picture->layout.size[axis] = stored.size[1 - axis];
        picture->layout.stride[axis] = stored.stride[1 - axis];
    }
    if (orientation % 4 == 2 || orientation % 4 == 3)
        photo_flip(picture, 0);
    if (orientation % 4 == 3 || orientation % 4 == 0)
        photo_flip(picture, 1);
}

volume photo_as_volume(const photo *picture) {
    volume view = picture->stored;
    view.layout = picture->layout;
    view.pixels = picture->origin;
    return view;
}

bool photo_settle(const char *path, volume_part *part, photo *picture) {
    volume *stored = &picture->stored;
    if (!finish_reading(path, part, stored))
        return false;
    const imcl_type type = stored->layout.type;
    if (type != IMCL_U8 && type != IMCL_U16 && !imcl_type_is_float(type))
        return FAIL("%s is %s; a picture is uint8, uint16, or floats with 1 as white", path,
                    imcl_type_name(type));
    if (stored->times > 1)
        return FAIL("%s has %lld time points; choose one with --time", path,
                    (long long)stored->times);
    if (stored->layout.channels > 4)
        return FAIL("%s has %d channels; choose one with --channel", path, stored->layout.channels);
    if (type == IMCL_F64 && !volume_change_type(path, stored, IMCL_F32, ROUNDED))
        return false;
    picture->layout = stored->layout;
    for (int axis = 0; axis < 3; axis++)
        picture->layout.spacing[axis] = 1;
    picture->origin = stored->pixels;
    return true;
}

bool photo_read(const char *path, volume_part part, bool is_colour_list, photo *picture) {
    *picture = (photo){.stored = BLANK_VOLUME, .is_colour_list = is_colour_list};
    const file_ending *ending = ending_of(path);
    if (!ending || !ending->format->read_photo)
        return FAIL("%s: a picture's name must end in " PHOTO_ENDINGS, path);
    progress_set("reading", path, 0, 0);
    if (check_input(path, &part) && ending->format->read_photo(path, &part, picture))
        return true;
    photo_release(picture);
    return false;
}

bool photo_is_array(const char *path) {
    return ending_of(path)->format->read == npy_read;
}

bool photo_create_for(const char *path, photo *model, imcl_type type, photo *picture) {
    if (model->layout.size[2] > 1 && !photo_is_array(path))
        return FAIL("%s cannot hold a stack of pictures; use .npy", path);
    *picture = (photo){.stored.notes = model->stored.notes};
    model->stored.notes = (photo_notes){0};
    memcpy(picture->stored.unread, model->stored.unread, sizeof model->stored.unread);
    const imcl_type deepest = ending_of(path)->format->deepest;
    return photo_allocate(&model->layout, type < deepest ? type : deepest, model->layout.channels,
                          picture);
}

static bool write_in_its_format(const void *picture, stream *file) {
    return ending_of(file->path)->format->write_photo(picture, file);
}

bool photo_write(output *file, const photo *picture) {
    if (!photo_is_array(output_path(file)))
        output_note_losses(file, &picture->stored);
    return output_write_with(file, write_in_its_format, picture);
}

void photo_release(photo *picture) {
    volume_release(&picture->stored);
    *picture = (photo){0};
}
