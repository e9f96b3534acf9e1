// PNG and JPEG files, as photos and as volumes.
#include "common/report.h"
#include "io/exif.h"
#include "io/formats.h"
#include "io/values.h"

static bool decode(const char *path, volume_part *part, photo *picture) {
    stream file;
    return stream_open(path, &file) &&
           stream_close(&file, ending_of(path)->format->decode(&file, picture)) &&
           check_part(path, part, &picture->stored);
}

bool picture_read_photo(const char *path, volume_part *part, photo *picture) {
    return decode(path, part, picture) && photo_settle(path, part, picture) && exif_apply(picture);
}

bool picture_read(const char *path, volume_part *part, volume *image) {
    photo picture = {.keeps_indices = part->channel == EVERY_INDEX};
    bool is_read = decode(path, part, &picture) && exif_apply(&picture);
    *image = picture.stored;
    if (is_read &&
        (picture.origin != image->pixels || picture.layout.size[0] != image->layout.size[0] ||
         picture.layout.stride[0] != image->layout.stride[0])) {
        const volume turned = photo_as_volume(&picture);
        volume packed;
        is_read = volume_pack(&turned, "cxy", &packed);
        volume_replace(image, &packed);
    }
    return is_read;
}

bool picture_write(const volume *image, stream *file, stream *data) {
    (void)data;
    const file_format *own = ending_of(file->path)->format;
    const imcl_layout *layout = &image->layout;
    if (layout->size[2] > 1 || image->times > 1)
        return FAIL("%s: %s holds one picture, and no stack; use .tif, or --preview to see a slice",
                    file->path, own->name);
    // Three are taken as RGB, which SimpleITK saves as a vector. No channel is taken for alpha.
    if (layout->channels > 4 ||
        (layout->channels % 2 == 0 && image->channel_kind != CHANNELS_COLOUR))
        return FAIL("%s: %s holds grey or colour, and these %d channels are neither; use .tif, or "
                    "--channel",
                    file->path, own->name, layout->channels);
    if (imcl_type_is_float(layout->type) && volume_range(image).has_fractions)
        return FAIL("%s: %s cannot hold values that are not whole numbers; use .tif, or --type u8, "
                    "which imcl convert needs with --round",
                    file->path, own->name);
    const imcl_type type = imcl_type_size(layout->type) == 1 ? IMCL_U8 : own->deepest;
    volume narrowed = {0};
    photo picture = {0};
    const bool is_written = photo_check_size(file->path, layout) &&
                            volume_to_type(file->path, image, type, EXACTLY, &narrowed) &&
                            volume_pack(&narrowed, "cxy", &picture.stored);
    volume_release(&narrowed);
    const photo view = {.stored.notes = image->notes,
                        .layout = picture.stored.layout,
                        .origin = picture.stored.pixels};
    const bool is_done = is_written && own->write_photo(&view, file);
    photo_release(&picture);
    return is_done;
}
