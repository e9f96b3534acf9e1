// Images in host memory, and the files that hold them. A file's ending gives its format.
#ifndef TOOLS_IO_VOLUME_H
#define TOOLS_IO_VOLUME_H

#include "io/place.h"
#include "io/stream.h"

enum { COLOUR_CHUNKS = 4 };

// What a picture's file says of it.
typedef struct photo_notes {
    blob exif; // from its TIFF header on
    blob xmp, iptc;
    double dots_per_inch;              // or 0
    blob profile;                      // ICC
    blob colour_chunks[COLOUR_CHUNKS]; // the other ways that a PNG has of naming its colours
} photo_notes;

typedef enum channel_kind {
    CHANNELS_PLAIN,
    CHANNELS_COLOUR, // grey or RGB, with or without alpha
    CHANNELS_VECTOR, // x, y and z, even if there is only one
} channel_kind;

typedef struct volume {
    imcl_layout layout; // without gaps, and with no negative stride, but in any order
    int64_t times, time_stride;
    double time_step; // in seconds, or 0
    void *pixels;
    channel_kind channel_kind;
    bool has_labels;         // a preview gives each number a colour
    bool has_palette;        // the values are its indices, and say nothing of brightness
    double slope, intercept; // a value is slope * pixel + intercept
    place place;
    void *nifti_header;      // which says more of the place, if it came from NIfTI
    char spacing_doubt[128]; // why the file's spacing cannot be trusted, or ""
    bool has_two_spacings;   // is that reason, which a NIfTI's header would keep
    char unread[256];        // a list of what else the file holds, or ""
    photo_notes notes;
} volume;

enum { EVERY_INDEX = -1 };

// What to read of a file.
typedef struct volume_part {
    int64_t channel, time;
    const char *axes; // of an array, from its first, such as "tzyx"; or NULL
    // If set, one grey volume must remain, and this is the option that would choose a channel.
    const char *channel_option;
    bool takes_only_time; // an image that is no series is then taken for any time
    bool is_header_enough;
} volume_part;

#define WHOLE_VOLUME                                                                               \
    { .channel = EVERY_INDEX, .time = EVERY_INDEX }

bool volume_read(const char *path, volume_part part, volume *image);

// All that describes `model` but its notes, without pixels.
bool volume_describe_like(const volume *model, volume *image);

// A zeroed volume that overlays `model`. Its channels lie in planes.
bool volume_create_like(const volume *model, imcl_type type, int channels, volume *image);

// A zeroed volume on another grid along the same axes, which starts `offset` from the model's.
bool volume_create_on_grid(const volume *model, const imcl_layout *grid, const double offset[3],
                           imcl_type type, volume *image);

// Corrects the file's voxel size to the layout's. The first voxel stays where it is.
void volume_keep_spacing(volume *image);

// Of all channels and times.
static inline int64_t volume_samples(const volume *image) {
    return imcl_layout_pixels(&image->layout) * image->layout.channels * image->times;
}

static inline size_t volume_bytes(const volume *image) {
    return (size_t)volume_samples(image) * imcl_type_size(image->layout.type);
}

static inline bool volume_is_scaled(const volume *image) {
    return image->slope != 1 || image->intercept != 0;
}

// As after a scan with a tilted gantry.
static inline bool volume_is_sheared(const volume *image) {
    return image->place.dimensions &&
           affine_is_sheared(&image->place.to_world, image->layout.size, 0.01);
}

// Fails unless their voxels match one to one, as far as their files tell.
bool volumes_overlay(const char *first_path, const volume *first, const char *second_path,
                     const volume *second);

// Puts `successor` in the image's place, and hands it the notes.
void volume_replace(volume *image, volume *successor);

void volume_release(volume *image);

#endif
