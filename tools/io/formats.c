#include "io/formats.h"
#include "common/progress.h"
#include "common/report.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define IN_SPACE (HOLDS_SPACING | HOLDS_ORIGIN | HOLDS_DIRECTIONS)
#define IN_TIFF (HOLDS_SPACING | HOLDS_TIFF_ORIENTATION | HOLDS_NOTES | HOLDS_IPTC)
#define EITHER (OUTPUT_VOLUME | OUTPUT_PHOTO)

static const file_format nifti = {"NIfTI", nii_read, nii_write,
                                  .holds = IN_SPACE | HOLDS_NIFTI_HEADER};
static const file_format nrrd = {"NRRD", nrrd_read, nrrd_write, .holds = IN_SPACE | HOLDS_ANY_UNIT};
static const file_format npy = {"NumPy",        npy_read,        npy_write,          0,
                                npy_read_photo, npy_write_photo, .deepest = IMCL_F32};
static const file_format tiff = {
    "TIFF",          tiff_read,        tiff_write,         IN_TIFF | HOLDS_ORIGIN | HOLDS_ANY_UNIT,
    tiff_read_photo, tiff_write_photo, .deepest = IMCL_F32};
static const file_format ome = {"OME-TIFF", tiff_read, ome_tiff_write, IN_TIFF,
                                .read_photo = tiff_read_photo};
static const file_format png = {"PNG",
                                picture_read,
                                picture_write,
                                HOLDS_NOTES | HOLDS_COLOUR_CHUNKS,
                                picture_read_photo,
                                write_png,
                                IMCL_U16,
                                .decode = read_png};
static const file_format jpeg = {
    "JPEG",     picture_read, picture_write, HOLDS_NOTES | HOLDS_IPTC, picture_read_photo,
    write_jpeg, IMCL_U8,      read_jpeg,     .is_lossy = true};
static const file_format csv = {.name = "CSV"}, video = {.name = "raw video"},
                         geojson = {.name = "GeoJSON"};

static const file_ending endings[] = {
    {".nii", &nifti, .serves = OUTPUT_VOLUME},
    {".nii.gz", &nifti, OUTPUT_VOLUME, .is_gzipped = true},
    {".hdr", &nifti, OUTPUT_VOLUME, .data_ending = ".img"},
    {".hdr.gz", &nifti, OUTPUT_VOLUME, true, ".img.gz"},
    {".img", .format = &nifti},
    {".img.gz", &nifti, .is_gzipped = true},
    {".nrrd", &nrrd, .serves = OUTPUT_VOLUME},
    {".nhdr", &nrrd, OUTPUT_VOLUME, .data_ending = ".raw"},
    {".npy", &npy, .serves = EITHER},
    {".ome.tif", &ome, .serves = OUTPUT_VOLUME},
    {".ome.tiff", &ome, .serves = OUTPUT_VOLUME},
    {".tif", &tiff, .serves = EITHER},
    {".tiff", &tiff, .serves = EITHER},
    {".btf", .format = &tiff},
    {".png", &png, .serves = EITHER | OUTPUT_PREVIEW},
    {".jpg", &jpeg, .serves = EITHER},
    {".jpeg", &jpeg, .serves = EITHER},
    {".rgb", &video, .serves = OUTPUT_VIDEO},
    {".raw", &video, .serves = OUTPUT_VIDEO},
    {".csv", &csv, .serves = OUTPUT_TABLE},
    {".geojson", &geojson, .serves = OUTPUT_OUTLINES},
    {".json", &geojson, .serves = OUTPUT_OUTLINES},
};

const file_ending *ending_of(const char *path) {
    const size_t length = strlen(path);
    for (size_t i = 0; i < COUNT(endings); i++) {
        const size_t own = strlen(endings[i].text);
        if (length >= own && !strcasecmp(path + length - own, endings[i].text))
            return &endings[i];
    }
    return NULL;
}

const char *format_name(const char *path) {
    return ending_of(path)->format->name;
}

format_holds format_holds_what(const char *path) {
    return ending_of(path)->format->holds;
}

bool path_beside(const char *path, const char *ending, char beside[PATH_MAX]) {
    const size_t stem = strlen(path) - strlen(ending_of(path)->text);
    if ((size_t)snprintf(beside, PATH_MAX, "%.*s%s", (int)stem, path, ending) >= PATH_MAX)
        return FAIL("%s: the name is too long", path);
    for (size_t i = stem; beside[i] && path[i]; i++)
        if (isupper((unsigned char)path[i]))
            beside[i] = (char)toupper(beside[i]);
    return true;
}

bool check_input(const char *path, const volume_part *part) {
    read_fn *read = ending_of(path)->format->read;
    if (part->axes && read != npy_read && read != tiff_read)
        return FAIL("%s names its own axes; --axes is for NumPy and TIFF", path);
    return outputs_spare(path);
}

bool volume_read(const char *path, volume_part part, volume *image) {
    *image = (volume)BLANK_VOLUME;
    const file_ending *ending = ending_of(path);
    if (!ending || !ending->format->read)
        return FAIL("%s: an input's name must end in " VOLUME_ENDINGS, path);
    progress_set("reading", path, 0, 0);
    if (!check_input(path, &part) || !ending->format->read(path, &part, image) ||
        !finish_reading(path, &part, image)) {
        volume_release(image);
        return false;
    }
    if (!*image->spacing_doubt && volume_is_sheared(image))
        snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                 "its axes are not at right angles, so no voxel size gives true lengths");
    return true;
}
