// Pages are always compressed: ImageJ would take uncompressed ones to lie end to end.
#include "common/allocate.h"
#include "common/progress.h"
#include "common/report.h"
#include "io/tiff/tiff.h"
#include "io/units.h"
#include "io/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRIP_BYTES = 1 << 18, DESCRIPTION_BYTES = 2048 };

// Colours share a page. Other channels have one each.
static int samples_of(const volume *image) {
    return image->channel_kind == CHANNELS_COLOUR ? image->layout.channels : 1;
}

static bool is_plain_picture(const volume *image) {
    const imcl_layout *layout = &image->layout;
    const affine *to_world = &image->place.to_world;
    return layout->axes < 3 && image->times == 1 && samples_of(image) == layout->channels &&
           !*image->place.unit && layout->spacing[0] == 1 && layout->spacing[1] == 1 &&
           to_world->m[0][3] == 0 && to_world->m[1][3] == 0;
}

// A resolution is a ratio of two 32-bit numbers.
static bool fits_resolution(const double spacing[2]) {
    return fmax(spacing[0], spacing[1]) < 4e9 && fmin(spacing[0], spacing[1]) > 1 / 4e9;
}

static void describe_page(TIFF *tiff, const volume *image, uint32_t strip_rows) {
    const imcl_layout *layout = &image->layout;
    const int samples = samples_of(image);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)layout->size[0]);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)layout->size[1]);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)imcl_type_size(layout->type));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 imcl_type_is_float(layout->type) ? SAMPLEFORMAT_IEEEFP
                 : type_is_signed(layout->type)   ? SAMPLEFORMAT_INT
                                                  : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    if (samples % 2 == 0)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, strip_rows);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    if (layout->type == IMCL_U8 || layout->type == IMCL_U16) // ImageJ undoes it only for these
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (image->place.tiff_orientation)
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, image->place.tiff_orientation);
    if (!fits_resolution(layout->spacing)) // OME's description has it
        return;
    const double dots = is_plain_picture(image) ? image->notes.dots_per_inch : 0;
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, dots > 0 ? RESUNIT_INCH : RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, dots > 0 ? dots : 1 / layout->spacing[0]);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, dots > 0 ? dots : 1 / layout->spacing[1]);
}

static bool write_pages(TIFF *tiff, const char *path, const volume *image) {
    const int64_t height = image->layout.size[1], row = image->layout.size[0] * samples_of(image);
    const int64_t row_bytes = row * (int64_t)imcl_type_size(image->layout.type);
    const int64_t rows = STRIP_BYTES / row_bytes < height ? STRIP_BYTES / row_bytes + 1 : height;
    const int64_t total = volume_samples(image);
    void *strip = allocate((size_t)(rows * row_bytes));
    bool is_written = strip != NULL;
    for (int64_t first = 0; is_written && first < total; first += height * row) {
        describe_page(tiff, image, (uint32_t)rows);
        for (int64_t y = 0; is_written && y < height; y += rows) {
            const int64_t count = height - y < rows ? height - y : rows;
            progress_set("writing", path, (double)(first + y * row), (double)total);
            volume_gather(image, samples_of(image) > 1 ? "cxyzt" : "xyczt", first + y * row,
                          count * row, strip);
            is_written =
                TIFFWriteEncodedStrip(tiff, (uint32_t)(y / rows), strip, count * row_bytes) >= 0;
        }
        is_written = (is_written && TIFFWriteDirectory(tiff)) || tiff_report(path);
    }
    free(strip);
    return is_written;
}

static bool write_file(const volume *image, const char *description, stream *file) {
    const int64_t *size = image->layout.size;
    if (size[0] > UINT32_MAX || size[1] > UINT32_MAX)
        return FAIL("%s: a TIFF's sides have fewer than 2^32 pixels", file->path);
    const double pages = (double)volume_samples(image) / (double)(size[0] * size[1]);
    const bool is_big = (double)volume_bytes(image) + 512 * pages > 4.2e9;
    const blob exif = image->notes.exif;
    const char mode[] = {'w', exif.size && *exif.bytes == 'M' ? 'b' : 'l', is_big ? '8' : 0, 0};
    TIFF *tiff = tiff_open(file, mode);
    if (!tiff)
        return false;
    bool is_written = tiff_write_notes(tiff, file->path, &image->notes);
    const char *caption = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &caption);
    if (*description && caption[strspn(caption, " ")])
        report("%s: the caption is dropped, since the axes and the spacing take its place",
               file->path);
    if (*description)
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
    is_written = is_written && write_pages(tiff, file->path, image);
    TIFFClose(tiff);
    return is_written;
}

#define ADD(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

bool tiff_write(const volume *image, stream *file, stream *data) {
    (void)data;
    const imcl_layout *layout = &image->layout;
    if (!fits_resolution(layout->spacing))
        return FAIL("%s: a TIFF's resolution cannot hold pixels of %g by %g; use .ome.tif",
                    file->path, layout->spacing[0], layout->spacing[1]);
    const int channels = layout->channels / samples_of(image);
    char text[DESCRIPTION_BYTES] = "";
    ADD(text, "ImageJ=1.11a\nimages=%" PRId64 "\n", channels * layout->size[2] * image->times);
    if (channels > 1)
        ADD(text, "channels=%d\nmode=grayscale\n", channels);
    if (layout->axes == 3)
        ADD(text, "slices=%" PRId64 "\nspacing=%.9g\n", layout->size[2], layout->spacing[2]);
    if (image->times > 1)
        ADD(text, "frames=%" PRId64 "\n", image->times);
    if (image->time_step > 0)
        ADD(text, "finterval=%.9g\n", image->time_step);
    if (channels > 1 || image->times > 1)
        ADD(text, "hyperstack=true\n");
    const char *unit = image->place.unit;
    ADD(text, "unit=%s\n", !*unit ? "pixel" : !strcmp(unit, "um") ? "micron" : unit);
    for (int axis = 0; axis < 3 && !place_is_turned(&image->place); axis++)
        if (image->place.to_world.m[axis][3] != 0)
            ADD(text, "%corigin=%.15g\n", "xyz"[axis],
                (axis < 2 ? 1 : -1) * image -> place.to_world.m[axis][3] / layout->spacing[axis]);
    return write_file(image, is_plain_picture(image) ? "" : text, file);
}

static const char *ome_unit(const char *unit) {
    if (unit_in_metres(unit) == 0)
        return "pixel";
    return !strcmp(unit, "um")         ? "&#181;m"
           : !strcmp(unit, "angstrom") ? "&#197;"
           : !strcmp(unit, "inch")     ? "in"
                                       : unit;
}

bool ome_tiff_write(const volume *image, stream *file, stream *data) {
    static const char *const types[IMCL_F64 + 1] = {
        "uint8", "int8", "uint16", "int16", "uint32", "int32", [IMCL_F32] = "float", "double"};
    (void)data;
    const imcl_layout *layout = &image->layout;
    if (!types[layout->type])
        return FAIL("%s: OME-TIFF has no 64-bit integers; use .tif", file->path);
    char text[DESCRIPTION_BYTES] = "";
    ADD(text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
        "<OME xmlns=\"http://www.openmicroscopy.org/Schemas/OME/2016-06\"><Image ID=\"Image:0\">"
        "<Pixels ID=\"Pixels:0\" DimensionOrder=\"XYCZT\" Type=\"%s\"",
        types[layout->type]);
    for (int axis = 0; axis < VOLUME_AXES; axis++)
        ADD(text, " Size%c=\"%" PRId64 "\"", "XYZCT"[axis],
            volume_size_along(image, "xyzct"[axis]));
    for (int axis = 0; axis < layout->axes; axis++)
        ADD(text, " PhysicalSize%c=\"%.9g\" PhysicalSize%cUnit=\"%s\"", "XYZ"[axis],
            layout -> spacing[axis], "XYZ"[axis], ome_unit(image->place.unit));
    if (image->time_step > 0)
        ADD(text, " TimeIncrement=\"%.9g\"", image->time_step);
    ADD(text, ">");
    if (samples_of(image) > 1) // without this element, each channel has one sample
        ADD(text, "<Channel ID=\"Channel:0:0\" SamplesPerPixel=\"%d\"/>", samples_of(image));
    ADD(text, "<TiffData/></Pixels></Image></OME>");
    return write_file(image, text, file);
}

bool tiff_write_photo(const photo *picture, stream *file) {
    const volume view = photo_as_volume(picture);
    return write_file(&view, "", file);
}
