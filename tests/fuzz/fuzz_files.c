// A libFuzzer target for the readers of image files. An input's first byte picks the format.
#include "common/report.h"
#include "io/photo.h"
#include "io/values.h"

#include <stdlib.h>
#include <string.h>

// Reading every sample shows whether the sizes match the memory.
static void read_as_volume(const char *path, volume_part part) {
    volume image;
    if (!volume_read(path, part, &image))
        return;
    if (volume_range(&image).not_finite > volume_samples(&image))
        abort();
    volume_release(&image);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const paths[] = {"in.npy", "in.nii", "in.tif", "in.png", "in.nrrd"};
    if (size == 0)
        return 0;
    const char *path = paths[*bytes % COUNT(paths)];
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes + 1, 1, size - 1, file) != size - 1 || fclose(file) != 0)
        abort();
    char lines[HELD_BYTES] = "";
    photo picture;
    report_hold(lines);
    read_as_volume(path, (volume_part)WHOLE_VOLUME);
    read_as_volume(path, (volume_part){.channel = 1, .time = 1});
    if (photo_read(path, (volume_part)WHOLE_VOLUME, false, &picture))
        photo_release(&picture);
    else if (!*lines) // a refusal names its cause
        abort();
    report_hold(NULL);
    return 0;
}
