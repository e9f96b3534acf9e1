// JPEG files, through libjpeg-turbo.
#include "common/allocate.h"
#include "common/report.h"
#include "io/exif.h"
#include "io/formats.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    QUALITY = 95,
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2,
    PHOTOSHOP_MARKER = JPEG_APP0 + 13
};
enum { MAX_MARKER_BYTES = 65533, MAX_FILE_BYTES = INT32_MAX };
static const unsigned char xmp_mark[] = "http://ns.adobe.com/xap/1.0/"; // it shares EXIF's marker
// The start of Photoshop's resources, and of the one that holds IPTC: its number, and no name.
static const unsigned char photoshop_mark[] = "Photoshop 3.0",
                           iptc_mark[] = {'8', 'B', 'I', 'M', 4, 4, 0, 0};

typedef struct codec {
    struct jpeg_error_mgr errors; // first, so that the callbacks find the rest
    struct jpeg_destination_mgr destination;
    stream *file;
    jmp_buf escape;
    JOCTET buffer[1 << 16];
} codec;

static void on_error(j_common_ptr jpeg) {
    codec *own = (codec *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    own->errors.format_message(jpeg, message);
    report("%s: %s", own->file->path, message);
    longjmp(own->escape, 1);
}

// After most of its warnings, libjpeg goes on with made-up pixels.
static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_BOGUS_ICC)
        report("%s: the colour profile is damaged, so it is dropped",
               ((codec *)jpeg->err)->file->path);
    else if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
             code != JWRN_NOT_SEQUENTIAL && code != JWRN_ADOBE_XFORM)
        on_error(jpeg);
}

static struct jpeg_error_mgr *open_codec(codec *own, stream *file) {
    jpeg_std_error(&own->errors);
    own->errors.error_exit = on_error;
    own->errors.emit_message = on_message;
    own->file = file;
    return &own->errors;
}

// A profile starts with its size, and libpng takes no more than that.
static size_t unpadded_size(const JOCTET *profile, size_t size) {
    size_t stated = 0;
    for (size_t i = 0; i < 4 && i < size; i++)
        stated = stated << 8 | profile[i];
    return stated > 0 && stated < size ? stated : size;
}

static bool read_marked(j_decompress_ptr jpeg, const unsigned char *mark, size_t size, blob *note) {
    for (jpeg_saved_marker_ptr each = jpeg->marker_list; each; each = each->next)
        if (each->marker == EXIF_MARKER && each->data_length > size &&
            !memcmp(each->data, mark, size))
            return blob_copy(each->data + size, each->data_length - size, note);
    return true;
}

static bool read_iptc(j_decompress_ptr jpeg, blob *iptc) {
    for (jpeg_saved_marker_ptr each = jpeg->marker_list; each; each = each->next) {
        for (size_t at = sizeof iptc_mark + 4;
             each->marker == PHOTOSHOP_MARKER && at <= each->data_length; at++) {
            const JOCTET *start = each->data + at;
            const size_t size = (size_t)start[-2] << 8 | start[-1];
            if (!memcmp(start - 4 - sizeof iptc_mark, iptc_mark, sizeof iptc_mark) &&
                size <= each->data_length - at)
                return blob_copy(start, size, iptc);
        }
    }
    return true;
}

static bool read_notes(j_decompress_ptr jpeg, photo_notes *notes) {
    unsigned size = 0;
    if (jpeg_read_icc_profile(jpeg, &notes->profile.bytes, &size))
        notes->profile.size = unpadded_size(notes->profile.bytes, size);
    if (jpeg->density_unit && jpeg->X_density == jpeg->Y_density)
        notes->dots_per_inch = round(jpeg->X_density * (jpeg->density_unit == 1 ? 1 : 2.54));
    return read_iptc(jpeg, &notes->iptc) &&
           read_marked(jpeg, exif_mark, sizeof exif_mark, &notes->exif) &&
           read_marked(jpeg, xmp_mark, sizeof xmp_mark, &notes->xmp);
}

static bool decode(j_decompress_ptr jpeg, codec *own, blob encoded, photo *picture) {
    if (setjmp(own->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, encoded.bytes, encoded.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, MAX_MARKER_BYTES);
    jpeg_save_markers(jpeg, PROFILE_MARKER, MAX_MARKER_BYTES);
    jpeg_save_markers(jpeg, PHOTOSHOP_MARKER, MAX_MARKER_BYTES);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        return FAIL("%s: this JPEG is CMYK or the like; convert it to RGB", own->file->path);
    const imcl_layout shape = imcl_layout_2d(IMCL_U8, jpeg->image_width, jpeg->image_height);
    if (!photo_check_size(own->file->path, &shape) || !read_notes(jpeg, &picture->stored.notes) ||
        !photo_allocate(&shape, IMCL_U8, jpeg->num_components, picture))
        return false;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = photo_row(picture, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return true;
}

bool read_jpeg(stream *file, photo *picture) {
    codec own;
    struct jpeg_decompress_struct jpeg = {.err = open_codec(&own, file)};
    blob encoded = {0};
    const bool is_read =
        stream_read_rest(file, MAX_FILE_BYTES, &encoded) && decode(&jpeg, &own, encoded, picture);
    jpeg_destroy_decompress(&jpeg);
    free(encoded.bytes);
    return is_read;
}

static void write_marked(j_compress_ptr jpeg, int marker, const unsigned char *mark, size_t size,
                         blob note, const char *name) {
    if (size + note.size > MAX_MARKER_BYTES)
        report("%s: the %s is too long for JPEG, so it is dropped",
               ((codec *)jpeg->err)->file->path, name);
    if (!note.size || size + note.size > MAX_MARKER_BYTES)
        return;
    jpeg_write_m_header(jpeg, marker, (unsigned)(size + note.size));
    for (size_t i = 0; i < size + note.size; i++)
        jpeg_write_m_byte(jpeg, i < size ? mark[i] : note.bytes[i - size]);
}

static void write_iptc(j_compress_ptr jpeg, blob iptc) {
    unsigned char mark[sizeof photoshop_mark + sizeof iptc_mark + 4] = {0};
    memcpy(mark, photoshop_mark, sizeof photoshop_mark);
    memcpy(mark + sizeof photoshop_mark, iptc_mark, sizeof iptc_mark);
    mark[sizeof mark - 2] = (unsigned char)(iptc.size >> 8);
    mark[sizeof mark - 1] = (unsigned char)iptc.size;
    iptc.size += iptc.size % 2;
    write_marked(jpeg, PHOTOSHOP_MARKER, mark, sizeof mark, iptc, "IPTC");
}

static void write_notes(j_compress_ptr jpeg, const photo_notes *notes) {
    write_marked(jpeg, EXIF_MARKER, exif_mark, sizeof exif_mark, notes->exif, "EXIF");
    write_marked(jpeg, EXIF_MARKER, xmp_mark, sizeof xmp_mark, notes->xmp, "XMP");
    write_iptc(jpeg, notes->iptc);
    if (notes->profile.size)
        jpeg_write_icc_profile(jpeg, notes->profile.bytes, (unsigned)notes->profile.size);
}

static void start_buffer(j_compress_ptr jpeg) {
    codec *own = (codec *)jpeg->err;
    jpeg->dest->next_output_byte = own->buffer;
    jpeg->dest->free_in_buffer = sizeof own->buffer;
}

static void write_used(j_compress_ptr jpeg) {
    codec *own = (codec *)jpeg->err;
    if (!stream_write(own->file, own->buffer, sizeof own->buffer - jpeg->dest->free_in_buffer))
        longjmp(own->escape, 1);
}

static boolean write_full(j_compress_ptr jpeg) {
    jpeg->dest->free_in_buffer = 0;
    write_used(jpeg);
    start_buffer(jpeg);
    return TRUE;
}

// A row without its alpha, which must be opaque.
static bool strip_alpha(const JSAMPLE *from, int64_t width, int colours, JSAMPLE *to) {
    for (int64_t x = 0; x < width; x++, from += colours + 1, to += colours) {
        if (from[colours] != MAXJSAMPLE)
            return false;
        memcpy(to, from, (size_t)colours);
    }
    return true;
}

static bool encode(j_compress_ptr jpeg, codec *own, const photo *picture, JSAMPROW opaque) {
    const imcl_layout *layout = &picture->layout;
    if (setjmp(own->escape))
        return false;
    jpeg_create_compress(jpeg);
    own->destination = (struct jpeg_destination_mgr){NULL, 0, start_buffer, write_full, write_used};
    jpeg->dest = &own->destination;
    jpeg->image_width = (JDIMENSION)layout->size[0];
    jpeg->image_height = (JDIMENSION)layout->size[1];
    jpeg->input_components = layout->channels < 3 ? 1 : 3;
    jpeg->in_color_space = layout->channels < 3 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->comp_info->h_samp_factor = jpeg->comp_info->v_samp_factor = 1;
    const photo_notes *notes = &picture->stored.notes;
    if (notes->dots_per_inch > 0) {
        jpeg->density_unit = 1;
        jpeg->X_density = jpeg->Y_density = (UINT16)fmin(notes->dots_per_inch, UINT16_MAX);
    }
    jpeg->write_JFIF_header = !notes->exif.size || jpeg->density_unit; // both claim to come first
    jpeg_start_compress(jpeg, TRUE);
    write_notes(jpeg, notes);
    const bool has_alpha = layout->channels > jpeg->input_components;
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = photo_row(picture, jpeg->next_scanline);
        if (has_alpha && !strip_alpha(row, layout->size[0], jpeg->input_components, opaque))
            return FAIL("%s: the picture has transparent pixels, which JPEG cannot hold; use .png",
                        own->file->path);
        jpeg_write_scanlines(jpeg, has_alpha ? &opaque : &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool write_jpeg(const photo *picture, stream *file) {
    codec own;
    struct jpeg_compress_struct jpeg = {.err = open_codec(&own, file)};
    JSAMPROW opaque = allocate((size_t)picture->layout.size[0] * 3);
    const bool is_written = opaque && encode(&jpeg, &own, picture, opaque);
    jpeg_destroy_compress(&jpeg);
    free(opaque);
    return is_written;
}
