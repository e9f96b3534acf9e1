// A page's strips or tiles, with samples of any width.
#include "common/allocate.h"
#include "common/report.h"
#include "io/tiff/tiff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool tiff_describe_page(TIFF *tiff, const char *path, tiff_page *page) {
    uint16_t planar = 0, photometric = 0, compression = 0;
    *page = (tiff_page){0};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page->height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    page->planes = planar == PLANARCONFIG_SEPARATE ? page->samples : 1;
    if (page->format == SAMPLEFORMAT_VOID)
        page->format = SAMPLEFORMAT_UINT;
    if (!TIFFIsCODECConfigured(compression))
        return FAIL("%s: libtiff cannot decode compression %d", path, compression);
    if (photometric == PHOTOMETRIC_YCBCR && (compression != COMPRESSION_JPEG || page->planes > 1))
        return FAIL("%s: the colours are YCbCr; convert them to RGB", path);
    if (photometric == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    const bool is_number = page->format == SAMPLEFORMAT_IEEEFP
                               ? page->bits == 16 || page->bits == 32 || page->bits == 64
                               : page->format <= SAMPLEFORMAT_INT && page->bits >= 1 &&
                                     (page->bits <= 32 || page->bits == 64);
    return is_number || FAIL("%s: samples of %d bits in format %d are not plain numbers", path,
                             page->bits, page->format);
}

imcl_type tiff_page_type(const tiff_page *page) {
    if (page->format == SAMPLEFORMAT_IEEEFP)
        return page->bits == 64 ? IMCL_F64 : IMCL_F32;
    const imcl_type type = page->bits <= 8    ? IMCL_U8
                           : page->bits <= 16 ? IMCL_U16
                           : page->bits <= 32 ? IMCL_U32
                                              : IMCL_U64;
    return type + (page->format == SAMPLEFORMAT_INT);
}

bool tiff_page_is_packed(const tiff_page *page) {
    return page->bits != 8 * imcl_type_size(tiff_page_type(page));
}

static float half_to_float(uint32_t half) {
    const int exponent = (int)(half >> 10 & 31);
    const float fraction = (float)(half & 1023);
    float value = exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
    if (exponent == 31)
        value = fraction > 0 ? NAN : INFINITY;
    return half >> 15 ? -value : value;
}

// libtiff gives samples of whole bytes in the machine's order. Others start with their high bit.
static uint32_t sample_at(const uint8_t *row, size_t index, unsigned bits) {
    const size_t first = index * bits / 8, end = ((index + 1) * bits + 7) / 8;
    const bool is_reversed = bits % 8 == 0 && is_little_endian();
    uint64_t window = 0;
    for (size_t i = first; i < end; i++)
        window = window << 8 | row[is_reversed ? first + end - 1 - i : i];
    return (uint32_t)(window >> (8 * end - (index + 1) * bits) & ((UINT64_C(1) << bits) - 1));
}

static void unpack(const tiff_page *page, const uint8_t *row, size_t count, void *samples) {
    const uint32_t sign = page->format == SAMPLEFORMAT_INT ? 1U << (page->bits - 1) : 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = (sample_at(row, i, page->bits) ^ sign) - sign;
        if (page->format == SAMPLEFORMAT_IEEEFP)
            ((float *)samples)[i] = half_to_float(value);
        else if (page->bits < 8)
            ((uint8_t *)samples)[i] = (uint8_t)value;
        else if (page->bits < 16)
            ((uint16_t *)samples)[i] = (uint16_t)value;
        else
            ((uint32_t *)samples)[i] = value;
    }
}

// A strip is a tile as wide as the page.
typedef struct tiling {
    TIFF *tiff;
    const char *path;
    const tiff_page *page;
    uint32_t width, height;
    size_t row_bytes;
    uint8_t *decoded;
} tiling;

// libtiff would clear all the memory of a tile that it cannot fill.
static bool has_data_for(const tiling *tiles, uint32_t index, size_t bytes) {
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiles->tiff, TIFFTAG_COMPRESSION, &compression);
    const double best_ratio = compression == COMPRESSION_NONE ? 1
                              : tiles->page->bits == 1        ? 0x1p20
                                                              : 0x1p16;
    const double stored = (double)TIFFGetStrileByteCount(tiles->tiff, index);
    const double end = (double)TIFFGetStrileOffset(tiles->tiff, index) + stored;
    if (end > (double)TIFFGetSizeProc(tiles->tiff)(TIFFClientdata(tiles->tiff)))
        return FAIL("%s: the file is cut short", tiles->path);
    return stored * best_ratio >= (double)bytes ||
           FAIL("%s: the header claims more pixels than the file holds", tiles->path);
}

static bool decode_tile(const tiling *tiles, uint32_t x, uint32_t y, uint16_t plane,
                        char *samples) {
    const tiff_page *page = tiles->page;
    const bool is_tiled = TIFFIsTiled(tiles->tiff);
    const uint32_t index = is_tiled ? TIFFComputeTile(tiles->tiff, x, y, 0, plane)
                                    : TIFFComputeStrip(tiles->tiff, y, plane);
    const size_t rows = page->height - y < tiles->height ? page->height - y : tiles->height;
    const size_t bytes = tiles->row_bytes * (is_tiled ? tiles->height : rows);
    if (is_tiled && !TIFFGetStrileOffset(tiles->tiff, index) &&
        !TIFFGetStrileByteCount(tiles->tiff, index))
        return true; // a sparse file leaves out its tiles of zeros
    if (!has_data_for(tiles, index, bytes))
        return false;
    if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            tiles->tiff, index, tiles->decoded, (tmsize_t)bytes) != (tmsize_t)bytes ||
        tiff_has_guessed())
        return tiff_report(tiles->path);
    const size_t together = page->samples / page->planes,
                 size = imcl_type_size(tiff_page_type(page));
    const size_t count =
        together * (page->width - x < tiles->width ? page->width - x : tiles->width);
    for (size_t row = 0; row < rows; row++) {
        char *to = samples +
                   (((size_t)plane * page->height + y + row) * page->width + x) * together * size;
        if (tiff_page_is_packed(page))
            unpack(page, tiles->decoded + row * tiles->row_bytes, count, to);
        else
            memcpy(to, tiles->decoded + row * tiles->row_bytes, count * size);
    }
    return true;
}

bool tiff_decode_page(TIFF *tiff, const char *path, const tiff_page *page, void *samples) {
    tiling tiles = {tiff, path, page, .width = page->width};
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tiles.width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &tiles.height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &tiles.height);
        tiles.height = tiles.height < page->height ? tiles.height : page->height;
    }
    uint32_t depth = 1;
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    if (depth > 1)
        return FAIL("%s: a page has slices of its own; save it with a page for each", path);
    tiles.row_bytes = ((size_t)tiles.width * (page->samples / page->planes) * page->bits + 7) / 8;
    const double bytes = (double)tiles.row_bytes * tiles.height;
    if (bytes < 1 || bytes > 0x1p38)
        return FAIL("%s: the size of the tiles is damaged", path);
    tiff_forget_errors();
    tiles.decoded = allocate((size_t)bytes);
    bool is_decoded = tiles.decoded != NULL;
    for (uint16_t plane = 0; plane < page->planes; plane++)
        for (uint64_t y = 0; is_decoded && y < page->height; y += tiles.height)
            for (uint64_t x = 0; is_decoded && x < page->width; x += tiles.width)
                is_decoded = decode_tile(&tiles, (uint32_t)x, (uint32_t)y, plane, samples);
    free(tiles.decoded);
    return is_decoded;
}
