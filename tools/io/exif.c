// libexif reads the tags. They are changed where they
// lie, because saving them anew moves the makers' notes, whose offsets then break.
#include "io/exif.h"
#include "common/allocate.h"
#include "common/report.h"

#include <libexif/exif-data.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUE_AT = 8 };

static ExifData *parse(blob exif) {
    unsigned char *marked = allocate(sizeof exif_mark + exif.size);
    ExifData *tags = marked ? exif_data_new() : NULL;
    if (tags) {
        memcpy(marked, exif_mark, sizeof exif_mark);
        memcpy(marked + sizeof exif_mark, exif.bytes, exif.size);
        exif_data_unset_option(tags, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(tags, marked, (unsigned)(sizeof exif_mark + exif.size));
    }
    free(marked);
    return tags;
}

// NULL unless the tag is one whole number.
static const ExifEntry *find_number(const ExifData *tags, ExifIfd directory, ExifTag tag) {
    const ExifEntry *entry = exif_content_get_entry(tags->ifd[directory], tag);
    const bool is_number =
        entry && (entry->format == EXIF_FORMAT_SHORT || entry->format == EXIF_FORMAT_LONG);
    return is_number && entry->components == 1 ? entry : NULL;
}

static unsigned number_or(const ExifEntry *entry, ExifByteOrder order, unsigned otherwise) {
    if (!entry)
        return otherwise;
    return entry->format == EXIF_FORMAT_SHORT ? exif_get_short(entry->data, order)
                                              : exif_get_long(entry->data, order);
}

static void overwrite(blob exif, ExifByteOrder order, const ExifEntry *entry, int64_t value) {
    if (!entry)
        return;
    unsigned char old[EXIF_ENTRY_BYTES];
    exif_set_short(old, order, (ExifShort)entry->tag);
    exif_set_short(old + 2, order, (ExifShort)entry->format);
    exif_set_long(old + 4, order, 1);
    memcpy(old + VALUE_AT, entry->data, entry->size);
    for (unsigned char *at = exif.bytes; at + EXIF_ENTRY_BYTES <= exif.bytes + exif.size; at++) {
        if (memcmp(at, old, VALUE_AT + entry->size) != 0)
            continue;
        if (entry->format == EXIF_FORMAT_SHORT)
            exif_set_short(at + VALUE_AT, order, (ExifShort)value);
        else
            exif_set_long(at + VALUE_AT, order, (ExifLong)value);
    }
}

size_t exif_first_directory(blob exif, size_t *entries) {
    const ExifByteOrder order =
        *exif.bytes == 'M' ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL;
    const size_t start = (size_t)exif_get_long(exif.bytes + 4, order) + 2;
    *entries = start <= exif.size ? exif_get_short(exif.bytes + start - 2, order) : 0;
    if (*entries && *entries > (exif.size - start) / EXIF_ENTRY_BYTES)
        *entries = (exif.size - start) / EXIF_ENTRY_BYTES;
    return start;
}

// The thumbnail would show the old picture. The end of the first directory points to it.
static void unlink_thumbnail(blob exif, ExifByteOrder order) {
    size_t entries = 0;
    const size_t start = exif_first_directory(exif, &entries);
    const size_t link = start + entries * EXIF_ENTRY_BYTES;
    if (link <= exif.size - 4)
        exif_set_long(exif.bytes + link, order, 0);
}

static double dots_per_inch(const ExifData *tags, ExifByteOrder order) {
    enum { INCH = 2, CENTIMETRE = 3 };
    double dots[2];
    for (int axis = 0; axis < 2; axis++) {
        const ExifEntry *entry = exif_content_get_entry(
            tags->ifd[EXIF_IFD_0], axis ? EXIF_TAG_Y_RESOLUTION : EXIF_TAG_X_RESOLUTION);
        if (!entry || entry->format != EXIF_FORMAT_RATIONAL || entry->components != 1)
            return 0;
        const ExifRational ratio = exif_get_rational(entry->data, order);
        dots[axis] = ratio.denominator ? (double)ratio.numerator / ratio.denominator : 0;
    }
    const unsigned unit =
        number_or(find_number(tags, EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT), order, INCH);
    if (dots[0] != dots[1] || (unit != INCH && unit != CENTIMETRE))
        return 0;
    return round(dots[0] * (unit == INCH ? 1 : 2.54));
}

static void apply_tags(ExifData *tags, photo *picture) {
    const blob exif = picture->stored.notes.exif;
    const ExifByteOrder order = exif_data_get_byte_order(tags);
    const ExifEntry *entry = find_number(tags, EXIF_IFD_0, EXIF_TAG_ORIENTATION);
    unlink_thumbnail(exif, order);
    if (picture->stored.notes.dots_per_inch == 0)
        picture->stored.notes.dots_per_inch = dots_per_inch(tags, order);
    const unsigned orientation = number_or(entry, order, 1);
    if (orientation < 2 || orientation > 8)
        return;
    photo_turn(picture, orientation);
    overwrite(exif, order, entry, 1);
    static const ExifTag stored[] = {EXIF_TAG_IMAGE_WIDTH, EXIF_TAG_IMAGE_LENGTH};
    static const ExifTag valid[] = {EXIF_TAG_PIXEL_X_DIMENSION, EXIF_TAG_PIXEL_Y_DIMENSION};
    for (int axis = 0; axis < 2; axis++) {
        const int64_t size = picture->layout.size[axis];
        overwrite(exif, order, find_number(tags, EXIF_IFD_0, stored[axis]), size);
        overwrite(exif, order, find_number(tags, EXIF_IFD_EXIF, valid[axis]), size);
    }
}

bool exif_apply(photo *picture) {
    blob *exif = &picture->stored.notes.exif;
    if (exif->size < EXIF_HEADER_BYTES ||
        (memcmp(exif->bytes, "II*\0", 4) != 0 && memcmp(exif->bytes, "MM\0*", 4) != 0)) {
        exif->size = 0; // it holds no tags
        return true;
    }
    ExifData *tags = parse(*exif);
    if (!tags)
        return FAIL("out of memory");
    apply_tags(tags, picture);
    exif_data_unref(tags);
    return true;
}
