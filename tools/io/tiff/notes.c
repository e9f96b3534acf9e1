// A photo's profile, XMP, IPTC and EXIF. EXIF is itself laid out as a small TIFF file, whose
// directories are copied as bytes: libtiff knows only some of their tags, and libexif only the
// first 64 KB.
#include "common/allocate.h"
#include "common/report.h"
#include "io/exif.h"
#include "io/losses.h"
#include "io/tiff/tiff.h"

#include <errno.h>
#include <libexif/exif-utils.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ENTRIES = 512, MAX_EXIF_BYTES = 65000 };
enum { MAKER_NOTE = 0x927C, INTEROPERABILITY = 0xA005 }; // they hold offsets, which would break

// Of the first directory, whose other tags describe the pixels.
static const uint16_t text_tags[] = {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,   TIFFTAG_MODEL,
                                     TIFFTAG_DATETIME,         TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT};

typedef struct copier {
    int descriptor;
    bool has_caption;
    ExifByteOrder order;
    size_t used;
    unsigned char exif[MAX_EXIF_BYTES];
    uint32_t moved[2]; // where the EXIF and GPS directories have gone
} copier;

static bool is_text_tag(unsigned tag) {
    for (size_t i = 0; i < COUNT(text_tags); i++)
        if (tag == text_tags[i])
            return true;
    return false;
}

static uint64_t value_bytes(const unsigned char *entry, ExifByteOrder order) {
    return (uint64_t)exif_format_get_size(exif_get_short(entry + 2, order)) *
           exif_get_long(entry + 4, order);
}

// Copies a value that lies outside its entry, and points the entry to the copy.
static bool move_value(copier *to, unsigned char *entry) {
    const uint64_t bytes = value_bytes(entry, to->order);
    if (bytes <= 4)
        return bytes > 0;
    if (to->used + bytes > MAX_EXIF_BYTES / 2 ||
        pread(to->descriptor, to->exif + to->used, bytes, exif_get_long(entry + 8, to->order)) !=
            (ssize_t)bytes)
        return false;
    exif_set_long(entry + 8, to->order, (ExifLong)to->used);
    to->used += bytes + bytes % 2;
    return true;
}

static bool keep_entry(copier *to, unsigned char *entry, bool is_first) {
    const unsigned tag = exif_get_short(entry, to->order);
    if (tag == TIFFTAG_IMAGEDESCRIPTION && !to->has_caption)
        return false;
    if (!is_first || (tag != TIFFTAG_EXIFIFD && tag != TIFFTAG_GPSIFD))
        return (is_first ? is_text_tag(tag) : tag != MAKER_NOTE && tag != INTEROPERABILITY) &&
               move_value(to, entry);
    exif_set_short(entry + 2, to->order, EXIF_FORMAT_LONG);
    exif_set_long(entry + 8, to->order, to->moved[tag == TIFFTAG_GPSIFD]);
    return to->moved[tag == TIFFTAG_GPSIFD];
}

// Gives the copy's offset, or 0 if nothing is kept.
static uint32_t copy_directory(copier *to, uint64_t offset, bool is_first) {
    unsigned char old[2 + MAX_ENTRIES * EXIF_ENTRY_BYTES] = {0};
    const ssize_t bytes = offset ? pread(to->descriptor, old, sizeof old, (off_t)offset) : 0;
    unsigned char *end = old + 2;
    for (ssize_t i = 0;
         i < exif_get_short(old, to->order) && 2 + (i + 1) * EXIF_ENTRY_BYTES <= bytes; i++) {
        memmove(end, old + 2 + i * EXIF_ENTRY_BYTES, EXIF_ENTRY_BYTES);
        end += keep_entry(to, end, is_first) ? EXIF_ENTRY_BYTES : 0;
    }
    if (end == old + 2)
        return 0;
    const size_t start = to->used, kept = (size_t)(end - old);
    exif_set_short(old, to->order, (ExifShort)(kept / EXIF_ENTRY_BYTES));
    memcpy(to->exif + start, old, kept);
    to->used += kept + 4; // no directory follows
    return (uint32_t)start;
}

static bool read_exif(TIFF *tiff, bool has_caption, volume *image) {
    uint64_t offsets[2] = {0};
    TIFFGetField(tiff, TIFFTAG_EXIFIFD, &offsets[0]);
    TIFFGetField(tiff, TIFFTAG_GPSIFD, &offsets[1]);
    if (TIFFIsBigTIFF(tiff)) {
        if (offsets[0] || offsets[1])
            note_unread(image, "EXIF");
        return true;
    }
    copier *to = allocate(sizeof *to);
    if (!to)
        return false;
    to->descriptor = TIFFFileno(tiff);
    to->order = TIFFIsBigEndian(tiff) ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL;
    to->used = EXIF_HEADER_BYTES;
    to->has_caption = has_caption;
    memcpy(to->exif, TIFFIsBigEndian(tiff) ? "MM\0*" : "II*\0", 4);
    for (int i = 0; i < 2; i++)
        to->moved[i] = copy_directory(to, offsets[i] & UINT32_MAX, false);
    const uint32_t first = copy_directory(to, TIFFCurrentDirOffset(tiff), true);
    exif_set_long(to->exif + 4, to->order, first);
    const bool is_read = !first || blob_copy(to->exif, to->used, &image->notes.exif);
    free(to);
    return is_read;
}

// Older versions of libtiff count IPTC in words.
static size_t width_of(TIFF *tiff, uint32_t tag) {
    return TIFFFieldDataType(TIFFFieldWithTag(tiff, tag)) == TIFF_LONG ? 4 : 1;
}

static void set_bytes(TIFF *tiff, uint32_t tag, blob note) {
    const size_t width = width_of(tiff, tag);
    if (note.size)
        TIFFSetField(tiff, tag, (uint32_t)((note.size + width - 1) / width), note.bytes);
}

static bool read_bytes(TIFF *tiff, uint32_t tag, blob *note) {
    uint32_t size = 0;
    const void *bytes = NULL;
    return !TIFFGetField(tiff, tag, &size, &bytes) || !bytes ||
           blob_copy(bytes, size * width_of(tiff, tag), note);
}

bool tiff_read_notes(TIFF *tiff, bool has_caption, volume *image) {
    return read_bytes(tiff, TIFFTAG_ICCPROFILE, &image->notes.profile) &&
           read_bytes(tiff, TIFFTAG_XMLPACKET, &image->notes.xmp) &&
           read_bytes(tiff, TIFFTAG_RICHTIFFIPTC, &image->notes.iptc) &&
           read_exif(tiff, has_caption, image);
}

static void set_tag_from(TIFF *tiff, blob exif, const unsigned char *entry, ExifByteOrder order) {
    const unsigned tag = exif_get_short(entry, order);
    const uint64_t bytes = value_bytes(entry, order), value = exif_get_long(entry + 8, order);
    if ((tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD) && value < exif.size)
        TIFFSetField(tiff, tag, value);
    if (is_text_tag(tag) && (bytes <= 4 || value + bytes <= exif.size)) {
        char text[1 << 15];
        snprintf(text, sizeof text, "%.*s", (int)bytes,
                 bytes <= 4 ? entry + 8 : exif.bytes + value);
        TIFFSetField(tiff, tag, text);
    }
}

// The EXIF goes right after the header, where all of its offsets stay true, even a maker's.
bool tiff_write_notes(TIFF *tiff, const char *path, const photo_notes *notes) {
    const blob exif = notes->exif;
    set_bytes(tiff, TIFFTAG_ICCPROFILE, notes->profile);
    set_bytes(tiff, TIFFTAG_XMLPACKET, notes->xmp);
    set_bytes(tiff, TIFFTAG_RICHTIFFIPTC, notes->iptc);
    if (exif.size && TIFFIsBigTIFF(tiff))
        report("%s: the EXIF is dropped, since a file this large is a BigTIFF", path);
    if (!exif.size || TIFFIsBigTIFF(tiff))
        return true;
    const ExifByteOrder order =
        TIFFIsBigEndian(tiff) ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL;
    size_t entries = 0;
    const size_t start = exif_first_directory(exif, &entries), rest = exif.size - EXIF_HEADER_BYTES;
    for (size_t i = 0; i < entries; i++)
        set_tag_from(tiff, exif, exif.bytes + start + i * EXIF_ENTRY_BYTES, order);
    errno = ENOSPC; // for a write that is only short
    return pwrite(TIFFFileno(tiff), exif.bytes + EXIF_HEADER_BYTES, rest, EXIF_HEADER_BYTES) ==
               (ssize_t)rest ||
           FAIL("%s: %s", path, strerror(errno));
}
