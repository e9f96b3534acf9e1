#include "common/progress.h"
#include "common/report.h"
#include "io/colours.h"
#include "io/losses.h"
#include "io/tiff/tiff.h"

#include <stdlib.h>
#include <string.h>

typedef struct reading {
    TIFF *tiff;
    const char *path;
    uint64_t *offsets; // of the pages
    tiff_page page;    // the first
    tiff_stack stack;
    char order[VOLUME_AXES + 1];
    uint16_t photometric, orientation, alpha; // the last is the kind of the first extra sample
} reading;

// Thumbnails and masks are no pages of the stack.
static bool list_pages(reading *file) {
    for (int64_t room = 0;;) {
        uint32_t kind = 0;
        TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (file->stack.pages == room) {
            uint64_t *grown =
                realloc(file->offsets, (size_t)(room = 2 * room + 64) * sizeof *grown);
            if (!grown)
                return FAIL("%s: out of memory", file->path);
            file->offsets = grown;
        }
        if (!(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            file->offsets[file->stack.pages++] = TIFFCurrentDirOffset(file->tiff);
        if (TIFFLastDirectory(file->tiff))
            return file->stack.pages || FAIL("%s has only a thumbnail", file->path);
        if (!TIFFReadDirectory(file->tiff))
            return FAIL("%s: the file is cut short or damaged after %lld pages", file->path,
                        (long long)file->stack.pages);
    }
}

static bool go_to_page(const reading *file, int64_t index, tiff_page *page) {
    return (TIFFSetSubDirectory(file->tiff, file->offsets[index]) || tiff_report(file->path)) &&
           tiff_describe_page(file->tiff, file->path, page);
}

static double planes_of(const tiff_stack *stack) {
    double planes = 1;
    for (int i = 0; i < stack->axes; i++)
        planes *= (double)stack->shape[i];
    return planes;
}

// From the slowest, as tifffile lists them.
static bool name_axes(reading *file, const char *asked, char letters[VOLUME_AXES + 1]) {
    tiff_stack *stack = &file->stack;
    const char *in_page = file->page.samples == 1 ? "yx" : file->page.planes > 1 ? "cyx" : "yxc";
    if (asked && !stack->page_of && strlen(asked) == strlen(in_page) + (stack->pages > 1) &&
        (stack->axes > 1 || planes_of(stack) != (double)stack->pages)) {
        stack->axes = 0;
        memset(stack->letters, 0, sizeof stack->letters);
        tiff_stack_add(stack, '?', (double)stack->pages);
    }
    char own[MAX_STACK_AXES + 4];
    snprintf(own, sizeof own, "%s%s", stack->letters, in_page);
    const size_t count = strlen(own);
    if (strlen(stack->named) == count && strspn(stack->named, "xyzct") == count)
        memcpy(own, stack->named, count);
    bool is_clear = count <= VOLUME_AXES;
    for (size_t i = 0; i < count; i++)
        is_clear = is_clear && own[i] != '?' && !strchr(own + i + 1, own[i]);
    if (!asked && !is_clear)
        return FAIL("%s has the axes %s; say what they are with --axes", file->path, own);
    return parse_axes(file->path, asked ? asked : own, (int)count, letters);
}

static void describe_colours(reading *file, volume *image) {
    uint16_t extras = 0, *kinds = NULL;
    TIFFGetField(file->tiff, TIFFTAG_PHOTOMETRIC, &file->photometric);
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_ORIENTATION, &file->orientation);
    if (TIFFGetField(file->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds) && extras)
        file->alpha = *kinds;
    const bool is_rgb =
        file->photometric == PHOTOMETRIC_RGB || file->photometric == PHOTOMETRIC_YCBCR;
    // OpenCV does not say that its fourth sample is alpha.
    const bool has_alpha = file->alpha || (is_rgb && file->page.samples == 4);
    if (file->page.samples == (is_rgb ? 3 : 1) + has_alpha &&
        image->layout.channels == file->page.samples &&
        (is_rgb || file->photometric <= PHOTOMETRIC_MINISBLACK))
        image->channel_kind = CHANNELS_COLOUR;
    if (file->photometric == PHOTOMETRIC_MINISWHITE)
        note_unread(image, "that 0 is shown as white");
    image->has_palette = file->photometric == PHOTOMETRIC_PALETTE;
    if (image->has_palette)
        note_unread(image, "a palette");
    if (!is_rgb && file->photometric > PHOTOMETRIC_PALETTE)
        note_unread(image, "that the channels are CMYK, Lab or the like");
    if (file->alpha == EXTRASAMPLE_ASSOCALPHA)
        note_unread(image, "that the colours are multiplied by their alpha");
    if (file->orientation != ORIENTATION_TOPLEFT)
        image->place.tiff_orientation = file->orientation;
}

static bool describe(reading *file, const volume_part *part, volume *image) {
    const tiff_page *page = &file->page;
    char letters[VOLUME_AXES + 1];
    if (!list_pages(file) || !go_to_page(file, 0, &file->page) ||
        !tiff_read_description(file->tiff, file->path, page, &file->stack, image) ||
        !name_axes(file, part->axes, letters))
        return false;
    image->layout.type = tiff_page_type(page);
    const int64_t in_page[] = {page->samples, page->height, page->width, page->samples};
    for (int i = 0, count = (int)strlen(letters), axes = file->stack.axes; i < count; i++) {
        volume_set_size(image, letters[i],
                        i < axes ? file->stack.shape[i] : in_page[i - axes + (page->planes == 1)]);
        file->order[count - 1 - i] = letters[i];
    }
    memcpy(file->stack.letters, letters, (size_t)file->stack.axes);
    if (file->stack.lacks_z_step && image->layout.size[2] > 1)
        snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                 "the pixels have a size, but the slices have no distance");
    describe_colours(file, image);
    return tiff_read_notes(file->tiff, !file->stack.is_described, image);
}

// A stack past 4 GB is saved by ImageJ as one page, whose pixels go on. If a directory follows them
// instead, the description is stale.
static bool is_long_page(const reading *file) {
    TIFF *tiff = file->tiff;
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    const bool ends_in_pixels = TIFFLastDirectory(tiff) &&
                                !tiff_find_raw_tag(tiff, TIFFTAG_SUBIFD, &(uint16_t){0}) &&
                                TIFFCurrentDirOffset(tiff) < TIFFGetStrileOffset(tiff, 0);
    return ends_in_pixels && compression == COMPRESSION_NONE && !TIFFIsTiled(tiff) &&
           !tiff_page_is_packed(&file->page) &&
           TIFFGetSizeProc(tiff)(TIFFClientdata(tiff)) / 2 >=
               TIFFVStripSize64(tiff, file->page.height);
}

static bool read_long_page(const reading *file, volume_part *part, volume *image) {
    stream pixels;
    return stream_open(file->path, &pixels) &&
           stream_close(
               &pixels,
               stream_skip(&pixels, (int64_t)(TIFFGetStrileOffset(file->tiff, 0) & INT64_MAX)) &&
                   read_pixels(&pixels, file->order, TIFFIsByteSwapped(file->tiff), part, image));
}

static bool is_wanted(const tiff_stack *stack, const volume_part *part, int64_t plane) {
    for (int i = stack->axes - 1; i >= 0; plane /= stack->shape[i--]) {
        const int64_t index = stack->letters[i] == 'c'   ? part->channel
                              : stack->letters[i] == 't' ? part->time
                                                         : EVERY_INDEX;
        if (index != EVERY_INDEX && index != plane % stack->shape[i])
            return false;
    }
    return true;
}

static bool read_pages(const reading *file, volume_part *part, volume *image) {
    const tiff_stack *stack = &file->stack;
    const volume_part wanted = *part;
    const int64_t planes = (int64_t)planes_of(stack);
    for (int i = 0; i < stack->axes; i++)
        narrow_to_part(image, stack->letters[i], part);
    volume_set_order(image, file->order);
    if (!allocate_pixels(file->path, image))
        return false;
    char *next = image->pixels;
    for (int64_t plane = 0; plane < planes; plane++) {
        const int64_t index = stack->page_of ? stack->page_of[plane] : plane;
        tiff_page page;
        if (!is_wanted(stack, &wanted, plane))
            continue;
        progress_set("reading", file->path, (double)plane, (double)planes);
        if (!go_to_page(file, index, &page))
            return false;
        if (memcmp(&page, &file->page, sizeof page) != 0)
            return FAIL("%s: page %lld differs from the first in size or type", file->path,
                        (long long)index + 1);
        if (!tiff_decode_page(file->tiff, file->path, &page, next))
            return false;
        next +=
            (size_t)page.width * page.height * page.samples * imcl_type_size(image->layout.type);
    }
    return true;
}

static bool read_image(reading *file, volume_part *part, volume *image) {
    if (!describe(file, part, image))
        return false;
    const double planes = planes_of(&file->stack);
    if (file->stack.pages == 1 && planes > 1 && is_long_page(file))
        return read_long_page(file, part, image);
    if (planes != (double)file->stack.pages && !file->stack.page_of)
        return FAIL("%s describes %.0f pages, and has %lld; if it is not cut short, name its axes "
                    "with --axes",
                    file->path, planes, (long long)file->stack.pages);
    if (!check_part(file->path, part, image))
        return false;
    volume_set_order(image, file->order);
    return part->is_header_enough || read_pages(file, part, image);
}

static bool read_file(reading *file, volume_part *part, volume *image) {
    stream opened;
    if (!stream_open(file->path, &opened))
        return false;
    file->tiff = tiff_open(&opened, "rm"); // not mapped, so that it does not count as memory
    const bool is_read = file->tiff && read_image(file, part, image);
    if (file->tiff)
        TIFFClose(file->tiff);
    free(file->offsets);
    free(file->stack.page_of);
    return stream_close(&opened, is_read);
}

bool tiff_read(const char *path, volume_part *part, volume *image) {
    return read_file(&(reading){.path = path}, part, image);
}

bool tiff_read_photo(const char *path, volume_part *part, photo *picture) {
    reading file = {.path = path};
    volume *stored = &picture->stored;
    if (!read_file(&file, part, stored))
        return false;
    const bool is_one_channel = stored->layout.channels == 1 || part->channel != EVERY_INDEX;
    if (file.photometric == PHOTOMETRIC_PALETTE || file.photometric == PHOTOMETRIC_MINISWHITE ||
        (tiff_page_is_packed(&file.page) && file.page.format != SAMPLEFORMAT_IEEEFP) ||
        (stored->channel_kind != CHANNELS_COLOUR && !is_one_channel))
        return FAIL("%s is not plain grey or RGB in 8 or 16 bits or floats; convert it", path);
    if (stored->layout.size[2] > 1)
        return FAIL("%s is a stack, and no picture", path);
    if (file.alpha == EXTRASAMPLE_ASSOCALPHA && !is_one_channel && !volume_is_opaque(stored))
        return FAIL("%s has colours that are multiplied by their alpha; save it as PNG", path);
    *stored->unread = '\0'; // what a photo would lose has been refused
    if (!photo_settle(path, part, picture))
        return false;
    photo_turn(picture, file.orientation);
    return true;
}
