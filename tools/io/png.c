// PNG files. Palettes, depths under 8 bits and transparent colours are expanded as they are read,
// unless the indices are wanted.
#include "common/report.h"
#include "io/formats.h"
#include "io/losses.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

// These are passed on as they are.
static const png_byte chunk_names[COLOUR_CHUNKS][5] = {"cHRM", "cICP", "gAMA", "sRGB"};
static const png_byte animation_name[] = "acTL";
static const char xmp_key[] = "XML:com.adobe.xmp";

static void on_error(png_structp png, png_const_charp message) {
    report("%s: %s", ((const stream *)png_get_error_ptr(png))->path, message);
    png_longjmp(png, 1);
}

// libpng warns of what it leaves out. Most of that would not be kept anyway.
static void on_warning(png_structp png, png_const_charp message) {
    if (strstr(message, "profile") || strstr(message, "iCCP") || strstr(message, "eXIf"))
        report("%s: %s, so it is dropped", ((const stream *)png_get_error_ptr(png))->path, message);
}

static void on_read(png_structp png, png_bytep bytes, size_t count) {
    if (!stream_read(png_get_io_ptr(png), bytes, count))
        png_longjmp(png, 1);
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    if (!stream_write(png_get_io_ptr(png), bytes, count))
        png_longjmp(png, 1);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void set_manners(png_structp png) {
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_user_limits(png, INT32_MAX, INT32_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, *chunk_names, COLOUR_CHUNKS);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, animation_name, 1);
}

static void use_native_order(png_structp png) {
    if (is_little_endian())
        png_set_swap(png);
}

static bool read_notes(png_structp png, png_infop info, volume *image) {
    photo_notes *notes = &image->notes;
    png_charp name = NULL;
    png_bytep bytes = NULL;
    png_uint_32 size = 0;
    int method = 0;
    if (png_get_eXIf_1(png, info, &size, &bytes) && !blob_copy(bytes, size, &notes->exif))
        return false;
    if (png_get_iCCP(png, info, &name, &method, &bytes, &size) &&
        !blob_copy(bytes, size, &notes->profile))
        return false;
    png_textp texts = NULL;
    for (int i = png_get_text(png, info, &texts, NULL); i-- > 0;)
        if (!strcmp(texts[i].key, xmp_key) &&
            !blob_copy(texts[i].text, strlen(texts[i].text), &notes->xmp))
            return false;
    if (png_get_text(png, info, NULL, NULL) > (notes->xmp.size > 0))
        note_unread(image, "PNG's text chunks");
    notes->dots_per_inch = png_get_pixels_per_inch(png, info);
    png_unknown_chunkp chunks = NULL;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count; i++)
        if (!memcmp(chunks[i].name, animation_name, 4))
            note_unread(image, "the frames of an animation");
    for (int i = 0; i < count; i++)
        for (int kind = 0; kind < COLOUR_CHUNKS; kind++)
            if (!memcmp(chunks[i].name, chunk_names[kind], 4) && chunks[i].size &&
                !blob_copy(chunks[i].data, chunks[i].size, &notes->colour_chunks[kind]))
                return false;
    return true;
}

static void keep_indices(png_structp png, png_infop info, volume *image) {
    const bool has_palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    if (has_palette || png_get_bit_depth(png, info) == 1)
        png_set_packing(png);
    else if (png_get_bit_depth(png, info) < 8)
        png_set_expand_gray_1_2_4_to_8(png);
    image->has_palette = has_palette;
    if (has_palette || png_get_valid(png, info, PNG_INFO_tRNS))
        note_unread(image, has_palette ? "a palette" : "a transparent colour");
}

static bool decode(png_structp png, png_infop info, stream *file, photo *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    set_manners(png);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_read_fn(png, file, on_read);
    png_read_info(png, info);
    const imcl_layout shape =
        imcl_layout_2d(IMCL_U8, png_get_image_width(png, info), png_get_image_height(png, info));
    if (!photo_check_size(file->path, &shape))
        return false;
    if (picture->keeps_indices)
        keep_indices(png, info, &picture->stored);
    else
        png_set_expand(png);
    use_native_order(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!photo_allocate(&shape, png_get_bit_depth(png, info) == 16 ? IMCL_U16 : IMCL_U8,
                        png_get_channels(png, info), picture))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (int64_t y = 0; y < shape.size[1]; y++)
            png_read_row(png, photo_row(picture, y), NULL);
    png_read_end(png, info);
    return read_notes(png, info, &picture->stored);
}

bool read_png(stream *file, photo *picture) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool is_read = (info || FAIL("out of memory")) && decode(png, info, file, picture);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read;
}

static void write_notes(png_structp png, png_infop info, const photo_notes *notes) {
    if (notes->exif.size)
        png_set_eXIf_1(png, info, (png_uint_32)notes->exif.size, notes->exif.bytes);
    if (notes->profile.size)
        png_set_iCCP(png, info, "ICC", PNG_COMPRESSION_TYPE_BASE, notes->profile.bytes,
                     (png_uint_32)notes->profile.size);
    const png_uint_32 dots_per_metre =
        (png_uint_32)lrint(fmin(notes->dots_per_inch / 0.0254, INT32_MAX));
    if (dots_per_metre)
        png_set_pHYs(png, info, dots_per_metre, dots_per_metre, PNG_RESOLUTION_METER);
    const png_text xmp = {.compression = PNG_ITXT_COMPRESSION_NONE,
                          .key = (png_charp)xmp_key,
                          .text = (png_charp)notes->xmp.bytes};
    if (notes->xmp.size)
        png_set_text(png, info, &xmp, 1);
    for (int kind = 0; kind < COLOUR_CHUNKS; kind++) {
        const blob *kept = &notes->colour_chunks[kind];
        png_unknown_chunk chunk = {
            .data = kept->bytes, .size = kept->size, .location = PNG_HAVE_IHDR};
        memcpy(chunk.name, chunk_names[kind], sizeof chunk.name);
        if (kept->size)
            png_set_unknown_chunks(png, info, &chunk, 1);
    }
}

static bool encode(png_structp png, png_infop info, const photo *picture, stream *file) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const imcl_layout *layout = &picture->layout;
    if (setjmp(png_jmpbuf(png)))
        return false;
    set_manners(png);
    png_set_write_fn(png, file, on_write, on_flush);
    png_set_IHDR(png, info, (png_uint_32)layout->size[0], (png_uint_32)layout->size[1],
                 layout->type == IMCL_U16 ? 16 : 8, colour_types[layout->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    // On photographs the defaults take several times as long, for a slightly smaller file.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    write_notes(png, info, &picture->stored.notes);
    png_write_info(png, info);
    use_native_order(png);
    for (int64_t y = 0; y < layout->size[1]; y++)
        png_write_row(png, photo_row(picture, y));
    png_write_end(png, NULL);
    return true;
}

bool write_png(const photo *picture, stream *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool is_written = (info || FAIL("out of memory")) && encode(png, info, picture, file);
    png_destroy_write_struct(&png, &info);
    return is_written;
}
